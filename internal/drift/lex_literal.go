package drift

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// open consumes the comment or string that s starts with, if it does.
func (l *lexer) open(s string) (rest string, ok bool) {
	c := s[0]
	for _, leader := range l.LineComments {
		// In a shell or a config file, a#b and http://c are single words.
		inWord := l.gap == touching && l.Layout != filekind.Free && l.Layout != filekind.Blocks
		if strings.HasPrefix(s, leader) && !inWord {
			l.lineComment(s, leader)
			return "", true
		}
	}
	switch {
	case l.starComments && strings.HasPrefix(s, "/*"):
		l.gap = spaced
		l.emit(word, "/*", "")
		l.mode = inComment
		return l.commentBody(s[2:]), true
	case l.Has(filekind.TripleQuotes) && (strings.HasPrefix(s, `"""`) || strings.HasPrefix(s, "'''")):
		l.closer = s[:3]
		if l.family == "python" && l.gap == broken && (l.last == ':' || l.last == 0) {
			l.emit(code, l.closer, "")
			l.mode = inDocstring
			return l.docstringBody(s[3:]), true
		}
		return l.stringBody(s, 3), true
	case l.opensRawString(s):
		return l.stringBody(s, len(l.closer)), true
	case oneOf(c, l.LongQuotes), c == '"' && l.last == '@':
		l.closer = s[:1]
		return l.stringBody(s, 1), true
	case oneOf(c, l.Quotes), c == '/' && l.Has(filekind.Regexps) && oneOf(l.last, "(,=:[!&|?{;~"):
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

// opensRawString sets the closer if s starts with a string that has marks of its own choosing, as
// R"x( does in C++ and r#" in Rust, or with an indented string of Nix. Its opener is as long.
func (l *lexer) opensRawString(s string) bool {
	const longestDelimiter = 16
	switch {
	case l.family == "c" && l.last == 'R' && s[0] == '"':
		delimiter, _, ok := strings.Cut(s[1:], "(")
		if !ok || len(delimiter) > longestDelimiter || strings.ContainsAny(delimiter, ` ")\`) {
			return false
		}
		l.closer = ")" + delimiter + `"`
	case l.family == "rust" && l.last == 'r' && s[0] == '#' && strings.HasPrefix(strings.TrimLeft(s, "#"), `"`):
		l.closer = `"` + s[:strings.IndexByte(s, '"')]
	case l.family == "nix" && strings.HasPrefix(s, "''") && (l.gap != touching || !isWord(l.last)):
		l.closer = "''"
	default:
		return false
	}
	return true
}

// opensLongBracket sets the closer if s starts with a long string of Lua or CMake, such as [==[.
func (l *lexer) opensLongBracket(s string) bool {
	rest := strings.TrimLeft(s[1:], "=")
	if l.family != "lua" && l.family != "cmake" || !strings.HasPrefix(rest, "[") {
		return false
	}
	l.closer = "]" + s[1:len(s)-len(rest)] + "]"
	return true
}

// enterText notes a line that ends by opening a block scalar or an element of HTML. What follows is
// still split as code, since it often is a script.
func (l *lexer) enterText(line string) {
	switch {
	case l.text > 0:
	case l.Layout == filekind.Keys && !strings.HasPrefix(trim(line), "#"):
		code, _, _ := strings.Cut(line, " #")
		code = strings.TrimRight(code, " \r+-0123456789")
		if strings.HasSuffix(code, " |") || strings.HasSuffix(code, " >") {
			column := indentOf(line)
			if strings.Contains(code, ":") {
				column = len(line) - len(strings.TrimLeft(line, " -")) // that of the key
			}
			l.text = int32(column) + 1
		}
	case l.family == "javascript" && l.last == '>' && l.mode == inCode:
		code := trim(line)
		open := strings.LastIndexByte(code, '<')
		isTag := open >= 0 && strings.HasSuffix(code, ">") && !strings.HasSuffix(code, "/>") && !strings.HasSuffix(code, "=>")
		if isTag && 'a' <= code[open+1] && code[open+1] <= 'z' && (open == 0 || !isWord(code[open-1])) {
			l.text = 1
		}
	}
}

// leaveText ends such text at a line that is no part of it.
func (l *lexer) leaveText(rest string) {
	if l.text == 0 {
		return
	}
	if l.Layout == filekind.Keys && l.indent/2 < int(l.text) || l.Layout != filekind.Keys && strings.ContainsAny(rest, "<{") {
		l.text = 0
	}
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
	raw := l.closer == "`" && l.Has(filekind.RawBackticks) || l.closer == "'" || len(l.closer) > 1 && l.closer != `"""` && l.closer != "'''"
	end := closing(s, from, l.closer, !raw)
	for l.closer == "''" && end >= 0 && end < len(s) && oneOf(s[end], `'$\`) {
		end = closing(s, end+1, l.closer, false) // Nix escapes with its closer
	}
	l.mode, l.last = inCode, '"'
	if end < 0 {
		l.mode, end = inString, len(s)
	}
	l.emit(literal, s[:end], "")
	return s[end:]
}

// docstringBody lets a docstring be reindented and refilled like a comment,
// but keeps its blank lines and the spaces within a line, as in any other string.
func (l *lexer) docstringBody(s string) string {
	end := closing(s, 0, l.closer, true)
	body, rest := s, ""
	if end >= 0 {
		body, rest = s[:end-len(l.closer)], s[end:]
	}
	l.noteComment(s, len(body))
	if body = trim(body); l.keep && (body != "" || end < 0 && l.gap == wrapped) {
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
	if l.text == 0 {
		l.noteComment(s[n:], len(s)-n)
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
	l.noteComment(s, len(body))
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
		if l.Layout != filekind.Flowing || l.gap == touching {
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
	if l.family == "shell" {
		s = strings.TrimLeft(s, "- ")
	}
	name := firstWord(strings.TrimLeft(s, `-~'"\`))
	if name == "" || isDigit(name[0]) {
		return ""
	}
	return name
}
