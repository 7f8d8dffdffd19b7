package drift

import "strings"

// scanProse splits a trimmed line of Markdown or plain text into words. A line
// in a code fence is one token.
func (l *lexer) scanProse(s string) {
	if s == "" {
		return
	}
	fence := strings.HasPrefix(s, "```") || strings.HasPrefix(s, "~~~")
	if fence || l.mode == inFence {
		if l.mode != inFence {
			l.mode, l.closer = inFence, s[:len(s)-len(strings.TrimLeft(s, s[:1]))]
		} else if strings.HasPrefix(s, l.closer) {
			l.mode = inCode
		}
		l.gap, l.next = broken, broken
		l.emit(literal, s, "")
		return
	}
	l.gap, l.next = max(l.next, wrapped), touching
	body := strings.TrimLeft(s, "> ")
	leader := strings.TrimRight(s[:len(s)-len(body)], " ")
	mark, _, _ := strings.Cut(body, " ")
	switch number := strings.TrimLeft(mark, "0123456789"); {
	case mark == "":
	case mark[0] == '|', strings.Trim(mark, "#") == "", len(mark) > 2 && strings.Trim(mark, "=-") == "":
		l.gap, l.next = broken, broken
	case mark == "-", mark == "*", mark == "+", number != mark && (number == "." || number == ")"):
		l.gap = broken
	}
	l.words(body, leader)
}
