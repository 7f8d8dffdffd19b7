// Package checker finds the citations in a project's Markdown documents, judges
// them with the one resolver, and works out fixes for those that have moved.
package checker

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/source"
)

// A run is one check of one state of a project.
type run struct {
	*source.Project
	resolver *cite.Resolver
	config   config.Config
	opts     check.Options
	extra    Extra

	findings   []cite.Finding // the items' findings are parts of this
	boundaries memo.Map[string, *declared]
	outlines   outlines
}

func newRun(p *source.Project, cfg config.Config, opts check.Options) *run {
	if opts.Progress == nil {
		opts.Progress = func(string, int, int) {}
	}
	if opts.FailOn == "" {
		opts.FailOn = cfg.FailOn
	}
	return &run{Project: p, resolver: cite.NewResolver(p.Open), config: cfg, opts: opts}
}

// Extra is what another part of the project, such as its ledger, adds to a
// check. Its zero value adds nothing.
type Extra struct {
	// Findings are already placed and graded.
	Findings []cite.Finding
	Problems []check.Problem
	// Catalogs are files that are no documents, even if they are named.
	Catalogs []string
	// Claim, if set, is asked about each claim id that a document mentions. If
	// there is something to say, it returns a graded finding and true.
	Claim func(id string) (cite.Finding, bool)
}

// Run checks a project once, and writes nothing: it leaves what Fix and Accept
// call for in the report's Rewrites.
func Run(ctx context.Context, p *source.Project, cfg config.Config, opts check.Options, extra Extra) (*check.Report, error) {
	r := newRun(p, cfg, opts)
	r.extra = extra
	report := &check.Report{}
	if len(opts.Paths)+len(opts.Drafts) == 0 {
		defer p.Prefetch(ctx)()
	}
	docs := r.discover(ctx, report)
	r.loadAll(ctx, docs)

	var err error
	if opts.Since != "" {
		err = r.judgeSince(ctx, docs)
	} else {
		err = r.judge(ctx, docs, "")
	}
	if err == nil {
		report.Rewrites, err = r.rewrites(ctx, docs)
	}
	if err != nil {
		return nil, err
	}
	r.collect(report, docs)
	return report, nil
}

// each calls work for 0 to n-1 on every core, and stops early if ctx ends.
func (r *run) each(ctx context.Context, stage string, n int, work func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	// More than the cores, since some of the work waits for git.
	for range min(n, runtime.GOMAXPROCS(0)+4) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if work(i); stage != "" {
					r.opts.Progress(stage, i+1, n)
				}
			}
		})
	}
	workers.Wait()
}

func (r *run) collect(report *check.Report, docs []*document) {
	// The items' findings lie in r.findings in order, so this only closes gaps.
	report.Findings = r.findings[:0]
	s := &report.Summary
	seen := map[string]bool{}
	problem := func(p check.Problem) {
		if !seen[p.Message] {
			report.Problems, seen[p.Message] = append(report.Problems, p), true
		}
	}
	for _, doc := range docs {
		if !doc.skipped {
			s.Documents++
		}
		report.Notes = append(report.Notes, doc.notes...)
		for _, p := range doc.problems {
			problem(p)
		}
		for i := range doc.items {
			it := &doc.items[i]
			if it.Ignored {
				s.Ignored++
			}
			if it.stage == unaffected {
				s.Unaffected += len(it.citations())
			}
			if it.unreadable != nil {
				problem(check.Problem{File: doc.path, Line: it.Line, Message: it.unreadable.Error(), Hint: hintFor(it.unreadable)})
			}
			for _, f := range it.findings {
				f.File, f.Line, f.Column, f.Level = doc.path, it.Line, it.Column, r.level(&f, it.pin)
				Count(s, &f, r.opts)
				report.Findings = append(report.Findings, f)
			}
			it.findings = nil
		}
	}
	r.addExtra(report, docs)
	slices.SortStableFunc(report.Problems, func(a, b check.Problem) int { return strings.Compare(a.File, b.File) })
}

func (r *run) addExtra(report *check.Report, docs []*document) {
	own := len(report.Findings)
	report.Findings = append(report.Findings, r.extra.Findings...)
	for _, doc := range docs {
		report.Findings = append(report.Findings, doc.mentions...)
	}
	for i := own; i < len(report.Findings); i++ {
		f := &report.Findings[i]
		if level, set := r.config.Levels[string(f.Reason)]; set && f.Basis == cite.ByRecord {
			f.Level = level
		}
		Count(&report.Summary, f, r.opts)
	}
	if len(report.Findings) > own {
		slices.SortStableFunc(report.Findings, func(a, b cite.Finding) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	}
	report.Problems = append(report.Problems, r.extra.Problems...)
}
