package render

import (
	"bufio"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/sayswho-dev/sayswho/cite"
)

// Drift writes what became of the lines that a finding cites.
func Drift(w io.Writer, f *cite.Finding, style Style) error {
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	if d := f.Drift; d.Path != "" {
		fmt.Fprintf(p, "%s %s\n", d.Status, Safe(d.String()))
	} else {
		fmt.Fprintf(p, "%s: %s\n", d.Status, Safe(f.Message))
	}
	if p.texts(f); f.Hint != "" {
		p.field("hint", Safe(f.Hint))
	}
	return p.Flush()
}

// Refs writes a line for each citation of what the user asked about.
func Refs(w io.Writer, findings []cite.Finding, asked string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if len(findings) == 0 {
		fmt.Fprintf(table, "Nothing cites %s.\n", Safe(asked))
	}
	for i := range findings {
		f := &findings[i]
		verb, state := "cites", f.Code()
		if f.Basis == cite.ByQuote {
			verb = "quotes"
		}
		if d := f.Drift; d != nil && d.Status != cite.Current && d.Path != "" {
			state += ", now " + d.String()
		}
		if f.Claim != "" {
			verb = Safe(f.Claim) + " " + verb
		}
		fmt.Fprintf(table, "%s:%d\t%s %s\t%s\n", Safe(f.File), f.Line, verb, Safe(f.Cited.String()), Safe(state))
	}
	return table.Flush()
}
