package result

import "strings"

// Printable returns text as UTF-8 with LF line ends, without terminal escapes,
// and with no NUL, which not every database can hold.
func Printable(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
	if strings.IndexByte(text, 0x1B) >= 0 {
		var b strings.Builder
		for more := true; more; {
			var before string
			before, text, more = strings.Cut(text, "\x1b")
			b.WriteString(before)
			text = text[escapeLength(text):]
		}
		text = b.String()
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// escapeLength measures the ECMA-48 sequence that follows an ESC.
func escapeLength(s string) int {
	if s == "" {
		return 0
	}
	i, last := 0, byte(0x2F)
	switch s[0] {
	case '[':
		i, last = 1, 0x3F
	case ']', 'P', 'X', '^', '_':
		// A string runs to BEL or the next ESC. One that is not closed hides nothing.
		if end := strings.IndexAny(s, "\a\x1b\n"); end >= 0 && s[end] == '\a' {
			return end + 1
		} else if end >= 0 && s[end] == 0x1B {
			return end
		}
	}
	for i < len(s) && 0x20 <= s[i] && s[i] <= last {
		i++
	}
	if i < len(s) && last < s[i] && s[i] <= 0x7E {
		i++
	}
	return i
}
