package quote

import (
	"strings"
	"unicode"
)

// IsNegation reports whether a word, or the end of Chinese text, negates what
// follows it.
func IsNegation(word string) bool {
	switch word = strings.ToLower(word); word {
	case "not", "never", "no", "cannot":
		return true
	}
	return strings.HasSuffix(word, "n't") || strings.HasSuffix(word, "n’t") || chineseNegation(word) != ""
}

// chineseNegation returns the negation that text ends with, unless that is the
// end of a question, a double negation or a word that negates nothing.
func chineseNegation(text string) string {
	if !unicode.Is(unicode.Han, lastRune(text)) {
		return ""
	}
	const (
		others = "不得不 不能不 无不 無不 莫不 怪不得 恨不得 巴不得 是不是 能不能 要不要 会不会 會不會 有没有 有沒有 " +
			"有无 有無 虚无 虛無 除非 无非 無非 莫非 是非 南非 北非 东非 東非 西非 中非 淹没 淹沒 沉没 沉沒 埋没 埋沒 吞没 吞沒 出没 出沒"
		negations = "没有 沒有 无法 無法 未能 不能 不是 不要 不会 不會 不得 不应 不應 不 未 没 沒 无 無 非 勿"
	)
	ending := func(words string) string {
		for word := range strings.SplitSeq(words, " ") {
			if strings.HasSuffix(text, word) {
				return word
			}
		}
		return ""
	}
	if ending(others) != "" {
		return ""
	}
	return ending(negations)
}

// joinedNegation returns the Chinese negation that touches the words at a raw
// offset. No edge of a word guards it: 可用 is in 不可用. With a space between,
// it is more often a value, as in 默认：无.
func (s *Source) joinedNegation(at int) string {
	if !unicode.Is(unicode.Han, firstRune(strings.TrimLeft(s.raw[at:], "*"))) {
		return ""
	}
	return chineseNegation(strings.TrimRight(s.raw[:at], "*"))
}

// lastWord splits off the word that text ends with, and any emphasis around it.
func lastWord(text string) (rest, word string) {
	text = strings.TrimRight(text, "*_")
	rest = strings.TrimRightFunc(text, func(r rune) bool { return isWord(r) || joins(r) })
	return rest, strings.TrimLeft(text[len(rest):], "_'")
}

// isValue reports whether the word after rest is a setting, as in "tls: no".
func isValue(rest, word string) bool {
	rest = strings.TrimRight(rest, " ")
	return strings.HasSuffix(rest, "=") ||
		strings.HasSuffix(rest, ":") && (strings.EqualFold(word, "no") || strings.EqualFold(word, "never"))
}

// negationBefore returns the words before raw offset at, if the last of them
// is a negation in the same sentence.
func (s *Source) negationBefore(at int) string {
	if negation := s.joinedNegation(at); negation != "" {
		return negation
	}
	v := s.rendered()
	end, exact := v.textAt(at)
	if !exact {
		v = s.plain
		end, _ = v.textAt(at)
	}
	if bang, ok := strings.CutSuffix(v.text[:end], "!"); ok && s.syntax == Code && isWord(firstRune(v.text[end:])) && strings.ContainsRune(" (", lastRune(bang)) {
		return "!"
	}
	before := strings.TrimRight(v.text[:end], "\"'`“‘*_")
	if !strings.HasSuffix(before, " ") {
		return ""
	}
	skip := " "
	if s.syntax == Code || s.syntax == Commented {
		skip += commentMarks
	}
	before = strings.TrimRight(before, skip)
	rest, word := lastWord(before)
	if !IsNegation(word) || strings.HasSuffix(strings.ToLower(rest[max(0, len(rest)-16):]), "whether or ") {
		return ""
	}
	between := region{v.rawEnd(len(before)), at}
	if s.sentenceStart(between) > between.from {
		return ""
	}
	newLine := strings.Contains(s.raw[between.from:between.to], "\n")
	if strings.HasSuffix(rest, "=") || newLine && (isValue(rest, word) || word == "no" && !unicode.IsLower(firstRune(s.raw[at:]))) {
		return ""
	}
	from := s.sentenceStart(region{max(0, between.from-200), between.from})
	return s.words(region{from, between.from})
}

// negationAfter returns the negation that follows raw offset at, if it belongs to
// the verb that ends there, as in "MUST ..." for "MUST NOT".
func (s *Source) negationAfter(at int) string {
	const verbs = " must shall should may might can could will would do does did is are was were has have had need "
	_, verb := lastWord(s.raw[max(0, at-16):at])
	ahead := region{at, min(len(s.raw), at+80)}
	next := strings.TrimLeft(s.raw[at:ahead.to], " \t\n_>"+commentMarks)
	word := next[:len(next)-len(strings.TrimLeftFunc(next, unicode.IsLetter))]
	gap := region{at, ahead.to - len(next)}
	if lower := strings.ToLower(word); lower != "not" && lower != "never" ||
		!strings.Contains(verbs, " "+strings.ToLower(verb)+" ") || s.sentenceStart(gap) > at {
		return ""
	}
	return word
}

// negationIn returns the part of a gap that lies in the sentence in which the
// quote resumes, if that part holds a negation.
func (s *Source) negationIn(gap region) string {
	start := s.sentenceStart(gap)
	// The items of a list carry on the sentence that ends in its colon.
	if colon := strings.LastIndex(s.raw[gap.from:start], ":\n"); colon >= 0 && s.syntax != Code && s.syntax != Commented && isList(s.raw[gap.from+colon+1:gap.to]) {
		if intro := s.words(region{s.sentenceStart(region{gap.from, gap.from + colon}), gap.from + colon}); hasNegation(intro) {
			return intro
		}
	}
	if dropped := s.words(region{start, gap.to}); hasNegation(dropped) || hasNegation(strings.ReplaceAll(dropped, "- ", "")) {
		return dropped
	}
	if negation := s.joinedNegation(gap.to); len(negation) <= gap.to-gap.from {
		return negation
	}
	return ""
}

func hasNegation(text string) bool {
	for text != "" {
		var word string
		text, word = lastWord(strings.TrimRightFunc(text, func(r rune) bool { return !isWord(r) }))
		if IsNegation(word) && !strings.HasSuffix(text, "=") {
			return true
		}
	}
	return false
}

// isList reports whether text is only items of a list, the last perhaps just begun.
func isList(text string) bool {
	for line := range strings.Lines(text) {
		if line != "\n" && !strings.ContainsAny(line[:1], "-*+ \t0123456789") {
			return false
		}
	}
	return !strings.HasSuffix(text, "\n")
}

func (s *Source) words(raw region) string {
	v := s.rendered()
	r := v.textRegion(raw)
	return strings.ToValidUTF8(strings.TrimSpace(v.text[r.from:r.to]), "")
}
