package checker

import (
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
)

// Quotes are the annotations of one state of a project, and its other quotes of prose, judged.
type Quotes struct {
	Judge     *judge.Judge
	Documents []*judge.Document
	// Specifications are those that duvet's configs name.
	Specifications []string
	Problems       []check.Problem
}

// QuotesOf judges the citations that may quote a specification, and no others. With a
// revision, it also judges those of the commit at which the project parted from it.
func QuotesOf(ctx context.Context, p *source.Project, cfg config.Config, since string) (now, then *Quotes, err error) {
	r := newRun(p, cfg, check.Options{Since: since})
	report := &check.Report{}
	docs := r.discover(ctx, report)
	r.loadAll(ctx, docs)
	if now, err = r.quotesIn(ctx, docs, ""); err != nil {
		return nil, nil, err
	}
	now.Problems = report.Problems
	for _, doc := range docs {
		now.Problems = append(now.Problems, doc.problems...)
	}
	if since == "" {
		return now, nil, nil
	}
	base, err := r.forkPoint(ctx)
	if err != nil {
		return nil, nil, err
	}
	then, err = r.quotesAt(ctx, base, docs)
	return now, then, err
}

func (r *run) quotesIn(ctx context.Context, docs []*document, fallback git.ID) (*Quotes, error) {
	q := &Quotes{Judge: r.Judge}
	for _, d := range r.duvets {
		q.Specifications = append(q.Specifications, d.Specifications...)
	}
	for _, doc := range docs {
		copied := doc.Unjudged()
		copied.Items = slices.DeleteFunc(copied.Items, func(it judge.Item) bool { return !mayQuoteProse(it.Citation) })
		if len(copied.Items) > 0 {
			q.Documents = append(q.Documents, copied)
		}
	}
	_, err := r.Documents(ctx, q.Documents, judge.Options{Fallback: fallback, Progress: r.opts.Progress})
	return q, err
}

func mayQuoteProse(c *reading.Citation) bool {
	hasWords := c.Form != reading.Reference || len(c.Beside) > 0
	return c.Annotation != nil || hasWords && !c.OfCall() && (c.Path == "" || filekind.Of(c.Path).IsProse())
}

// quotesAt is quotesIn for the project as it was at a commit. Only the documents that have
// changed are read again.
func (r *run) quotesAt(ctx context.Context, base git.Commit, docs []*document) (*Quotes, error) {
	changed, err := r.ChangedSince(ctx, base)
	if err != nil {
		return nil, err
	}
	past := newRun(r.AsOf(base), r.config, r.opts)
	past.duvets = past.duvetsThen(ctx, r, changed)
	docs = slices.DeleteFunc(slices.Clone(docs), func(doc *document) bool { return changed[doc.Path] })
	var again []*document
	for name := range changed {
		if past.reads(name) && !r.isFrozen(name) && !r.config.Excludes(name) {
			again = append(again, &document{Document: judge.Document{Path: name}, raw: []byte(past.textOf(ctx, name)), draft: true})
		}
	}
	past.loadAll(ctx, again)
	docs = append(docs, again...)
	slices.SortFunc(docs, func(a, b *document) int { return strings.Compare(a.Path, b.Path) })
	// A specification that was never committed is taken as it is now.
	past.Judge = judge.New(r.AsOfOrNow(base))
	return past.quotesIn(ctx, docs, base.ID)
}

// duvetsThen returns duvet's configs as they were, given those of now and the files that changed.
func (r *run) duvetsThen(ctx context.Context, now *run, changed map[string]bool) []config.Duvet {
	duvets := slices.Clone(now.duvets)
	for name := range changed {
		if dir, ok := strings.CutSuffix("./"+name, "/"+config.DuvetName); ok {
			d, _ := config.ParseDuvet(dir, []byte(r.textOf(ctx, name))) // what was wrong then is past mending
			duvets = append([]config.Duvet{d}, duvets...)
		}
	}
	return duvets
}
