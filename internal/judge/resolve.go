package judge

import (
	"context"
	"io/fs"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/reading"
)

// A referee judges the nth range of a reference.
type referee func(ctx context.Context, it *Item, nth int, c cite.Citation) cite.Finding

// resolve sets an item's findings from what is known of it so far.
func (j *Judge) resolve(ctx context.Context, it *Item, judgeRange referee) {
	it.Findings, it.Compared, it.Unreadable = it.Findings[:0], nil, nil
	j.noteOvershoot(ctx, it)
	switch fault := j.faultOf(ctx, it); {
	case fault != nil:
		it.fail(fault)
	case it.Annotation != nil:
		it.Findings = append(it.Findings, j.resolveAnnotation(ctx, it))
	case it.Form != reading.Reference:
		j.resolveQuote(ctx, it)
	default:
		for i, c := range it.claims() {
			it.Findings = append(it.Findings, judgeRange(ctx, it, i, c))
		}
	}
	for i := range it.Findings {
		it.conclude(&it.Findings[i])
	}
	if !it.Attributed() {
		it.Unreadable = nil
	}
	j.compareBeside(ctx, it)
}

// conclude applies to a finding what the reader knew of its citation.
func (it *Item) conclude(f *cite.Finding) {
	switch {
	case f.Reason == cite.AmbiguousPath:
		for _, p := range it.rivals {
			f.Candidates = append(f.Candidates, cite.Candidate{Excerpt: cite.Excerpt{Path: p}})
		}
	case f.Reason == cite.EscapesRoot && !it.Attributed():
		withdraw(f, cite.UnknownSource, "") // it is about some other project
	case f.Outcome == cite.Mismatch && it.inferred:
		withdraw(f, cite.AmbiguousPath, "; another file of that name may be meant")
		f.Hint = "give more of its path"
	case f.Outcome == cite.Mismatch && it.Sureness == reading.Guess:
		withdraw(f, cite.Unconfirmed, "; it may be an example or a plan")
		f.Hint = ""
	}
}

// withdraw makes a finding unverified, and adds why to its message.
func withdraw(f *cite.Finding, reason cite.Reason, why string) {
	f.Outcome, f.Reason = cite.Unverified, reason
	f.Message += why
}

// fail makes a fault the verdict on an item.
func (it *Item) fail(fault *cite.Fault) {
	it.Findings, it.Compared = it.Findings[:0], nil
	for _, c := range it.claims() {
		f := fault.Finding(c)
		if it.Form != reading.Reference {
			f.Basis = cite.ByQuote
		}
		it.Findings = append(it.Findings, f)
	}
}

// faultOf returns what is wrong with an item before any source is read.
func (j *Judge) faultOf(ctx context.Context, it *Item) *cite.Fault {
	switch {
	case it.fault != nil:
		return it.fault
	case it.stage == unplaced && it.Kind == reading.Included && fs.ValidPath(it.Pin.Path):
		return &cite.Fault{Reason: cite.NoSuchFile, Message: "there is no file " + it.Path + " to include", Hint: "correct the path"}
	case it.stage == unplaced && !it.Attributed() && it.Written.Unknown:
		return &cite.Fault{Reason: cite.HistoryUnavailable, Message: "there is no file " + it.Path + " now, and no history here to say if there was", Hint: j.HistoryHint(ctx)}
	case it.stage == unplaced && !it.Attributed():
		return unknownPath(it)
	case it.Malformed != "":
		if _, err := j.Tree(ctx, it.Pin); err != nil && !it.Attributed() {
			return nil // another repository's links are not ours to fault
		}
		return &cite.Fault{Reason: cite.Malformed, Message: it.Malformed, Hint: "write lines as path:12 or path:12-20, the same in a link's label and target"}
	case it.Form != reading.Reference && strings.TrimSpace(it.Quote) == "":
		return &cite.Fault{Reason: cite.EmptyQuote, Message: "the attribution has no quote above it", Hint: "put the quoted text above it, in the same block quote"}
	case it.rivals != nil && it.Form == reading.Reference:
		return ambiguousPath(it)
	}
	return nil
}

func ambiguousPath(it *Item) *cite.Fault {
	const shown = 5
	list := strings.Join(it.rivals[:min(len(it.rivals), shown)], ", ")
	if len(it.rivals) > shown {
		list += ", …"
	}
	return &cite.Fault{Reason: cite.AmbiguousPath, Message: it.Named.Path + " may be any of " + list, Hint: "give more of its path"}
}

// HistoryHint says how to get the history that is missing.
func (j *Judge) HistoryHint(ctx context.Context) string {
	switch {
	case j.Repo == nil:
		return "references are followed through git history, and this folder has none"
	case j.Repo.Shallow(ctx) != "":
		return "this clone is shallow; run: git fetch --unshallow"
	}
	return "this clone lacks some history; in a partial clone, run: git fetch --refetch --no-filter"
}
