package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) showCommand() *cobra.Command {
	return a.onEvidence(&cobra.Command{
		Use:   "show ID|TERM",
		Short: "Show a claim or a term, and whether its evidence has drifted",
		Example: `  sayswho show CLM-0007
  sayswho show retry-budget --json`,
		Args: cobra.ExactArgs(1),
	}, func(c ledgerCall) error {
		return ask(c, func(claims *catalog.Catalog) (*catalog.Detail, error) { return claims.Show(c.Context(), c.args[0]) }, render.Ledger.Detail)
	})
}
