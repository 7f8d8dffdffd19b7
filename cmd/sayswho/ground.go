package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

func (a *app) groundCommand() *cobra.Command {
	claim := claimFlags{fields: catalog.Fields{}.WithDefaults()}
	var grounds groundsFlags
	cmd := &cobra.Command{
		Use:   "ground STATEMENT --file PATH",
		Short: "Record a claim, its evidence and your verdict in one step",
		Long: `Record a claim, the evidence for it, and your verdict that it is supported.

The evidence is checked first: an excerpt that is not in the lines is refused,
and nothing is stored. That the words support the claim is your judgement.`,
		Example: `  sayswho ground "Retries stop after three attempts" --file client.go --lines 40-44
  sayswho ground "The limit is documented" --file README.md --anchor Limits --excerpt "at most 1 MiB"
  sayswho ground "Nothing calls eval" --search 'eval\(' --scope src --hits 0`,
		Args: cobra.MaximumNArgs(1),
	}
	grounds.register(cmd)
	claim.register(cmd)
	return a.onEvidence(cmd, writing(func(c ledgerCall) error {
		fields, err := claim.read(c, 0, true)
		if err != nil {
			return err
		}
		g, err := grounds.read(c)
		if err != nil {
			return err
		}
		if g == nil {
			return usageError("say what the claim is grounded in: --file, --search, --capture, --invocation, --observation or --uri")
		}
		return c.written(c.ledger.Ground(c.Context(), fields, *g))
	}))
}
