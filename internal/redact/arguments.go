package redact

import "strings"

// A listForm is the way in which a command is written.
type listForm uint8

const (
	inShell listForm = iota // mysql -u root
	inList                  // ["mysql", "-u", "root"]
	inYAML                  // an item on each line
)

// longestCommand bounds how far the arguments of a command are read.
const longestCommand = 6 * window

// arguments reads the words of a command, in whatever form it is written.
type arguments struct {
	sc   *scanner
	s    string // the text as far as it may be read
	i    int
	form listForm
}

// argumentsAfter reads what follows the program or flag s[start:end].
func (sc *scanner) argumentsAfter(start, end int) arguments {
	s := sc.s[:min(len(sc.s), end+longestCommand)]
	quote := quoteAt(s, end)
	a := arguments{sc: sc, s: s, i: end + len(quote)}
	switch next := at(s, a.i); {
	case quote == "`":
		a.i = len(s)
	case isBreak(next), next == ']' && isBreak(at(s, a.i+1)):
		a.form = inYAML
		a.i = lineEnd(s, a.i)
	case next == ',' && (quote != "" || at(s, start-1) == '[' || s[start] == '-'), next == ']':
		a.form = inList
	case !isBlank(next):
		a.i = len(s)
	}
	return a
}

// next returns the next argument, without the quotes around it.
func (a *arguments) next() (span, bool) {
	if !a.skipSeparators() {
		return span{}, false
	}
	s := a.s
	start := a.i
	if quote := quoteAt(s, start); quote != "" {
		end, closed := a.sc.literal(quote, start+len(quote))
		if !closed {
			a.i = len(s) // there is no telling where the next one starts
			return span{}, false
		}
		a.i = end + len(quote)
		return span{start: start + len(quote), end: end}, quote != "`"
	}
	a.i = skipEscaped(a.sc.s, start, func(c byte) bool {
		return isURL(c) && !oneOf(c, ";|)") && (a.form != inList || !oneOf(c, ",]}"))
	})
	// A quote that is glued to a flag opens its value. Any other closes the command.
	quote := quoteAt(s, a.i)
	if quote != "" && quote != "`" && s[start] == '-' && (a.i-start == len("-p") || s[a.i-1] == '=') {
		if end, closed := a.sc.literal(quote, a.i+len(quote)); closed {
			a.i = end + len(quote)
		}
	}
	return span{start: start, end: a.i}, a.i > start
}

// skipSeparators moves to the next argument, and reports whether there may be one.
func (a *arguments) skipSeparators() bool {
	s := a.s
	from := a.i
	switch a.form {
	case inShell:
		a.i = skip(s, a.i, isBlank)
		for _, continued := range [...]string{"\\\n", "\\\r\n", `\\\n`} {
			if a.i < len(s) && strings.HasPrefix(s[a.i:], continued) {
				a.i = skip(s, a.i+len(continued), isBlank)
			}
		}
		return a.i > from && a.i < len(s) && !oneOf(s[a.i], "&#")
	case inList:
		// A program's arguments may follow under a key of their own.
		a.i = skip(s, a.i, func(c byte) bool { return c <= ' ' || oneOf(c, ",[]:") })
		return a.i > from && a.i < len(s)
	}
	a.i = skip(s, lineEnd(s, a.i), func(c byte) bool { return c <= ' ' || c == '+' })
	if a.i < len(s) && strings.HasPrefix(s[a.i:], "args:") {
		a.i = skip(s, a.i+len("args:"), isSpace)
		if at(s, a.i) == '[' {
			a.form = inList
			return a.skipSeparators()
		}
	}
	item := a.i < len(s) && strings.HasPrefix(s[a.i:], "- ")
	a.i = skip(s, a.i+1, isBlank)
	return item && a.i < len(s)
}
