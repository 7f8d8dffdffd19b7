package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/catalog"
)

// A Ledger writes the ledger's answers as text. Flush ends each.
type Ledger struct{ p printer }

// NewLedger returns a Ledger that writes to w.
func NewLedger(w io.Writer, style Style) Ledger {
	return Ledger{printer{Writer: bufio.NewWriter(w), Style: style}}
}

// Flush writes out what is left, and returns the first error.
func (l Ledger) Flush() error { return l.p.Flush() }

// Line writes one line, on which no argument can steer a terminal.
func (l Ledger) Line(format string, args ...any) {
	fmt.Fprintln(l.p, Safe(fmt.Sprintf(format, args...)))
}

var judgementColors = map[catalog.Judgement]color.Attribute{catalog.Supported: color.FgGreen, catalog.Refuted: color.FgRed, catalog.Disputed: color.FgRed}

// state words a standing, with whatever else a reader must know first.
func state(s catalog.Standing, retired, drifted bool) string {
	words := Safe(string(s.Verdict))
	if s.Waived {
		words = "waived"
	}
	for i, flag := range []bool{s.Stale, drifted, retired} {
		if flag {
			words += ", " + []string{"stale", "drifted", "retired"}[i]
		}
	}
	return words
}

// tint is green only for a verdict that has nothing said against it.
func (l Ledger) tint(state string) string {
	verdict, _, qualified := strings.Cut(strings.TrimSpace(state), ",")
	tint, ok := judgementColors[catalog.Judgement(verdict)]
	if !ok || qualified && tint == color.FgGreen {
		tint = color.FgYellow
	}
	return l.p.paint(state, tint)
}

func oneLine(text string) string { return Safe(strings.Join(strings.Fields(text), " ")) }

func commas[T ~string](items []T) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = string(item)
	}
	return strings.Join(words, ", ")
}

func (l Ledger) fieldIf(label, text string) {
	if text != "" {
		l.p.field(label, oneLine(text))
	}
}

func (l Ledger) heading(text string) { fmt.Fprintf(l.p, "\n%s\n", l.p.paint(text, color.Bold)) }

// Detail writes a claim or a term with its evidence and its verdicts.
func (l Ledger) Detail(d *catalog.Detail) {
	drifted := d.SourceCitation != nil && d.SourceCitation.Drifted() || slices.ContainsFunc(d.Evidence, catalog.CheckedEvidence.Drifted)
	fmt.Fprintf(l.p, "%s  %s\n  %s\n", l.p.paint(Safe(d.Ref()), color.Bold), l.tint(state(d.Standing, d.Status.RetiredAt != "", drifted)), oneLine(d.Text()))
	if d.ID != "" {
		about := fmt.Sprintf("%s, %s level, by %s", d.Kind, d.Level, d.Method)
		if d.IntegrityLevel != 0 {
			about += fmt.Sprint(", integrity level ", d.IntegrityLevel)
		}
		l.fieldIf("kind", about)
	}
	l.fieldIf("retired", d.Status.Reason)
	l.fieldIf("parents", commas(d.DerivedFrom))
	l.fieldIf("derived", commas(d.Children))
	l.fieldIf("terms", commas(d.Terms))
	l.fieldIf("tags", commas(d.Tags))
	l.fieldIf("about", commas(d.Artifacts))
	for _, r := range d.Revisions {
		l.fieldIf("was", r.Was)
	}
	if l.fieldIf("source", d.Source); d.SourceCitation != nil {
		l.heading("source  " + Safe(d.SourceCitation.String()))
		l.citation(&d.SourceCitation.Citation, d.SourceCitation.Check)
	}
	for i := range d.Evidence {
		fmt.Fprintln(l.p)
		l.Evidence(&d.Evidence[i].Evidence, d.Evidence[i].Check)
	}
	current := d.Current()
	for i := range d.Verdicts {
		v, label := &d.Verdicts[i], "earlier verdict"
		if slices.Contains(current, v) {
			label = "verdict"
		}
		fmt.Fprintf(l.p, "\n%s  %s  %s, %s\n  %s\n", l.p.paint(label, color.Bold), l.tint(Safe(string(v.Verdict))), oneLine(v.Auditor), Safe(v.RecordedAt), oneLine(v.Rationale))
		l.fieldIf("cites", commas(v.EvidenceIDs))
	}
}

// Evidence writes one piece of evidence, and what a check made of it.
func (l Ledger) Evidence(v *catalog.Evidence, check catalog.Check) {
	fmt.Fprintf(l.p, "%s  %s  %s\n", l.p.paint(string(v.ID), color.Bold), Safe(string(v.Stance)), oneLine(v.Locator))
	c := cmp.Or(v.Citation, &catalog.Citation{})
	if v.Summary != c.Note && v.Summary != v.Locator && !strings.HasPrefix(oneLine(c.Excerpt), strings.TrimSuffix(v.Summary, "…")) {
		l.fieldIf("summary", v.Summary)
	}
	if v.Citation != nil && c.String() != v.Locator {
		l.fieldIf("at", c.String())
	}
	l.fieldIf("renews", string(v.Replaces))
	l.citation(c, check)
}

func (l Ledger) citation(c *catalog.Citation, check catalog.Check) {
	l.fieldIf("anchor", c.Anchor)
	if d := check.Drift; d != nil && d.Status == cite.Changed && c.Excerpt != "" && c.Search == nil {
		l.p.drift("excerpt", c.Excerpt, d)
	} else if c.Excerpt != "" {
		l.p.rows("excerpt", c.Excerpt)
	}
	l.fieldIf("note", c.Note)
	if commit := c.Commit[:min(len(c.Commit), 7)]; c.Dirty {
		l.fieldIf("commit", strings.TrimSpace(commit+" (dirty: the text was not committed)"))
	} else {
		l.fieldIf("commit", commit)
	}
	if check.Outcome == "" {
		return
	}
	l.p.field("drift", l.p.paint(check.Status(), levelColors[check.Level])+strings.TrimSuffix(": "+oneLine(check.Message), ": "))
	l.fieldIf("hint", check.Hint)
}

// Explanation writes an entry, what it rests on, and what to do.
func (l Ledger) Explanation(e *catalog.Explanation) {
	l.Detail(e.Entity)
	l.nodes("rests on", e.RestsOn)
	fmt.Fprintf(l.p, "\n%s %s\n", l.p.paint("next:", color.Bold), oneLine(e.NextStep))
}

// Trace writes a claim, then those above it and those below it.
func (l Ledger) Trace(t *catalog.Trace) {
	l.node(t.Root)
	l.nodes("ancestors", t.Ancestors)
	l.nodes("descendants", t.Descendants)
}

func (l Ledger) nodes(heading string, nodes []catalog.Node) {
	if len(nodes) > 0 {
		l.heading(heading)
	}
	for _, n := range nodes {
		l.node(n)
	}
}

func (l Ledger) node(n catalog.Node) {
	const deepest = 20
	fmt.Fprintf(l.p, "%s%s  %s  %s\n", strings.Repeat("  ", min(n.Depth, deepest)), Safe(n.ID), l.tint(state(n.Standing, n.Retired, n.Drifted)), oneLine(n.Statement))
}

// List writes a line for each entry.
func (l Ledger) List(rows []catalog.Row) {
	if len(rows) == 0 {
		l.Line("Nothing to list.")
	}
	ids, states := 0, 0
	for _, r := range rows {
		ids, states = max(ids, len(r.ID)), max(states, len(state(r.Standing, r.Retired, false)))
	}
	for _, r := range rows {
		fmt.Fprintf(l.p, "%-*s  %s  %s\n", ids, Safe(r.ID), l.tint(fmt.Sprintf("%-*s", states, state(r.Standing, r.Retired, false))), oneLine(r.Statement))
	}
}
