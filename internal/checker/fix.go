package checker

import (
	"cmp"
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

// planFix works out the edits for the nth item of a document if it has moved, and words the
// next step if it has changed.
func (r *run) planFix(ctx context.Context, doc *document, n int) {
	it := &doc.items[n]
	if it.Annotation != nil {
		it.offerMending()
		return
	}
	if !it.Pin.Floats() {
		return
	}
	var moved bool
	it.places, moved = r.destinations(ctx, it)
	hint := ""
	switch {
	case moved && it.Undated && it.Form == reading.Reference:
		// Without its history, it may have been astray already, and a fix would hide that.
		hint = "run sayswho check --fix where the whole history is; " + r.HistoryHint(ctx)
	case moved:
		hint = r.doubt(ctx, doc, it, doc.startOf(n+1))
	case slices.ContainsFunc(it.Findings, hasChanged):
		hint = "another range of this list has changed: reread that, then run: " + it.command("--accept")
	}
	var fix *cite.Fix
	switch {
	case hint != "":
		it.places = nil
	case moved && r.planMove(ctx, it):
		fix, hint = it.preview(), "run: sayswho check --fix"
	case moved && it.Form == reading.Reference:
		hint = "rewrite it by hand: the new place does not fit its spelling, or the table or title that it is in"
	}
	for i := range it.Findings {
		f := &it.Findings[i]
		switch {
		case f.Drift == nil || f.Reason != "":
		case f.Drift.Status == cite.Moved:
			f.Fix, f.Hint = fix, cmp.Or(hint, f.Hint)
		case f.Drift.Status == cite.Changed && it.Form == reading.Reference:
			f.Hint += ", then run: " + it.command("--accept")
		}
	}
	it.offerRequote(it.Findings, it.Words)
	for i := range it.Compared {
		it.offerRequote(it.Compared[i:i+1], it.Beside[i])
	}
}

// startOf returns where the nth citation of a document starts, or else where the document ends.
func (d *document) startOf(n int) int {
	if n < len(d.items) {
		return d.items[n].At.From
	}
	return len(d.Text)
}

// planMove plans the edits that make an item name its places.
func (r *run) planMove(ctx context.Context, it *item) bool {
	edits, ok := r.respell(ctx, it, it.places)
	ok = ok && reading.KeepsColumns(it.Doc.Path, it.Doc.Text, edits)
	if ok && it.Accepted != "" {
		var stamp textfile.Edit
		stamp, ok = r.stamp(ctx, it, it.places)
		edits = append(edits, stamp)
	}
	if ok {
		it.edits = textfile.Sorted(edits)
	}
	return ok
}

// offerRequote words the next step for a copy of code that is stale.
func (it *item) offerRequote(findings []cite.Finding, words reading.Words) {
	if words.Form == reading.Fence && len(findings) > 0 && hasChanged(findings[0]) {
		findings[0].Hint = "reread the text around it, then copy it anew with: " + it.command("--requote")
	}
}

func hasChanged(f cite.Finding) bool { return f.Drift != nil && f.Drift.Status == cite.Changed }

func (it *item) command(flag string) string {
	return "sayswho check " + flag + " " + wording.ShellWord(fmt.Sprintf("%s:%d", it.Doc.Path, it.Line))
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
	if it.Remote == nil {
		// A rewritten citation is dated anew, so its path must fit one file today.
		keepsPath = r.Fits(ctx, it.Item, to)
	}
	// Lines whose file is named nearby go with that name. Reading back shows whether it went.
	if keepsPath || it.Kind == reading.Nearby {
		return edits, true
	}
	ref := it.Ref
	ref.Name = *it.Named
	more, ok := ref.Repath(it.Doc.Text, it.Doc.Dir(), it.Pin.Path, to)
	return append(edits, more...), ok
}

// preview shows what an item's edits do to its spelling.
func (it *item) preview() *cite.Fix {
	from := it.At.From
	if it.Named.PathAt.To > 0 {
		from = min(from, it.Named.PathAt.From)
	}
	var edits []textfile.Edit
	for _, e := range it.edits {
		if e.From >= from && e.To <= it.At.To {
			edits = append(edits, textfile.Edit{From: e.From - from, To: e.To - from, With: e.With})
		}
	}
	old := it.Doc.Text[from:it.At.To]
	return &cite.Fix{Old: old, New: textfile.Apply(old, edits)}
}
