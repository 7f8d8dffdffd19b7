// Package render presents findings: as text for a terminal, as JSON, and in the
// formats that code hosts read. The words of a finding are the resolver's, and
// are the same in all of them.
package render

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/level"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// Style says how text is laid out.
type Style struct {
	Color bool
	// Width is the columns that quoted text is wrapped to.
	Width int
	// Terminal says that somebody watches the output go by, so that a long one is cut short.
	Terminal bool
	// Verbose shows every citation, and each unverified one by itself.
	Verbose bool
	// Strict shows each unverified quote as the failure that it is.
	Strict bool
	// Since says that the report has only what a change broke.
	Since bool
}

type printer struct {
	*bufio.Writer
	Style
	// alike are the findings that the one being written stands for.
	alike []*cite.Finding
}

func (p printer) paint(text string, attributes ...color.Attribute) string {
	if !p.Color {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

var levelColors = map[cite.Level]color.Attribute{cite.OK: color.FgGreen, cite.Info: color.FgCyan, cite.Warning: color.FgYellow, cite.Error: color.FgRed}

// Text writes the findings of a report that need attention, then a summary.
func Text(w io.Writer, report *check.Report, style Style) error {
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	p.findings(report.Findings)
	p.summary(report)
	return p.Flush()
}

// Finding writes one finding by itself.
func Finding(w io.Writer, f *cite.Finding, style Style) error {
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	p.finding(f, f.Level, f.Message)
	return p.Flush()
}

func (p printer) findings(list []cite.Finding) {
	if p.Verbose {
		p.all(list)
	} else {
		p.arranged(list)
	}
}

// all writes every finding, in the order of the files.
func (p printer) all(findings []cite.Finding) {
	for i := range findings {
		switch f := &findings[i]; {
		case p.Strict && level.FailsStrictly(f):
			p.entry(entry{Finding: f, level: cite.Error})
		case f.Level == cite.OK:
			p.finding(f, f.Level, Holds(f))
		default:
			p.entry(entry{Finding: f, level: f.Level})
		}
	}
}

// arranged writes what needs attention, the gravest first.
func (p printer) arranged(findings []cite.Finding) {
	// A terminal gets a few screens, and remarks on no more documents than this.
	const screenful, remarked = 25, 12
	a := arrange(findings, p.Strict)
	unshown := 0
	for i, e := range slices.Concat(a.errors, a.warnings) {
		if p.Terminal && i >= screenful {
			unshown += 1 + len(e.others)
		} else {
			p.entry(e)
		}
	}
	if len(a.remarks) > remarked || unshown > 0 && a.remarks != nil {
		count := wording.Count(len(slices.Concat(a.remarks...)), "citation")
		fmt.Fprintf(p, "%s %s in %s could not be verified, or changed harmlessly; --verbose lists them\n",
			p.paint("info:", color.Bold, levelColors[cite.Info]), count, wording.Count(len(a.remarks), "document"))
		p.commonestCause(slices.Concat(a.remarks...))
		p.WriteByte('\n')
	} else {
		for _, document := range a.remarks {
			p.remarks(document)
		}
	}
	if unshown > 0 {
		p.overview(findings, unshown)
	}
}

func (p printer) entry(e entry) {
	message := e.Message
	if e.Outcome == cite.Unverified {
		message = "unverified: " + message
	}
	p.alike = e.others
	p.finding(e.Finding, e.level, message)
}

// remarks writes the findings of one document that ask for nothing.
func (p printer) remarks(findings []*cite.Finding) {
	var unverified []*cite.Finding
	for _, f := range findings {
		if f.Outcome == cite.Unverified {
			unverified = append(unverified, f)
		} else {
			p.finding(f, f.Level, f.Message)
		}
	}
	if len(unverified) > 0 {
		first := unverified[0]
		p.finding(&cite.Finding{File: first.File, Line: first.Line, Column: first.Column, Reason: first.Reason, Hint: first.Hint},
			cite.Info, unverifiedMessage(unverified))
	}
}

// commonestCause says why the most of some findings are unverified, if many are for one cause.
func (p printer) commonestCause(findings []*cite.Finding) {
	const many = 10
	counts := map[string]int{}
	var commonest *cite.Finding
	for _, f := range findings {
		if f.Outcome != cite.Unverified {
			continue
		}
		counts[f.Message]++
		if commonest == nil || counts[f.Message] > counts[commonest.Message] {
			commonest = f
		}
	}
	if commonest == nil || counts[commonest.Message] < many {
		return
	}
	p.field("cause", fmt.Sprintf("for %d of them, %s", counts[commonest.Message], Safe(commonest.Message)))
	if commonest.Hint != "" {
		p.field("hint", Safe(commonest.Hint))
	}
}

// likewise lists the places of the findings that have the same cause as the one above.
func (p printer) likewise() {
	const shown = 8
	var places []string
	for i, f := range p.alike {
		switch {
		case p.Terminal && i == shown:
			places = append(places, "…")
		case p.Terminal && i > shown:
		case i > 0 && f.File == p.alike[i-1].File:
			places[len(places)-1] += fmt.Sprint(",", f.Line)
		default:
			places = append(places, fmt.Sprintf("%s:%d", Safe(f.File), f.Line))
		}
	}
	p.field("also", fmt.Sprintf("%d more like it: %s", len(p.alike), strings.Join(places, " ")))
}

// unverifiedMessage speaks once for all the unverified citations of a document.
func unverifiedMessage(findings []*cite.Finding) string {
	if len(findings) == 1 {
		return "1 citation unverified: " + findings[0].Message
	}
	return fmt.Sprintf("%d citations unverified, the first because %s", len(findings), findings[0].Message)
}

// Holds words a finding that has nothing to complain of.
func Holds(f *cite.Finding) string {
	switch {
	case f.Message != "" || f.Found == nil:
		return f.Message
	case f.Basis == cite.ByRange:
		return f.Cited.String() + " is as it was"
	case len(f.Folds) > 0:
		return "the quote is at " + f.Found.String() + ", folding " + strings.Join(f.Folds, ", ")
	}
	return "the quote is at " + f.Found.String()
}

func (p printer) finding(f *cite.Finding, level cite.Level, message string) {
	if f.File != "" {
		p.WriteString(p.paint(fmt.Sprintf("%s:%d:%d: ", Safe(f.File), f.Line, f.Column), color.Bold))
	}
	fmt.Fprintf(p, "%s %s %s\n", p.paint(string(level)+":", color.Bold, levelColors[level]), Safe(message), p.paint("["+f.Code()+"]", color.Faint))
	if level == cite.Info && !p.Verbose && f.Outcome == cite.Match {
		return // the drift of a pinned quote is only news
	}
	p.texts(f)
	for _, omitted := range f.Omitted {
		p.plain("omitted", omitted)
	}
	for _, c := range f.Candidates {
		if c.Attribution != "" {
			p.field("try", "> "+Safe(c.Attribution))
		}
	}
	if f.Fix != nil {
		p.field("fix", Safe(f.Fix.Old)+" → "+p.paint(Safe(f.Fix.New), color.FgGreen))
	}
	if p.alike != nil {
		p.likewise()
	}
	if f.Hint != "" {
		p.field("hint", Safe(f.Hint))
	}
	if level != cite.OK {
		p.WriteByte('\n')
	}
}

// texts shows what was cited beside what is there.
func (p printer) texts(f *cite.Finding) {
	d := f.Drift
	switch {
	case f.Basis == cite.ByName: // its message has both
	case f.Nearest != nil && f.Reason == cite.ElidedNegation:
		p.compare("quoted", "source", CompareNearest(f))
	case f.Nearest != nil && len(f.Candidates) == 0:
		p.compare("quoted", "source", CompareNearest(f))
		p.field("at", Safe(f.Nearest.String()))
	case d != nil && d.Status == cite.Changed && f.Quote+d.Was != "":
		p.drift("quoted", f.Quote, d)
	case d != nil && d.Status == cite.Changed:
		p.plain("now", d.Text)
	case f.Quote != "" && f.Level != cite.OK && (d == nil || d.Status != cite.Moved):
		p.plain("quoted", f.Quote)
	case d != nil && d.Was != "":
		p.rows("was", lines.Dedent(d.Was))
	}
}

// drift shows what a quote, or else its lines, became.
func (p printer) drift(label, quoted string, d *cite.Drift) {
	c, isQuote := CompareDrift(quoted, d)
	if !isQuote {
		label = "was"
	}
	p.compare(label, "now", c)
}

const labelWidth = 10

func (p printer) field(label, text string) {
	if label != "" {
		label += ":"
	}
	fmt.Fprintf(p, "  %s%s\n", p.paint(fmt.Sprintf("%-*s", labelWidth-1, label), color.Faint), text)
}
