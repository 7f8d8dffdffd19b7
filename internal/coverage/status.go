package coverage

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/quote"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// A Status says how well a requirement is covered.
type Status string

// The statuses, from the best. The first five are covered, and the others are gaps.
const (
	// Complete has code and a test, an implication, or a supported claim.
	Complete    Status = "complete"
	Excepted    Status = "exception"
	Implemented Status = "implemented"
	Tested      Status = "tested"
	// Quoted is covered only by quotes in documents.
	Quoted Status = "quoted"
	// Partial has only some of its words covered.
	Partial Status = "partial"
	// Todo has only a todo, or a claim that is yet to be judged.
	Todo    Status = "todo"
	Missing Status = "missing"
	// Refuted has a claim that is refuted or disputed, whatever else cites it.
	Refuted Status = "refuted"
)

// Statuses lists the statuses, from the best.
func Statuses() []Status {
	return []Status{Complete, Excepted, Implemented, Tested, Quoted, Partial, Todo, Missing, Refuted}
}

// Covers reports whether a requirement with the status is no gap.
func (s Status) Covers() bool { return s.rank() > 0 }

func (s Status) rank() int {
	switch s {
	case Complete, Excepted:
		return 3
	case Implemented, Tested:
		return 2
	case Quoted:
		return 1
	}
	return 0
}

// isWorseThan reports whether coverage was lost. A test is no substitute for code, nor code for a test.
func (s Status) isWorseThan(was Status) bool {
	return s.rank() < was.rank() || s.rank() == Tested.rank() && was.rank() == Tested.rank() && s != was
}

// hasLost reports whether a requirement was better covered before. An exception closes a gap,
// but makes up for no code or test that was there.
func (r *Requirement) hasLost(was *Requirement) bool {
	isGone := func(t spec.Type) bool {
		return t != spec.Todo && t != spec.Quotation && !slices.Contains(r.CoveredBy, t)
	}
	return r.Status.isWorseThan(was.Status) || r.Status == Excepted && slices.ContainsFunc(was.CoveredBy, isGone)
}

// requirementsOf lists the requirements of a text: its own, and those that are declared.
func requirementsOf(d *spec.Document, declared []*Citation) []*Requirement {
	own := d.Requirements()
	var extra []spec.Requirement
	slices.SortStableFunc(declared, func(a, b *Citation) int { return a.Pieces[0].From - b.Pieces[0].From })
	taken := newIndex(asRequirements(own))
	end := 0
	for _, c := range declared {
		bytes := quote.Range{From: c.Pieces[0].From, To: c.Pieces[len(c.Pieces)-1].To}
		// duvet's extracts declare the sentences that are found anyway, or parts of them.
		if bytes.From < end || len(taken.touching(d, bytes)) > 0 {
			continue
		}
		r := d.Requirement(bytes)
		if c.level != "" {
			r.Level = c.level
		} else if r.Level == "" {
			r.Level = spec.Must
		}
		extra, end = append(extra, r), bytes.To
	}
	all := slices.Concat(own, extra)
	slices.SortStableFunc(all, func(a, b spec.Requirement) int { return a.Bytes.From - b.Bytes.From })
	return asRequirements(all)
}

func asRequirements(list []spec.Requirement) []*Requirement {
	out := make([]*Requirement, len(list))
	for i, r := range list {
		out[i] = &Requirement{
			Section: r.Section.Number, Anchor: r.Section.ID, Level: r.Level, Text: r.Text,
			Start: r.Lines.Start, End: r.Lines.End, Places: append([]quote.Range{r.Bytes}, r.Again...),
		}
		if r.Section.Number == "" {
			out[i].Section = r.Section.ID
		}
	}
	return out
}

// An index has the places of requirements, in order. They do not overlap.
type index []place

type place struct {
	quote.Range
	of *Requirement
}

func newIndex(requirements []*Requirement) index {
	var x index
	for _, r := range requirements {
		for _, at := range r.Places {
			x = append(x, place{at, r})
		}
	}
	slices.SortFunc(x, func(a, b place) int { return a.From - b.From })
	return x
}

// touching returns the requirements that share a word with some pieces of the text.
func (x index) touching(d *spec.Document, pieces ...quote.Range) []*Requirement {
	var found []*Requirement
	for _, piece := range pieces {
		first := sort.Search(len(x), func(i int) bool { return x[i].To > piece.From })
		for _, at := range x[first:] {
			if at.From >= piece.To {
				break
			}
			shared := quote.Range{From: max(at.From, piece.From), To: min(at.To, piece.To)}
			if hasWords(d, shared) && (len(found) == 0 || found[len(found)-1] != at.of) {
				found = append(found, at.of)
			}
		}
	}
	return found
}

// hasWords reports whether some bytes show a letter or a digit. A quote that leaves out only
// punctuation, markup or the header of a page still covers its sentence.
func hasWords(d *spec.Document, bytes quote.Range) bool {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return bytes.From < bytes.To && slices.ContainsFunc(d.Matcher.Shown(bytes), func(part quote.Range) bool {
		return strings.ContainsFunc(d.Text[part.From:part.To], isWord)
	})
}

// cover gives a specification its requirements, and each of them its citations and its status.
func (s *Specification) cover(citations []*Citation) {
	var declared, others []*Citation
	for _, c := range citations {
		if c.Type == spec.Declaration {
			declared = append(declared, c)
		} else {
			others = append(others, c)
		}
	}
	s.Requirements = requirementsOf(s.Document, declared)
	x := newIndex(s.Requirements)
	for _, c := range others {
		touched := x.touching(s.Document, c.Pieces...)
		if c.Claim != "" && !c.isOfOneSentence(s.Document, touched) {
			touched = nil
		}
		for _, r := range touched {
			r.Citations = append(r.Citations, c)
		}
		if touched == nil {
			s.Others = append(s.Others, c)
		}
	}
	for _, c := range s.Misquotes {
		for _, r := range x.touching(s.Document, c.Pieces...) {
			r.Misquotes = append(r.Misquotes, c)
		}
	}
	for _, r := range s.Requirements {
		r.settle(s.Document)
	}
}

// isOfOneSentence reports whether the source of a claim has no more than the lines of one requirement.
// A verdict on a claim that was made from a section or a file says nothing of each sentence in it.
func (c *Citation) isOfOneSentence(d *spec.Document, touched []*Requirement) bool {
	if len(touched) != 1 {
		return false
	}
	table := d.Matcher.Lines
	first, last := table.At(c.Pieces[0].From), table.At(c.Pieces[len(c.Pieces)-1].To-1)
	return slices.ContainsFunc(touched[0].Places, func(at quote.Range) bool {
		return table.At(at.From) <= first && last <= table.At(at.To-1)
	})
}

// settle works out what covers a requirement.
func (r *Requirement) settle(d *spec.Document) {
	for _, t := range spec.CoveringTypes() {
		if r.isCoveredBy(d, t) {
			r.CoveredBy = append(r.CoveredBy, t)
		}
	}
	// Each of these settles its words, and needs neither code nor test beside it.
	hasCode := r.isCoveredBy(d, spec.Implementation, spec.Implication, spec.Exception, spec.Claim)
	hasTest := r.isCoveredBy(d, spec.Test, spec.Implication, spec.Exception, spec.Claim)
	switch {
	case slices.ContainsFunc(r.Citations, func(c *Citation) bool { return c.refuted }):
		r.Status = Refuted
	case slices.Contains(r.CoveredBy, spec.Exception) && !r.isCompleteWithoutExceptions(d):
		r.Status = Excepted
	case hasCode && hasTest:
		r.Status = Complete
	case hasCode:
		r.Status = Implemented
	case hasTest:
		r.Status = Tested
	case slices.Contains(r.CoveredBy, spec.Todo):
		r.Status = Todo // a document that quotes it does not do what is left to do
	case slices.Contains(r.CoveredBy, spec.Quotation):
		r.Status = Quoted
	case slices.ContainsFunc(r.Citations, func(c *Citation) bool { return c.Type != spec.Todo && !c.open }):
		r.Status = Partial
	case len(r.Citations) > 0:
		r.Status = Todo
	default:
		r.Status = Missing
	}
}

func (r *Requirement) isCompleteWithoutExceptions(d *spec.Document) bool {
	return r.isCoveredBy(d, spec.Implementation, spec.Implication, spec.Claim) && r.isCoveredBy(d, spec.Test, spec.Implication, spec.Claim)
}

// isCoveredBy reports whether the quotes of some types together have every word of a requirement.
func (r *Requirement) isCoveredBy(d *spec.Document, types ...spec.Type) bool {
	var pieces []quote.Range
	for _, c := range r.Citations {
		if slices.Contains(types, c.Type) && !c.open && !c.refuted {
			pieces = append(pieces, c.Pieces...)
		}
	}
	slices.SortFunc(pieces, func(a, b quote.Range) int { return a.From - b.From })
	return pieces != nil && slices.ContainsFunc(r.Places, func(left quote.Range) bool {
		for _, piece := range pieces {
			if hasWords(d, quote.Range{From: left.From, To: min(piece.From, left.To)}) {
				return false
			}
			left.From = max(left.From, piece.To)
		}
		return !hasWords(d, left)
	})
}
