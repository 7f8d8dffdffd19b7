package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) traceCommand() *cobra.Command {
	var direction choice
	var depth int
	cmd := &cobra.Command{
		Use:   "trace ID|TERM",
		Short: "List a claim's ancestors and descendants",
		Example: `  sayswho trace CLM-0007
  sayswho trace CLM-0007 --direction up --max-depth 1`,
		Args: cobra.ExactArgs(1),
	}
	direction.register(cmd, cmd.Flags(), "direction", "which way to follow links", "both", "up", "down")
	cmd.Flags().IntVar(&depth, "max-depth", 0, "follow at most `N` links (default all)")
	return a.onLedger(cmd, func(c ledgerCall) error {
		return ask(c, func(claims *catalog.Catalog) (*catalog.Trace, error) {
			return claims.Trace(c.args[0], direction.value, ifGiven(c, "max-depth", depth))
		}, render.Ledger.Trace)
	})
}
