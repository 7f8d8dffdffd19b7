package anchor

import "strings"

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// isWordByte takes all of Unicode beyond ASCII for letters.
func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || isUpper(c) || isDigit(c) || c == '_' || c == '$' || c >= 0x80
}

func wordEnd(s string, i int) int {
	for i < len(s) && isWordByte(s[i]) {
		i++
	}
	return i
}

// cutWord splits off the word, which may be empty, that follows any blanks.
func cutWord(s string) (word, rest string) { return cutName(s, "") }

// cutName is cutWord for words that may also hold the bytes of extra.
func cutName(s, extra string) (name, rest string) {
	s = strings.TrimLeft(s, " \t")
	i := 0
	for i < len(s) && (isWordByte(s[i]) || strings.IndexByte(extra, s[i]) >= 0) {
		i++
	}
	return s[:i], strings.TrimLeft(s[i:], " \t")
}

// lineEnd returns the offset of the next line end, or the length of s.
func lineEnd(s string, i int) int {
	if n := strings.IndexByte(s[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(s)
}

// after returns the offset past the next closer, or the length of s.
func after(s string, i int, closer string) int {
	if n := strings.Index(s[i:], closer); n >= 0 {
		return i + n + len(closer)
	}
	return len(s)
}

// run counts the repeats of c at the start of s, up to the most that any
// delimiter has: a longer run would be rescanned from each of its bytes.
func run(s string, c byte) int {
	n := 0
	for n < len(s) && n < 16 && s[n] == c {
		n++
	}
	return n
}

// heredocEnd returns the offset past the label that ends a here-document whose
// body starts on the line after i, or the length of s.
func heredocEnd(s string, i int, label string, alone bool) int {
	for i = lineEnd(s, i); i < len(s); {
		end := lineEnd(s, i+1)
		if rest, ok := strings.CutPrefix(strings.TrimLeft(s[i+1:end], " \t"), label); ok {
			if rest == "" || !alone && !isWordByte(rest[0]) {
				return end - len(rest)
			}
		}
		i = end
	}
	return len(s)
}
