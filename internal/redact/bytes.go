package redact

import "strings"

// The classes of bytes that the scan tells apart.
const (
	wordByte    = iota + 1 // of names and of most tokens
	escapeByte             // it opens an escape
	tellingByte            // after it, a word needs no cue to matter
)

var byteClasses = [256]uint8{
	'\\': escapeByte, '%': escapeByte, 0x1b: escapeByte,
	':': tellingByte, '=': tellingByte, '@': tellingByte, '\t': tellingByte,
	'-': wordByte, '.': wordByte, '_': wordByte,
	// Digits and letters are each a wordByte too.
	'0': 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
	'A': 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
	'a': 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
}

func isWord(c byte) bool    { return byteClasses[c] == wordByte }
func isDigit(c byte) bool   { return c-'0' < 10 }
func isUpper(c byte) bool   { return c-'A' < 26 }
func isLower(c byte) bool   { return c-'a' < 26 }
func isLetter(c byte) bool  { return isLower(c | 0x20) }
func isAlnum(c byte) bool   { return isLetter(c) || isDigit(c) }
func isIdent(c byte) bool   { return isAlnum(c) || c == '_' }
func isSlug(c byte) bool    { return isIdent(c) || c == '-' }
func isHex(c byte) bool     { return isDigit(c) || (c|0x20)-'a' < 6 }
func isBase64(c byte) bool  { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isBlank(c byte) bool   { return c == ' ' || c == '\t' }
func isBreak(c byte) bool   { return c == '\n' || c == '\r' }
func isSpace(c byte) bool   { return c <= ' ' }
func isVisible(c byte) bool { return c > ' ' && c < 0x7f }
func isQuote(c byte) bool   { return c == '"' || c == '\'' || c == '`' }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// at returns s[i]. Outside s it returns a line feed, so that the edges of a text
// read like those of a line.
func at(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return '\n'
}

// skip returns the index of the first byte from i on that is not in the class.
func skip(s string, i int, class func(byte) bool) int {
	for i < len(s) && class(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of the class that ends at i.
func skipBack(s string, i int, class func(byte) bool) int {
	for i > 0 && class(s[i-1]) {
		i--
	}
	return i
}

func all(s string, class func(byte) bool) bool { return skip(s, 0, class) == len(s) }

func has(s string, class func(byte) bool) bool {
	for i := range len(s) {
		if class(s[i]) {
			return true
		}
	}
	return false
}

// wordBefore returns the word that only blanks part from s[i], or "".
func wordBefore(s string, i int) string {
	end := skipBack(s, i, isBlank)
	return s[skipBack(s, end, isWord):end]
}

func lineEnd(s string, i int) int {
	for i < len(s) && !isBreak(s[i]) {
		i++
	}
	return i
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

func containsFold(s, sub string) bool {
	for i := len(sub); i <= len(s); i++ {
		if hasSuffixFold(s[:i], sub) {
			return true
		}
	}
	return false
}

// among reports whether word, in any case, is in a list of lower-case words
// that has a space before and after each.
func among(word, list string) bool {
	if word == "" {
		return false
	}
	for from := 1; from < len(list); from++ {
		n := strings.IndexByte(list[from:], word[0]|0x20)
		if n < 0 {
			break
		}
		from += n
		end := from + len(word)
		if list[from-1] == ' ' && at(list, end) == ' ' && strings.EqualFold(list[from:end], word) {
			return all(word, isAlnum)
		}
	}
	return false
}

// escapedByte decodes the escape at s[i] if it is one that JSON encoders use for
// printable ASCII (\/ or \u0026), and returns its length. Otherwise that is 0.
func escapedByte(s string, i int) (c byte, n int) {
	switch {
	case at(s, i) != '\\':
	case at(s, i+1) == '/':
		return '/', 2
	case strings.HasPrefix(s[i+1:], "u00") && isDigit(at(s, i+4)) && isHex(at(s, i+5)):
		return hexValue(s[i+4])<<4 | hexValue(s[i+5]), 6
	}
	return 0, 0
}

// skipEscaped is skip for text that may be inside a JSON string.
func skipEscaped(s string, i int, class func(byte) bool) int {
	for {
		i = skip(s, i, class)
		c, n := escapedByte(s, i)
		if n == 0 || !class(c) {
			return i
		}
		i += n
	}
}
