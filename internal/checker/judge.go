package checker

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/history"
	"github.com/sayswho-dev/sayswho/internal/markdown"
)

// judge gives every item its findings. History is read only for the items that
// need it: references, and quotes that are not where they say. An item whose
// history is not here is judged from the commit fallback, if there is one.
func (r *run) judge(ctx context.Context, docs []*document, fallback git.ID) error {
	items := r.allot(docs)
	r.each(ctx, "checking quotes", len(items), func(i int) {
		it := items[i]
		if r.place(ctx, it); it.stage != dropped && (it.Form != markdown.Reference || !it.pin.Floats()) {
			r.resolve(ctx, it)
		}
	})
	items = slices.DeleteFunc(items, (*item).settled)
	if err := r.date(ctx, docs, items); err != nil {
		return err
	}
	r.each(ctx, "finding files", len(items), func(i int) {
		it := items[i]
		if it.written.Unknown && fallback != "" {
			it.written, it.undated = history.Baseline{Commit: fallback}, true
		}
		if it.written.Commit != "" {
			it.later = !r.find(ctx, it, cite.Pin{Path: it.pin.Path, Commit: string(it.written.Commit)}) && it.stage == placed
		}
	})
	r.placeRemoved(ctx, docs)
	r.each(ctx, "following references", len(items), func(i int) {
		r.resolve(ctx, items[i])
		r.planFix(ctx, items[i])
	})
	for _, doc := range docs {
		disown(doc)
	}
	return ctx.Err()
}

// allot lists the items of docs, and gives each room for its findings in one
// array, which becomes the report's.
func (r *run) allot(docs []*document) (items []*item) {
	total := 0
	for _, doc := range docs {
		for i := range doc.items {
			items, total = append(items, &doc.items[i]), total+max(1, len(doc.items[i].Lines))
		}
	}
	r.findings = make([]cite.Finding, total)
	room := r.findings
	for _, it := range items {
		n := max(1, len(it.Lines))
		it.findings, room = room[:0:n], room[n:]
	}
	return items
}

// settled reports whether history could add nothing to an item's verdict.
func (it *item) settled() bool {
	if it.stage == dropped || it.stage == elsewhere || !it.pin.Floats() {
		return true
	}
	return len(it.findings) > 0 && it.findings[0].Settled()
}

// wanted lists, for history, the documents that hold the items and where to put
// each answer. An item of a document that has no history here gets none.
func (r *run) wanted(ctx context.Context, docs []*document, want func(*item) *history.Baseline) []history.Document {
	var list []history.Document
	for _, doc := range docs {
		entry := history.Document{Path: doc.path, Text: doc.text, Want: map[int]*history.Baseline{}}
		for i := range doc.items {
			if b := want(&doc.items[i]); b != nil {
				entry.Want[i] = b
			}
		}
		switch {
		case len(entry.Want) == 0 || filepath.IsAbs(doc.path) || !fs.ValidPath(doc.path):
		case r.List(ctx).InNested(doc.path):
			for _, b := range entry.Want {
				b.Unknown = true
			}
		default:
			list = append(list, entry)
		}
	}
	return list
}

// date finds when each of the items was written.
func (r *run) date(ctx context.Context, docs []*document, items []*item) error {
	if len(items) == 0 || r.Repo == nil {
		return nil
	}
	needed := make(map[*item]*history.Baseline, len(items))
	for _, it := range items {
		needed[it] = &it.written
	}
	wanted := r.wanted(ctx, docs, func(it *item) *history.Baseline { return needed[it] })
	return history.Date(ctx, r.Project, wanted, func(commits int) { r.opts.Progress("reading history", commits, 0) })
}

// placeRemoved places references to files that were gone before they were cited.
// Asking history is costly, so it is not done for a document that is plainly
// about another project.
func (r *run) placeRemoved(ctx context.Context, docs []*document) {
	if r.Repo == nil {
		return
	}
	lookups := map[*item]history.Lookup{}
	for _, doc := range docs {
		if foreign, unknown := aboutAnother(doc); unknown == 0 || foreign && unknown > 3 {
			continue
		}
		for i := range doc.items {
			if it := &doc.items[i]; it.stage == unplaced && it.Form == markdown.Reference && it.pin.Floats() && fs.ValidPath(it.pin.Path) && !it.written.Unknown {
				lookups[it] = history.Lookup{From: r.writtenAt(it), Path: it.pin.Path}
			}
		}
	}
	if len(lookups) == 0 {
		return
	}
	had := history.EverHad(ctx, r.Project, slices.Collect(maps.Values(lookups)))
	for it, lookup := range lookups {
		if had[lookup] {
			it.stage = placed
		}
	}
}

// writtenAt returns the newest commit that an item's author can have seen.
func (r *run) writtenAt(it *item) git.ID {
	if it.written.Commit != "" {
		return it.written.Commit
	}
	head, _ := r.Repo.Commit("HEAD")
	return head.ID
}

// disown withdraws the verdicts on the references of a document that is about
// another project: its README.md:300 is not ours either.
func disown(doc *document) {
	if foreign, _ := aboutAnother(doc); !foreign {
		return
	}
	fault := &cite.Fault{Reason: cite.UnknownSource, Message: "this document seems to be about another project: most files that it cites are not in this one"}
	for i := range doc.items {
		if it := &doc.items[i]; it.guess() && it.stage == placed && it.Remote == nil {
			it.fail(fault)
		}
	}
}

// citation returns what an item claims, with all its ranges.
func (it *item) citation() cite.Citation {
	c := cite.Citation{Pin: it.pin, Quote: it.Quote}
	if it.Remote != nil {
		c.Where.JSONPath = it.Remote.JSONPath
	}
	for _, l := range it.Lines {
		c.Where.Lines = append(c.Where.Lines, cite.Span(l.Span))
	}
	// The fragment of a link to a web page is the page's business.
	if it.Lines == nil && it.pin.Path != "" && filekind.Of(it.pin.Path).Markup != filekind.HTML {
		c.Where.Anchor = it.Anchor
	}
	return c
}

// citations returns what to put to the resolver: a quote whole, or each range of
// a reference by itself.
func (it *item) citations() []cite.Citation {
	c := it.citation()
	if it.Form != markdown.Reference || len(it.Lines) < 2 {
		return []cite.Citation{c}
	}
	list := make([]cite.Citation, len(it.Lines))
	for i := range list {
		list[i] = cite.Citation{Pin: c.Pin, Where: cite.Selector{Lines: c.Where.Lines[i : i+1]}}
	}
	return list
}

// fail makes a fault the verdict on an item.
func (it *item) fail(fault *cite.Fault) {
	it.findings, it.edits = it.findings[:0], nil
	for _, c := range it.citations() {
		f := fault.Finding(c)
		if it.Form != markdown.Reference {
			f.Basis = cite.ByQuote
		}
		it.findings = append(it.findings, f)
	}
}

// resolve sets an item's findings from what is known of it so far.
func (r *run) resolve(ctx context.Context, it *item) {
	it.findings, it.unreadable = it.findings[:0], nil
	switch fault := r.faultOf(ctx, it); {
	case fault != nil:
		it.fail(fault)
	case it.Form != markdown.Reference:
		r.resolveQuote(ctx, it)
	default:
		for i, c := range it.citations() {
			it.findings = append(it.findings, r.resolveReference(ctx, it, i, c))
		}
	}
	for i := range it.findings {
		f := &it.findings[i]
		if f.Reason == cite.AmbiguousPath {
			for _, p := range it.rivals {
				f.Candidates = append(f.Candidates, cite.Candidate{Excerpt: cite.Excerpt{Path: p}})
			}
		}
		// A guess that leads outside is about some other project.
		if it.guess() && f.Reason == cite.EscapesRoot {
			f.Outcome, f.Reason = cite.Unverified, cite.UnknownSource
		}
	}
	if it.guess() {
		it.unreadable = nil
	}
}

// faultOf returns what is wrong with an item before any source is read.
func (r *run) faultOf(ctx context.Context, it *item) *cite.Fault {
	switch {
	case it.fault != nil:
		return it.fault
	case it.stage == unplaced && it.guess() && it.written.Unknown:
		return &cite.Fault{Reason: cite.HistoryUnavailable, Message: "there is no file " + it.Path + " now, and no history here to say if there was", Hint: r.historyHint(ctx)}
	case it.stage == unplaced && it.guess():
		return unknownPath(it)
	case it.Malformed != "":
		if _, err := r.Tree(ctx, it.pin); err != nil && it.guess() {
			return nil // another repository's links are not ours to fault
		}
		return &cite.Fault{Reason: cite.Malformed, Message: it.Malformed, Hint: "write lines as path:12 or path:12-20, the same in a link's label and target"}
	case it.Form != markdown.Reference && strings.TrimSpace(it.Quote) == "":
		return &cite.Fault{Reason: cite.EmptyQuote, Message: "the attribution has no quote above it", Hint: "put the quoted text above it, in the same block quote"}
	case it.rivals != nil && it.Form == markdown.Reference:
		return ambiguousPath(it)
	}
	return nil
}

func ambiguousPath(it *item) *cite.Fault {
	const shown = 5
	list := strings.Join(it.rivals[:min(len(it.rivals), shown)], ", ")
	if len(it.rivals) > shown {
		list += ", …"
	}
	return &cite.Fault{Reason: cite.AmbiguousPath, Message: it.name.Path + " may be any of " + list, Hint: "give more of its path"}
}

// historyHint says how to get the history that is missing.
func (r *run) historyHint(ctx context.Context) string {
	switch {
	case r.Repo == nil:
		return "references are followed through git history, and this folder has none"
	case r.Repo.Shallow(ctx) != "":
		return "this clone is shallow; run: git fetch --unshallow"
	}
	return "this clone lacks some history; in a partial clone, run: git fetch --refetch --no-filter"
}
