package checker

import (
	"context"
	"fmt"
	"slices"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/textfile"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// planFix works out the edits for an item that has moved, and words the next
// step for one that has changed.
func (r *run) planFix(ctx context.Context, it *item) {
	if !it.Pin.Floats() {
		return
	}
	places, moved := r.destinations(ctx, it)
	// Without its history, a reference may have been astray already, and a fix would hide that.
	blind := it.Undated && it.Form == reading.Reference
	edits, ok := []textfile.Edit(nil), false
	if moved && !blind {
		edits, ok = r.respell(ctx, it, places)
	}
	if ok && it.Accepted != "" {
		stamp, readable := r.stamp(ctx, it, places)
		edits, ok = append(edits, stamp), readable
	}
	var fix *cite.Fix
	if ok {
		it.edits = textfile.Sorted(edits)
		fix = it.preview()
	}
	for i := range it.Findings {
		switch f := &it.Findings[i]; {
		case f.Drift == nil || f.Reason != "":
		case f.Drift.Status == cite.Moved && ok:
			f.Fix, f.Hint = fix, "run: sayswho check --fix"
		case f.Drift.Status == cite.Moved && blind:
			f.Hint = "run sayswho check --fix where the whole history is; " + r.HistoryHint(ctx)
		case f.Drift.Status == cite.Moved && !moved && slices.ContainsFunc(it.Findings, hasChanged):
			f.Hint = "another range of this list has changed: reread that, then run: " + it.acceptCommand()
		case f.Drift.Status == cite.Changed && it.Form == reading.Reference:
			f.Hint += ", then run: " + it.acceptCommand()
		}
	}
}

func hasChanged(f cite.Finding) bool { return f.Drift != nil && f.Drift.Status == cite.Changed }

func (it *item) acceptCommand() string {
	return "sayswho check --accept " + wording.ShellWord(fmt.Sprintf("%s:%d", it.Doc.Path, it.Line))
}

// destinations returns where each range of an item is now, if some have moved
// and the rest are current. Rewriting one range of a list would date the whole
// list anew, and hide what became of the others.
func (r *run) destinations(ctx context.Context, it *item) (places []cite.Excerpt, moved bool) {
	for _, f := range it.Findings {
		if f.Drift == nil || f.Reason != "" || f.Drift.Status != cite.Current && f.Drift.Status != cite.Moved {
			return nil, false
		}
		places, moved = append(places, f.Drift.Excerpt), moved || f.Drift.Status == cite.Moved
	}
	if !moved || it.Form == reading.Reference || len(it.Lines) == 0 {
		return places, moved
	}
	// A quote may cite more lines than it stands on. Keep them if they moved with it.
	quoted := places[0]
	places = nil
	for _, l := range it.Lines {
		c := cite.Citation{Pin: it.Pin, Where: cite.Selector{Lines: []cite.Span{cite.Span(l.Span)}}, Written: string(it.Written.Commit)}
		f, _ := r.Resolver.Resolve(ctx, c)
		if d := f.Drift; d == nil || d.Path != quoted.Path || d.Status != cite.Moved && d.Status != cite.Current {
			break
		}
		places = append(places, f.Drift.Excerpt)
	}
	kept := cite.Citation{Pin: cite.Pin{Path: quoted.Path}, Quote: it.Quote}
	for _, at := range places {
		kept.Where.Lines = append(kept.Where.Lines, at.Span())
	}
	if f, _ := judge.Words(ctx, r.Resolver, kept, it.Words); len(places) == len(it.Lines) && f.Outcome == cite.Match {
		return places, true
	}
	return []cite.Excerpt{quoted}, len(it.Lines) == 1
}

// respell returns the edits that make an item name the given places, one for
// each of its ranges, in its own spelling.
func (r *run) respell(ctx context.Context, it *item, places []cite.Excerpt) (edits []textfile.Edit, ok bool) {
	to := places[0].Path
	for i, l := range it.Lines {
		if places[i].Path != to {
			return nil, false
		}
		if span := lines.Span(places[i].Span()); span != l.Span {
			more, ok := it.Renumber(i, span)
			if edits = append(edits, more...); !ok {
				return nil, false
			}
		}
	}
	keepsPath := to == it.Pin.Path
	if !it.Link && it.Remote == nil {
		// A rewritten citation is dated anew, so a short name must fit one file today.
		keepsPath = r.Fits(ctx, it.Item, to)
	}
	if keepsPath {
		return edits, true
	}
	ref := it.Ref
	ref.Name = *it.Named
	more, ok := ref.Repath(it.Doc.Text, it.Doc.Dir(), it.Pin.Path, to)
	return append(edits, more...), ok
}

// preview shows what an item's edits do to its spelling.
func (it *item) preview() *cite.Fix {
	from := min(it.At.From, it.Named.PathAt.From)
	var edits []textfile.Edit
	for _, e := range it.edits {
		if e.From >= from && e.To <= it.At.To {
			edits = append(edits, textfile.Edit{From: e.From - from, To: e.To - from, With: e.With})
		}
	}
	old := it.Doc.Text[from:it.At.To]
	return &cite.Fix{Old: old, New: textfile.Apply(old, edits)}
}
