package drift

import "strings"

// A gap is what separates a token from the one before it.
type gap uint8

const (
	touching gap = iota
	spaced
	wrapped // a line break that a formatter could have chosen
	broken  // a line break that means something
)

type kind uint8

const (
	code    kind = iota
	literal      // a string, or a line of one, with its whitespace
	word         // a word of prose, of a comment or of a docstring
)

type token struct {
	text   string
	leader string // the mark of the comment that holds it
	line   int
	indent int // in half columns; set when gap is broken
	gap    gap
	kind   kind
}

type mode uint8

const (
	inCode mode = iota
	inComment
	inString
	inDocstring
	inHeredoc
	inFence
)

// A state is what the lexer carries from one line to the next.
type state struct {
	closer string // what ends the current mode
	depth  int32  // of brackets
	mode   mode
	next   gap  // the gap before the next line, if the last one settled it
	last   byte // the last character of code
}

// A lexer splits lines into tokens. Where it misreads a language it errs
// towards taking whitespace for text.
type lexer struct {
	state
	*syntax
	keep   bool // whether tokens are wanted, or only the state
	tokens []token
	line   int
	indent int
	gap    gap
}

// stateAt returns the state before line, which may be one past the last.
func (d *doc) stateAt(line int) state {
	for len(d.states) < line {
		n := len(d.states)
		l := lexer{state: d.states[n-1], syntax: &d.syntax}
		l.scan(d.lines[n-1])
		d.states = append(d.states, l.state)
	}
	return d.states[line-1]
}

func (d *doc) tokens(span Span) []token {
	l := lexer{state: d.stateAt(span.Start), syntax: &d.syntax, keep: true}
	l.tokens = make([]token, 0, 8*(span.End-span.Start+1))
	for l.line = span.Start; l.line <= span.End; l.line++ {
		l.scan(d.lines[l.line-1])
	}
	return l.tokens
}

func (l *lexer) emit(k kind, text, leader string) {
	if l.keep {
		l.tokens = append(l.tokens, token{text, leader, l.line, l.indent, l.gap, k})
	}
	l.gap = touching
}

func (l *lexer) scan(line string) {
	l.indent = 2 * indentOf(line)
	if l.layout == prose {
		l.scanProse(trim(line))
		return
	}
	l.gap = wrapped
	rest := trim(line)
	switch l.mode {
	case inHeredoc:
		if strings.TrimRight(rest, ";,)") == l.closer {
			l.mode, line = inCode, rest
		}
		l.emit(literal, line, "")
		return
	case inString:
		rest = l.stringBody(line, 0)
	case inDocstring:
		rest = l.docstringBody(rest)
	case inComment:
		if rest == "*" || strings.HasPrefix(rest, "* ") {
			rest = rest[1:]
		}
		rest = l.commentBody(rest)
	default:
		if rest == "" {
			return
		}
		rest = l.openLine(line)
	}
	l.scanCode(rest)
}

// openLine settles the gap before a line of code and returns what is left to scan.
func (l *lexer) openLine(line string) string {
	rest := line[len(line)-len(strings.TrimLeft(line, " \t")):]
	switch {
	case l.next != touching:
		l.gap, l.next = l.next, touching
	case l.layout == free, l.layout == blocks && l.depth > 0:
	default:
		l.gap = broken
	}
	if l.has(directives) && rest[0] == '#' {
		l.gap, l.next = broken, broken
	}
	if l.layout == rules && l.gap == broken && line[0] == '\t' {
		l.emit(code, "\t", "")
	}
	// A YAML dash is deeper than a key in its column, and opens a level of its own.
	for column := l.indent; l.layout == keys && strings.HasPrefix(rest, "- "); {
		l.indent = column + 1
		l.emit(code, "-", "")
		item := strings.TrimLeft(rest[1:], " ")
		column += 2 * (len(rest) - len(item))
		l.gap, l.indent, rest = broken, column, item
	}
	return rest
}

func (l *lexer) scanCode(s string) {
	heredoc, afterWord := "", false
	for s != "" {
		c, n := s[0], 1
		switch {
		case isSpace(c):
			for n < len(s) && isSpace(s[n]) {
				n++
			}
			if l.has(bareStrings) && afterWord && s[:n] != " " && n < len(s) && s[n] != '#' {
				l.emit(literal, s[:n], "")
			}
			l.gap, s = max(l.gap, spaced), s[n:]
			continue
		case isWord(c):
			n = len(firstWord(s))
		case c == '\\' && trim(s) == `\`:
			l.next, s = wrapped, ""
			continue
		case c == '\\':
			n = 2
		case oneOf(c, "([{"):
			l.depth++
		case oneOf(c, ")]}"):
			l.depth = max(l.depth-1, 0)
		default:
			if rest, ok := l.open(s); ok {
				s, afterWord = rest, false
				continue
			}
			if c == '<' && l.has(heredocs) && heredoc == "" && l.last != '<' {
				heredoc = l.heredocName(s)
			}
		}
		l.emit(code, s[:n], "")
		l.last, afterWord, s = s[n-1], !oneOf(c, ":="), s[n:]
	}
	if heredoc != "" && l.mode == inCode {
		l.mode, l.closer = inHeredoc, heredoc
	}
}

// open consumes the comment or string that s starts with, if it does.
func (l *lexer) open(s string) (rest string, ok bool) {
	c := s[0]
	for _, leader := range l.leaders {
		// In a shell or a config file, a#b and http://c are single words.
		inWord := l.gap == touching && l.layout != free && l.layout != blocks
		if leader != "" && strings.HasPrefix(s, leader) && !inWord {
			l.lineComment(s, leader)
			return "", true
		}
	}
	switch {
	case l.has(starComments) && strings.HasPrefix(s, "/*"):
		l.gap = spaced
		l.emit(word, "/*", "")
		l.mode = inComment
		return l.commentBody(s[2:]), true
	case l.has(tripleQuotes) && (strings.HasPrefix(s, `"""`) || strings.HasPrefix(s, "'''")):
		l.closer = s[:3]
		if l.family == "py" && l.gap == broken && (l.last == ':' || l.last == 0) {
			l.emit(code, l.closer, "")
			l.mode = inDocstring
			return l.docstringBody(s[3:]), true
		}
		return l.stringBody(s, 3), true
	case l.family == "c" && l.last == 'R' && strings.HasPrefix(s, `"(`):
		l.closer = `)"`
		return l.stringBody(s, 2), true
	case oneOf(c, l.long), c == '"' && l.last == '@':
		l.closer = s[:1]
		return l.stringBody(s, 1), true
	case oneOf(c, l.quotes), c == '/' && l.has(regexps) && oneOf(l.last, "(,=:[!&|?{;~"):
		end := closing(s, 1, s[:1], true)
		if end < 0 && c != '"' {
			return s, false // an apostrophe, a lifetime or a slash
		}
		if end < 0 {
			end = len(s)
		}
		l.emit(literal, s[:end], "")
		l.last = '"'
		return s[end:], true
	}
	return s, false
}

// closing returns the offset just past the first closer in s[from:], or -1.
func closing(s string, from int, closer string, escapes bool) int {
	for i := from; i < len(s); i++ {
		if s[i] == '\\' && escapes {
			i++
		} else if s[i] == closer[0] && strings.HasPrefix(s[i:], closer) {
			return i + len(closer)
		}
	}
	return -1
}

func (l *lexer) stringBody(s string, from int) string {
	raw := l.closer == "`" && l.has(rawBackticks) || l.closer == "'" || l.closer == `)"`
	end := closing(s, from, l.closer, !raw)
	l.mode, l.last = inCode, '"'
	if end < 0 {
		l.mode, end = inString, len(s)
	}
	l.emit(literal, s[:end], "")
	return s[end:]
}

// docstringBody lets a docstring be reindented and refilled like a comment,
// but keeps the spaces within a line, as in any other string.
func (l *lexer) docstringBody(s string) string {
	end := closing(s, 0, l.closer, true)
	body, rest := s, ""
	if end >= 0 {
		body, rest = s[:end-len(l.closer)], s[end:]
	}
	if body = trim(body); body != "" && l.keep {
		for w := range strings.SplitSeq(body, " ") {
			l.gap = spaced
			l.emit(word, w, l.closer)
		}
	}
	if end >= 0 {
		l.gap = spaced
		l.emit(word, l.closer, "")
		l.mode, l.last = inCode, '"'
	}
	return rest
}

func (l *lexer) lineComment(s, leader string) {
	n := len(leader)
	for n < len(s) && (s[n] == leader[0] || s[n] == '!') {
		n++
	}
	if n < len(s) && !isSpace(s[n]) {
		l.words(s, s[:n]) // //go:build is not // go:build
		return
	}
	if n > len(leader)+1 {
		l.words(s[:n], s[:n]) // a rule drawn across the page
	}
	l.words(s[n:], s[:n])
}

func (l *lexer) commentBody(s string) string {
	body, rest, closed := strings.Cut(s, "*/")
	l.words(body, "/*")
	if closed {
		l.gap = spaced
		l.emit(word, "*/", "")
		l.mode = inCode
	}
	return rest
}

func (l *lexer) words(s, leader string) {
	if !l.keep {
		return
	}
	for w := range strings.FieldsFuncSeq(s, func(r rune) bool { return r < 0x80 && isSpace(byte(r)) }) {
		if l.layout != prose || l.gap == touching {
			l.gap = spaced
		}
		l.emit(word, w, leader)
	}
}

// heredocName returns the word that ends the here-document s opens, or "".
func (l *lexer) heredocName(s string) string {
	s, ok := strings.CutPrefix(s, "<<")
	if l.family == "php" {
		s, ok = strings.CutPrefix(s, "<")
	}
	if !ok {
		return ""
	}
	if l.family == "sh" {
		s = strings.TrimLeft(s, "- ")
	}
	name := firstWord(strings.TrimLeft(s, `-~'"\`))
	if name == "" || isDigit(name[0]) {
		return ""
	}
	return name
}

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
