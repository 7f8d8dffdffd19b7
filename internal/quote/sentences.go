package quote

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// sentenceStart returns the last offset in r at which a sentence starts, or
// r.from.
func (s *Source) sentenceStart(r region) int {
	for at := r.to; at > r.from; {
		c, size := utf8.DecodeLastRuneInString(s.raw[:at])
		if s.sentenceEnds(c, at) {
			return at
		}
		at -= size
	}
	return r.from
}

// sentenceEnds reports whether c, which ends at a raw offset, ends a sentence.
func (s *Source) sentenceEnds(c rune, end int) bool {
	switch c {
	case '\n':
		return !s.inPageBreak(end) && s.lineEndsSentence(end)
	case '.', '!', '?', '。', '！', '？':
		return !s.inPageBreak(end) && s.markEndsSentence(c, end)
	case ' ', '\t', '|', '>':
		return s.cellStartsAt(end) && !s.inPageBreak(end) && s.prefixAt(end-1).to < end
	}
	return false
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
	rest := strings.TrimLeft(s.raw[end:], closers)
	next := skipSpace(rest, 0)
	first := firstRune(rest[next:])
	// RFCs set two spaces after a sentence, and may start the next with a name such as max_ack_delay.
	setOff := strings.Contains(rest[:next], "\n") || rest[:next] == "  "
	return next > 0 && (!unicode.IsLower(first) && !unicode.IsDigit(first) || setOff)
}

// lineEndsSentence reports whether the line at offset start opens a new
// statement, paragraph or item, and does not carry on wrapped text.
func (s *Source) lineEndsSentence(start int) bool {
	above, below := strings.TrimSpace(s.lineBefore(start-1)), strings.TrimSpace(s.lineAfter(start))
	if above == "" || below == "" {
		return true
	}
	if s.syntax == Code || s.syntax == Commented {
		if strings.HasSuffix(above, "*/") {
			return true
		}
		if !strings.ContainsRune(commentMarks, rune(below[0])) {
			return !wrapsNegation(s.lineBefore(start-1), s.lineAfter(start))
		}
		// A comment may also run on from /* or from the end of a line of code.
		opened := strings.Contains(above, "/*") || strings.Contains(above, " "+below[:1])
		return above[0] != below[0] && (!opened || !unicode.IsLower(firstRune(strings.TrimLeft(below, commentMarks+" "))))
	}
	if _, word := lastWord(above); s.syntax == Output && IsNegation(word) && isRemark(above) && isRemark(below) {
		return false // a comment in code that was printed
	}
	if above[0] == '#' || below[0] == '#' || below[0] == '|' {
		return true
	}
	if s.syntax == HTML && !isBullet(below) {
		return strings.HasSuffix(above, ">") && below[0] == '<'
	}
	return opensItem(below) && !s.wrapsToNumber(start) || s.proseLineEnds(above, below)
}

// wrapsToNumber reports whether the line at offset start has the last word of a sentence,
// as in "0.  The next", and only looks like an item of a list.
func (s *Source) wrapsToNumber(start int) bool {
	const fullLine = 60
	above, below := s.lineBefore(start-1), s.lineAfter(start)
	text, rest := strings.TrimLeft(above, " "), strings.TrimLeft(below, " ")
	return s.syntax == Text && len(above) >= fullLine && len(above)-len(text) == len(below)-len(rest) &&
		unicode.IsLetter(lastRune(above)) && !opensItem(text) && strings.HasPrefix(strings.TrimLeft(rest, "0123456789"), ".")
}

func isBullet(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	return first == "-" || first == "*" || first == "+"
}

// opensItem reports whether a line starts with a bullet, the number of an item,
// or the time stamp of a log line.
func opensItem(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	digits := strings.TrimPrefix(first, "[")
	rest := strings.TrimLeft(digits, "0123456789")
	stamp := strings.Count(rest, "-")+strings.Count(rest, ":")+strings.Count(rest, "/") >= 2 && !strings.Contains(rest, "](")
	return isBullet(line) || rest != digits && (rest == "." || rest == ")" || stamp)
}
