package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"

	"github.com/sayswho-dev/sayswho/internal/coverage"
	"github.com/sayswho-dev/sayswho/internal/spec"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// maxSections is the most rows of sections that are printed unasked.
const maxSections = 40

// Coverage writes the totals of a report, then up to limit of its gaps, then a summary. A limit of 0 is none.
func Coverage(w io.Writer, report *coverage.Report, opts coverage.Options, limit int, style Style) error {
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	if len(report.Specifications) == 0 {
		fmt.Fprintln(p, "No specification is cited. Name one: sayswho coverage URL|PATH")
		return p.Flush()
	}
	if opts.Since == "" || style.Verbose {
		p.coverageTotals(report)
	}
	for _, s := range report.Specifications {
		if s.Unverified {
			fmt.Fprintf(p, "%s: %s: %s\n", Safe(s.Source), p.paint("unverified", color.FgCyan), Safe(s.Message))
			p.field("hint", Safe(s.Hint))
			fmt.Fprintln(p)
		}
	}
	gaps := report.Gaps(opts)
	shown := gaps
	if limit > 0 {
		shown = gaps[:min(limit, len(gaps))]
	}
	for _, gap := range shown {
		p.gap(gap)
	}
	if left := len(gaps) - len(shown); left > 0 {
		fmt.Fprintf(p, "… and %d more; to see all, add: --limit 0\n\n", left)
	}
	p.coverageSummary(report, opts, gaps)
	return p.Flush()
}

// coverageTotals writes the sections of each specification, or if they are too many a row for each.
func (p printer) coverageTotals(report *coverage.Report) {
	var all []*coverage.Requirement
	var here []*coverage.Specification
	rows := 0
	for _, s := range report.Specifications {
		if len(s.Requirements) > 0 {
			here, all = append(here, s), append(all, s.Requirements...)
			rows += len(s.Sections(false))
		}
	}
	if len(here) == 0 {
		return
	}
	if len(here) == 1 || rows <= maxSections || p.Verbose {
		for _, s := range here {
			fmt.Fprintln(p, p.paint(Safe(s.Source), color.Bold))
			p.byLevel("section", s.Sections(rows > maxSections && !p.Verbose))
		}
	} else {
		groups := make([]coverage.Group, len(here))
		for i, s := range here {
			groups[i] = coverage.Group{Label: s.Source, Requirements: s.Requirements}
		}
		p.byLevel("specification", groups)
	}
	p.byStatus(all)
}

// byLevel writes how many requirements of each level are covered in some groups.
func (p printer) byLevel(heading string, groups []coverage.Group) {
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "MUST\tSHOULD\tMAY\t  %s\n", heading)
	for _, g := range groups {
		for _, level := range spec.Levels() {
			cell := "-"
			if t := coverage.Count(g.Requirements, level); t.Requirements > 0 {
				cell = fmt.Sprintf("%d/%d", t.Covered, t.Requirements)
			}
			fmt.Fprint(table, cell, "\t")
		}
		fmt.Fprintf(table, "  %s\n", oneLine(g.Label))
	}
	_ = table.Flush() // p keeps the error
	fmt.Fprintln(p)
}

func (p printer) byStatus(all []*coverage.Requirement) {
	total := coverage.Count(all, "")
	statuses := slices.DeleteFunc(coverage.Statuses(), func(s coverage.Status) bool { return total.Statuses[s] == 0 })
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "\ttotal\t")
	for _, status := range statuses {
		fmt.Fprint(table, status, "\t")
	}
	for _, level := range spec.Levels() {
		t := coverage.Count(all, level)
		fmt.Fprintf(table, "\n%s\t%d\t", level, t.Requirements)
		for _, status := range statuses {
			fmt.Fprint(table, t.Statuses[status], "\t")
		}
	}
	fmt.Fprint(table, "\n\n")
	_ = table.Flush() // p keeps the error
}

func (p printer) gap(g coverage.Gap) {
	tint, state := color.FgYellow, string(g.Status)
	if g.Level == spec.Must {
		tint = color.FgRed
	}
	if g.Was != "" {
		state += ", was " + string(g.Was)
	}
	place := Safe(fmt.Sprintf("%s:%d", cmp.Or(g.Of.Path, g.Of.Source), g.Start))
	section := ""
	if g.Anchor != "" {
		section = " in #" + Safe(g.Anchor)
	}
	fmt.Fprintf(p, "%s: %s%s: %s\n", p.paint(place, color.Bold), p.paint(string(g.Level), tint, color.Bold), section, state)
	p.field("text", oneLine(g.Text))
	for _, c := range g.Citations[:min(len(g.Citations), 3)] {
		p.field("cited", oneLine(fmt.Sprintf("%s:%d (%s)", c.File, c.Line, c.Role())))
	}
	for _, c := range g.Misquotes[:min(len(g.Misquotes), 3)] {
		p.field("hint", "it is misquoted; run: sayswho check "+Safe(wording.ShellWord(c.File)))
	}
	fmt.Fprintln(p)
}

func (p printer) coverageSummary(report *coverage.Report, opts coverage.Options, gaps []coverage.Gap) {
	s := report.Summary
	var parts []string
	for _, level := range spec.Levels() {
		if t := s.Levels[level]; t.Requirements > 0 {
			parts = append(parts, fmt.Sprintf("%d of %s", t.Covered, wording.Count(t.Requirements, string(level))))
		}
	}
	line := "covered: " + strings.Join(parts, ", ")
	if parts == nil {
		line = "no requirements"
	}
	line += " in " + wording.Count(s.Specifications, "specification")
	if s.Unverified > 0 {
		line += fmt.Sprintf("; %d unverified", s.Unverified)
	}
	fmt.Fprintln(p, line)
	if s.Misquotes > 0 {
		fmt.Fprintf(p, "not counted: %s; to see why, run: sayswho check\n", wording.Count(s.Misquotes, "misquote"))
	}
	if opts.Require == "" && opts.Since == "" {
		return
	}
	failing := len(slices.DeleteFunc(slices.Clone(gaps), func(g coverage.Gap) bool { return !opts.Fails(g) }))
	why := wording.Count(failing, "gap") + " at the level " + string(opts.Require)
	switch {
	case opts.Since != "":
		why = wording.Count(failing, "requirement") + " lost coverage since " + Safe(opts.Since)
	case opts.Require != spec.Must:
		why += " or above"
	}
	verdict := p.paint("passed", color.FgGreen, color.Bold)
	if s.Failed {
		verdict = p.paint("failed", color.FgRed, color.Bold)
	}
	if s.Failed && s.Unverified > 0 && (opts.Since == "" || failing == 0) {
		why += "; " + wording.Count(s.Unverified, "specification") + " not here"
	}
	fmt.Fprintf(p, "%s: %s\n", verdict, why)
}
