package gutter

import (
	"iter"
	"strings"
)

// A Line is one line of a text. Its content is text[Start+Len:End].
type Line struct {
	Prefix
	// Start and End are offsets in the text. The line end, LF or CRLF, follows End.
	Start, End int
}

// Lines yields every line of a text, with its prefix if the lines around it
// bear that out. One text may hold the output of several commands, so each run
// of lines is judged by itself.
func Lines(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		r := reader{text: text}
		for r.next < len(text) {
			for _, line := range r.run() {
				if !yield(line) {
					return
				}
			}
		}
	}
}

// Strip returns text without the prefixes of its lines, and whether it had any.
func Strip(text string) (string, bool) { return strip(text, 0) }

// Before is Strip that also empties the lines that a diff adds.
func Before(text string) (string, bool) { return strip(text, '+') }

// After is Strip that also empties the lines that a diff removes.
func After(text string) (string, bool) { return strip(text, '-') }

func strip(text string, dropped byte) (string, bool) {
	var b strings.Builder
	copied := 0
	for line := range Lines(text) {
		if line.Len == 0 {
			continue
		}
		b.WriteString(text[copied:line.Start])
		copied = line.Start + line.Len
		if line.Kind == Diff && line.Sign == dropped {
			copied = line.End
		}
	}
	if copied == 0 {
		return text, false
	}
	b.WriteString(text[copied:])
	return b.String(), true
}

type reader struct {
	text  string
	next  int    // where the next line starts
	above string // the line before that
	signs int    // the columns of signs in the open hunk, or 0
	lines []Line // reused for each run
}

// peek returns the line at r.next, and where the one after it starts.
func (r *reader) peek() (line string, after int) {
	line = r.text[r.next:]
	after = len(r.text)
	if i := strings.IndexByte(line, '\n'); i >= 0 {
		line = line[:i]
		after = r.next + i + 1
	}
	return strings.TrimSuffix(line, "\r"), after
}

func (r *reader) take(line string, after int, p Prefix) {
	r.lines = append(r.lines, Line{p, r.next, r.next + len(line)})
	r.above = line
	r.next = after
}

// run reads one line, or all the lines that have the shape of prefix that it has.
func (r *reader) run() []Line {
	r.lines = r.lines[:0]
	heading := r.above
	line, after := r.peek()
	first := r.sign(line, r.text[after:])
	if first.Kind == None {
		first = shape(line)
	}
	r.take(line, after, first)
	if first.Kind != Numbered && first.Kind != Grep {
		return r.lines
	}
	for last := first; r.next < len(r.text); {
		line, after = r.peek()
		p := following(last, line)
		if p.Kind == None && line != "--" { // grep parts its groups so
			break
		}
		r.take(line, after, p)
		if p.mark != "" {
			last = p
		}
	}
	if first.Kind == Grep {
		keepPaths(r.lines)
	} else if !areLineNumbers(r.lines, heading) {
		keepSure(r.lines)
	}
	return r.lines
}

// sign reads the sign of a line in a hunk, and notes where hunks open and close.
// A hunk's counts are not used, since output is often cut short or filtered.
func (r *reader) sign(line, below string) Prefix {
	if strings.HasPrefix(line, "@@") {
		r.signs = len(line) - len(strings.TrimLeft(line, "@")) - 1
		return Prefix{}
	}
	if r.signs == 0 || line == "" || line[0] == '\\' { // "\ No newline at end of file"
		return Prefix{}
	}
	signs := line[:min(r.signs, len(line))]
	nextFile := strings.HasPrefix(line, "--- ") && strings.HasPrefix(below, "+++ ")
	if nextFile || strings.Trim(signs, "+- ") != "" {
		r.signs = 0
		return Prefix{}
	}
	p := Prefix{Kind: Diff, Len: len(signs), Sign: ' '}
	if i := strings.IndexAny(signs, "+-"); i >= 0 {
		p.Sign = signs[i]
	}
	return p
}

// following returns the prefix of a line if it is of the same shape as last.
func following(last Prefix, line string) Prefix {
	if last.Kind == Grep && len(line) > len(last.Path) && strings.HasPrefix(line, last.Path) {
		// The path is known, so dashes and digits in it mislead no one.
		n := len(last.Path)
		if last.Number == 0 && (line[n] == ':' || line[n] == '-') {
			return Prefix{Kind: Grep, Len: n + 1, Path: last.Path, mark: line[n : n+1]}
		}
	}
	p := shape(line)
	if p.Kind != last.Kind || !sameFamily(last.mark, p.mark) {
		return Prefix{}
	}
	return p
}

func sameFamily(a, b string) bool {
	return a == b || a == "" || b == "" || isGrepMark(a) && isGrepMark(b)
}

func isGrepMark(mark string) bool { return mark == ":" || mark == "-" }

// keepPaths drops the prefixes that could be content. A path with no number
// counts if the next line repeats it, which a mapping's keys do not. A line of
// context counts if its file has a match.
func keepPaths(run []Line) {
	for len(run) > 0 {
		n := 1
		for n < len(run) && (run[n].Path == run[0].Path || run[n].Kind == None) {
			n++
		}
		prefixed, matches := 0, 0
		for _, line := range run[:n] {
			if line.Kind != None {
				prefixed++
			}
			if line.mark == ":" {
				matches++
			}
		}
		if prefixed < 2 || matches == 0 {
			keepSure(run[:n])
		}
		run = run[n:]
	}
}

func keepSure(run []Line) {
	for i := range run {
		if !run[i].sure {
			run[i].Prefix = Prefix{}
		}
	}
}

// areLineNumbers tells line numbers from counts and from a table's first column.
// They rise, and but for those of grep they mostly rise by one.
func areLineNumbers(run []Line, heading string) bool {
	var steps, byOne, last int
	var mark string
	for _, line := range run {
		if line.Kind == None {
			continue
		}
		if line.Number <= last && line.Number != 1 { // 1 starts the next file
			return false
		}
		if last > 0 {
			steps++
			if line.Number == last+1 {
				byOne++
			}
		}
		last = line.Number
		if mark != ":" && line.mark != "" {
			mark = line.mark
		}
	}
	switch mark {
	case "", "-":
		return false
	case ":":
		return steps > 0 && last > 1
	}
	return 2*byOne > steps && !headsTable(heading, mark)
}

// headsTable reports whether a line names columns that mark parts, or rules them off.
func headsTable(line, mark string) bool {
	before, _, parted := strings.Cut(line, mark)
	return parted && strings.TrimSpace(before) != "" || strings.Contains(line, "-+-")
}
