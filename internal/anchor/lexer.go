package anchor

import "strings"

type tokenKind uint8

const (
	punctuation tokenKind = iota
	identifier
	literal
)

// A lexeme is a token of a brace language. A literal's text is only its first
// byte, so that no string can be taken for a keyword or a bracket.
type lexeme struct {
	text          string
	line, endLine int32
	closer        int32 // of an opening bracket; for other tokens, the token itself
	kind          tokenKind
	spaced        bool // white space comes before it
}

// A lexer splits a brace language into tokens and pairs their brackets.
type lexer struct {
	*dialect
	src  string
	pos  int
	line int32

	tokens    []lexeme
	open      []int32 // unclosed brackets
	braces    int     // how many of them are {
	commented []bool  // by line: it holds part of a comment
	macros    []symbol
	branches  []branch // enclosing #if directives
	skipping  int      // how many of them are being skipped

	// A literal that does not close on its line is not tried again there,
	// which keeps a long line linear.
	noQuoteBefore, noRegexBefore int
}

func lex(d *dialect, src string) *lexer {
	l := &lexer{dialect: d, src: src, line: 1, commented: make([]bool, strings.Count(src, "\n")+2)}
	if d.family == langPHP {
		l.advance(l.afterMarkup(0))
	}
	for spaced, first := true, true; l.pos < len(src); {
		switch c := src[l.pos]; {
		case c <= ' ':
			spaced, first = true, first || c == '\n'
			l.advance(l.pos + 1)
		case c == '#' && first && l.directive():
		case l.comment():
			spaced = true
		default:
			l.token(spaced)
			spaced, first = false, false
		}
	}
	for len(l.open) > 0 {
		l.closeBracket()
	}
	return l
}

func (l *lexer) advance(to int) {
	to = min(to, len(l.src))
	// The last line end belongs to the last line.
	l.line += int32(strings.Count(l.src[l.pos:max(l.pos, min(to, len(l.src)-1))], "\n"))
	l.pos = to
}

func (l *lexer) comment() bool {
	end := l.commentEnd(l.pos)
	if end == l.pos {
		return false
	}
	first, inner := l.line, strings.HasPrefix(l.src[l.pos:], "//!") && l.family == langRust
	l.advance(end)
	for line := first; line <= l.line && !inner; line++ {
		l.commented[line] = true
	}
	return true
}

// commentEnd returns the end of the comment at i, or i if there is none.
func (l *lexer) commentEnd(i int) int {
	rest := l.src[i:]
	switch {
	case strings.HasPrefix(rest, "//"):
		if l.family == langJS && (strings.HasSuffix(l.src[:i], "http:") || strings.HasSuffix(l.src[:i], "https:")) {
			return i // text in JSX
		}
		return lineEnd(l.src, i)
	case l.family == langPHP && rest[0] == '#' && !strings.HasPrefix(rest, "#["):
		return lineEnd(l.src, i)
	case !strings.HasPrefix(rest, "/*"):
		return i
	case !l.nestedComments:
		return after(l.src, i+2, "*/")
	}
	for depth := 0; i+1 < len(l.src); i++ {
		switch l.src[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			i++
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(l.src)
}

func (l *lexer) token(spaced bool) {
	t := lexeme{line: l.line, spaced: spaced, closer: int32(len(l.tokens))}
	var end int
	t.kind, end = l.scan(l.pos, l.previous(), 0)
	t.text = l.src[l.pos:end]
	switch {
	case t.kind == literal:
		t.text = `"`
	case t.text == "?>":
		t.text, end = ";", l.afterMarkup(end)
	}
	l.advance(end)
	t.endLine = l.line
	if l.skipping == 0 {
		l.tokens = append(l.tokens, t)
		l.pair(t.text)
	}
}

func (l *lexer) previous() string {
	if len(l.tokens) == 0 {
		return ";"
	}
	return l.tokens[len(l.tokens)-1].text
}

// scan returns the kind and end of the token at i.
func (l *lexer) scan(i int, previous string, depth int) (tokenKind, int) {
	if end := l.literalEnd(i, previous, depth); end > i {
		return literal, min(end, len(l.src))
	}
	rest := l.src[i:]
	switch c := rest[0]; {
	case isDigit(c):
		end := wordEnd(l.src, i)
		for l.family == langC && strings.HasPrefix(l.src[end:], "'") && wordEnd(l.src, end+1) > end+1 {
			end = wordEnd(l.src, end+1) // 1'000
		}
		return literal, end
	case isWordByte(c), c == '#' && l.family == langJS, c == '~' && l.typeFirst:
		if end := wordEnd(l.src, i+1); end > i+1 || isWordByte(c) {
			return identifier, end
		}
	case c == '`' && l.newlineEnds: // a quoted name
		if n := strings.IndexAny(rest[1:], "`\n"); n > 0 && rest[n+1] == '`' {
			return identifier, i + n + 2
		}
	case len(rest) > 1:
		switch two := rest[:2]; two {
		case "::", "->", "=>", "==", "!=", "<=", "+=", "-=", "++", "--":
			return punctuation, i + 2
		case "?>":
			if l.family == langPHP {
				return punctuation, i + 2
			}
		}
	}
	return punctuation, i + 1
}

// pair matches brackets. A brace closes whatever is open inside it, so a stray
// parenthesis does no harm beyond its block.
func (l *lexer) pair(text string) {
	switch text {
	case "{":
		l.braces++
		fallthrough
	case "(", "[":
		l.open = append(l.open, int32(len(l.tokens)-1))
	case ")", "]":
		if len(l.open) > 0 && l.tokens[l.open[len(l.open)-1]].text != "{" {
			l.closeBracket()
		}
	case "}":
		for open := l.braces; open > 0 && l.braces == open; {
			l.closeBracket()
		}
	}
}

func (l *lexer) closeBracket() {
	opener := &l.tokens[l.open[len(l.open)-1]]
	l.open = l.open[:len(l.open)-1]
	opener.closer = int32(len(l.tokens) - 1)
	if opener.text == "{" {
		l.braces--
	}
}

// afterMarkup returns the end of the next tag that opens PHP code.
func (l *lexer) afterMarkup(i int) int { return wordEnd(l.src, after(l.src, i, "<?")) }

// A branch is the current arm of an #if.
type branch struct {
	brackets int // open when it began
	skipped  bool
	dead     bool // #if 0
}

// directive reads the preprocessor line at the current position, if it is one.
func (l *lexer) directive() bool {
	if l.pos == 0 && strings.HasPrefix(l.src, "#!/") {
		l.advance(lineEnd(l.src, 0))
		return true
	}
	if !l.directives {
		return false
	}
	word, rest := cutWord(l.src[l.pos+1 : lineEnd(l.src, l.pos)])
	name, _ := cutWord(rest)
	switch word {
	case "if", "ifdef", "ifndef":
		l.branches = append(l.branches, branch{brackets: len(l.open), dead: name == "0"})
		l.skipBranch(name == "0")
	case "else", "elif", "elseif":
		// Arms that each open the same block must be counted once.
		if n := len(l.branches) - 1; n >= 0 {
			b := &l.branches[n]
			l.skipBranch(!b.dead && (b.skipped || b.brackets != len(l.open)))
			b.dead = false
		}
	case "endif":
		if n := len(l.branches) - 1; n >= 0 {
			l.skipBranch(false)
			l.branches = l.branches[:n]
		}
	default:
		if l.family == langSwift {
			return false // #available, or a raw string
		}
	}
	first := int(l.line)
	l.advance(l.directiveEnd())
	if word == "define" && l.skipping == 0 {
		l.macros = append(l.macros, symbol{name: name, parent: fileScope, line: first, end: int(l.line)})
	}
	return true
}

func (l *lexer) skipBranch(skip bool) {
	b := &l.branches[len(l.branches)-1]
	if b.skipped {
		l.skipping--
	}
	if b.skipped = skip; skip {
		l.skipping++
	}
}

func (l *lexer) directiveEnd() int {
	i := l.pos
	for i < len(l.src) && l.src[i] != '\n' {
		switch {
		case l.family != langC:
			i++
		case l.src[i] == '\\':
			i += 2
		case l.src[i] == '"':
			i = max(i+1, l.literalEnd(i, "", 0))
		default:
			i = max(i+1, l.commentEnd(i))
		}
	}
	return i
}
