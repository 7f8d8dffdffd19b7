package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// Plan writes the open work, a tier at a time.
func (l Ledger) Plan(p *catalog.Plan, file string) {
	if p.Integrity != nil {
		l.Integrity(*p.Integrity, file, "")
	}
	s := p.Summary
	l.Line("%s: %d done, %d open, %d settled through their children", wording.Count(s.ActiveClaims, "active claim"), s.DoneLeaves, s.OpenLeaves, s.RollupClaims)
	for i, tier := range []catalog.Tier{p.Wrong, p.Drifted, p.Unproven, p.Rest} {
		if tier.Total > 0 {
			l.heading(fmt.Sprintf("%s (%d)", []string{"wrong", "drifted", "critical and unproven", "other"}[i], tier.Total))
		}
		for _, step := range tier.Items {
			fmt.Fprintf(l.p, "  %s  %s  %s\n    %s\n", Safe(step.ID), l.tint(state(catalog.Standing{Verdict: step.Verdict, Stale: step.Stale}, false, step.Drifted)), oneLine(step.Statement), oneLine(step.NextStep))
			if step.Source != "" {
				l.Line("    source: %s", oneLine(step.Source))
			}
		}
		if tier.Omitted > 0 {
			l.Line("  and %d more; --limit 0 shows all", tier.Omitted)
		}
	}
	if len(p.Other) > 1 {
		var areas []string
		for _, a := range p.Other {
			areas = append(areas, fmt.Sprint(a.Area, " ", a.Count))
		}
		l.Line("  by area: %s", commas(areas))
	}
}

// Intake writes the claims that were made of some requirements.
func (l Ledger) Intake(in *catalog.Intake) {
	for _, row := range in.Added {
		l.Line("%s  %s", row.ID, oneLine(row.Statement))
	}
	l.Line("added %s; %d entered already", wording.Count(len(in.Added), "claim"), in.Known)
}

func counts[K ~string](by map[K]int) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(by)) {
		if by[key] > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d", key, by[key]))
		}
	}
	return commas(parts)
}

// Integrity writes the state of a catalog's seals, and of its history since base.
func (l Ledger) Integrity(in catalog.Integrity, file, base string) {
	for _, p := range in.Problems {
		if p.Record == file {
			l.Line("%s", p)
		} else {
			l.Line("%s:%d: %s", file, max(p.Line, 1), p)
		}
	}
	if !in.Verified {
		l.fieldIf("hint", in.Hint)
		fmt.Fprintf(l.p, "%s %s\n", l.p.paint("not verified:", color.Bold, color.FgRed), wording.Count(len(in.Problems), "problem"))
		return
	}
	fmt.Fprintf(l.p, "%s the seals of %s hold", l.p.paint("verified:", color.Bold, color.FgGreen), wording.Count(in.Records, "record"))
	if len(in.Adopted) > 0 {
		fmt.Fprintf(l.p, " (%d adopted)", len(in.Adopted))
	}
	if base != "" {
		fmt.Fprintf(l.p, ", and nothing recorded at %s was rewritten or removed", Safe(base))
	}
	fmt.Fprintln(l.p)
}

// Verification writes a recheck as a check is written.
func (l Ledger) Verification(r *project.Verification) {
	l.p.findings(r.Findings)
	statuses := map[string]int{}
	for _, it := range r.Items {
		statuses[it.Status]++
	}
	fmt.Fprint(l.p, strings.TrimSuffix(wording.Count(r.Checked, "citation")+" ("+counts(statuses)+")", " ()"))
	if r.Unanchored > 0 {
		fmt.Fprintf(l.p, "; %d more in free text, which cannot be checked", r.Unanchored)
	}
	fmt.Fprintf(l.p, "\n%s\n", l.p.conclusion(r.Summary, len(r.Problems) > 0, true))
}

// Renumbering writes what a merge did to a branch's ids, and what is left to do.
func (l Ledger) Renumbering(r *catalog.Renumbering, file string) {
	if len(r.Claims)+len(r.Evidence) > 0 {
		l.Line("sayswho: the merge renumbered records of %s:", file)
	}
	for _, m := range slices.Concat(r.Claims, r.Evidence) {
		l.Line("  %s -> %s", m.From, m.To)
	}
	if len(r.Documents) > 0 {
		l.Line("These lines still cite the old ids:")
		l.Mentions(r.Documents)
		l.fieldIf("hint", `when git is done, "sayswho relink" rewrites them; until then "sayswho check" warns`)
	}
	for _, ref := range r.Disputed {
		l.Line("%s is now disputed: verdicts from two branches disagree, and a new one settles it", ref)
	}
}

// Mentions writes the lines of documents that name a renumbered claim.
func (l Ledger) Mentions(mentions []catalog.Mention) {
	for _, m := range mentions {
		l.Line("  %s:%d: %s -> %s", m.File, m.Line, m.ID, m.To)
	}
}
