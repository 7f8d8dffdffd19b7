package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/browser/review"
)

// Observation writes a line for each element and output of a record.
func Observation(w io.Writer, rec *evidence.Record, style Style) error {
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	fmt.Fprintf(p, "%s at %s, by %s\n", p.paint(Safe(page.Address(rec)), color.Bold), rec.ObservedAt, Safe(rec.Provenance.Tool))
	for _, loc := range rec.CandidateLocators {
		p.locator(loc)
	}
	values := page.Values(rec)
	for _, out := range rec.CandidateOutputs {
		if out.Source == "" {
			fmt.Fprintf(p, "  output \"%s\" %s\n", Safe(out.Key), p.paint("(unbound)", color.FgYellow))
		} else {
			fmt.Fprintf(p, "  output \"%s\": %s %s\n", Safe(out.Key), Safe(strings.Join(values[out.Key], ", ")), p.paint("("+out.Source+")", color.Faint))
		}
	}
	for _, d := range rec.Diagnostics {
		if d.Level != "info" {
			fmt.Fprintf(p, "%s %s\n", p.paint("warning:", color.Bold, color.FgYellow), Safe(d.Message))
		}
	}
	fmt.Fprintln(p, Observed(rec))
	return p.Flush()
}

// Observed sums up a record.
func Observed(rec *evidence.Record) string {
	return fmt.Sprintf("elements: %d, outputs: %d, fields redacted: %d", len(rec.CandidateLocators), len(rec.CandidateOutputs), len(rec.RedactedFields))
}

func (p printer) locator(loc evidence.CandidateLocator) {
	line := Safe(page.Describe(loc))
	if loc.AmbiguityNote != "" {
		line += p.paint(" ("+Safe(loc.AmbiguityNote)+")", color.FgYellow)
	}
	fmt.Fprintln(p, "  "+line)
}

// Blocks writes what keeps parts of an observation from becoming evidence.
func Blocks(w io.Writer, blocks []review.Block, style Style) error {
	const shown = 8
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	for _, b := range blocks {
		fmt.Fprintf(p, "%s %s %s\n", p.paint(Safe(b.Page)+":", color.Bold), Safe(b.Message), p.paint("["+b.Kind+"]", color.Faint))
		for _, loc := range b.Candidates[:min(len(b.Candidates), shown)] {
			p.locator(loc)
		}
		if more := len(b.Candidates) - shown; more > 0 {
			fmt.Fprintf(p, "  and %d more\n", more)
		}
		p.field("hint", Safe(b.Hint))
		fmt.Fprintln(p)
	}
	if len(blocks) == 0 {
		fmt.Fprintln(p, "Nothing blocks.")
	} else {
		fmt.Fprintf(p, "%d blocked; all else can be cited.\n", len(blocks))
	}
	return p.Flush()
}
