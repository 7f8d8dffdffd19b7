package quote

import (
	"strings"
	"unicode"
)

// This file knows the English of negations: which words negate, what they reach
// over, and the phrases in which they negate nothing.

// Lists of words, with a space on each side of each.
const (
	auxiliaries = " must shall should may might can could will would do does did is are was were has have had need "
	// carriers pass a negation on to the next word, as adverbs do.
	carriers = " longer yet been be being ever even always often quite very so too much at all to a an any also " +
		"again still now then otherwise therefore thus themselves itself well "
	// notAdverbs end in -ly and carry nothing. "Not only safe" says that it is safe.
	notAdverbs = " only merely simply solely apply reply supply imply comply multiply rely fly ally " +
		"family assembly anomaly july italy "
	// answers are the negations that are also values, as in "tls: no".
	answers = " no never none nobody nothing neither "
	// leaders come before a negation in prose, and never before a value in a row.
	leaders = auxiliaries + "be been with of in on at by for to and or but that if when than found made makes "
)

func among(list, word string) bool {
	return word != "" && strings.Contains(list, " "+strings.ToLower(word)+" ")
}

// IsNegation reports whether a word negates the rest of its clause.
func IsNegation(word string) bool {
	if word == "NOR" { // the kind of gate
		return false
	}
	lower := strings.ToLower(word)
	return among(" not never no cannot neither nor ", lower) ||
		strings.HasSuffix(lower, "n't") || strings.HasSuffix(lower, "n’t")
}

func isCarrier(word string) bool {
	const shortestAdverb = len("duly")
	return among(carriers, word) ||
		len(word) >= shortestAdverb && strings.HasSuffix(word, "ly") && !among(notAdverbs, word)
}

// EndsInNegation reports whether a text negates the words that would follow it.
func EndsInNegation(text string) bool {
	_, ok := reach(strings.Join(strings.Fields(text), " "), " ")
	return ok || chineseNegation(text) != ""
}

// reach finds the negation that text ends in, or that only carriers follow, and
// returns where its word is. Words are parted by the characters of between.
func reach(text, between string) (word region, ok bool) {
	const farthest = 5
	next := ""
	for range farthest {
		text = strings.TrimRight(withoutAside(text), "*_")
		rest, last := lastWord(text)
		word = region{len(text) - len(last), len(text)}
		phrase, determiner := emphasis(text)
		switch {
		case strings.EqualFold(text[determiner.from:determiner.to], "no"):
			return determiner, true
		case determiner.to > 0:
			rest = text[:phrase]
		case IsNegation(last), among(" nobody nothing nowhere ", last), opensPhrase(last, next):
			return word, !strings.HasSuffix(rest, "=") && !hasSuffixFold(rest, "whether or ")
		case isCarrier(last):
		case strings.EqualFold(last, "of"), strings.EqualFold(last, "the") && next == "":
			// Only none and neither reach over these.
			return reachOverOf(text)
		case strings.EqualFold(last, "have") && strings.EqualFold(next, "been"):
		case strings.EqualFold(last, "one") && hasSuffixFold(rest, "no "):
		default:
			return region{}, false
		}
		text = strings.TrimRight(rest, between)
		if text == rest {
			break
		}
		next = last
	}
	return region{}, false
}

// opensPhrase reports whether a word negates because of the one after it.
func opensPhrase(word, next string) bool {
	return strings.EqualFold(word, "none") && strings.EqualFold(next, "of")
}

// reachOverOf reads back over the "of the" of "none of the".
func reachOverOf(text string) (word region, ok bool) {
	for _, tail := range [...]string{" the", " of"} {
		if hasSuffixFold(text, tail) {
			text = text[:len(text)-len(tail)]
			ok = tail == " of"
		}
	}
	text = strings.TrimRight(text, "*_")
	rest, last := lastWord(text)
	ok = ok && (among(" none neither ", last) || hasSuffixFold(text, "not one") || hasSuffixFold(text, "not all"))
	return region{len(rest), len(text)}, ok
}

// emphasis finds the "by no means" or "in any way" that text ends in. It returns where
// that starts, and its middle word. With "no" it negates, and with "any" it is a carrier.
func emphasis(text string) (start int, determiner region) {
	const frames = " by-means in-way in-sense in-case in-event at-time at-point on-account under-circumstances "
	rest, noun := lastWord(text)
	head := strings.TrimSuffix(rest, " ")
	rest, middle := lastWord(head)
	if !among(" no any ", middle) {
		return 0, region{}
	}
	rest, preposition := lastWord(strings.TrimSuffix(rest, " "))
	if !among(frames, preposition+"-"+noun) {
		return 0, region{}
	}
	return len(rest), region{len(head) - len(middle), len(head)}
}

// withoutAside drops the ", however," that ends "is not, however,", or the "(yet)" of "is not (yet)".
func withoutAside(text string) string {
	const longest = 24
	for _, marks := range [...][2]string{{",", ","}, {" (", ")"}} {
		inner, closed := strings.CutSuffix(text, marks[1])
		if !closed {
			continue
		}
		tail := max(0, len(inner)-longest)
		if open := strings.LastIndex(inner[tail:], marks[0]); open >= 0 && awaitsVerb(inner[:tail+open]) {
			return inner[:tail+open]
		}
	}
	return text
}

// awaitsVerb reports whether text ends in a negated auxiliary, as "has not yet been" does.
func awaitsVerb(text string) bool {
	rest, word := lastWord(text)
	for among(" yet be been ", word) {
		rest, word = lastWord(strings.TrimRight(rest, " "))
	}
	_, verb := lastWord(strings.TrimRight(rest, " "))
	return among(" not never ", word) && among(auxiliaries, verb) || strings.EqualFold(word, "cannot")
}

// negatesNothing reports whether a negation is only part of a set phrase, given
// the text on each side of it.
func negatesNothing(before, word, after string) bool {
	before = strings.TrimRight(before, " ")
	after = strings.TrimLeft(after, " ")
	switch strings.ToLower(word) {
	case "not":
		return hasSuffixFold(before, "whether or") ||
			hasSuffixFold(before, "but") && (opensWith(after, "limited to") || opensWith(after, "least")) ||
			opensWith(after, "only") || opensWith(after, "merely") || opensWith(after, "to mention")
	case "no":
		return opensWith(after, "matter") || word != "no" && standsForNumber(before, after)
	}
	return false
}

// standsForNumber reports whether a "No" is that of "Order No 17" or "No. 17". At
// the start of a sentence or a log's message it is that of "No 404 errors".
func standsForNumber(before, after string) bool {
	after, dotted := strings.CutPrefix(after, ".")
	after = strings.TrimLeft(after, " ")
	rest := strings.TrimLeftFunc(after, unicode.IsDigit)
	if rest == after || isWord(firstRune(rest)) {
		return false
	}
	_, previous := lastWord(strings.TrimSuffix(before, ")"))
	return dotted || unicode.IsLetter(lastRune(previous)) && !among(leaders+"info warn warning error debug ", previous)
}

// hasNegation reports whether text holds a negation, other than in a set phrase
// that is whole in it. before is the text that it follows.
func hasNegation(before, text string) bool {
	all := before + " " + text
	next := ""
	for left := all; ; {
		left = strings.TrimRightFunc(left, func(r rune) bool { return !isWord(r) })
		if len(left) <= len(before) {
			return false
		}
		rest, word := lastWord(left)
		negates := IsNegation(word) || opensPhrase(word, next)
		if negates && !strings.HasSuffix(rest, "=") && !negatesNothing(rest, word, all[len(left):]) {
			return true
		}
		left = rest
		next = word
	}
}

// leadingNegation returns the negation that text opens with, after any adverbs.
func leadingNegation(text string) string {
	for {
		text = strings.TrimLeft(text, " \t\n_>"+commentMarks)
		after := strings.TrimLeftFunc(text, func(r rune) bool { return isWord(r) && r != '_' || r == '-' })
		word := text[:len(text)-len(after)]
		if among(" not never no neither ", word) && !negatesNothing("", word, after) {
			return word
		}
		if !isCarrier(word) || among(" a an ", word) {
			return ""
		}
		text = after
	}
}

// lastWord splits off the word that text ends with, and any emphasis around it.
func lastWord(text string) (rest, word string) {
	text = strings.TrimRight(text, "*_")
	rest = strings.TrimRightFunc(text, func(r rune) bool { return isWord(r) || joins(r) })
	return rest, strings.TrimLeft(text[len(rest):], "_'")
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}

// opensWith reports whether text starts with the whole words of phrase, in any case.
func opensWith(text, phrase string) bool {
	return len(text) >= len(phrase) && strings.EqualFold(text[:len(phrase)], phrase) && !isWord(firstRune(text[len(phrase):]))
}
