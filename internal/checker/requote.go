package checker

import (
	"context"
	"slices"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A misquote is words that their source does not have now.
type misquote struct {
	cite.Finding
	words reading.Words
	// beside is their index among the words beside an item, or -1 for its own.
	beside int
}

func (r *run) misquotes(ctx context.Context, it *item) []misquote {
	list := []misquote{{it.Findings[0], it.Words, -1}}
	for i := range it.Compared {
		// Their finding leaves it to the reference to tell of a change, so ask again.
		c := it.Claim()
		c.Written = string(it.Written.Commit)
		f, _ := judge.Words(ctx, r.Resolver, c, it.Beside[i])
		list = append(list, misquote{f, it.Beside[i], i})
	}
	return slices.DeleteFunc(list, func(m misquote) bool {
		return m.Basis != cite.ByQuote || m.Reason != cite.NotFound && !hasChanged(m.Finding)
	})
}

func (r *run) wantsRequote(ctx context.Context, it *item) bool {
	if it.Annotation != nil {
		return needsMending(it)
	}
	return len(r.misquotes(ctx, it)) > 0
}

// planRequote plans the edits that put the source's words in the place of an item's.
func (r *run) planRequote(ctx context.Context, it *item) *check.Refusal {
	if it.Annotation != nil {
		return r.planMending(ctx, it)
	}
	misquotes := r.misquotes(ctx, it)
	switch {
	case len(misquotes) == 0:
		return &check.Refusal{Message: "it has no words that differ from their source"}
	case it.Doc.Dated && !it.Attributed():
		return &check.Refusal{Message: "its document describes the past", Hint: "correct it by hand"}
	}
	plan := plan{purpose: requoting, places: it.citedPlaces()}
	for _, m := range misquotes {
		meant, ok := r.Meant(ctx, it.Item, &m.Finding, m.words)
		if !ok {
			return &check.Refusal{Message: "no one passage of " + m.Cited.Path + " is clearly meant", Hint: "copy the words by hand"}
		}
		edit, ok := reading.Requote(it.Doc.Path, it.Doc.Text, m.words, meant.Text, meant.Start)
		if !ok && m.words.Form == reading.Fence {
			return &check.Refusal{Message: "the source's lines would end its block", Hint: "give it a longer fence"}
		}
		if !ok {
			return &check.Refusal{Message: "the source's words cannot stand in its place", Hint: "make it a block quote"}
		}
		plan.edits = append(plan.edits, edit)
		if m.beside >= 0 {
			plan.requoted = append(plan.requoted, m.beside)
		}
		plan.places = withPassage(plan.places, meant, it.Findings[0].Drift, it.Form == reading.Reference)
	}
	if it.Pin.Floats() {
		edits, ok := r.respell(ctx, it, plan.places)
		if !ok {
			return &check.Refusal{Message: "its spelling cannot name the new place", Hint: "rewrite it by hand"}
		}
		plan.edits = textfile.Sorted(append(plan.edits, edits...))
	}
	it.plan = plan
	return nil
}

// citedPlaces returns the places that an item names on its face.
func (it *item) citedPlaces() []cite.Excerpt {
	places := []cite.Excerpt{{Path: it.Pin.Path}}
	for i, l := range it.Lines {
		places = append(places[:i], cite.Excerpt{Path: it.Pin.Path, Start: l.Start, End: l.End})
	}
	return places
}

// withPassage returns the places that a citation should name once it quotes a passage. A
// reference goes where its own lines went. Lines that still hold the passage are kept.
func withPassage(places []cite.Excerpt, passage cite.Excerpt, d *cite.Drift, isReference bool) []cite.Excerpt {
	if len(places) > 1 {
		return places
	}
	at := places[0]
	if isReference && d != nil && d.Path != "" {
		at = d.Excerpt
	}
	isExact := d != nil && !isReference && d.Status == cite.Changed && d.Span() != at.Span()
	if isExact || at.Path != passage.Path || passage.Start < at.Start || at.End < passage.End {
		at = passage
	}
	return []cite.Excerpt{at}
}
