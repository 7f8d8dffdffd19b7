// Package check finds the citations in a project's Markdown documents, judges
// them with the one resolver, and works out fixes for those that have moved.
//
// Programs reach it through sayswho.Project.Check.
package check

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/source"
)

// Options says what to check, and how strictly.
type Options struct {
	// Paths are files and folders, absolute or relative to the root. With no
	// Paths and no Drafts, every document that git does not ignore is checked.
	Paths []string
	// Drafts are documents that are given, not read.
	Drafts []Draft
	// Strict makes a quote that is unverified fail the check.
	Strict bool
	// FailOn is the least level that fails: Error or Warning. If empty, the
	// project's settings decide.
	FailOn cite.Level
	// Since is a revision. If set, the report has only the citations that were
	// added, edited or broken after it.
	Since string
	// Fix rewrites the citations that have moved.
	Fix bool
	// Accept records that the references on these lines were reread.
	Accept []Line
	// DryRun leaves what Fix and Accept would write in the report's Rewrites.
	DryRun bool
	// Progress, if set, is told how far a stage has come. total is 0 if it is not
	// known. It may be called from several goroutines.
	Progress func(stage string, done, total int)
}

// A Draft is the content of a document that need not be on disk.
type Draft struct {
	// Name is its path from the root, which places its links.
	Name    string
	Content []byte
}

// A Line is a line of a document, whose path is as in Options.Paths.
type Line struct {
	File string
	Line int
}

// A Report is the result of a check.
type Report struct {
	// Findings has every citation that is not ignored, in file and line order.
	Findings []cite.Finding `json:"findings"`
	Summary  Summary        `json:"summary"`
	// Problems are inputs that could not be read. The check is incomplete.
	Problems []Problem `json:"problems,omitzero"`
	// Notes are oddities that kept nothing from being checked.
	Notes []Problem `json:"notes,omitzero"`
	// Rewrites are the documents that Fix or Accept changed, or would change.
	Rewrites []Rewrite `json:"rewrites,omitzero"`
}

// A Summary counts the findings of a report.
type Summary struct {
	Match      int `json:"match"`
	Mismatch   int `json:"mismatch"`
	Unverified int `json:"unverified"`
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	Documents  int `json:"documents"`
	// Ignored counts the citations left out by a comment, and Unaffected those
	// left out by Since.
	Ignored    int `json:"ignored,omitzero"`
	Unaffected int `json:"unaffected,omitzero"`
	// Failed is whether the findings fail the check, under its options.
	Failed bool `json:"failed"`
}

// A Problem is something wrong with an input, not with a citation.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitzero"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitzero"`
}

// A run is one check of one state of a project.
type run struct {
	*source.Project
	resolver *cite.Resolver
	config   config.Config
	opts     Options
	extra    Extra

	findings   []cite.Finding // the items' findings are parts of this
	boundaries memo.Map[string, *declared]
	outlines   outlines
}

func newRun(p *source.Project, cfg config.Config, opts Options) *run {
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
	Problems []Problem
	// Claim, if set, is asked about each claim id that a document mentions. If
	// there is something to say, it returns a graded finding and true.
	Claim func(id string) (cite.Finding, bool)
}

// Run checks a project once, and writes nothing: it leaves what Fix and Accept
// call for in the report's Rewrites. Its arguments are internal to this module.
func Run(ctx context.Context, p *source.Project, cfg config.Config, opts Options, extra Extra) (*Report, error) {
	r := newRun(p, cfg, opts)
	r.extra = extra
	report := &Report{}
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

func (r *run) collect(report *Report, docs []*document) {
	// The items' findings lie in r.findings in order, so this only closes gaps.
	report.Findings = r.findings[:0]
	s := &report.Summary
	seen := map[string]bool{}
	problem := func(p Problem) {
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
				s.Unaffected++
			}
			if it.unreadable != nil {
				problem(Problem{File: doc.path, Line: it.Line, Message: it.unreadable.Error(), Hint: hintFor(it.unreadable)})
			}
			for _, f := range it.findings {
				f.File, f.Line, f.Column, f.Level = doc.path, it.Line, it.Column, r.level(&f, it.pin)
				r.count(s, &f)
				report.Findings = append(report.Findings, f)
			}
			it.findings = nil
		}
	}
	r.addExtra(report, docs)
	slices.SortStableFunc(report.Problems, func(a, b Problem) int { return strings.Compare(a.File, b.File) })
}

func (r *run) addExtra(report *Report, docs []*document) {
	own := len(report.Findings)
	report.Findings = append(report.Findings, r.extra.Findings...)
	for _, doc := range docs {
		report.Findings = append(report.Findings, doc.mentions...)
	}
	for i := own; i < len(report.Findings); i++ {
		r.count(&report.Summary, &report.Findings[i])
	}
	if len(report.Findings) > own {
		slices.SortStableFunc(report.Findings, func(a, b cite.Finding) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	}
	report.Problems = append(report.Problems, r.extra.Problems...)
}
