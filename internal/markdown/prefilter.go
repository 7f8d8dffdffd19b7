package markdown

import "strings"

// mayCite reports whether text has anything that a citation needs. Most
// documents and most paragraphs have nothing, and are not parsed.
func mayCite(text string) bool {
	return each(text, ':', func(i int) bool { // a.go:12, a.go:L12, 12:15:a.tsx, 【F:
		next := at(text, i+1)
		if next == 'L' {
			next = at(text, i+2)
		}
		name := strings.TrimRight(text[:i], "0123456789")
		before := at(name, len(name)-1)
		return isDigit(next) && before > ' ' && before != ':' && before != '.' && before != '(' ||
			isDigit(next) && strings.HasSuffix(strings.TrimRight(name, " "), "```") ||
			before == 'F' || strings.HasPrefix(text[i:], ":codex-")
	}) || each(text, '#', func(i int) bool { // a.go#L12, a.go#Name, and forges' fragments
		before := at(text, i-1)
		return isAlnum(before) && at(text, i+1) > ' '
	}) || each(text, 'L', func(i int) bool { // a.ts L12, Lines 3-9
		return isDigit(at(text, i+1)) && !isAlnum(at(text, i-1)) || numbered(text[i+1:], "ine")
	}) || each(text, '>', func(i int) bool { // an attribution
		return opensAttribution(strings.TrimLeft(text[i+1:], " \t"))
	}) || each(text, '\n', func(i int) bool { // one on a line without its ">"
		return opensAttribution(strings.TrimLeft(text[i+1:], " \t")) && strings.Contains(text[max(0, i-maxLabel):i], ">")
	}) || each(text, '<', func(i int) bool {
		return strings.HasPrefix(text[i:], "<ref_snippet") || strings.HasPrefix(text[i:], "<!--") && isDirective(text[i:])
	}) || hasNumbered(text, "line") || hasNumbered(text, "ll.")
}

// each reports whether test holds at some c in text.
func each(text string, c byte, test func(int) bool) bool {
	for i := 0; ; i++ {
		n := strings.IndexByte(text[i:], c)
		if n < 0 {
			return false
		}
		if i += n; test(i) {
			return true
		}
	}
}

func hasNumbered(text, word string) bool {
	for {
		i := strings.Index(text, word)
		if i < 0 || numbered(text[i:], word) {
			return i >= 0
		}
		text = text[i+len(word):]
	}
}

// numbered reports whether text starts like "lines 3" or "line=3".
func numbered(text, word string) bool {
	rest, ok := strings.CutPrefix(text, word)
	return ok && isDigit(at(strings.TrimLeft(rest, "s:= \nL"), 0))
}

func at(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }
