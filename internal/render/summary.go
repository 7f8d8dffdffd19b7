package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

const howToCite = `To quote a source, end a block quote with where it is from:

    > A sender MUST NOT retry more than three times.
    > --- ` + "`docs/protocol.md:40`" + `

"sayswho quote docs/protocol.md:40" writes that for you.
`

func (p printer) summary(report *check.Report) {
	s := report.Summary
	for _, r := range report.Rewrites {
		fmt.Fprintf(p, "rewrote %s in %s\n", wording.Count(r.Citations, "citation"), Safe(r.File))
	}
	if len(report.Findings)+len(report.Problems)+s.Documents == 0 {
		p.WriteString("No documents found: there is none here that is not ignored by git or excluded in sayswho.toml.\n")
		return
	}
	if len(report.Findings) == 0 && s.Names+s.Ignored+s.Unaffected+len(report.Problems) == 0 {
		fmt.Fprintf(p, "No citations found in %s. %s", wording.Count(s.Documents, "document"), howToCite)
		return
	}
	inLedger := func(f *cite.Finding) bool { return strings.HasSuffix(f.File, ".json") }
	p.tally(report.Findings, "quote", "", func(f *cite.Finding) bool { return f.Basis == cite.ByQuote && !inLedger(f) })
	p.tally(report.Findings, "reference", " (lines only)", func(f *cite.Finding) bool { return f.Basis == cite.ByRange && !inLedger(f) })
	p.names(report)
	p.tally(report.Findings, "citation", " in the ledger", func(f *cite.Finding) bool { return f.Basis != cite.ByRecord && inLedger(f) })

	p.nextSteps(report.Findings)
	p.offerDated(report.Findings)

	fmt.Fprintf(p, "%s in %s", p.conclusion(s, len(report.Problems) > 0, s.Unverified > 0), wording.Count(s.Documents, "document"))
	for _, extra := range []struct {
		n    int
		text string
	}{
		{s.Dated, fmt.Sprintf("%d of them dated", s.Dated)},
		{s.Unverified, fmt.Sprintf("%d unverified", s.Unverified)},
		{s.Ignored, fmt.Sprintf("%d ignored", s.Ignored)},
		{s.Unaffected, fmt.Sprintf("%d not affected by the change", s.Unaffected)},
		{len(report.Problems), wording.Count(len(report.Problems), "input") + " could not be read"},
	} {
		if extra.n > 0 {
			p.WriteString("; " + extra.text)
		}
	}
	p.WriteByte('\n')
}

// conclusion words the result of a run. expected says that something should have been
// verified, so that no match at all is worth saying.
func (p printer) conclusion(s check.Summary, incomplete, expected bool) string {
	verdict, tint := "passed", color.FgGreen
	switch {
	case incomplete:
		verdict, tint = "incomplete", color.FgRed
	case s.Failed && s.Errors+s.Warnings == 0:
		verdict, tint = "failed under --strict", color.FgRed
	case s.Failed:
		verdict, tint = "failed", color.FgRed
	case s.Match == 0 && expected:
		verdict, tint = "nothing verified", color.FgYellow
	}
	return fmt.Sprintf("%s %s and %s", p.paint(verdict+":", color.Bold, tint), wording.Count(s.Errors, "error"), wording.Count(s.Warnings, "warning"))
}

// nextSteps says where to start, when there are more findings than one would read.
func (p printer) nextSteps(findings []cite.Finding) {
	const many = 10
	fixable, others := 0, 0
	for i := range findings {
		if f := &findings[i]; f.Fix != nil {
			fixable++
		} else if aged := f.Drift != nil || f.Basis == cite.ByRange; aged && (f.Level == cite.Error || f.Level == cite.Warning) {
			others++
		}
	}
	if fixable >= many {
		fmt.Fprintf(p, "next: sayswho check --fix renumbers %d of them\n", fixable)
	}
	if others >= many && !p.Since {
		p.WriteString("next: to fail only on what a change breaks, run: sayswho check --since origin/main\n")
	}
}

func (p printer) tally(findings []cite.Finding, noun, caveat string, counted func(*cite.Finding) bool) {
	total, counts := 0, map[string]int{}
	for i := range findings {
		if f := &findings[i]; counted(f) {
			total++
			if counts[string(f.Outcome)]++; f.Outcome == cite.Match && f.Drift != nil {
				counts[string(f.Drift.Status)]++
			}
		}
	}
	list := func(keys ...string) string {
		var parts []string
		for _, key := range keys {
			if counts[key] > 0 {
				parts = append(parts, fmt.Sprintf("%d %s", counts[key], key))
			}
		}
		return strings.Join(parts, ", ")
	}
	if total == 0 {
		return
	}
	fmt.Fprintf(p, "%s%s: %s", wording.Count(total, noun), caveat, list("match", "mismatch", "unverified"))
	if drifted := list("moved", "changed", "missing", "unknown"); drifted != "" {
		p.WriteString("; since written, " + drifted)
	}
	p.WriteByte('\n')
}

// names says how many names were looked up, which is less than comparing words or following lines.
func (p printer) names(report *check.Report) {
	if report.Summary.Names == 0 {
		return
	}
	stale := 0
	for i := range report.Findings {
		if report.Findings[i].Basis == cite.ByName {
			stale++
		}
	}
	fmt.Fprintf(p, "%s (presence only): %d stale\n", wording.Count(report.Summary.Names, "name"), stale)
}

// Problems writes what kept a check from being whole, and its notes.
func Problems(w io.Writer, report *check.Report) {
	for _, n := range report.Notes {
		Complaint(w, "note: "+n.Message, n.Hint)
	}
	for _, p := range report.Problems {
		Complaint(w, p.Message, p.Hint)
	}
}

// Complaint writes a message of the program's own.
func Complaint(w io.Writer, message, hint string) {
	fmt.Fprintf(w, "sayswho: %s\n", Safe(message))
	if hint != "" {
		fmt.Fprintf(w, "  hint: %s\n", Safe(hint))
	}
}
