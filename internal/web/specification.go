package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/anchor"
	"github.com/sayswho-dev/sayswho/internal/coverage"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/quote"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// A reader is the text of a specification, with its requirements marked and noted beside it.
type reader struct {
	specification
	Form     form
	Chapters []chapter
	Parts    []*division
	// Abridged is set if only paragraphs with requirements are shown.
	Abridged bool

	// prefix sets its ids apart from those of other specifications in the same file.
	prefix string
	// marks are in order, and do not overlap.
	marks []mark
}

// A chapter is an entry of the contents.
type chapter struct {
	ID string
	tally
}

// A division is a heading, and the paragraphs up to the next.
type division struct {
	anchor.Section
	ID         string
	Paragraphs []*paragraph
}

// A paragraph is some lines of text, with a note for each requirement that starts in them.
type paragraph struct {
	Runs  []textRun
	Notes []*note
	// Quotes are the citations of its other words.
	Quotes []*coverage.Citation
}

// A textRun is part of a line. It is plain, quoted, or part of a requirement.
type textRun struct {
	Text   string
	Note   *note
	Quoted bool
	// Leads is set on the first run of a requirement.
	Leads bool
}

// A note is what stands beside a requirement.
type note struct {
	*coverage.Requirement
	ID string
	// Number tells it from the others of its paragraph. It is 0 if there are none.
	Number int
}

// Listed returns its citations by type, so that code comes before tests.
func (n *note) Listed() []*coverage.Citation {
	rank := func(c *coverage.Citation) int { return slices.Index(spec.CoveringTypes(), c.Type) }
	return slices.SortedStableFunc(slices.Values(n.Citations), func(a, b *coverage.Citation) int { return rank(a) - rank(b) })
}

// A mark is some bytes that are a requirement, or else are quoted.
type mark struct {
	quote.Range
	requirement *coverage.Requirement
	quotes      []*coverage.Citation
}

// newReader lays out a specification. With wanted, it keeps only the paragraphs that have such a requirement.
func newReader(s specification, m medium, wanted func(*coverage.Requirement) bool) *reader {
	r := &reader{specification: s, Abridged: wanted != nil, marks: marksOf(s.Specification)}
	if m == printed {
		r.prefix = "coverage-" + s.Name() + "-"
	}
	r.layOut()
	for _, p := range r.Parts {
		p.Paragraphs = slices.DeleteFunc(p.Paragraphs, func(p *paragraph) bool {
			return wanted != nil && !slices.ContainsFunc(p.Notes, func(n *note) bool { return wanted(n.Requirement) })
		})
	}
	r.Parts = slices.DeleteFunc(r.Parts, func(p *division) bool {
		return len(p.Paragraphs) == 0 && (wanted != nil || p.Line == 0) || strings.EqualFold(p.Name, "Table of Contents")
	})
	r.addChapters()
	return r
}

// addChapters links each section that has requirements, or in a long text each chapter, to
// the first of its parts that is shown.
func (r *reader) addChapters() {
	const mostEntries = 30
	groups := r.Sections(false)
	if len(groups) > mostEntries {
		groups = r.Sections(true)
	}
	parts := r.Parts
	for _, g := range groups {
		for len(parts) > 0 && parts[0].Line < g.Section.Line {
			parts = parts[1:]
		}
		c := chapter{tally: tally{g.Label, coverage.Count(g.Requirements, "")}}
		if len(parts) > 0 && parts[0].Line <= g.Section.End {
			c.ID = parts[0].ID
		}
		r.Chapters = append(r.Chapters, c)
	}
}

func marksOf(s *coverage.Specification) []mark {
	var all, marks []mark
	for _, q := range s.Requirements {
		for _, at := range q.Places {
			all = append(all, mark{Range: at, requirement: q})
		}
	}
	for _, c := range s.Others {
		for _, at := range c.Pieces {
			all = append(all, mark{Range: at, quotes: []*coverage.Citation{c}})
		}
	}
	slices.SortStableFunc(all, func(a, b mark) int { return a.From - b.From })
	for _, m := range all {
		last := len(marks) - 1
		switch {
		case last < 0 || m.From >= marks[last].To:
			marks = append(marks, m)
		case m.requirement == nil && marks[last].requirement == nil:
			marks[last].To = max(marks[last].To, m.To)
			marks[last].quotes = append(marks[last].quotes, m.quotes...)
		case m.requirement != nil: // they share only punctuation
			marks[last].To = m.From
			marks = append(marks, m)
		case m.To > marks[last].To:
			m.From = marks[last].To
			marks = append(marks, m)
		}
	}
	return marks
}

// layOut goes through the lines of the text, and leaves out the footers and headers of its pages.
func (r *reader) layOut() {
	d := r.Document
	sections := d.Outline.Sections()
	current := &division{ID: r.prefix + "top"}
	r.Parts = []*division{current}
	var open *paragraph
	notes := map[*coverage.Requirement]*note{}
	for _, line := range r.shownLines() {
		from, to := d.Matcher.Lines.Bounds(lines.Span{Start: line, End: line})
		for len(r.marks) > 0 && r.marks[0].To <= from {
			r.marks = r.marks[1:]
		}
		switch text := strings.TrimSpace(d.Text[from:to]); {
		case len(sections) > 0 && sections[0].Line <= line:
			current, open = &division{Section: sections[0], ID: r.prefix + cmp.Or(sections[0].ID, "line-"+strconv.Itoa(line))}, nil
			r.Parts, sections = append(r.Parts, current), sections[1:]
		case text == "", line == current.Line+1 && strings.Trim(text, "=-") == "":
			open = nil
		default:
			if open == nil || r.startsAnew(open, from) {
				open = &paragraph{}
				current.Paragraphs = append(current.Paragraphs, open)
			}
			r.addLine(open, from, to, notes)
		}
	}
}

// shownLines lists the lines that are not part of a page break.
func (r *reader) shownLines() []int {
	var list []int
	table := r.Document.Matcher.Lines
	for _, page := range r.Document.Matcher.OnPage(quote.Range{To: len(r.Document.Text)}) {
		for line := table.At(page.From); page.From < page.To && line <= table.At(page.To-1); line++ {
			if len(list) == 0 || list[len(list)-1] < line {
				list = append(list, line)
			}
		}
	}
	return list
}

// startsAnew reports whether a line opens a row of its own though no blank line is above it: one
// after a page break that follows a full stop, or one that would leave a note far from its words.
func (r *reader) startsAnew(open *paragraph, from int) bool {
	if len(r.marks) > 0 && r.marks[0].From < from {
		return false
	}
	text := r.Document.Text
	above := strings.TrimSpace(text[strings.LastIndexByte(text[:from-1], '\n')+1 : from])
	last := strings.TrimSpace(open.Runs[len(open.Runs)-1].Text)
	afterBreak := above == "" || strings.Contains(above, "\f")
	return afterBreak && (strings.HasSuffix(last, ".") || strings.HasSuffix(last, ":")) || len(open.Notes) >= 4
}

// addLine adds the runs of one line to a paragraph, and the notes of the marks that start in it.
func (r *reader) addLine(p *paragraph, from, to int, notes map[*coverage.Requirement]*note) {
	text := r.Document.Text
	plain := func(words string) {
		if last := len(p.Runs) - 1; last >= 0 && p.Runs[last].Note == nil && !p.Runs[last].Quoted && len(p.Runs[last].Text) < 1<<12 {
			p.Runs[last].Text += words
		} else if words != "" {
			p.Runs = append(p.Runs, textRun{Text: words})
		}
	}
	if len(p.Runs) > 0 {
		plain("\n")
	}
	at := to - len(strings.TrimLeft(text[from:to], " \t\f"))
	plain(strings.ReplaceAll(text[from:at], "\f", ""))
	for _, m := range r.marks {
		if m.From >= to {
			break
		}
		start, end := max(m.From, at), min(m.To, to)
		if start >= end {
			continue
		}
		plain(text[at:start])
		run := textRun{Text: text[start:end], Quoted: m.requirement == nil, Leads: m.From >= from}
		if run.Quoted && run.Leads {
			p.Quotes = append(p.Quotes, m.quotes...)
		} else if !run.Quoted {
			run.Note = r.noteOn(p, m.requirement, notes)
		}
		p.Runs, at = append(p.Runs, run), end
	}
	plain(text[at:to])
}

// noteOn returns the note of a requirement, which goes beside the paragraph that it first stands in.
func (r *reader) noteOn(p *paragraph, q *coverage.Requirement, notes map[*coverage.Requirement]*note) *note {
	if notes[q] == nil {
		notes[q] = &note{Requirement: q, ID: r.prefix + "requirement-" + strconv.Itoa(len(notes)+1)}
		p.Notes = append(p.Notes, notes[q])
		if len(p.Notes) > 1 {
			p.Notes[0].Number, notes[q].Number = 1, len(p.Notes)
		}
	}
	return notes[q]
}
