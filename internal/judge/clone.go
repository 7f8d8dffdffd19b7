package judge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// allowForHistory qualifies a miss if the history that might excuse it is not here.
func (j *Judge) allowForHistory(ctx context.Context, it *Item, words reading.Words, f *cite.Finding) {
	if f.Outcome != cite.Mismatch {
		return
	}
	hint, lacking := j.lackingPast(ctx, it)
	if !lacking {
		return
	}
	if it.isPast() && it.Pin.Floats() {
		withdraw(f, cite.HistoryUnavailable, ", and there is no history here to say whether it held when it was written")
		f.Hint = hint
		return
	}
	elsewhere := f.Reason == cite.OutsideRange || f.Reason == cite.BadRange
	moved := elsewhere && len(f.Candidates) == 1
	// A clone that has every commit must fail nothing that a full one would call moved.
	if !moved && j.Repo != nil && (!it.Written.Unknown || j.Repo.IsPartial()) {
		moved = elsewhere && len(f.Candidates) > 1 || j.standsInAnotherFile(ctx, it, words, f)
	}
	if !moved {
		f.Hint += "; it may have held once, but " + hint
		return
	}
	// The words are there. Only history can tell a move from a wrong place.
	withdraw(f, cite.HistoryUnavailable, ", and there is no history here to say whether they moved")
	f.Hint = hint
}

// lackingPast reports whether an item's file cannot be read as its author saw it, and
// says how to get it.
func (j *Judge) lackingPast(ctx context.Context, it *Item) (hint string, lacking bool) {
	if it.Written.Unknown {
		return j.HistoryHint(ctx), true
	}
	if it.Written.Commit == "" || !it.Pin.Floats() {
		return "", false
	}
	for _, name := range append([]string{it.Pin.Path}, it.rivals...) {
		_, err := j.Resolver.Select(ctx, cite.Citation{Pin: cite.Pin{Path: name, Commit: string(it.Written.Commit)}})
		if fault, ok := errors.AsType[*cite.Fault](err); ok && fault.Reason == cite.SourceUnavailable {
			return fault.Message + "; " + fault.Hint, true
		}
	}
	return "", false
}

// standsInAnotherFile looks in other files for words that an item's file has not, and
// adds their place to the finding.
func (j *Judge) standsInAnotherFile(ctx context.Context, it *Item, words reading.Words, f *cite.Finding) bool {
	if f.Reason != cite.NotFound && f.Reason != cite.NoSuchFile && f.Reason != cite.BadRange {
		return false
	}
	for name := range j.MayHave(ctx, it.Pin.Path, words.Quote) {
		if name == it.Doc.Path {
			continue
		}
		there, _ := Words(ctx, j.Resolver, cite.Citation{Pin: cite.Pin{Path: name, Kind: it.Pin.Kind}}, words)
		if there.Outcome == cite.Match {
			f.Message = fmt.Sprintf("the quote is not at %s; the quoted words are at %s", f.Cited, there.Found)
			return true
		}
	}
	return false
}

// noteLocalPins marks what holds at a commit that no other clone will have, as after a
// squash merge or a rebase. It would pass here until git prunes it, and nowhere else.
func (j *Judge) noteLocalPins(ctx context.Context, items []*Item) {
	pinned := map[git.ID][]*Item{}
	for _, it := range items {
		if j.Repo == nil || it.Pin.Checkout != "" || !spelling.IsCommit(it.Pin.Commit) {
			continue
		}
		if c, err := j.Revision(it.Pin.Commit); err == nil {
			pinned[c.ID] = append(pinned[c.ID], it)
		}
	}
	if len(pinned) == 0 {
		return
	}
	for _, id := range j.Repo.Unshared(ctx, slices.Collect(maps.Keys(pinned))) {
		for _, it := range pinned[id] {
			for i := range it.Findings {
				if f := &it.Findings[i]; f.Outcome == cite.Match && f.Reason == "" {
					f.Reason = cite.LocalPin
					f.Message = fmt.Sprintf("%s holds at %s, which may be in this clone only: no shared branch or tag has it", f.Cited, id.Short())
					f.Hint = "pin it to a commit that was merged, or push a tag for this one"
				}
			}
		}
	}
}
