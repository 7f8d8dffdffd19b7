package checker

import (
	"cmp"
	"context"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// wantsAccept reports whether an item is a reference that has changed, and is reported for it.
func (r *run) wantsAccept(_ context.Context, it *item) bool {
	for f := range r.graded(it.Item) {
		if f.Basis == cite.ByRange && hasChanged(f) && (f.Level == cite.Warning || f.Level == cite.Error) {
			return true
		}
	}
	return false
}

// planAccept plans the edits that record a review of a reference.
func (r *run) planAccept(ctx context.Context, it *item) *check.Refusal {
	switch {
	case it.Form != reading.Reference:
		return &check.Refusal{Message: "a quote holds only if its words are in the source", Hint: "update the quote, or pin it to the commit that it describes"}
	case !it.Pin.Floats():
		return &check.Refusal{Message: "it is pinned to a version, which cannot change", Hint: ""}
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
	if stamp.With != "" && !readable {
		return &check.Refusal{Message: "no comment can stand beside it", Hint: "rewrite its lines by hand"}
	}
	if !ok || !readable {
		return &check.Refusal{Message: cmp.Or(it.Findings[0].Message, "its spelling cannot name the new place"), Hint: "rewrite it by hand"}
	}
	if !reading.KeepsColumns(it.Doc.Path, it.Doc.Text, edits) {
		return &check.Refusal{Message: "the new place does not fit the table or title that it is in", Hint: "rewrite it by hand"}
	}
	it.plan = plan{purpose: accepting, edits: append(edits, stamp), places: places}
	return nil
}

// stamp returns the edit that puts the fingerprints of places beside an item.
func (r *run) stamp(ctx context.Context, it *item, places []cite.Excerpt) (textfile.Edit, bool) {
	prints := make([]string, len(places))
	var spans []lines.Span
	for i, at := range places {
		where := cite.Selector{Anchor: it.Anchor}
		if it.Anchor == "" {
			where.Lines = []cite.Span{at.Span()}
			spans = append(spans, lines.Span(at.Span()))
		}
		if prints[i] = r.FingerprintAt(ctx, cite.Pin{Path: at.Path}, where); prints[i] == "" {
			return textfile.Edit{}, false
		}
	}
	return reading.Acceptance(it.Doc.Path, it.Doc.Text, it.Citation, places[0].Path, spans, strings.Join(prints, "."))
}
