package drift

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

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
	// text is set on the lines of a YAML block scalar or of JSX text, which have no comments.
	// It is one more than the indentation of what opened them.
	text int32
	mode mode
	next gap  // the gap before the next line, if the last one settled it
	last byte // the last character of code
}

// A lexer splits lines into tokens. Where it misreads a language it errs
// towards taking whitespace for text.
type lexer struct {
	state
	*syntax
	keep   bool // whether tokens are wanted, or only the state
	tokens []token
	// onComment is set by Comments.
	onComment func(rest string, size int)
	line      int
	indent    int
	gap       gap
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
	if l.Layout == filekind.Flowing {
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
		l.leaveText(rest)
		defer l.enterText(line)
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
	case l.Layout == filekind.Free, l.Layout == filekind.Blocks && l.depth > 0:
	default:
		l.gap = broken
	}
	if l.Has(filekind.Directives) && rest[0] == '#' {
		l.gap, l.next = broken, broken
	}
	if l.Layout == filekind.Recipes && l.gap == broken && line[0] == '\t' {
		l.emit(code, "\t", "")
	}
	// A YAML dash is deeper than a key in its column, and opens a level of its own.
	for column := l.indent; l.Layout == filekind.Keys && strings.HasPrefix(rest, "- "); {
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
	opens := l.openers()
	for s != "" {
		c, n := s[0], 1
		switch {
		case !l.keep && !opens[c]:
			s = l.skipPlain(s, opens)
			continue
		case isSpace(c):
			for n < len(s) && isSpace(s[n]) {
				n++
			}
			if l.Has(filekind.BareStrings) && afterWord && s[:n] != " " && n < len(s) && s[n] != '#' {
				l.emit(literal, s[:n], "")
			}
			l.gap, s = max(l.gap, spaced), s[n:]
			continue
		case isWord(c):
			n = len(firstWord(s))
		case c == '\\' && strings.TrimLeft(s[1:], " \t\r") == "":
			l.next, s = wrapped, ""
			continue
		case c == '\\':
			n = 2
		case c == '[' && l.opensLongBracket(s):
			s, afterWord = l.stringBody(s, len(l.closer)), false
			continue
		case oneOf(c, "([{"):
			l.depth++
		case oneOf(c, ")]}"):
			l.depth = max(l.depth-1, 0)
		default:
			if rest, ok := l.open(s); ok {
				s, afterWord = rest, false
				continue
			}
			if c == '<' && l.Has(filekind.Heredocs) && heredoc == "" && l.last != '<' {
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

// nests has what each bracket that opens no string adds to the depth.
var nests = [256]int32{'(': 1, '{': 1, ')': -1, ']': -1, '}': -1}

// skipPlain steps over the code that opens nothing, and leaves the state that its tokens would.
// Whole files are scanned for their comments, so this is most of the lexer's work.
func (l *lexer) skipPlain(s string, opens *[256]bool) (rest string) {
	n, depth := 0, l.depth
	for ; n < len(s) && !opens[s[n]]; n++ {
		depth = max(depth+nests[s[n]], 0)
	}
	l.depth = depth
	code := trimEnd(s[:n])
	if code != "" {
		l.last, l.gap = code[len(code)-1], touching
	}
	if len(code) < n {
		l.gap = max(l.gap, spaced)
	}
	return s[n:]
}
