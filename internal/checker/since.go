package checker

import (
	"context"
	"path"
	"slices"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/history"
	"github.com/sayswho-dev/sayswho/internal/markdown"
)

// judgeSince keeps only the citations that a change added or edited, and those
// whose verdict is worse or other than it was before the change.
func (r *run) judgeSince(ctx context.Context, docs []*document) error {
	base, err := r.forkPoint(ctx)
	if err != nil {
		return err
	}
	before := make([]*document, len(docs))
	for i, doc := range docs {
		copied := *doc
		copied.items = slices.Clone(doc.items)
		for j := range copied.items {
			copied.items[j].doc = &copied
		}
		before[i] = &copied
	}
	if err := r.judge(ctx, docs, base.ID); err != nil {
		return err
	}
	carried := map[*item]*history.Baseline{}
	history.Since(ctx, r.Project, base, r.wanted(ctx, docs, func(it *item) *history.Baseline {
		carried[it] = new(history.Baseline)
		return carried[it]
	}))
	var suspect []*document
	for i, doc := range docs {
		for j := range doc.items {
			if it := &doc.items[j]; carried[it].Commit != "" && !r.allOK(it) {
				suspect = append(suspect, before[i])
				break
			}
		}
	}
	then := newRun(r.AsOf(base), r.config, r.opts)
	if err := then.judge(ctx, suspect, base.ID); err != nil {
		return err
	}
	for i, doc := range docs {
		redeclared := doc.declared != nil && r.redeclared(ctx, then, doc)
		for j := range doc.items {
			it, was := &doc.items[j], &before[i].items[j]
			if carried[it].Commit == "" || redeclared || it.stage == dropped {
				continue
			}
			// Both runs read a snapshot from the disk, so its verdicts always agree.
			resaved := func() bool {
				old := then.textOf(ctx, it.pin.Path)
				return it.pin.Digest != "" && old != "" && old != r.textOf(ctx, it.pin.Path)
			}
			if r.allOK(it) || slices.EqualFunc(it.findings, was.findings, sameVerdict) && !resaved() {
				it.findings, it.unreadable, it.stage = nil, nil, unaffected
			}
		}
	}
	return nil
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

func (r *run) allOK(it *item) bool {
	return !slices.ContainsFunc(it.findings, func(f cite.Finding) bool { return r.level(&f, it.pin) != cite.OK })
}

func sameVerdict(a, b cite.Finding) bool {
	return a.Code() == b.Code() && (a.Drift == nil || b.Drift == nil || a.Drift.Text == b.Drift.Text)
}

// textOf returns the text of a file of the project, or "".
func (r *run) textOf(ctx context.Context, name string) string {
	if whole, err := r.resolver.Select(ctx, cite.Citation{Pin: cite.Pin{Path: name}}); err == nil {
		return whole[0].Text
	}
	return ""
}

// redeclared reports whether the change touched what declares a document's
// source. Both runs go by the declaration as it is now.
func (r *run) redeclared(ctx context.Context, then *run, doc *document) bool {
	for _, name := range []string{doc.path, path.Join(doc.dir(), "boundary.md")} {
		now, _ := markdown.FrontMatter(r.textOf(ctx, name))
		if was, _ := markdown.FrontMatter(then.textOf(ctx, name)); now != was {
			return true
		}
	}
	return false
}
