package drift

import (
	"sort"
	"strings"
)

// A doc is a file split into lines. Alignment works on its rows, the lines
// that are not blank. A doc fills its caches on demand and is not safe for
// concurrent use.
type doc struct {
	path     string
	syntax   syntax
	text     string
	lines    []string
	rows     []row
	sketches [][]sketch // by block of rows
	states   []state    // states[i] is the lexer's state before lines[i]
	summary  *Summary
	shares   map[*Summary]float32
	// allLetters has the letters of all rows, and letterEnds where each row's end.
	allLetters string
	letterEnds []int
}

type row struct {
	line int    // from 1
	text string // without indentation and trailing space
}

// A stretch is the rows from lo up to, but not including, hi.
type stretch struct{ lo, hi int }

func (s stretch) len() int                { return s.hi - s.lo }
func (s stretch) has(i int) bool          { return s.lo <= i && i < s.hi }
func (s stretch) overlaps(t stretch) bool { return s.lo < t.hi && t.lo < s.hi }

func newDoc(path, text string) *doc {
	d := &doc{path: path, text: text, syntax: syntaxOf(path), states: []state{{}}}
	if text != "" {
		d.lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	d.rows = make([]row, 0, len(d.lines))
	for i, line := range d.lines {
		if t := trim(line); t != "" {
			d.rows = append(d.rows, row{i + 1, t})
		}
	}
	return d
}

// newExcerpt returns a doc for lines that were cut out of their file.
func newExcerpt(path, text string) *doc {
	d := newDoc(path, text)
	if !d.syntax.starComments {
		return d
	}
	for _, r := range d.rows {
		if r.text != "*" && !strings.HasPrefix(r.text, "* ") && !strings.HasPrefix(r.text, "*/") {
			return d
		}
		if strings.Contains(r.text, "*/") {
			break
		}
	}
	d.states[0].mode = inComment
	return d
}

// rowsOf returns the rows that lie in span.
func (d *doc) rowsOf(span Span) stretch {
	from := func(line int) int {
		return sort.Search(len(d.rows), func(i int) bool { return d.rows[i].line >= line })
	}
	return stretch{from(span.Start), from(span.End + 1)}
}

// spanOf returns the lines of s, which must not be empty.
func (d *doc) spanOf(s stretch) Span { return Span{d.rows[s.lo].line, d.rows[s.hi-1].line} }

func (d *doc) linesOf(span Span) []string { return d.lines[span.Start-1 : span.End] }

// around widens s by n rows on each side, within the file.
func (d *doc) around(s stretch, n int) stretch {
	return stretch{max(s.lo-n, 0), min(s.hi+n, len(d.rows))}
}

// blank reports whether line exists and holds only whitespace.
func (d *doc) blank(line int) bool {
	return line >= 1 && line <= len(d.lines) && trim(d.lines[line-1]) == ""
}

func (d *doc) indent(row int) int { return indentOf(d.lines[d.rows[row].line-1]) }

func indentOf(line string) int {
	const tab = 8
	n := 0
	for i := 0; i < len(line) && isSpace(line[i]); i++ {
		if line[i] == '\t' {
			n += tab - n%tab
		} else {
			n++
		}
	}
	return n
}

// trim removes ASCII whitespace only: a no-break space is text.
func trim(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c >= 0x80
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// firstWord returns the run of word characters that s starts with.
func firstWord(s string) string {
	n := 0
	for n < len(s) && isWord(s[n]) {
		n++
	}
	return s[:n]
}
