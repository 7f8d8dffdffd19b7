package anchor

import "strings"

// A quoting describes one way to write a string.
type quoting struct {
	closer    string
	hole      string // opens embedded code, and ends with the bracket that holds it
	raw       bool   // a backslash is an ordinary character
	doubled   bool   // two closers stand for one
	multiline bool
}

// literalEnd returns the end of the string, character or regular expression at
// i, or i if there is none.
func (l *lexer) literalEnd(i int, previous string, depth int) int {
	rest := l.src[i:]
	if rest[0] == '/' && l.family == langJS && expectsOperand(previous) {
		return l.regexEnd(i)
	}
	if end := l.fencedEnd(i); end > i {
		return end
	}
	q, opener := l.quotingAt(i, previous)
	if opener == 0 || !q.multiline && i < l.noQuoteBefore {
		return i
	}
	end, closed := l.quotedEnd(i+opener, q, depth)
	if !closed && !q.multiline {
		l.noQuoteBefore = max(l.noQuoteBefore, end)
		return i
	}
	return end
}

// fencedEnd reads the strings that choose their own closer.
func (l *lexer) fencedEnd(i int) int {
	rest := l.src[i:]
	switch l.family {
	case langRust: // r#"…"#
		prefix := wordEnd(rest[:min(len(rest), 3)], 0)
		if p := rest[:prefix]; p == "r" || p == "br" || p == "cr" {
			if n := prefix + run(rest[prefix:], '#'); strings.HasPrefix(rest[n:], `"`) {
				return after(l.src, i+n+1, `"`+rest[prefix:n])
			}
		}
	case langSwift: // #"…"#
		if n := run(rest, '#'); n > 0 && strings.HasPrefix(rest[n:], `"`) {
			return after(l.src, i+n+1, `"`+rest[:n])
		}
	case langC: // R"x(…)x"
		if n := wordEnd(rest[:min(len(rest), 4)], 0); n > 0 && rest[n-1] == 'R' && strings.HasPrefix(rest[n:], `"`) {
			if fence, _, ok := strings.Cut(rest[n+1:min(len(rest), n+18)], "("); ok {
				return after(l.src, i+n+1, ")"+fence+`"`)
			}
		}
	case langPHP: // <<<LABEL
		if strings.HasPrefix(rest, "<<<") {
			if label, _ := cutWord(strings.TrimLeft(rest[3:], ` '"`)); label != "" {
				return heredocEnd(l.src, i, label, false)
			}
		}
	default:
	}
	return i
}

// quotingAt returns how the string at i is written and the length of its
// opener, which is zero if no string starts there.
func (l *lexer) quotingAt(i int, previous string) (q quoting, opener int) {
	rest := l.src[i:]
	prefix := ""
	switch {
	case l.family == langCSharp:
		prefix = rest[:min(len(rest), 3)]
		prefix = prefix[:len(prefix)-len(strings.TrimLeft(prefix, "$@"))]
	case l.family == langDart && rest[0] == 'r':
		prefix = "r"
	}
	if rest = rest[len(prefix):]; rest == "" || rest[0] != '"' && rest[0] != '\'' && rest[0] != '`' {
		return q, 0
	}
	q.closer = rest[:1]
	switch {
	case rest[0] == '`':
		if l.family != langJS {
			return q, 0
		}
		return quoting{closer: "`", hole: "${", multiline: true}, 1
	case l.family == langJS:
		if i > 0 && isWordByte(l.src[i-1]) && !expectsOperand(previous) && previous != "from" && previous != "import" {
			return q, 0 // an apostrophe in JSX
		}
		return q, 1
	case l.family == langPHP:
		q.multiline = true
		return q, 1
	case rest[0] == '\'' && l.family != langDart:
		if end := wordEnd(rest, 1); end > 1 && !strings.HasPrefix(rest[end:], "'") {
			return q, 0 // a lifetime, label or symbol
		}
		return q, len(prefix) + 1
	}

	verbatim := strings.Contains(prefix, "@")
	if n := run(rest, rest[0]); n >= 3 && !verbatim && l.family != langC && l.family != langRust {
		if l.family != langCSharp {
			n = 3
		}
		q.closer, q.multiline = rest[:n], true
		q.raw = l.family == langKotlin || l.family == langScala || l.family == langCSharp
	}
	switch l.family {
	case langRust:
		q.multiline = true
	case langKotlin:
		q.hole = "${"
	case langDart:
		if q.raw = prefix != ""; !q.raw {
			q.hole = "${"
		}
	case langSwift:
		q.hole = `\(`
	case langCSharp:
		if strings.Contains(prefix, "$") && !q.multiline {
			q.hole = "{"
		}
		if verbatim {
			q.raw, q.doubled, q.multiline = true, true, true
		}
	default:
	}
	return q, len(prefix) + len(q.closer)
}

// quotedEnd reads a string's body from i to past its closer.
func (l *lexer) quotedEnd(i int, q quoting, depth int) (end int, closed bool) {
	for i < len(l.src) {
		switch rest := l.src[i:]; {
		case q.doubled && strings.HasPrefix(rest, `""`), q.hole == "{" && strings.HasPrefix(rest, "{{"):
			i += 2
		case strings.HasPrefix(rest, q.closer):
			if len(q.closer) > 1 {
				return i + run(rest, rest[0]), true // the text may end in a quote
			}
			return i + 1, true
		case q.hole != "" && strings.HasPrefix(rest, q.hole) && depth < maxDepth:
			i = l.holeEnd(i+len(q.hole), depth+1)
		case rest[0] == '\\' && !q.raw:
			i += 2
		case rest[0] == '\n' && !q.multiline:
			return i, false
		default:
			i++
		}
	}
	return len(l.src), false
}

// holeEnd reads the code embedded in a string, to past its closing bracket.
func (l *lexer) holeEnd(i, depth int) int {
	previous := "("
	for open := 1; open > 0 && i < len(l.src); {
		if l.src[i] <= ' ' {
			i++
		} else if end := l.commentEnd(i); end > i {
			i = end
		} else {
			_, end := l.scan(i, previous, depth)
			previous, i = l.src[i:end], end
			switch previous {
			case "(", "{":
				open++
			case ")", "}":
				open--
			}
		}
	}
	return i
}

// expectsOperand reports whether a slash after this token starts a regular
// expression. After < or } it is taken to close a JSX tag.
func expectsOperand(previous string) bool {
	switch previous {
	case "(", "[", "{", ",", ";", ":", "?", "=", "==", "!=", "=>", "+=", "!", "&", "|", "+", "-", "*",
		"return", "typeof", "case", "in", "of", "else", "throw", "void", "yield", "await", "default":
		return true
	}
	return false
}

func (l *lexer) regexEnd(start int) int {
	if start < l.noRegexBefore {
		return start
	}
	i, inClass := start+1, false
	for ; i < len(l.src) && l.src[i] != '\n'; i++ {
		switch c := l.src[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return wordEnd(l.src, i+1)
		}
	}
	l.noRegexBefore = i
	return start
}
