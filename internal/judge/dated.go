package judge

import (
	"cmp"
	"context"
	"slices"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/history"
	"github.com/sayswho-dev/sayswho/internal/reading"
)

// isPast reports whether an item is judged only as it was written. An unpinned block
// quote is a promise that its words stay, whatever document it is in.
func (it *Item) isPast() bool {
	return (it.Doc.Dated || it.asOf != "") && (!it.Attributed() || !it.Pin.Floats())
}

// noteAsOf makes an item one of the past, if its sentence names a commit that is here.
func (j *Judge) noteAsOf(it *Item) {
	if it.AsOf == "" || !it.Pin.Floats() {
		return
	}
	if commit, err := j.Revision(it.AsOf); err == nil {
		it.asOf = commit.ID
	}
}

// resolveInDocument sets the findings of a document's item.
func (j *Judge) resolveInDocument(ctx context.Context, it *Item) {
	if !it.isPast() {
		j.resolve(ctx, it, j.resolveReference)
		return
	}
	j.unfollowing.resolve(ctx, it, j.unfollowing.resolvePast)
	for _, findings := range [][]cite.Finding{it.Findings, it.Compared} {
		for i := range findings {
			if f := &findings[i]; f.Outcome == cite.Match {
				*f = cite.Finding{Basis: f.Basis, Cited: f.Cited, Quote: f.Quote, Outcome: cite.Match, Found: f.Found, Folds: f.Folds, Omitted: f.Omitted}
			}
		}
	}
}

// resolvePast judges a range of a reference in a dated document.
func (j *Judge) resolvePast(ctx context.Context, it *Item, _ int, c cite.Citation) cite.Finding {
	if !c.Pin.Floats() || it.namesWholeFile() {
		f, _ := j.Resolver.Resolve(ctx, c)
		return f
	}
	if !it.later {
		c.Written = string(it.Written.Commit)
	}
	if c.Written != "" && len(c.Where.Lines) == 1 && j.HadLines(ctx, c) {
		cited := c.Location()
		return cite.Finding{Basis: cite.ByRange, Cited: cited, Outcome: cite.Match, Found: &cite.Excerpt{Path: cited.Path, Start: cited.Start, End: cited.End}}
	}
	return j.resolveWritten(ctx, it, c)
}

// holdsAtDeclaredCommit judges an item at the commit that it or its document names, and reports
// whether it holds there. One that does not may have been added later, or be about work
// that was not committed yet, and is left to be judged as it was written.
func (j *Judge) holdsAtDeclaredCommit(ctx context.Context, it *Item) bool {
	describes := cmp.Or(string(it.asOf), it.Doc.Describes)
	if describes == "" || !it.isPast() || it.settled() {
		return false
	}
	declared, err := j.Revision(describes)
	if err != nil {
		return false
	}
	there := *it
	there.Findings, there.Written = nil, history.Baseline{Commit: declared.ID}
	if !j.find(ctx, &there, cite.Pin{Path: it.Pin.Path, Commit: string(declared.ID)}) {
		return false
	}
	j.resolveInDocument(ctx, &there)
	for f, words := range there.All() {
		if f.Reason == cite.HistoryUnavailable {
			continue // this clone has the commit but not the file, and it may hold there
		}
		if f.Outcome != cite.Match && words.Sureness != reading.Guess || slices.ContainsFunc(there.Findings, isNoMatch) {
			return false
		}
	}
	there.Findings = append(it.Findings[:0], there.Findings...)
	*it = there
	return true
}

func isNoMatch(f cite.Finding) bool { return f.Outcome != cite.Match }
