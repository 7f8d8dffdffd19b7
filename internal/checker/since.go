package checker

import (
	"context"
	"path"
	"slices"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/history"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/reading"
)

// judgeSince keeps only the citations that a change added or edited, and those
// whose verdict is worse or other than it was before the change.
func (r *run) judgeSince(ctx context.Context, docs []*document) error {
	base, err := r.forkPoint(ctx)
	if err != nil {
		return err
	}
	r.change = r.changeSince(ctx, base)
	docs = slices.DeleteFunc(slices.Clone(docs), func(doc *document) bool {
		isAside := len(doc.items) == 0 || !r.bearsOn(ctx, r.change, doc)
		if isAside {
			r.setAside += doc.setAside()
		}
		return isAside
	})
	before := make([]*judge.Document, len(docs))
	for i, doc := range docs {
		before[i] = doc.Unjudged()
	}
	if err := r.judgeAndPlan(ctx, docs, base.ID); err != nil {
		return err
	}
	carried := map[*judge.Item]*history.Baseline{}
	history.Since(ctx, r.Project, base, r.Wanted(ctx, judged(docs), func(it *judge.Item) *history.Baseline {
		carried[it] = new(history.Baseline)
		return carried[it]
	}))
	var suspect []*judge.Document
	for i, doc := range docs {
		if slices.ContainsFunc(doc.items, func(it item) bool { return carried[it.Item].Commit != "" && !r.allOK(it.Item) }) {
			suspect = append(suspect, before[i])
		}
	}
	then := newRun(r.AsOf(base), r.config, r.opts)
	if _, err := then.Documents(ctx, suspect, judge.Options{Fallback: base.ID, Progress: r.opts.Progress}); err != nil {
		return err
	}
	for i, doc := range docs {
		if doc.Declared != nil && r.redeclared(ctx, then, doc) {
			continue
		}
		for n := range doc.items {
			it := &doc.items[n]
			it.unaffected = carried[it.Item].Commit != "" && (r.allOK(it.Item) || r.standsAsBefore(ctx, then, it.Item, &before[i].Items[n]))
		}
	}
	return nil
}

// standsAsBefore reports whether an item has the verdicts that it had before the change.
func (r *run) standsAsBefore(ctx context.Context, then *run, it, was *judge.Item) bool {
	if !slices.EqualFunc(it.Findings, was.Findings, sameVerdict) || !slices.EqualFunc(it.Compared, was.Compared, sameVerdict) {
		return false
	}
	if it.Pin.Digest == "" {
		return true
	}
	// Both runs read a snapshot from the disk, so its verdicts always agree.
	old := then.textOf(ctx, it.Pin.Path)
	return old == "" || old == r.textOf(ctx, it.Pin.Path)
}

// forkPoint returns the commit at which the change began. A shallow clone may
// not show one, and then the revision itself has to do.
func (r *run) forkPoint(ctx context.Context) (git.Commit, error) {
	since, err := r.Revision(r.opts.Since)
	if err != nil {
		return since, err
	}
	if head, err := r.Repo.Commit("HEAD"); err == nil {
		if base, err := r.Repo.MergeBase(ctx, since.ID, head.ID); err == nil {
			return base, nil
		}
	}
	return since, nil
}

func (r *run) allOK(it *judge.Item) bool {
	for f := range r.graded(it) {
		if f.Level != cite.OK {
			return false
		}
	}
	return true
}

func sameVerdict(a, b cite.Finding) bool {
	return a.Code() == b.Code() && (a.Drift == nil || b.Drift == nil || a.Drift.Text == b.Drift.Text)
}

// textOf returns the text of a file of the project, or "".
func (r *run) textOf(ctx context.Context, name string) string {
	if whole, err := r.Resolver.Select(ctx, cite.Citation{Pin: cite.Pin{Path: name}}); err == nil {
		return whole[0].Text
	}
	return ""
}

// redeclared reports whether the change touched what declares a document's
// source. Both runs go by the declaration as it is now.
func (r *run) redeclared(ctx context.Context, then *run, doc *document) bool {
	for _, name := range []string{doc.Path, path.Join(doc.Dir(), "boundary.md")} {
		now, _ := reading.FrontMatter(r.textOf(ctx, name))
		if was, _ := reading.FrontMatter(then.textOf(ctx, name)); now != was {
			return true
		}
	}
	return false
}
