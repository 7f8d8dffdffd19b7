package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/ledger"
)

func (a *app) reportCommand() *cobra.Command {
	var matrix bool
	cmd := &cobra.Command{Use: "report", Short: "Print totals, gaps and the traceability matrix, as Markdown", Args: cobra.NoArgs}
	cmd.Flags().BoolVar(&matrix, "include-matrix", true, "print the traceability matrix")
	return a.onLedger(cmd, func(c ledgerCall) error {
		return ask(c, func(catalog *ledger.Catalog) (*ledger.Report, error) { return catalog.Report(c.Context(), matrix) },
			func(out render.Ledger, r *ledger.Report) { out.Report(r, c.ledger.Name()) })
	})
}
