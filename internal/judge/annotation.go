package judge

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/quote"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// placeAnnotation finds the specification that an annotation quotes. An annotation is about
// that text as it is now, so history is never asked.
func (j *Judge) placeAnnotation(ctx context.Context, it *Item) {
	it.section = it.Annotation.Section
	isPage := false
	if it.Remote == nil {
		j.placeByPath(ctx, it)
	} else {
		kept := j.Specification(ctx, it.Annotation.Source)
		it.Pin = kept.Pin()
		isPage = !spec.IsPlain(kept.Address) && (kept.Captured || filekind.Of(kept.Address).Markup == filekind.HTML || strings.HasSuffix(kept.Address, "/"))
		if !kept.IsHere() {
			j.placeOnForge(ctx, it, kept)
		}
	}
	if it.Malformed != "" {
		it.fault = &cite.Fault{Reason: cite.Malformed, Message: it.Malformed, Hint: "correct the annotation"}
	}
	if it.fault != nil || it.section == "" {
		return
	}
	// A web page gives its parts ids that its text does not show. Then only the words are compared.
	outline := j.outlineOf(ctx, it.Pin)
	if !outline.Known() || isPage && !outline.Lacks(it.section) && len(outline.Find(it.section)) == 0 {
		it.section = ""
	}
}

// placeOnForge places an annotation whose specification is not kept here, if its address is
// that of a file in a repository which is.
func (j *Judge) placeOnForge(ctx context.Context, it *Item, kept source.Specification) {
	if it.Path != "" {
		pin := j.Permalink(ctx, it.Remote.Origin, it.Version, it.Path)
		if _, err := j.Tree(ctx, pin); err == nil {
			it.Pin = pin
			return
		}
	}
	it.fault = source.NotKept(kept.Address)
}

// placeByPath looks for a specification from the root, then from each folder above the
// annotation, as duvet may be run in any of them, and last by the end of its path.
func (j *Judge) placeByPath(ctx context.Context, it *Item) {
	tree, _ := j.Tree(ctx, cite.Pin{})
	it.Pin = cite.Pin{Path: path.Clean(it.Path)}
	tried := []string{it.Pin.Path}
	for dir := it.Doc.Dir(); dir != "." && fs.ValidPath(dir); dir = path.Dir(dir) {
		tried = append(tried, path.Join(dir, it.Path))
	}
	for _, name := range tried {
		if fs.ValidPath(name) && tree.Has(ctx, name) {
			it.Pin.Path = name
			return
		}
	}
	named := tree.Named(ctx, path.Base(it.Path))
	named = slices.DeleteFunc(slices.Clone(named), func(name string) bool { return !endsWith(name, it.Pin.Path) })
	if len(named) == 1 {
		it.Pin.Path = named[0]
		return
	}
	it.fault = j.NoSpecificationAt(ctx, it.Pin.Path)
}

// NoSpecificationAt is the fault for a path that names no file. Projects often bring their
// specifications in a submodule, or make them in their build, so it is not a mismatch.
func (j *Judge) NoSpecificationAt(ctx context.Context, name string) *cite.Fault {
	fault := &cite.Fault{Reason: cite.UnknownSource, Message: "this project has no file " + name, Hint: "put the specification there"}
	now, _ := j.Tree(ctx, cite.Pin{})
	if len(now.Named(ctx, path.Base(name))) > 0 {
		fault.Hint = "give its path from the project's root"
	}
	if len(j.List(ctx).Nested) > 0 {
		fault.Hint += ", or run: git submodule update --init"
	}
	return fault
}

// resolveAnnotation returns the finding on an annotation whose specification is here.
func (j *Judge) resolveAnnotation(ctx context.Context, it *Item) cite.Finding {
	c := it.Claim()
	if it.Form == reading.Reference {
		f, _ := j.Resolver.Resolve(ctx, c)
		return f
	}
	var f cite.Finding
	f, it.Unreadable = Words(ctx, j.Resolver, c, it.Words)
	if f.Reason == cite.Ambiguous {
		// A specification may well say the same thing twice, and both are then meant.
		if m, ok := j.Occurrence(ctx, c, it.Words); ok {
			at := &cite.Excerpt{Path: f.Candidates[0].Path, Start: m.Lines.Start, End: m.Lines.End}
			f = cite.Finding{Basis: cite.ByQuote, Cited: f.Cited, Quote: f.Quote, Outcome: cite.Match, Found: at, Folds: m.Folds.Names(), Omitted: m.Omitted}
		}
	}
	for i := range f.Candidates {
		f.Candidates[i].Attribution = "" // that is the form of a block quote
	}
	if f.Outcome == cite.Match && it.Annotation.Section == "" {
		j.requireSection(ctx, it, &f)
	}
	return f
}

// requireSection faults an annotation that names no section, though its words are in one.
func (j *Judge) requireSection(ctx context.Context, it *Item, f *cite.Finding) {
	section, ok := j.outlineOf(ctx, it.Pin).SectionAt(f.Found.Start)
	if !ok {
		return
	}
	found := *f.Found
	fault := cite.Fault{Reason: cite.Malformed, Message: "the annotation names no section; its words are in #" + section.ID, Hint: "cite #" + section.ID}
	*f = fault.Finding(it.Claim())
	f.Candidates = []cite.Candidate{{Excerpt: found}}
}

// SectionMeant returns the id of the one section that has the words of a misplaced annotation.
func (j *Judge) SectionMeant(ctx context.Context, it *Item) (string, bool) {
	var ids []string
	for _, candidate := range it.Findings[0].Candidates {
		section, _ := j.outlineOf(ctx, it.Pin).SectionAt(candidate.Start)
		ids = append(ids, section.ID)
	}
	ids = slices.Compact(ids)
	return strings.Join(ids, ""), len(ids) == 1 && ids[0] != ""
}

// Text returns the specification that a pin names.
func (j *Judge) Text(ctx context.Context, pin cite.Pin) (*spec.Document, error) {
	return j.texts.Get(pin, func() (*spec.Document, error) {
		whole, err := j.Resolver.Select(ctx, cite.Citation{Pin: pin})
		if err != nil {
			return nil, err
		}
		return spec.Parse(whole[0].At.Path, whole[0].Text), nil
	})
}

// Occurrence returns the first place at which some words hold, in the part of a text that c names.
func (j *Judge) Occurrence(ctx context.Context, c cite.Citation, w reading.Words) (quote.Match, bool) {
	text, err := j.Text(ctx, c.Pin)
	if err != nil {
		return quote.Match{}, false
	}
	passages, err := j.Resolver.Select(ctx, c)
	if err != nil {
		return quote.Match{}, false
	}
	var within []lines.Span
	for _, p := range passages {
		if p.At.Start > 0 {
			within = append(within, lines.Span(p.At.Span()))
		}
	}
	for _, words := range append([]string{w.Quote}, otherReadings(w)...) {
		for _, m := range text.Matcher.Find(words, within).Matches {
			if m.Negation == "" {
				return m, true
			}
		}
	}
	return quote.Match{}, false
}

// Now judges an item by the project as it is, and asks nothing of history.
func (j *Judge) Now(ctx context.Context, it *Item) {
	j.Place(ctx, it)
	if it.stage != dropped {
		j.resolve(ctx, it, j.resolvePast)
	}
}

// Annotation judges one that stands in no document. Without words, it only finds its place.
func (j *Judge) Annotation(ctx context.Context, a reading.Annotation, quote string) *Item {
	doc := &Document{}
	doc.Cites([]reading.Citation{a.Citing(quote)})
	j.Now(ctx, &doc.Items[0])
	return &doc.Items[0]
}
