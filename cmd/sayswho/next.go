package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) nextCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "next",
		Short: "Rank the open work: wrong, drifted, unproven",
		Example: `  sayswho next
  sayswho next --limit 0`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().IntVar(&limit, "limit", catalog.DefaultLimit, "show `N` claims of each tier, or all for 0")
	return a.onEvidence(cmd, func(c ledgerCall) error {
		return ask(c, func(claims *catalog.Catalog) (*catalog.Plan, error) { return claims.Next(c.Context(), limit) },
			func(out render.Ledger, p *catalog.Plan) { out.Plan(p, c.ledger.Name()) })
	})
}
