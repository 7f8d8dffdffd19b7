package judge

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/history"
	"github.com/sayswho-dev/sayswho/internal/parallel"
	"github.com/sayswho-dev/sayswho/internal/reading"
)

// Options say how documents are judged.
type Options struct {
	// Fallback, if set, is the commit from which an item is judged whose history is not here.
	Fallback git.ID
	// Progress is told how far a stage has come.
	Progress func(stage string, done, total int)
}

// Documents gives every item its findings. History is read only for the items that
// need it: references, and quotes that are not where they say.
//
// It returns the array that holds the items' Findings in order, with room for the
// words beside them, so that a report of many thousands needs no second one.
func (j *Judge) Documents(ctx context.Context, docs []*Document, opts Options) ([]cite.Finding, error) {
	items, findings := allot(docs)
	each := func(stage string, work func(*Judge, *Item)) {
		j.eachByFile(ctx, items, func(done int) { opts.Progress(stage, done, len(items)) }, work)
	}
	parallel.Each(ctx, len(items), func(i int) {
		j.Place(ctx, items[i])
		j.noteAsOf(items[i])
	})
	each("checking quotes", func(j *Judge, it *Item) {
		if it.stage != dropped && (it.Form != reading.Reference || it.Attributed() || !it.Pin.Floats() || it.namesWholeFile()) {
			j.resolveInDocument(ctx, it)
		}
		it.decided = j.holdsAtDeclaredCommit(ctx, it)
	})
	j.noteLocalPins(ctx, items)
	items = slices.DeleteFunc(items, (*Item).settled)
	if err := j.date(ctx, docs, items, opts); err != nil {
		return nil, err
	}
	each("finding files", func(j *Judge, it *Item) {
		if it.Written.Unknown && opts.Fallback != "" {
			it.Written, it.Undated = history.Baseline{Commit: opts.Fallback}, true
		}
		if it.Written.Commit != "" {
			it.later = !j.findAsWritten(ctx, it) && it.stage == placed
		}
	})
	j.placeRemoved(ctx, docs)
	each("following references", func(j *Judge, it *Item) {
		j.resolveInDocument(ctx, it)
		j.stayIfStillNamed(ctx, it)
		j.notePointer(ctx, it)
	})
	for _, doc := range docs {
		disown(doc)
		dropGuesses(doc)
	}
	return findings, ctx.Err()
}

// allot lists the items of docs, and gives each room for its findings in one array.
func allot(docs []*Document) (items []*Item, findings []cite.Finding) {
	size := func(it *Item) int { return max(1, len(it.Lines)) + len(it.Beside) }
	total := 0
	for _, doc := range docs {
		for i := range doc.Items {
			items = append(items, &doc.Items[i])
			total += size(&doc.Items[i])
		}
	}
	findings = make([]cite.Finding, total)
	room := findings
	for _, it := range items {
		it.Findings, room = room[:0:size(it)], room[size(it):]
	}
	return items, findings
}

// stayIfStillNamed calls current an item whose file only changed its folder, if the
// item names no folder or went along with it.
func (j *Judge) stayIfStillNamed(ctx context.Context, it *Item) {
	for i := range it.Findings {
		f := &it.Findings[i]
		if f.Reason != "" || f.Drift == nil || f.Drift.Status != cite.Moved || it.Remote != nil || it.Undated {
			continue
		}
		sameLines := it.Lines == nil || f.Found != nil && f.Drift.Span() == f.Found.Span()
		if sameLines && f.Drift.Path != it.Pin.Path && j.Fits(ctx, it, f.Drift.Path) {
			f.Drift.Status, f.Message, f.Hint = cite.Current, "", ""
		}
	}
}

// settled reports whether history could add nothing to an item's verdict.
func (it *Item) settled() bool {
	if it.decided || it.namesWholeFile() || it.stage == dropped || it.stage == elsewhere || !it.Pin.Floats() {
		return true
	}
	if len(it.Findings) == 0 || it.reindented || slices.ContainsFunc(it.Compared, func(f cite.Finding) bool { return !f.Settled() }) {
		return false
	}
	return it.Findings[0].Settled()
}

// Wanted lists, for history, the documents that hold the items and where to put
// each answer. An item of a document that has no history here gets none.
func (j *Judge) Wanted(ctx context.Context, docs []*Document, want func(*Item) *history.Baseline) []history.Document {
	var list []history.Document
	for _, doc := range docs {
		entry := history.Document{Path: doc.Path, Text: doc.Text, Want: map[int]*history.Baseline{}}
		for i := range doc.Items {
			if b := want(&doc.Items[i]); b != nil {
				entry.Want[i] = b
			}
		}
		switch {
		case len(entry.Want) == 0 || filepath.IsAbs(doc.Path) || !fs.ValidPath(doc.Path):
		case j.List(ctx).InNested(doc.Path):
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
func (j *Judge) date(ctx context.Context, docs []*Document, items []*Item, opts Options) error {
	if len(items) == 0 || j.Repo == nil {
		return nil
	}
	items = j.withoutStrangers(ctx, items)
	needed := make(map[*Item]*history.Baseline, len(items))
	for _, it := range items {
		needed[it] = &it.Written
	}
	wanted := j.Wanted(ctx, docs, func(it *Item) *history.Baseline { return needed[it] })
	return history.Date(ctx, j.Project, wanted, func(commits int) { opts.Progress("reading history", commits, 0) })
}

// placeRemoved places references to files that were gone before they were cited.
// Asking history is costly, so it is not done for a document that is plainly
// about another project.
func (j *Judge) placeRemoved(ctx context.Context, docs []*Document) {
	if j.Repo == nil {
		return
	}
	var unknowns []*Item
	var paths []string
	for _, doc := range docs {
		if foreign, unknown := aboutAnother(doc); unknown == 0 || foreign && unknown > 3 {
			continue
		}
		for i := range doc.Items {
			if it := &doc.Items[i]; it.stage == unplaced && it.Form == reading.Reference && it.Kind == reading.Spelled && it.Pin.Floats() && fs.ValidPath(it.Pin.Path) && !it.Written.Unknown {
				unknowns = append(unknowns, it)
				paths = append(paths, it.Pin.Path)
			}
		}
	}
	if len(paths) == 0 {
		return
	}
	had := history.EverHad(ctx, j.Project, paths)
	for _, it := range unknowns {
		if had[it.Pin.Path] {
			it.stage = placed
		}
	}
}

// writtenAt returns the newest commit that an item's author can have seen.
func (j *Judge) writtenAt(it *Item) git.ID {
	if it.Written.Commit != "" {
		return it.Written.Commit
	}
	head, _ := j.Repo.Commit("HEAD")
	return head.ID
}

// disown withdraws the verdicts on the references of a document that is about
// another project: its README.md:300 is not ours either.
func disown(doc *Document) {
	if foreign, _ := aboutAnother(doc); !foreign {
		return
	}
	fault := &cite.Fault{Reason: cite.UnknownSource, Message: "this document seems to be about another project: most files that it cites are not in this one"}
	for i := range doc.Items {
		it := &doc.Items[i]
		if it.Attributed() || it.stage != placed || it.Remote != nil || it.Kind == reading.Copied || it.Kind == reading.Included {
			continue
		}
		// A whole path that is ours is hardly chance, unless it then does not fit.
		isWhole := it.rivals == nil && it.Named.Path == it.Pin.Path && strings.Contains(it.Pin.Path, "/")
		if !isWhole || slices.ContainsFunc(it.Findings, isNoMatch) {
			it.fail(fault)
		}
	}
}

// aboutAnother reports whether a document cites more paths that the project does
// not have than paths that it has.
func aboutAnother(doc *Document) (foreign bool, unknown int) {
	paths := map[string]bool{}
	for i := range doc.Items {
		it := &doc.Items[i]
		if it.Kind == reading.Spelled && (it.stage == placed || it.stage == unplaced && !it.Attributed()) {
			paths[it.Pin.Path] = paths[it.Pin.Path] || it.stage == placed
		}
	}
	for _, known := range paths {
		if !known {
			unknown++
		}
	}
	return 2*unknown > len(paths), unknown
}
