package render

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/reportmark"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// Report writes an audit as Markdown, which reads well enough in a terminal.
func (l Ledger) Report(r *catalog.Report, file string, uncommitted []string) {
	t, file := r.Totals, literal(file)
	l.Line("# Claims in %s", file)
	l.Line("%s", reportmark.Markdown)
	if len(uncommitted) > 0 {
		l.Line("")
		l.Line("The working tree had uncommitted edits, in %s. What follows is of the tree, and may not be true of the commit.",
			wording.Count(len(uncommitted), "file"))
	}
	l.heading("## Totals")
	l.Line("")
	l.Line("- %s, %d retired, %s", wording.Count(t.ActiveClaims, "active claim"), t.RetiredClaims, wording.Count(t.ActiveTerms, "term"))
	if t.ActiveClaims > 0 {
		l.Line("- by verdict: %s", literal(counts(t.ByVerdict)))
		l.Line("- by kind: %s", literal(counts(t.ByKind)))
		l.Line("- by level: %s", literal(counts(t.ByLevel)))
		l.Line("- by integrity level: %s", counts(t.ByIntegrityLevel))
	}
	l.heading("## Integrity")
	l.Line("")
	in := r.Integrity
	in.Problems = make([]catalog.Problem, len(in.Problems))
	for i, p := range r.Integrity.Problems {
		in.Problems[i] = catalog.Problem{Record: literal(p.Record), Problem: literal(p.Problem), Line: p.Line}
	}
	l.Integrity(in, file, "")
	l.heading("## Gaps")
	l.Line("")
	gaps := slices.DeleteFunc(slices.Sorted(maps.Keys(r.Gaps)), func(gap string) bool { return len(r.Gaps[gap]) == 0 })
	for _, gap := range gaps {
		l.gap(gap, r.Gaps[gap], r.Statements)
	}
	if len(gaps) == 0 {
		l.Line("None.")
	}
	if len(r.Matrix) > 0 {
		l.matrix(r.Matrix)
	}
}

// gap lists the entries that have one kind of gap, and says what the first of them claim.
func (l Ledger) gap(name string, refs []string, statements map[string]string) {
	const mostWorded = 20
	l.Line("- %s: %s", name, literal(commas(refs)))
	for _, ref := range refs[:min(len(refs), mostWorded)] {
		l.Line("  - %s: %s", literal(ref), literal(wording.Gist(statements[ref], 120)))
	}
}

func (l Ledger) matrix(rows []catalog.MatrixRow) {
	l.heading("## Traceability matrix")
	fmt.Fprint(l.p, "\n| Claim | Statement | Source | Parents | Children | Method | Evidence | Refuting | Verdict | Section | Tags |\n|---|---|---|---|---|---|---|---|---|---|---|\n")
	for _, m := range rows {
		for _, cell := range []string{
			string(m.ID), m.Statement, m.Source, commas(m.DerivedFrom), commas(m.Children), string(m.Method),
			commas(m.EvidenceLocators), commas(m.RefutingLocators), state(m.Standing, false, m.Drifted), m.Section, commas(m.Tags),
		} {
			fmt.Fprint(l.p, "| "+literal(cell)+" ")
		}
		fmt.Fprint(l.p, "|\n")
	}
}

// markup finds what Markdown would take for its own, but also underscores inside
// a word, which mark nothing up. Its last part is what a forge turns into a
// notification or a link: @name, #1, !1 and GH-1.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\pL\pN]_+[\pL\pN]|[\\` + "`" + `*_\[\]~$&<|]|\B@\b|[#!]\d|(?i:\bGH-\d)`)
})

// literal returns Markdown that renders as text does, on one line.
func literal(text string) string {
	const gap = "&#8203;" // a forge reads through backslashes, but not through a space of no width
	return markup().ReplaceAllStringFunc(oneLine(text), func(mark string) string {
		switch last := len(mark) - 1; {
		case mark == "<":
			return "&lt;"
		case mark == "@":
			return mark + gap
		case last == 0:
			return `\` + mark
		case strings.Contains(mark, "_"):
			return mark
		default:
			return mark[:last] + gap + mark[last:]
		}
	})
}
