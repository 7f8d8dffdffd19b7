package coverage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/anchor"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/parallel"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/spec"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A Survey gathers what cites each specification in one state of a project.
type Survey struct {
	judge *judge.Judge
	// texts has each by its path, or by its address if it has none.
	texts map[string]*text
}

// A text is a file or page that is cited, and may be a specification.
type text struct {
	Specification
	pin cite.Pin
	// sure is set if it is named or annotated. One that is only quoted is a specification if
	// a requirement is among what is quoted.
	sure bool
	// sections are those that were asked for. One of them is "" if all of it was.
	sections []string
	quotes   []sighting
}

// A sighting is a citation whose words are yet to be found, byte for byte.
type sighting struct {
	*Citation
	words reading.Words
	// places are where to look, in order.
	places []cite.Selector
	holds  bool
}

// NewSurvey returns an empty survey of what a judge sees.
func NewSurvey(j *judge.Judge) *Survey { return &Survey{judge: j, texts: map[string]*text{}} }

// textAt returns the text that a pin names, under the address by which it was cited, if any.
func (s *Survey) textAt(ctx context.Context, pin cite.Pin, address string) *text {
	name := ""
	switch {
	case pin.Origin == "":
		// Whatever version is cited, it is the text of today that is to be covered.
		name, pin = pin.Path, cite.Pin{Path: pin.Path}
	case pin.Commit == "":
		kept := s.judge.Specification(ctx, pin.Origin)
		name = cmp.Or(pin.Path, s.shown(kept.Mapped))
		pin.Digest = ""
	}
	if resolved, err := s.judge.Real(name); err == nil && name != "" {
		name = resolved
	}
	address = cmp.Or(spec.Canonical(address), spec.AddressOf(name))
	key := cmp.Or(name, address)
	t := s.texts[key]
	if t == nil {
		t = &text{Specification: Specification{Source: key, Path: name}, pin: pin}
		s.texts[key] = t
	}
	if t.Source == t.Path && address != "" {
		t.Source = address
	}
	return t
}

// shown returns an absolute path from the root, if it lies under it.
func (s *Survey) shown(path string) string {
	if rel, err := filepath.Rel(s.judge.Dir, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

// Name adds a specification whether or not anything cites it. target is a URL or a path from the root.
func (s *Survey) Name(ctx context.Context, target string) { s.named(ctx, target) }

func (s *Survey) named(ctx context.Context, target string) *text {
	whole, _, _ := strings.Cut(target, "#")
	it := s.judge.Annotation(ctx, reading.Annotation{Source: whole}, "")
	return s.annotated(ctx, it)
}

// annotated returns the text of an annotation, and notes why it is not here.
func (s *Survey) annotated(ctx context.Context, it *judge.Item) *text {
	address := ""
	if it.Remote != nil {
		address = it.Annotation.Source
	}
	t := s.textAt(ctx, it.Pin, address)
	t.sure = true
	if f := &it.Findings[0]; f.Outcome == cite.Unverified && t.Message == "" {
		t.Message, t.Hint = f.Message, f.Hint
	}
	return t
}

// Add takes the citations of a document that has been judged.
func (s *Survey) Add(ctx context.Context, doc *judge.Document) {
	for i := range doc.Items {
		it := &doc.Items[i]
		switch {
		case len(it.Findings) == 0:
		case it.Annotation != nil:
			s.addAnnotation(ctx, it)
		case !doc.Dated:
			s.addQuotes(ctx, it)
		}
	}
}

func (s *Survey) addAnnotation(ctx context.Context, it *judge.Item) {
	a := it.Annotation
	if a.Source == "" {
		return
	}
	t := s.annotated(ctx, it)
	c := citationOf(it, a.Type, a.Body.From, a.Body.To)
	c.Reason, c.Feature, c.Issue, c.level = a.Reason, a.Feature, a.Issue, a.Level
	t.add(c, &it.Findings[0], it.Words, it.Claim().Where)
}

func (s *Survey) addQuotes(ctx context.Context, it *judge.Item) {
	for f, words := range it.All() {
		isPage := it.Pin.Origin != "" && it.Pin.Commit == ""
		pin := it.Pin
		if f.Drift != nil && f.Drift.Status == cite.Moved {
			pin = cite.Pin{Path: f.Drift.Path}
		}
		switch {
		case f.Basis != cite.ByQuote, f.Outcome != cite.Match && words.Sureness != reading.Sure:
			continue
		case isPage && (f.Outcome != cite.Unverified || spec.IsIETF(pin.Origin)):
		case pin.Origin != "" || pin.Checkout != "" || f.Outcome == cite.Unverified || !filekind.Of(pin.Path).IsProse():
			continue
		}
		t := s.textAt(ctx, pin, pin.Origin)
		t.sure = t.sure || spec.IsIETF(t.Source)
		if f.Outcome == cite.Unverified && t.Message == "" {
			t.Message, t.Hint = f.Message, f.Hint
		}
		t.add(citationOf(it, spec.Quotation, words.Start, words.Start+len(words.Quote)), &f, words, cite.Selector{})
	}
}

// citationOf returns the citation that an item makes with the words between two offsets.
func citationOf(it *judge.Item, kind spec.Type, from, to int) *Citation {
	text, at := it.Doc.Text, it.At.From
	c := &Citation{File: it.Doc.Path, Line: it.Line, Type: kind, Document: text, Lines: lines.Span{Start: it.Line, End: it.Line}}
	if from < to {
		c.Lines.Start -= strings.Count(text[min(from, at):at], "\n")
		c.Lines.End += strings.Count(text[at:max(at, min(to, len(text)))], "\n")
	}
	return c
}

// add notes a citation with the finding on its words. cited is the section that it names.
func (t *text) add(c *Citation, f *cite.Finding, words reading.Words, cited cite.Selector) {
	if c.Type != spec.Declaration {
		t.Citations++
	}
	at := func(e *cite.Excerpt) []cite.Selector { return []cite.Selector{{Lines: []cite.Span{e.Span()}}} }
	stands := f.Drift == nil || f.Drift.Status == cite.Current || f.Drift.Status == cite.Moved
	switch {
	case f.Outcome == cite.Unverified, f.Outcome == cite.Match && f.Basis != cite.ByQuote:
	case f.Outcome == cite.Match && f.Drift != nil && stands:
		t.quotes = append(t.quotes, sighting{c, words, at(&f.Drift.Excerpt), true})
	case f.Outcome == cite.Match && stands:
		t.quotes = append(t.quotes, sighting{c, words, append(at(f.Found), cited), true})
	default:
		c.Message = f.Message
		t.Misquotes = append(t.Misquotes, c)
		if f.Nearest != nil && f.Nearest.Start > 0 && f.Reason == cite.NotFound && len(f.Candidates) == 0 {
			t.quotes = append(t.quotes, sighting{c, reading.Words{Quote: f.Nearest.Text}, at(f.Nearest), false})
		} else if len(f.Candidates) == 1 {
			t.quotes = append(t.quotes, sighting{c, words, at(&f.Candidates[0].Excerpt), false})
		}
	}
}

// A Claim is one of the ledger's that cites its source.
type Claim struct {
	ID, Statement, Verdict string
	// File and Line are where it stands in the ledger.
	File   string
	Line   int
	Source cite.Citation
	// Supported and Refuted are both false for a claim that is yet to be judged.
	Supported, Refuted bool
	// Waiver is the reason for which it need not be met, if it has one.
	Waiver string
}

// AddClaim takes a claim, if its source is words of a text.
func (s *Survey) AddClaim(ctx context.Context, claim Claim) {
	from := claim.Source
	pin := cite.Pin{Path: from.Pin.Path}
	if from.Pin.Origin != "" {
		pin = s.judge.Specification(ctx, from.Pin.Origin).Pin()
	}
	// Cited lines may have the ends of other sentences too. A claim that repeats one is about that one.
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if from.Quote == "" && pin.Origin != "" || strings.Contains(oneLine(from.Quote), oneLine(claim.Statement)) && spec.HasKeyWord(claim.Statement) {
		from.Quote = claim.Statement
	}
	if from.Quote == "" || pin.Origin == "" && !filekind.Of(pin.Path).IsProse() {
		return
	}
	c := &Citation{File: claim.File, Line: claim.Line, Type: spec.Claim, Claim: claim.ID, Verdict: claim.Verdict}
	if claim.Waiver != "" {
		c.Type, c.Reason, c.Verdict = spec.Exception, claim.Waiver, "waived"
	} else {
		c.open, c.refuted = !claim.Supported && !claim.Refuted, claim.Refuted
	}
	t := s.textAt(ctx, pin, pin.Origin)
	t.Citations++
	places := []cite.Selector{{Lines: from.Where.Lines}, {Anchor: from.Where.Anchor}, {}}
	t.quotes = append(t.quotes, sighting{c, reading.Words{Quote: from.Quote}, slices.DeleteFunc(places, isWhole), true})
}

func isWhole(where cite.Selector) bool { return where.Lines == nil && where.Anchor == "" }

// Report returns the coverage of the specifications that some targets name, or with none of all.
// It is yet to be concluded.
func (s *Survey) Report(ctx context.Context, targets []string) (*Report, error) {
	var texts []*text
	for _, target := range targets {
		t := s.named(ctx, target)
		if t.Citations == 0 && t.Hint == source.NotKept(t.Source).Hint {
			t.Hint += " " + wording.ShellWord(t.Source) // by itself, it brings only what is cited
		}
		_, section, _ := strings.Cut(target, "#")
		t.sections = append(t.sections, section)
		if !slices.Contains(texts, t) {
			texts = append(texts, t)
		}
	}
	if len(targets) == 0 {
		texts = slices.SortedFunc(maps.Values(s.texts), func(a, b *text) int {
			return cmp.Or(b.Citations-a.Citations, strings.Compare(a.Source, b.Source))
		})
	}
	parallel.Each(ctx, len(texts), func(i int) { s.read(ctx, texts[i]) })
	report := &Report{}
	for _, t := range texts {
		if err := t.narrow(); err != nil {
			return nil, err
		}
		isCited := func(r *Requirement) bool { return len(r.Citations)+len(r.Misquotes) > 0 }
		if t.sure || slices.ContainsFunc(t.Requirements, isCited) {
			report.Specifications = append(report.Specifications, &t.Specification)
		}
	}
	return report, ctx.Err()
}

// read finds the requirements of a text, and the words of each citation in it.
func (s *Survey) read(ctx context.Context, t *text) {
	var err error
	if t.Document, err = s.judge.Text(ctx, t.pin); err != nil {
		t.Unverified, t.Path = true, ""
		if fault, ok := errors.AsType[*cite.Fault](err); ok && t.Message == "" {
			t.Hint = fault.Hint
		}
		t.Message = cmp.Or(t.Message, err.Error())
		return
	}
	t.Message, t.Hint = "", ""
	var held []*Citation
	for _, q := range t.quotes {
		if s.locate(ctx, t, q) && q.holds {
			held = append(held, q.Citation)
		}
	}
	t.cover(held)
}

// locate sets the pieces of a citation, and reports whether its words are there. Those of a
// claim may have moved, and are then found if they stand only once.
func (s *Survey) locate(ctx context.Context, t *text, q sighting) bool {
	for _, where := range q.places {
		if m, ok := s.judge.Occurrence(ctx, cite.Citation{Pin: t.pin, Where: where}, q.words); ok {
			q.Pieces = m.Pieces
			return true
		}
	}
	if found := t.Document.Matcher.Find(q.words.Quote, nil); len(found.Matches) == 1 && found.Matches[0].Negation == "" {
		q.Pieces = found.Matches[0].Pieces
	}
	return q.Pieces != nil
}

// narrow keeps only the requirements in the sections that were asked for.
func (t *text) narrow() error {
	if t.Unverified || t.sections == nil || slices.Contains(t.sections, "") {
		return nil
	}
	var within []anchor.Def
	for _, section := range t.sections {
		found := t.Document.Outline.Find(section)
		if found == nil {
			return fmt.Errorf("%s has no section %q", t.Source, section)
		}
		within = append(within, found...)
	}
	t.Requirements = slices.DeleteFunc(t.Requirements, func(r *Requirement) bool {
		return !slices.ContainsFunc(within, func(d anchor.Def) bool { return d.Start <= r.Start && r.Start <= d.End })
	})
	return nil
}
