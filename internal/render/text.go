// Package render presents findings: as text for a terminal, as JSON, and in the
// formats that code hosts read. The words of a finding are the resolver's, and
// are the same in all of them.
package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/level"
	"github.com/sayswho-dev/sayswho/internal/lines"
)

// Style says how text is laid out.
type Style struct {
	Color bool
	// Width is the columns that quoted text is wrapped to.
	Width int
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
	p := printer{bufio.NewWriter(w), style}
	for findings := report.Findings; len(findings) > 0; {
		n := 1
		for n < len(findings) && findings[n].File == findings[0].File {
			n++
		}
		p.document(findings[:n])
		findings = findings[n:]
	}
	p.summary(report)
	return p.Flush()
}

// Finding writes one finding by itself.
func Finding(w io.Writer, f *cite.Finding, style Style) error {
	p := printer{bufio.NewWriter(w), style}
	p.finding(f, f.Level, f.Message)
	return p.Flush()
}

func (p printer) document(findings []cite.Finding) {
	var unverified []*cite.Finding
	for i := range findings {
		switch f := &findings[i]; {
		case p.Strict && level.FailsStrictly(f):
			p.finding(f, cite.Error, "unverified: "+f.Message)
		case f.Level == cite.OK && !p.Verbose:
		case f.Level == cite.OK:
			p.finding(f, f.Level, Holds(f))
		case f.Outcome == cite.Unverified && f.Level == cite.Info && !p.Verbose:
			unverified = append(unverified, f)
		case f.Outcome == cite.Unverified:
			p.finding(f, f.Level, "unverified: "+f.Message)
		default:
			p.finding(f, f.Level, f.Message)
		}
	}
	if len(unverified) > 0 {
		p.finding(&cite.Finding{File: unverified[0].File, Line: unverified[0].Line, Column: unverified[0].Column, Reason: unverified[0].Reason, Hint: unverified[0].Hint},
			cite.Info, unverifiedMessage(unverified))
	}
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
