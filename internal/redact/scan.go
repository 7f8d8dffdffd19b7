package redact

import "strings"

// window bounds how far a rule reads before it decides. A rule reads further
// only to find the end of a secret, which the scanner then skips, so the whole
// scan is linear.
const window = 160

// A scanner collects the secrets in s. A rule that is offered a position returns
// the position at which to go on, or 0 if it found nothing.
type scanner struct {
	s     string
	spans []span

	counted int  // how far inString has read
	open    bool // whether a double quote is open there

	decoded int // how far percentEncoded has read
	depth   int // how often s has been percent-decoded
}

// words offers each word of the text to the rules that can start with one.
func (sc *scanner) words() {
	s := sc.s
	for i := 0; i < len(s); {
		if c := s[i]; !wordBytes[c] {
			if c == '%' {
				sc.percentEncoded(i)
			}
			if c == '\\' || c == '%' || c == 0x1b {
				i = escapeEnd(s, i)
			} else {
				i++
			}
			continue
		}
		start := i
		for i < len(s) && wordBytes[s[i]] {
			i++
		}
		end := i
		if end-start >= shortestToken {
			i = max(i, sc.tokens(start, end))
		}
		if s[start] == '-' && at(s, start+1) == 'p' && i == end {
			i = max(i, sc.passwordFlag(start+2))
		}
		if i == end && end < len(s) && end-start >= 2 {
			i = max(i, sc.afterWord(start, end))
		}
	}
}

// afterWord looks for a secret that the word s[start:end] announces.
func (sc *scanner) afterWord(start, end int) int {
	s := sc.s
	word := s[start:end]
	switch word {
	case "textbox", "searchbox":
		if opensElement(s, start) {
			return sc.snapshotField(end)
		}
	case "URL", "url":
		if strings.HasSuffix(s[:start], "- Page ") || strings.HasSuffix(s[:start], "- /") {
			sc.snapshotAddress(min(len(s), end+len(": ")))
		}
	}
	switch s[end] {
	case ':':
		if c := at(s, end+1); c == '/' || c == '\\' {
			if next := sc.url(end + 1); next > 0 {
				return next
			}
		} else if c == 'A' && isDigit(s[end-1]) {
			return sc.telegram(start, end)
		}
	case ' ':
		switch word {
		case "Bearer", "bearer", "Basic":
			return sc.scheme(word, end+1)
		case "-u", "--user", "--proxy-user":
			return sc.userFlag(end + 1)
		case "BY", "by", "PASSWORD", "password":
			if next := sc.announced(start, end); next > 0 {
				return next
			}
		}
		if c := at(s, end+1); isLower(c) && c != 's' && word[0] != '-' {
			return 0 // prose, the commonest case; s may start "string ="
		}
	case '@':
		return sc.dsn(start, end)
	case '=', '"', '\'', '\\', '\t', '\n', '\r', '>', ']':
	default:
		return 0
	}
	if k := classify(word); k != plain {
		return sc.field(k, start, end)
	}
	return 0
}

// escapeEnd returns the end of the backslash, percent or colour escape at s[i],
// whose letters must not be taken for the start of the next word.
func escapeEnd(s string, i int) int {
	switch next := at(s, i+1); {
	case s[i] == '%' && isDigit(next) && isHex(at(s, i+2)):
		return i + 3
	case s[i] == 0x1b && next == '[':
		return skip(s, i+2, func(c byte) bool { return isDigit(c) || c == ';' }) + 1
	case s[i] != '\\':
		return i + 1
	}
	// Each level of nesting doubles the backslashes.
	i = skip(s, i, func(c byte) bool { return c == '\\' })
	switch {
	case at(s, i) == 'u' && i+5 <= len(s) && all(s[i+1:i+5], isHex):
		return i + 5
	case oneOf(at(s, i), "nrtbf/"):
		return i + 1
	}
	return i
}

// inString reports whether s[i] follows an unclosed double quote on its line.
// It reads each byte once, so calls must come in order of position.
func (sc *scanner) inString(i int) bool {
	for ; sc.counted < i; sc.counted++ {
		switch sc.s[sc.counted] {
		case '\n':
			sc.open = false
		case '"':
			sc.open = !sc.open
		case '\\':
			if at(sc.s, sc.counted+1) != '\n' {
				sc.counted++
			}
		}
	}
	return sc.open
}

// quoteAt returns the quotation mark at s[i] with the backslashes that escape
// it, one level of nesting after another, or "".
func quoteAt(s string, i int) string {
	n := 0
	for n < 8 && at(s, i+n) == '\\' {
		n++
	}
	if n&(n+1) != 0 || !isQuote(at(s, i+n)) {
		return ""
	}
	return s[i : i+n+1]
}

// literal returns the end of the text that the quote before s[i] opens, or false
// if its line or an enclosing string ends first.
func (sc *scanner) literal(quote string, i int) (end int, ok bool) {
	s, mark, depth := sc.s, quote[len(quote)-1], len(quote)
	enclosed := sc.inString(i - len(quote))
	if enclosed && mark == '"' && oneOf(at(s, i), " \t,:;)]}+.\\") && (depth == 1 || s[i] != '\\') {
		return 0, false // the quote closes a string, as in "password: " + x
	}
	slashes := 0
	for ; i < len(s) && !isBreak(s[i]); i++ {
		switch c := s[i]; {
		case c == '\\':
			slashes++
			continue
		case c == mark && slashes%(2*depth) == depth-1:
			return i - (depth - 1), true
		case c == mark && slashes%depth != depth-1, c == '"' && enclosed && slashes%2 == 0:
			return 0, false
		}
		slashes = 0
	}
	return 0, false
}
