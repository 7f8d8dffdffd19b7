package main

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/web"
)

type reportFlags struct {
	format  choice
	output  string
	matrix  bool
	answers int
}

func (a *app) reportCommand() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write an audit of the claims, as Markdown, HTML or CSV",
		Long: `report writes the totals, gaps and traceability matrix of the catalog.

As HTML it is one printable file that loads nothing, and also has the evidence
and verdicts of each claim, the findings of each document, and the newest gated
answers. The exit status is 0 whatever the report says.`,
		Example: "  sayswho report\n  sayswho report --format html -o report.html",
		Args:    cobra.NoArgs,
	}
	flags := cmd.Flags()
	f.format.register(cmd, flags, "format", "the format (default by the output's name, else markdown)", "", "markdown", "html", "csv", "json")
	flags.StringVarP(&f.output, "output", "o", "-", "write to `FILE`")
	flags.BoolVar(&f.matrix, "include-matrix", true, "have the traceability matrix, in Markdown and JSON")
	flags.IntVar(&f.answers, "answers", 100, "have the newest `N` gated answers, in HTML")
	return a.onEvidence(cmd, func(c ledgerCall) error {
		if err := f.settle(c); err != nil {
			return err
		}
		// Nothing is written until all of it is there.
		var out bytes.Buffer
		if err := f.write(c, &out); err != nil {
			return err
		}
		if f.output == "-" {
			_, err := out.WriteTo(c.stdout)
			return err
		}
		if err := durable.WriteFile(c.abs(f.output), out.Bytes()); err != nil {
			return fmt.Errorf("cannot write the report: %w", err)
		}
		if !c.json {
			return nil
		}
		return render.JSON(c.stdout, map[string]string{"path": f.output, "format": f.format.value})
	})
}

// settle chooses the format, and refuses flags that do not go together.
func (f *reportFlags) settle(c ledgerCall) error {
	format := &f.format.value
	if *format == "" {
		*format = map[string]string{".html": "html", ".htm": "html", ".csv": "csv", ".json": "json", ".md": "markdown"}[strings.ToLower(filepath.Ext(f.output))]
	}
	if *format == "" {
		if *format = "markdown"; c.json {
			*format = "json"
		}
	}
	switch {
	case f.output == "":
		return usageError("--output must not be empty")
	case f.answers < 0:
		return usageError("--answers must not be negative")
	case c.json && f.output == "-" && *format != "json":
		return usageError("--json and --format " + *format + " cannot both be printed: name a file with --output")
	case f.output == "-":
		return nil
	}
	for _, path := range []string{c.ledger.Path(), c.project.Store()} {
		if isSameFile(c.abs(f.output), path) {
			return usageError("--output would overwrite " + filepath.Base(path) + ", which the report is made from")
		}
	}
	return nil
}

// A markedReport has [reportmark.Name] as its first key.
type markedReport struct {
	Marked bool `json:"sayswho_report"`
	*catalog.Report
}

func (f *reportFlags) write(c ledgerCall, w io.Writer) error {
	claims, err := c.read()
	switch {
	case err != nil:
		return err
	case f.format.value == "html":
		return f.writeHTML(c, claims, w)
	case f.format.value == "csv":
		return web.CSV(c.Context(), w, claims)
	}
	report, err := claims.Report(c.Context(), f.matrix)
	if err != nil {
		return err
	}
	if f.format.value == "json" {
		return render.JSON(w, markedReport{true, report})
	}
	edited, err := f.uncommitted(c)
	if err != nil {
		return err
	}
	style := c.style(c.stdout)
	style.Color = style.Color && f.output == "-"
	out := render.NewLedger(w, style)
	out.Report(report, claims.Name(), edited)
	return out.Flush()
}

// uncommitted lists the files that differ from the commit, but for the report itself.
func (f *reportFlags) uncommitted(c ledgerCall) ([]string, error) {
	names, err := c.project.Uncommitted(c.Context())
	isReport := func(name string) bool { return isSameFile(filepath.Join(c.project.Root(), name), c.abs(f.output)) }
	return slices.DeleteFunc(names, isReport), err
}

func (f *reportFlags) writeHTML(c ledgerCall, claims *catalog.Catalog, w io.Writer) (err error) {
	report := web.Report{Project: c.project, Claims: claims, Answers: f.answers, Time: time.Now()}
	if report.Uncommitted, err = f.uncommitted(c); err != nil {
		return err
	}
	// A report makes no store, and has no answers from one that is not there.
	if f.answers > 0 && c.project.HasStore() {
		if report.Gate, err = c.project.GateToRead(c.Context()); err != nil {
			return err
		}
		defer report.Gate.Close()
	}
	return report.Write(c.Context(), w)
}
