package render

import (
	"slices"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"golang.org/x/text/width"

	"github.com/sayswho-dev/sayswho/internal/diff"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

const (
	// context is how many words are kept on each side of a difference.
	context = 12
	// maxRows is the most lines shown of a text that is not being compared.
	maxRows = 6
)

// compare shows each changed part of two texts, one above the other. What differs
// is marked in colour, or else with carets, which leave the text itself as it is.
func (p printer) compare(labelA, labelB string, c Comparison) {
	for _, h := range c.Hunks(context, c.ByLine) {
		a, b := cellsOf(h.A), cellsOf(h.B)
		layOut := p.flow
		if marksSpace(h) || c.ByLine && (hasLines(a) || hasLines(b)) {
			layOut = p.keepLines
		}
		p.write(labelA, layOut(a), color.FgRed)
		p.write(labelB, layOut(b), color.FgGreen)
	}
	if c.Note != "" {
		p.field("note", Safe(c.Note))
	}
}

func marksSpace(h diff.Hunk) bool {
	return slices.ContainsFunc(slices.Concat(h.A, h.B), func(s diff.Span) bool { return s.Shown() != s.Text })
}

func (p printer) plain(label, text string) {
	enough := wording.Clip(text, 8*maxRows*p.room())
	rows := p.flow(cellsOf([]diff.Span{{Text: enough}}))
	if len(rows) > maxRows {
		rows = rows[:maxRows]
		rows[maxRows-1] = append(rows[maxRows-1], cell{char: ' '}, cell{char: '…'})
	}
	p.write(label, rows, color.Reset)
}

func (p printer) rows(label, text string) {
	rows := strings.Split(text, "\n")
	if len(rows) > maxRows {
		rows = append(rows[:maxRows], "…")
	}
	for _, row := range rows {
		p.field(label, "│"+Safe(wording.Clip(row, max(p.Width-labelWidth-3, 20))))
		label = ""
	}
}

// A cell is one character to print.
type cell struct {
	char   rune
	marked bool
}

func cellsOf(spans []diff.Span) (cells []cell) {
	for _, s := range spans {
		for _, r := range Visible(s.Shown(), "\t\n\f\r") {
			cells = append(cells, cell{r, s.Marked})
		}
	}
	return cells
}

func hasLines(cells []cell) bool {
	return slices.ContainsFunc(cells, func(c cell) bool { return c.char == '\n' })
}

// room is the columns that a row of text may take.
func (p printer) room() int { return max(p.Width-labelWidth-2, 20) }

// flow lays out cells as a paragraph, with one space between words.
func (p printer) flow(cells []cell) [][]cell {
	var line []cell
	spaced := false
	for _, c := range cells {
		if unicode.IsSpace(c.char) {
			spaced = len(line) > 0
			continue
		}
		if spaced {
			line = append(line, cell{char: ' '})
		}
		line = append(line, c)
		spaced = false
	}
	return wrap(line, p.room())
}

// keepLines lays out cells in their own lines, each behind a rule.
func (p printer) keepLines(cells []cell) (rows [][]cell) {
	var line []cell
	for _, c := range append(cells, cell{char: '\n'}) {
		switch c.char {
		case '\t':
			line = append(line, slices.Repeat([]cell{{char: ' '}}, 4)...)
		case '\n':
			rule := '│'
			for _, row := range wrap(line, p.room()-1) {
				rows = append(rows, append([]cell{{char: rule}}, row...))
				rule = ' '
			}
			line = nil
		default:
			line = append(line, c)
		}
	}
	return rows
}

// wrap breaks a line into rows of at most so many columns, at a space if it can.
func wrap(line []cell, room int) (rows [][]cell) {
	for {
		end, space := 0, 0
		for used := 0; end < len(line); end++ {
			if line[end].char == ' ' && end > 0 && line[end-1].char != ' ' {
				space = end
			}
			used += columns(string(line[end].char))
			if used > room {
				break
			}
		}
		if end == len(line) {
			return append(rows, line)
		}
		next := end
		if space > 0 {
			end = space
			next = space + 1
		}
		rows = append(rows, line[:end:end])
		line = line[next:]
	}
}

// write prints rows under a label.
func (p printer) write(label string, rows [][]cell, tint color.Attribute) {
	if len(rows) == 1 && len(rows[0]) == 0 {
		p.field(label, "(blank)")
		return
	}
	for _, row := range rows {
		text, carets := p.paintRow(row, tint)
		p.field(label, text)
		label = ""
		if !p.Color && carets != "" {
			p.field("", carets)
		}
	}
}

// paintRow returns the text of a row, and the carets to go under its marks.
func (p printer) paintRow(row []cell, tint color.Attribute) (text, carets string) {
	for len(row) > 0 {
		marked := row[0].marked
		var run []rune
		for ; len(row) > 0 && row[0].marked == marked; row = row[1:] {
			run = append(run, row[0].char)
		}
		shown, under := Safe(string(run)), " "
		size := columns(shown)
		if marked {
			shown = p.paint(shown, tint, color.Bold, color.Underline)
			under = "^"
		}
		text += shown
		carets += strings.Repeat(under, size)
	}
	// A command to a CI job may have been put together from several runs.
	return strings.ReplaceAll(text, "##[", Safe("##[")), strings.TrimRight(carets, " ")
}

// columns is the width of text in a terminal.
func columns(text string) int {
	n := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.Is(unicode.Mn, r):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
