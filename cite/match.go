package cite

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/diff"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/quote"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A scope is the part of one text in which a quote is looked for.
type scope struct {
	at      Excerpt
	matcher *quote.Source
	within  []lines.Span // none means all of it
	file    *Text        // if it is a whole file
}

// scopes joins passages of one file, so that a quote may run across them and
// is read with the words around it.
func scopes(passages []Passage) []scope {
	var list []scope
	for i, p := range passages {
		if p.whole == nil {
			list = append(list, scope{at: Excerpt{Path: p.At.Path, Start: p.At.Start}, matcher: quote.New(p.Text, syntaxOf(p.At.Path, p.Kind))})
			continue
		}
		if i == 0 || passages[i-1].whole != p.whole {
			list = append(list, scope{at: Excerpt{Path: p.At.Path, Start: 1}, matcher: p.whole.matcher, file: p.whole})
		}
		if s := &list[len(list)-1]; p.At.Start > 0 {
			s.within = append(s.within, lines.Span(p.At.Span()))
		}
	}
	return list
}

// excerpt places lines of the scope's text in its source.
func (s scope) excerpt(span lines.Span) Excerpt {
	if s.at.Start == 0 {
		return Excerpt{Path: s.at.Path}
	}
	return Excerpt{Path: s.at.Path, Start: s.at.Start + span.Start - 1, End: s.at.Start + span.End - 1}
}

type occurrence struct {
	quote.Match
	in scope
}

// judge says whether c holds in source.
func judge(ctx context.Context, source Source, c Citation) (Finding, error) {
	if r, ok := source.(recording); ok {
		if source = r.Page(c.Where); source == nil {
			id, root, finder := r.Result()
			return (&recorded{r, id, root, finder}).judge(c)
		}
	}
	passages, err := source.Select(ctx, c.Where)
	if err != nil {
		f, failure := failed(c, err)
		if fault, ok := errors.AsType[*Fault](err); ok && fault.Reason.Outcome() == Mismatch && c.Quote != "" {
			whole, _ := source.Select(ctx, Selector{})
			suggest(&f, c, scopes(whole))
		}
		return f, failure
	}
	if len(passages) == 0 {
		return (&Fault{Reason: NotFound, Message: "there is nothing at " + c.Location().String()}).Finding(c), nil
	}
	if c.Quote == "" {
		first, last := passages[0].At, passages[len(passages)-1].At
		if c.Where.Anchor != "" {
			last = first
		}
		return Finding{Basis: ByRange, Cited: c.Location(), Outcome: Match, Found: &Excerpt{Path: first.Path, Start: first.Start, End: last.End}}, nil
	}

	if file := passages[0].whole; file != nil && file.valid() != nil {
		return failed(c, fmt.Errorf("cannot read %s: %w", file.path, file.valid()))
	}
	in := scopes(passages)
	found, more, empty := search(c.Quote, in)
	switch {
	case empty:
		return (&Fault{EmptyQuote, "the quote has no words", "put the quoted text above its attribution"}).Finding(c), nil
	case len(found) > 1 || more:
		return ambiguous(c, found, more), nil
	case len(found) == 0:
		return absent(c, in), nil
	}
	m := found[0]
	at := m.in.excerpt(m.Lines)
	f := Finding{Basis: ByQuote, Cited: c.Location(), Quote: c.Quote, Outcome: Match, Found: &at, Folds: m.Folds.Names(), Omitted: m.Omitted}
	f.setting = m.in.matcher.Setting(m.Match, filekind.Of(at.Path).Syntax)
	if m.Negation != "" {
		at.Text = m.in.matcher.Lines.Text(m.Lines)
		f.cutsNegation(at, m.Negation)
	}
	return f, nil
}

func (f *Finding) cutsNegation(at Excerpt, negation string) {
	f.Outcome, f.Reason, f.Found, f.Nearest = Mismatch, ElidedNegation, nil, &at
	f.Message = fmt.Sprintf("the quote cuts off a negation in %s: it leaves out %q", at, suffix(negation, 120))
	f.Hint = "quote the sentence with its negation"
}

func search(text string, in []scope) (found []occurrence, more, empty bool) {
	for _, s := range in {
		result := s.matcher.Find(text, s.within)
		for _, m := range result.Matches {
			found = append(found, occurrence{m, s})
		}
		more, empty = more || result.More, empty || result.Empty
	}
	return found, more, empty && len(found) == 0
}

func ambiguous(c Citation, found []occurrence, more bool) Finding {
	count := fmt.Sprintf("%d times", len(found))
	if more {
		count = "many times"
	}
	f := (&Fault{Ambiguous, fmt.Sprintf("the quote occurs %s in %s", count, c.Location()), "quote more words, so that it occurs once"}).Finding(c)
	f.Candidates = candidates(c, found)
	for _, candidate := range f.Candidates {
		if candidate.Attribution != "" {
			f.Hint = "use one of these attributions, or quote more words"
		}
	}
	return f
}

// candidates offers an attribution for each occurrence that its lines single out.
func candidates(c Citation, found []occurrence) []Candidate {
	list := make([]Candidate, min(len(found), quote.MaxMatches))
	for i := range list {
		o := found[i]
		list[i].Excerpt = o.in.excerpt(o.Lines)
		if alone := o.in.matcher.Find(c.Quote, []lines.Span{o.Lines}); len(alone.Matches) == 1 && o.Negation == "" && list[i].Start > 0 {
			c.Where = Selector{Lines: []Span{list[i].Span()}}
			list[i].Attribution = c.Location().Attribution()
		}
	}
	return list
}

func notFound(c Citation) Finding {
	return (&Fault{NotFound, "the quote is not in " + c.Location().String(), "copy the words from the source, or correct the attribution"}).Finding(c)
}

func absent(c Citation, in []scope) Finding {
	f := notFound(c)
	if suggest(&f, c, in) {
		f.Reason = OutsideRange
		return f
	}
	if c.Brief {
		return f
	}
	for _, s := range in {
		if near, ok := s.matcher.Nearest(c.Quote, s.within); ok {
			at := s.excerpt(near.Lines)
			if at.Text = near.Text; near.Quoted != strings.TrimSpace(c.Quote) {
				at.Piece = near.Quoted
			}
			f.Nearest = &at
			f.Message += difference(near.Quoted, near.Text, s.matcher.IsProse())
			return f
		}
	}
	if strings.Contains(c.Quote, "...") || strings.Contains(c.Quote, "…") {
		f.Hint = fmt.Sprintf("the pieces around an ellipsis must be in the source in order, at most %d characters apart", quote.MaxGap)
	}
	if s := in[0]; len(s.within) == 1 && s.within[0].End-s.within[0].Start < 20 {
		at := s.excerpt(s.within[0])
		at.Text = wording.Clip(s.matcher.Lines.Text(s.within[0]), 2000)
		f.Nearest = &at
	}
	return f
}

// suggest looks for a quote that is not at its cited place in the whole of each
// scope, and reports whether it is there.
func suggest(f *Finding, c Citation, in []scope) bool {
	var whole []scope
	for _, s := range in {
		if len(s.within) > 0 || f.Reason != NotFound || c.Where.Anchor != "" {
			s.within = nil
			whole = append(whole, s)
		}
	}
	found, _, _ := search(c.Quote, whole)
	if len(found) == 0 {
		return false
	}
	f.Candidates = candidates(c, found)
	first := f.Candidates[0].Excerpt
	first.Text = wording.Clip(found[0].in.matcher.Lines.Text(found[0].Lines), MaxQuote)
	f.Nearest = &first
	f.Message += "; the quoted words are at " + first.String()
	f.Hint = "correct the attribution"
	if file := found[0].in.file; file != nil && c.Where.Anchor != "" {
		if section, ok := file.outline().SectionAt(first.Start); ok {
			f.Message += ", in #" + section.ID
			f.Hint = "cite #" + section.ID
		}
	}
	return true
}

// difference words the first way in which a quote differs from a passage, and
// names any characters that only look the same.
func difference(quoted, actual string, prose bool) string {
	rules := diff.Words
	if prose {
		rules = diff.Prose
	}
	d := diff.Compare(strings.TrimSpace(quoted), strings.TrimSpace(actual), rules)
	changes := d.Changes()
	if len(changes) == 0 {
		return ""
	}
	brief := func(text string) string { return wording.Clip(strings.Join(strings.Fields(text), " "), 60) }
	mine, theirs := brief(changes[0].A), brief(changes[0].B)
	var message string
	switch {
	case mine != "" && theirs != "":
		message = fmt.Sprintf(": it has %q where the source has %q", mine, theirs)
	case mine != "":
		message = fmt.Sprintf(": it adds %q", mine)
	case theirs != "":
		message = fmt.Sprintf(": it leaves out %q", theirs)
	}
	if unseen := d.Unseen(); unseen != "" {
		message += "; it has " + unseen
	}
	return message
}

func suffix(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return "…" + strings.ToValidUTF8(text[len(text)-size:], "")
}
