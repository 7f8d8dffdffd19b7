package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/ledger"
)

func (a *app) whyCommand() *cobra.Command {
	return a.onLedger(&cobra.Command{
		Use:   "why ID|TERM",
		Short: "Explain a verdict: its evidence, what it rests on, and the next step",
		Args:  cobra.ExactArgs(1),
	}, func(c ledgerCall) error {
		return ask(c, func(catalog *ledger.Catalog) (*ledger.Explanation, error) { return catalog.Why(c.Context(), c.args[0]) }, render.Ledger.Explanation)
	})
}
