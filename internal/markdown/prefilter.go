package markdown

import (
	"strings"
	"unicode"
)

// mayCite reports whether text has anything that a citation needs. Most
// documents and most paragraphs have nothing, and are not parsed.
func mayCite(text string) bool {
	return each(text, ':', func(i int) bool { // a.go:12, `a.go`:12, 12:15:a.tsx, 【F:
		if next := at(text, i+1); !isDigit(next) && next != 'L' {
			return strings.HasSuffix(text[:i], "【F") || next == 'c' && strings.HasPrefix(text[i:], ":codex-")
		}
		// A path has a dot, a slash or a capital; a time, a host's name or an image has none.
		word := wordBefore(text, i)
		return strings.ContainsFunc(word, func(r rune) bool { return r == '.' || r == '/' || r == '\\' || 'A' <= r && r <= 'Z' }) &&
			strings.ContainsFunc(word, unicode.IsLetter) && !strings.Contains(word, "://") ||
			strings.HasSuffix(text[:i], "`") || strings.HasSuffix(strings.TrimRight(text[:i], "0123456789 "), "```") ||
			strings.HasPrefix(word, "file:") || strings.Contains(word, "](")
	}) || each(text, '#', func(i int) bool { // a.go#L12, `a.go#Name`, and forges' fragments
		word := wordBefore(text, i)
		fragment := text[i+1 : min(len(text), i+maxLabel)]
		if end := strings.IndexAny(fragment, " \n)>"); end >= 0 {
			fragment = fragment[:end]
		}
		return word != "" && (at(fragment, 0) == 'L' && isDigit(at(fragment, 1)) || strings.Contains(word, "`") ||
			strings.Contains(word, "://") && strings.ContainsAny(fragment, "0123456789"))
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

// wordBefore returns the text from the last space up to offset i.
func wordBefore(text string, i int) string {
	text = text[max(0, i-maxLabel):i]
	return text[strings.LastIndexAny(text, " \n")+1:]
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
