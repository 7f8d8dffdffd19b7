package redact

import (
	"iter"
	"strings"
)

// delimiters part the cells of a row. Two blanks stand for any more of them.
var delimiters = [...]string{"|", "│", "\t", ",", ";", "  "}

// codeMarks stand in code and logs, and in no header.
const codeMarks = "=:{}<>[]"

// longestHeader bounds the line that names a table's columns.
const longestHeader = 4 * window

// table masks the columns with telling names, if the line of s[i] is the header of a table.
func (sc *scanner) table(i int) {
	s := sc.s
	if i < sc.tabled {
		return
	}
	header := span{start: skipBack(s, i, func(c byte) bool { return !isBreak(c) }), end: lineEnd(s, i)}
	sc.tabled = header.end
	text := s[header.start:header.end]
	if len(text) > longestHeader || header.end == len(s) || strings.ContainsAny(s[i:header.end], codeMarks) {
		return
	}
	if oneOf(at(s, skip(s, i, isWord)), ",;\t|\"\r\n") || strings.Contains(text, " | ") {
		sc.goesByLayout(i, len(s)) // behind a prefix, this may be the header of any number of rows
	}
	if strings.ContainsAny(text, codeMarks) {
		return
	}
	for _, delimiter := range delimiters {
		if strings.Contains(strings.TrimSpace(text), delimiter) {
			sc.rows(header, delimiter)
			return
		}
	}
}

// A column is what a header says of the cells below it.
type column struct {
	kind kind
	name string
}

func (sc *scanner) rows(header span, delimiter string) {
	s := sc.s
	columns := columnsOf(s, header, delimiter)
	if columns == nil {
		return
	}
	// A row may have a telling word too. A header has a rule below it, or else no row above it.
	above := lineAbove(s, header)
	row := lineBelow(s, header)
	needsRule := strings.Contains(s[header.start:header.end], " | ")
	rowAbove := countCells(s, above, delimiter) == len(columns) && !strings.Contains(s[above.start:above.end], ", ")
	if !isRule(s[row.start:row.end]) && (needsRule || rowAbove) {
		return
	}
	quotedNames := strings.Contains(s[header.start:header.end], `"`)
	for ; row.start < len(s); row = lineBelow(s, row) {
		if isRule(s[row.start:row.end]) {
			continue
		}
		if countCells(s, row, delimiter) != len(columns) {
			return
		}
		sc.tabled = row.end
		for n, cell := range cells(s, row, delimiter) {
			c := columns[n]
			// Under quoted names, what is not plainly quoted may be the syntax of a JSON array.
			isSyntax := quotedNames && (at(s, cell.start-1) != '"' || strings.Contains(s[cell.start:cell.end], `\`))
			if c.kind != plain && !isSyntax && sc.secret(c.kind, c.name, s[cell.start:cell.end]) {
				sc.add(cell.start, cell.end)
			}
		}
	}
}

// columnsOf returns nil unless all the cells of a line read as names, and one is telling.
func columnsOf(s string, header span, delimiter string) []column {
	// In code and prose, a blank follows a comma. Blanks alone also line up code.
	text := s[header.start:header.end]
	if oneOf(at(text, skipBack(text, len(text), isBlank)-1), ",;") {
		return nil // a list that goes on, or a statement
	}
	isData := delimiter != "  " && !strings.Contains(text, ", ") && !strings.Contains(text, "; ") && text[0] != '\t'
	var columns []column
	telling := false
	for _, cell := range cells(s, header, delimiter) {
		name := s[cell.start:cell.end]
		if name != "" && !isHeading(name) {
			return nil
		}
		k := classify(name)
		switch {
		case k < doubtful || k > password || name[0] == '-':
			k = plain
		case among(name, " secret ") && delimiter != ",":
			k = doubtful // more often a column of the names of secrets
		case k == token || k > token && (!isData || strings.Contains(name, " ")):
			k = suspect
		}
		telling = telling || k != plain
		columns = append(columns, column{k, name})
	}
	if !telling || len(columns) < 2 {
		return nil
	}
	return columns
}

// isHeading reports whether a cell could name a column.
func isHeading(cell string) bool {
	name, _, _ := strings.Cut(cell, " (") // a unit or a note
	return len(cell) <= longestLabel && has(name, isLetter) && strings.Count(cell, " ") <= 3 &&
		!strings.ContainsAny(cell, "\"'`,\t") && !strings.ContainsAny(name, "()") &&
		!strings.Contains(cell, "  ") && !strings.HasSuffix(cell, ".")
}

// cells yields the cells of a row, without the blanks and the quotes around them.
func cells(s string, row span, delimiter string) iter.Seq2[int, span] {
	return func(yield func(int, span) bool) {
		s := s[:row.end]
		isPadding := func(c byte) bool { return c == ' ' }
		for n, i := 0, row.start; i <= len(s); n++ {
			start := skip(s, i, isPadding)
			end := start
			for quoted := false; end < len(s) && (quoted || !strings.HasPrefix(s[end:], delimiter)); end++ {
				quoted = quoted != (s[end] == '"' && s[start] == '"')
			}
			i = end + len(delimiter)
			end = max(start, skipBack(s, end, isPadding))
			if end-start >= 2 && isQuote(s[start]) && s[end-1] == s[start] {
				start++
				end--
			}
			if !yield(n, span{start: start, end: end}) {
				return
			}
		}
	}
}

func countCells(s string, row span, delimiter string) (n int) {
	for range cells(s, row, delimiter) {
		n++
	}
	return n
}

// isRule reports whether a line only rules off the rows of a table.
func isRule(line string) bool {
	return line != "" && strings.Trim(line, "-=+|: \t─━┼├┤┌┐└┘┬┴╋") == "" && strings.ContainsAny(line, "-=─━")
}

func lineBelow(s string, line span) span {
	start := line.end
	if strings.HasPrefix(s[start:], "\r\n") {
		start++
	}
	start = min(start+1, len(s))
	return span{start: start, end: lineEnd(s, start)}
}

func lineAbove(s string, line span) span {
	start := strings.LastIndexByte(s[:max(line.start-1, 0)], '\n') + 1
	return span{start: start, end: min(lineEnd(s, start), line.start)}
}
