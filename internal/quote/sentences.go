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
