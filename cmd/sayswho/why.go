package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) whyCommand() *cobra.Command {
	return a.onEvidence(&cobra.Command{
		Use:     "why ID|TERM",
		Short:   "Explain a verdict: its evidence, what it rests on, and the next step",
		Example: `  sayswho why CLM-0007`,
		Args:    cobra.ExactArgs(1),
	}, func(c ledgerCall) error {
		return ask(c, func(claims *catalog.Catalog) (*catalog.Explanation, error) {
			return claims.Why(c.Context(), c.args[0])
		}, render.Ledger.Explanation)
	})
}
