package diff

import (
	"strings"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/quote"
)

// A Span is a run of text, which may be marked.
type Span struct {
	Text   string
	Marked bool
}

// Shown returns the text of a span. If only whitespace is marked, it is spelled
// with signs that can be seen.
func (s Span) Shown() string {
	if !s.Marked || strings.TrimSpace(s.Text) != "" {
		return s.Text
	}
	var b strings.Builder
	for _, r := range s.Text {
		switch r {
		case '\n':
			b.WriteString("↵\n")
		case '\t':
			b.WriteString("→")
		case ' ':
			b.WriteString("·")
		default:
			b.WriteString("␣")
		}
	}
	return b.String()
}

// A Hunk is one part of both texts. Its sides start and end at the same words.
type Hunk struct{ A, B []Span }

// Whole returns all of both texts.
func (d Diff) Whole() Hunk {
	return Hunk{
		spans(d.a, quote.Range{To: len(d.a)}, d.steps, sideA),
		spans(d.b, quote.Range{To: len(d.b)}, d.steps, sideB),
	}
}

// Hunks returns every change, with up to so many shared words on each side of it.
// With byLine, those words are of the changed lines alone. An ellipsis stands
// for the rest of a line.
func (d Diff) Hunks(context int, byLine bool) []Hunk {
	var hunks []Hunk
	from, to := 0, 0 // the steps of the open hunk
	for i, s := range d.steps {
		if !s.changed {
			continue
		}
		start, end := d.around(i, context, byLine)
		if to > 0 && start > to+context/2 {
			hunks = append(hunks, d.hunk(from, to))
			to = 0
		}
		if to == 0 {
			from = start
		}
		to = end
	}
	if to == 0 {
		return []Hunk{d.hunk(0, min(len(d.steps), 2*context))}
	}
	return append(hunks, d.hunk(from, to))
}

// around returns the steps to show with the change at step i. It takes in a few
// more where that reaches the end of the texts.
func (d Diff) around(i, context int, byLine bool) (from, to int) {
	slack := context / 2
	from, to = max(0, i-context), min(len(d.steps), i+1+context)
	if from <= slack {
		from = 0
	}
	if len(d.steps)-to <= slack {
		to = len(d.steps)
	}
	if !byLine {
		return from, to
	}
	first, last := i, i
	// What one side lacks is placed by the word before it, or at the start, after it.
	if s := d.steps[i]; s.a.From == s.a.To || s.b.From == s.b.To {
		first = max(from, i-1)
		last = min(to-1, max(i, 1))
	}
	return d.lineStart(from, first), d.lineEnd(last+1, to)
}

// lineStart returns the last step in [from, i] that opens a line, or from.
func (d Diff) lineStart(from, i int) int {
	for i > from && !d.opensLine(i) {
		i--
	}
	return i
}

// lineEnd returns the first step in [i, to] that opens a line, or to.
func (d Diff) lineEnd(i, to int) int {
	for i < to && !d.opensLine(i) {
		i++
	}
	return i
}

// opensLine reports whether step i starts a line in both texts.
func (d Diff) opensLine(i int) bool {
	s := d.steps[i]
	return startOfLine(d.a, s.a.From) >= 0 && startOfLine(d.b, s.b.From) >= 0 && !d.indents(i-1)
}

// indents reports whether step i is a change of indentation.
func (d Diff) indents(i int) bool {
	s := d.steps[i]
	return s.changed && strings.Trim(in(d.a, s.a)+in(d.b, s.b), " \t") == ""
}

// startOfLine returns where the line starts if only blanks come before at, or -1.
func startOfLine(text string, at int) int {
	before := strings.TrimRight(text[:at], " \t")
	if before != "" && !strings.HasSuffix(before, "\n") {
		return -1
	}
	return len(before)
}

func sideA(s step) quote.Range { return s.a }
func sideB(s step) quote.Range { return s.b }

func (d Diff) hunk(from, to int) Hunk {
	if from == to {
		return d.Whole()
	}
	return Hunk{d.part(d.a, from, to, sideA), d.part(d.b, from, to, sideB)}
}

// part returns one side of some steps.
func (d Diff) part(text string, from, to int, side func(step) quote.Range) []Span {
	steps := d.steps[from:to]
	r := quote.Range{From: side(steps[0]).From, To: side(steps[len(steps)-1]).To}
	if from == 0 {
		r.From = 0
	}
	if to == len(d.steps) {
		r.To = len(text)
	}
	var out []Span
	if start := startOfLine(text, r.From); start >= 0 {
		r.From = start
	} else {
		out = append(out, Span{Text: "… "})
	}
	for _, s := range spans(text, r, steps, side) {
		out = append(out, abridged(s)...)
	}
	if rest := strings.TrimLeft(text[r.To:], " \t"); rest != "" && rest[0] != '\n' {
		out = append(out, Span{Text: " …"})
	}
	return out
}

// spans cuts a range of text at the changes in it.
func spans(text string, r quote.Range, steps []step, side func(step) quote.Range) []Span {
	var out []Span
	add := func(to int, marked bool) {
		if to > r.From {
			out = append(out, Span{text[r.From:to], marked})
			r.From = to
		}
	}
	for _, s := range steps {
		if s.changed && side(s).From < side(s).To {
			add(side(s).From, false)
			add(side(s).To, true)
		}
	}
	add(r.To, false)
	return out
}

// abridged leaves out the middle of a span that would fill a screen.
func abridged(s Span) []Span {
	const kept = 600
	if len(s.Text) <= 3*kept {
		return []Span{s}
	}
	head, tail := kept, len(s.Text)-kept
	for head > 0 && !utf8.RuneStart(s.Text[head]) {
		head--
	}
	for tail < len(s.Text) && !utf8.RuneStart(s.Text[tail]) {
		tail++
	}
	return []Span{{s.Text[:head], s.Marked}, {Text: " … "}, {s.Text[tail:], s.Marked}}
}
