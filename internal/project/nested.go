package project

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/git"
)

// splitNested takes out of opts what it names in submodules, and returns the options for
// each of those by its path from the root. A submodule's documents were written in it:
// their paths, pins, settings and history are its own.
func (p *Project) splitNested(opts *check.Options) map[string]*check.Options {
	nested := map[string]*check.Options{}
	var own []string
	for _, given := range opts.Paths {
		mount, file := p.mountOf(given)
		if mount == "" {
			own = append(own, given)
			continue
		}
		if nested[mount] == nil {
			inner := *opts
			inner.Paths, inner.Drafts, inner.Since = nil, nil, ""
			inner.FailOn = cmp.Or(opts.FailOn, p.config.FailOn)
			inner.Accept, inner.Requote = p.linesIn(mount, opts.Accept), p.linesIn(mount, opts.Requote)
			nested[mount] = &inner
		}
		nested[mount].Paths = append(nested[mount].Paths, file)
	}
	if len(nested) > 0 {
		opts.Paths, opts.Accept, opts.Requote = own, p.linesIn("", opts.Accept), p.linesIn("", opts.Requote)
	}
	return nested
}

// linesIn returns the lines whose documents are in the repository at mount.
func (p *Project) linesIn(mount string, all []check.Line) []check.Line {
	var within []check.Line
	for _, l := range all {
		if at, file := p.mountOf(l.File); at == mount {
			within = append(within, check.Line{File: file, Line: l.Line})
		}
	}
	return within
}

// mountOf returns the path of the repository within the project's that holds a file, or
// "", and a path by which that repository's project finds the file.
func (p *Project) mountOf(given string) (mount, file string) {
	file = given
	if !filepath.IsAbs(file) {
		file = filepath.Join(p.root, file)
	}
	file, err := filepath.EvalSymlinks(file)
	if err != nil {
		return "", given
	}
	inner := git.Discover(file)
	if inner == nil || inner.Bare {
		return "", given
	}
	rel, err := filepath.Rel(p.root, inner.Dir)
	if err != nil || rel == "." || !filepath.IsLocal(rel) || git.Discover(p.root) == nil {
		return "", given
	}
	return filepath.ToSlash(rel), file
}

// checkNested checks each submodule as a project, and adds what it finds to a report.
func (p *Project) checkNested(ctx context.Context, nested map[string]*check.Options, report *check.Report) error {
	for _, mount := range slices.Sorted(maps.Keys(nested)) {
		inner := &Project{root: filepath.Join(p.root, mount), store: p.store}
		var err error
		if inner.config, err = config.Load(inner.root); err != nil {
			return err
		}
		maps.Copy(inner.config.Sources, p.config.Sources)
		part, err := inner.Check(ctx, *nested[mount])
		if err != nil {
			return err
		}
		addUnder(report, part, mount)
	}
	slices.SortStableFunc(report.Findings, func(a, b cite.Finding) int { return strings.Compare(a.File, b.File) })
	return nil
}

// addUnder adds to a report that of the project at mount.
func addUnder(report, part *check.Report, mount string) {
	for _, f := range part.Findings {
		report.Findings = append(report.Findings, findingUnder(f, mount))
	}
	for _, problem := range part.Problems {
		problem.File = path.Join(mount, problem.File)
		report.Problems = append(report.Problems, problem)
	}
	for _, note := range part.Notes {
		note.File = path.Join(mount, note.File)
		report.Notes = append(report.Notes, note)
	}
	for _, rewrite := range part.Rewrites {
		rewrite.File = path.Join(mount, rewrite.File)
		report.Rewrites = append(report.Rewrites, rewrite)
	}
	sum, more := &report.Summary, part.Summary
	sum.Match += more.Match
	sum.Mismatch += more.Mismatch
	sum.Unverified += more.Unverified
	sum.Errors += more.Errors
	sum.Warnings += more.Warnings
	sum.Documents += more.Documents
	sum.Dated += more.Dated
	sum.Names += more.Names
	sum.Ignored += more.Ignored
	sum.Failed = sum.Failed || more.Failed
}

// findingUnder gives a finding of the project at mount its paths from the root.
func findingUnder(f cite.Finding, mount string) cite.Finding {
	f.File = path.Join(mount, f.File)
	if f.Cited.Origin != "" || f.Reason == cite.UnknownSource {
		return f
	}
	under := func(name string) string {
		if name == "" || path.IsAbs(name) {
			return name
		}
		return path.Join(mount, name)
	}
	moved := func(e *cite.Excerpt) *cite.Excerpt {
		if e == nil {
			return nil
		}
		copied := *e // findings may share one
		copied.Path = under(e.Path)
		return &copied
	}
	f.Cited.Path, f.Found, f.Nearest = under(f.Cited.Path), moved(f.Found), moved(f.Nearest)
	if f.Drift != nil {
		drift := *f.Drift
		drift.Path = under(drift.Path)
		f.Drift = &drift
	}
	f.Candidates = slices.Clone(f.Candidates)
	for i := range f.Candidates {
		f.Candidates[i].Path = under(f.Candidates[i].Path)
	}
	return f
}
