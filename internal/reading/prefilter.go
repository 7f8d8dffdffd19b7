package reading

import (
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// opensFence reports whether text[i] is the first colon of ```12:15:a.tsx.
func opensFence(text string, i int) bool {
	before := strings.TrimRight(text[:i], "0123456789 ")
	return isDigit(at(text, i-1)) && (strings.HasSuffix(before, "```") || strings.HasSuffix(before, "~~~"))
}

// mayCite reports whether text has anything that a citation needs. Most
// documents and most paragraphs have nothing, and are not parsed.
func mayCite(text string) bool {
	return each(text, ':', func(i int) bool { // a.go:12, `a.go`:12, 12:15:a.tsx, 【F:
		if next := at(text, i+1); !isDigit(next) && next != 'L' {
			return strings.HasSuffix(text[:i], "【F") || next == 'c' && strings.HasPrefix(text[i:], ":codex-")
		}
		// A path has a dot, a slash or a capital, or is a usual name; a time, a host or an image is neither.
		word := wordBefore(text, i)
		return strings.ContainsFunc(word, func(r rune) bool { return r == '.' || r == '/' || r == '\\' || 'A' <= r && r <= 'Z' }) &&
			strings.ContainsFunc(word, unicode.IsLetter) && !strings.Contains(word, "://") ||
			strings.HasSuffix(text[:i], "`") || opensFence(text, i) ||
			strings.HasPrefix(word, "file:") || strings.Contains(word, "](") ||
			filekind.IsWellKnown(strings.TrimLeftFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }))
	}) || each(text, '#', func(i int) bool { // a.go#L12, `a.go#Name`, and forges' fragments
		word := wordBefore(text, i)
		fragment := text[i+1 : min(len(text), i+maxLabel)]
		if end := strings.IndexAny(fragment, " \n)>"); end >= 0 {
			fragment = fragment[:end]
		}
		return word != "" && (at(fragment, 0) == 'L' && isDigit(at(fragment, 1)) || strings.Contains(word, "`") ||
			strings.Contains(word, "://") && strings.ContainsAny(fragment, "0123456789"))
	}) || each(text, '>', func(i int) bool { // an attribution, perhaps on a line without its ">"
		next := i + 1 + strings.IndexByte(text[i:min(len(text), i+maxTarget)], '\n')
		return opensAttribution(strings.TrimLeft(text[i+1:], " \t")) || lazyAttribution(text[next:])
	}) || each(text, '<', func(i int) bool {
		return strings.HasPrefix(text[i:], "<ref_snippet")
	}) || hasLineWord(text) || mayHaveLinesColumn(text) || mayDirect(text)
}

// mayDirect reports whether text may have a comment to sayswho.
func mayDirect(text string) bool {
	for i := range occurrences(text, ourName) {
		if _, ok := parseDirective(strings.TrimRight(text[i:min(lineEnd(text, i), i+maxLabel)], "-*/>}) ")); ok {
			return true
		}
	}
	return false
}

// lazyAttribution reports whether a line of the paragraph that text starts with
// opens like an attribution, before any that has a ">" of its own.
func lazyAttribution(text string) bool {
	for line := range strings.Lines(text[:min(len(text), maxCode)]) {
		if line = strings.TrimLeft(line, " \t"); line == "\n" || strings.HasPrefix(line, ">") {
			break
		}
		if opensAttribution(line) {
			return true
		}
	}
	return false
}

// hasLineWord reports whether a number follows "line", "lines", "ll." or "L".
// Numbers are rarer than those letters, so it goes by them, eight bytes at a time.
func hasLineWord(text string) bool {
	for i := 0; i < len(text); i++ {
		for ; i+8 <= len(text); i += 8 {
			s := text[i : i+8]
			w := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
			const ones = 0x0101010101010101
			if high := w&(0xF0*ones) ^ 0x30*ones; (high-ones)&^high&(0x80*ones) != 0 {
				break // one of these bytes is 0x3_, as digits are
			}
		}
		for i < len(text) && text[i]>>4 != 3 {
			i++
		}
		if i == len(text) || !isDigit(text[i]) || isDigit(at(text, i-1)) {
			continue
		}
		before := strings.TrimRight(text[max(0, i-16):i], "s:= \n")
		if at(text, i-1) == 'L' && !isAlnum(at(text, i-2)) || strings.HasSuffix(before, "line") || strings.HasSuffix(before, "Line") || strings.HasSuffix(before, "ll.") {
			return true
		}
	}
	return false
}

// wordBefore returns the text from the last space up to offset i.
func wordBefore(text string, i int) string {
	text = text[max(0, i-maxLabel):i]
	text = text[strings.LastIndexByte(text, ' ')+1:]
	return text[strings.LastIndexByte(text, '\n')+1:]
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

func at(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }
