// Package checker finds the citations in a project's Markdown documents, has the
// judge decide them, grades its findings, and works out fixes for those that have moved.
package checker

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/level"
	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/parallel"
	"github.com/sayswho-dev/sayswho/internal/source"
)

// A run is one check of one state of a project.
type run struct {
	*judge.Judge
	config config.Config
	opts   check.Options
	extra  Extra

	began        time.Time
	recollection *recollection
	// change is what Since is about, and setAside counts the findings of the documents that it does not bear on.
	change   change
	setAside int

	findings   []cite.Finding // the items' findings are parts of this
	boundaries memo.Map[string, *judge.Declared]
	// duvets are the configs of duvet that were found, and duvetDirs the folders in which one was looked for.
	duvets    []config.Duvet
	duvetDirs map[string]bool
}

func newRun(p *source.Project, cfg config.Config, opts check.Options) *run {
	if opts.Progress == nil {
		opts.Progress = func(string, int, int) {}
	}
	if opts.FailOn == "" {
		opts.FailOn = cfg.FailOn
	}
	return &run{Judge: judge.New(p), began: time.Now(), config: cfg, opts: opts, duvetDirs: map[string]bool{}}
}

// Extra is what another part of the project, such as its ledger, adds to a
// check. Its zero value adds nothing.
type Extra struct {
	// Findings are already placed and graded.
	Findings        []cite.Finding
	Problems, Notes []check.Problem
	// Catalogs are files that are no documents, even if they are named.
	Catalogs []string
	// Claim, if set, is asked about each claim id that a document mentions. If
	// there is something to say, it returns a graded finding and true.
	Claim func(id string) (cite.Finding, bool)
	Focus Focus
}

// Run checks a project once, and writes nothing: it leaves what Fix, Accept and Requote
// call for in the report's Rewrites.
func Run(ctx context.Context, p *source.Project, cfg config.Config, opts check.Options, extra Extra) (*check.Report, error) {
	r := newRun(p, cfg, opts)
	r.extra = extra
	report := &check.Report{}
	isWhole := len(opts.Paths)+len(opts.Drafts) == 0
	if isWhole {
		defer p.Prefetch(ctx)()
	}
	docs := r.discover(ctx, report)
	r.recollection = r.recollect(ctx, len(docs))
	r.loadAll(ctx, docs)

	var err error
	if opts.Since != "" {
		err = r.judgeSince(ctx, docs)
	} else {
		err = r.judgeAndPlan(ctx, docs, "")
	}
	for _, doc := range docs {
		doc.noteJudged()
	}
	if isWhole {
		p.Lighten()
	}
	if err == nil && !extra.Focus.SkipNames {
		err = r.checkNames(ctx, docs, &report.Summary)
	}
	if err == nil {
		err = r.rewrite(ctx, docs, report)
	}
	if err != nil {
		return nil, err
	}
	r.collect(ctx, report, docs)
	WithdrawFixes(report)
	return report, nil
}

// judgeAndPlan gives every item its findings, and the edits that would fix it.
func (r *run) judgeAndPlan(ctx context.Context, docs []*document, fallback git.ID) (err error) {
	r.findings, err = r.Documents(ctx, judged(docs), judge.Options{Fallback: fallback, Progress: r.opts.Progress})
	parallel.Each(ctx, len(docs), func(i int) {
		if docs[i].Dated {
			return
		}
		docs[i].OldNotes = r.isOldNotes(docs[i])
		for n := range docs[i].items {
			r.planFix(ctx, docs[i], n)
		}
	})
	return cmp.Or(err, ctx.Err())
}

func judged(docs []*document) []*judge.Document {
	list := make([]*judge.Document, len(docs))
	for i, doc := range docs {
		list[i] = &doc.Document
	}
	return list
}

func (r *run) collect(ctx context.Context, report *check.Report, docs []*document) {
	// The items' findings lie in r.findings in order, so this only closes gaps, unless others go between.
	report.Findings = r.findings[:0]
	recalled := 0
	for _, doc := range docs {
		if doc.recalled != nil {
			recalled += len(doc.recalled.Findings)
		}
	}
	if recalled > 0 {
		report.Findings = make([]cite.Finding, 0, len(r.findings)+recalled)
	}
	s := &report.Summary
	s.Unaffected += r.setAside
	seen := map[string]bool{}
	for _, doc := range docs {
		o := r.outcomeOf(ctx, doc, report)
		s.Ignored += o.Ignored
		for i := range o.Findings {
			level.Count(s, &o.Findings[i], r.opts)
		}
		if !doc.skipped {
			s.Documents++
		}
		if doc.Dated {
			s.Dated++
		}
		report.Notes = append(report.Notes, doc.notes...)
		for _, p := range doc.problems {
			if !seen[p.Message] {
				report.Problems, seen[p.Message] = append(report.Problems, p), true
			}
		}
	}
	r.addExtra(report, docs)
	slices.SortStableFunc(report.Problems, func(a, b check.Problem) int { return strings.Compare(a.File, b.File) })
}

// outcomeOf adds the graded findings on a document's citations to a report.
func (r *run) outcomeOf(ctx context.Context, doc *document, report *check.Report) outcome {
	if doc.recalled != nil {
		report.Findings = append(report.Findings, doc.recalled.Findings...)
		return *doc.recalled
	}
	o := outcome{Dated: doc.Dated, Judged: doc.judged}
	first := len(report.Findings)
	for i := range doc.items {
		it := &doc.items[i]
		if it.Ignored {
			o.Ignored++
		}
		if it.unaffected {
			report.Summary.Unaffected += len(it.Findings)
			continue
		}
		if err := it.Unreadable; err != nil {
			doc.problems = append(doc.problems, check.Problem{File: doc.Path, Line: it.Line, Message: err.Error(), Hint: hintFor(err)})
		}
		for f := range r.graded(it.Item) {
			f.File, f.Line, f.Column, f.EndColumn = doc.Path, it.Line, it.Column, it.EndColumn
			report.Findings = append(report.Findings, f)
		}
		it.Findings = nil
	}
	o.Findings = report.Findings[first:]
	r.remember(ctx, doc, o)
	return o
}

func (r *run) addExtra(report *check.Report, docs []*document) {
	own := len(report.Findings)
	report.Findings = append(report.Findings, r.extra.Findings...)
	for _, doc := range docs {
		report.Findings = append(report.Findings, doc.mentions...)
		r.addStale(report, doc)
	}
	for i := own; i < len(report.Findings); i++ {
		f := &report.Findings[i]
		level.Count(&report.Summary, f, r.opts)
	}
	if len(report.Findings) > own {
		slices.SortStableFunc(report.Findings, func(a, b cite.Finding) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	}
	report.Problems = append(report.Problems, r.extra.Problems...)
	report.Notes = append(report.Notes, r.extra.Notes...)
}
