package checker

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// accept plans the edits that record a review of the references on one line.
func (r *run) accept(ctx context.Context, doc *document, line int) error {
	refusal := &check.Refusal{Message: fmt.Sprintf("%s:%d has no reference to accept", doc.Path, line), Hint: "give the line that sayswho check reports"}
	accepted := false
	for i := range doc.items {
		it := &doc.items[i]
		if it.Line != line || len(it.Findings) == 0 || it.unaffected {
			continue
		}
		if why := r.planAccept(ctx, it); why != nil {
			refusal = &check.Refusal{Message: fmt.Sprintf("cannot accept %s:%d: %s", doc.Path, line, why.Message), Hint: why.Hint}
		} else {
			accepted = true
		}
	}
	if accepted {
		return nil
	}
	return refusal
}

func (r *run) planAccept(ctx context.Context, it *item) *check.Refusal {
	switch {
	case it.Form != reading.Reference:
		return &check.Refusal{Message: "a quote holds only if its words are in the source", Hint: "update the quote, or pin it to the commit that it describes"}
	case !it.Pin.Floats():
		return &check.Refusal{Message: "it is pinned to a version, which cannot change", Hint: ""}
	case it.AcceptedAt.To == 0:
		return &check.Refusal{Message: "no comment can stand beside it", Hint: "rewrite its lines by hand"}
	}
	places := make([]cite.Excerpt, len(it.Findings))
	for i, f := range it.Findings {
		switch {
		case f.Drift != nil && f.Drift.Path != "":
			places[i] = f.Drift.Excerpt
		case f.Drift != nil && f.Drift.Status == cite.Missing, !it.Placed(), f.Reason == cite.Malformed:
			return &check.Refusal{Message: f.Message, Hint: f.Hint}
		default:
			places[i] = cite.Excerpt{Path: f.Cited.Path, Start: f.Cited.Start, End: f.Cited.End}
		}
	}
	edits, ok := r.respell(ctx, it, places)
	stamp, readable := r.stamp(ctx, it, places)
	if !ok || !readable {
		return &check.Refusal{Message: cmp.Or(it.Findings[0].Message, "its spelling cannot name the new place"), Hint: "rewrite it by hand"}
	}
	edits = append(edits, stamp)
	it.edits, it.accepting = edits, true
	return nil
}

// stamp returns the edit that puts the fingerprints of places beside an item.
func (r *run) stamp(ctx context.Context, it *item, places []cite.Excerpt) (textfile.Edit, bool) {
	prints := make([]string, len(places))
	for i, at := range places {
		where := cite.Selector{Anchor: it.Anchor}
		if it.Anchor == "" {
			where.Lines = []cite.Span{at.Span()}
		}
		if prints[i] = r.FingerprintAt(ctx, cite.Pin{Path: at.Path}, where); prints[i] == "" {
			return textfile.Edit{}, false
		}
	}
	return textfile.Edit{From: it.AcceptedAt.From, To: it.AcceptedAt.To, With: reading.AcceptComment(it.Doc.Path, strings.Join(prints, "."))}, true
}
