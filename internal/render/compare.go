package render

import (
	"slices"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"golang.org/x/text/width"

	"github.com/sayswho-dev/sayswho/internal/quote"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

const (
	// context is how many words are kept on each side of a difference.
	context = 12
	// maxRows is the most lines shown of one text.
	maxRows = 6
)

// compare shows two texts with the words that differ marked: in colour, or else
// with carets, which leave the text itself as it is.
func (p printer) compare(labelA, a, labelB, b string) {
	left, right := quote.Diff(a, b)
	first := func(words []quote.Word) int {
		return slices.IndexFunc(words, func(w quote.Word) bool { return w.Differs })
	}
	from := min(uint(first(left)), uint(first(right)))
	if first(left) < 0 && first(right) < 0 { // only spacing differs, so show it
		p.rows(labelA, a)
		p.rows(labelB, b)
		return
	}
	p.words(labelA, left, int(from), color.FgRed)
	p.words(labelB, right, int(from), color.FgGreen)
}

// compareLines shows only the lines that differ, and keeps them apart if there
// are several.
func (p printer) compareLines(was, now string) {
	a, b := strings.Split(was, "\n"), strings.Split(now, "\n")
	for len(a) > 1 && len(b) > 1 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 1 && len(b) > 1 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	was, now = strings.Join(a, "\n"), strings.Join(b, "\n")
	if len(a) <= 2 && len(b) <= 2 {
		p.compare("was", was, "now", now)
		return
	}
	p.rows("was", was)
	p.rows("now", now)
}

func (p printer) plain(label, text string) {
	words, _ := quote.Diff(text, text)
	p.words(label, words, 0, color.Reset)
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

// words wraps a text, starting a little before the word at index first.
func (p printer) words(label string, words []quote.Word, first int, tint color.Attribute) {
	if len(words) == 0 {
		p.field(label, "(blank)")
	}
	if skip := min(first, len(words)) - context; skip > context/2 {
		words = append([]quote.Word{{Text: "…"}}, words[skip:]...)
	}
	room := max(p.Width-labelWidth-2, 20)
	for row := 0; len(words) > 0; row++ {
		var text, carets strings.Builder
		for used := 0; len(words) > 0; words = words[1:] {
			w := words[0]
			shown := wording.Clip(Safe(w.Text), 4*room)
			size := columns(shown)
			if used > 0 && used+size >= room {
				break
			}
			if w.Spaced && used > 0 {
				text.WriteByte(' ')
				carets.WriteByte(' ')
				used++
			}
			mark := " "
			if w.Differs {
				shown, mark = p.paint(shown, tint, color.Bold, color.Underline), "^"
			}
			text.WriteString(shown)
			carets.WriteString(strings.Repeat(mark, size))
			used += size
		}
		if row == maxRows-1 && len(words) > 0 {
			text.WriteString(" …")
			words = nil
		}
		p.field(label, text.String())
		if label = ""; !p.Color && strings.Contains(carets.String(), "^") {
			p.field("", strings.TrimRight(carets.String(), " "))
		}
	}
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
