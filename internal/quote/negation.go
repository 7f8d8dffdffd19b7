package quote

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// commentMarks open the lines of a wrapped comment.
const commentMarks = "/#*;"

// IsNegation reports whether a word negates what follows it.
func IsNegation(word string) bool {
	switch word = strings.ToLower(word); word {
	case "not", "never", "no", "cannot":
		return true
	}
	return strings.HasSuffix(word, "n't") || strings.HasSuffix(word, "n’t")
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
	if !IsNegation(word) {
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

// sentenceStart returns the last offset in r at which a sentence starts, or
// r.from.
func (s *Source) sentenceStart(r region) int {
	for at := r.to; at > r.from; {
		c, size := utf8.DecodeLastRuneInString(s.raw[:at])
		if strings.ContainsRune("\n.!?。！？", c) && !s.inPageBreak(at) {
			if c == '\n' && s.lineEndsSentence(at) || c != '\n' && s.markEndsSentence(c, at) {
				return at
			}
		}
		at -= size
	}
	return r.from
}

func (s *Source) inPageBreak(at int) bool {
	e, ok := s.rendered().editBefore(at)
	return ok && e.fold == foldPages && at <= int(e.to)
}

func (s *Source) markEndsSentence(mark rune, end int) bool {
	if mark >= utf8.RuneSelf {
		return true
	}
	for _, short := range []string{"e.g.", "i.e.", " vs.", " cf.", " Mr.", " Mrs.", " Ms.", " Dr."} {
		if strings.HasSuffix(s.raw[:end], short) {
			return false
		}
	}
	rest := strings.TrimLeft(s.raw[end:], "\"')]”’*_")
	next := skipSpace(rest, 0)
	first := firstRune(rest[next:])
	return next > 0 && (!unicode.IsLower(first) && !unicode.IsDigit(first) || strings.Contains(rest[:next], "\n"))
}

// lineEndsSentence reports whether the line at offset start opens a new
// statement, paragraph or item, and does not carry on wrapped text.
func (s *Source) lineEndsSentence(start int) bool {
	above := s.raw[strings.LastIndexByte(s.raw[:start-1], '\n')+1 : start-1]
	below, _, _ := strings.Cut(s.raw[start:], "\n")
	above, below = strings.TrimSpace(above), strings.TrimSpace(below)
	if above == "" || below == "" {
		return true
	}
	if s.syntax == Code || s.syntax == Commented {
		if !strings.ContainsRune(commentMarks, rune(below[0])) || strings.HasSuffix(above, "*/") {
			return true
		}
		// A comment may also run on from /* or from the end of a line of code.
		opened := strings.Contains(above, "/*") || strings.Contains(above, " "+below[:1])
		return above[0] != below[0] && (!opened || !unicode.IsLower(firstRune(strings.TrimLeft(below, commentMarks+" "))))
	}
	first, _, _ := strings.Cut(below, " ")
	switch {
	case above[0] == '#', below[0] == '#', below[0] == '|', first == "-", first == "*", first == "+":
		return true
	case s.syntax == HTML:
		return strings.HasSuffix(above, ">") && below[0] == '<'
	}
	// A numbered item, or the time stamp of a log line.
	digits := strings.TrimPrefix(first, "[")
	rest := strings.TrimLeft(digits, "0123456789")
	return rest != digits && (rest == "." || rest == ")" || strings.Count(rest, "-")+strings.Count(rest, ":")+strings.Count(rest, "/") >= 2)
}
