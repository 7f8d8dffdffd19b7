package main

import (
	"github.com/spf13/cobra"
)

func (a *app) defineCommand() *cobra.Command {
	var grounds groundsFlags
	cmd := &cobra.Command{
		Use:   "define NAME DEFINITION",
		Short: "Define a term that claims can use",
		Long: `Define a term, or reword the one of that name. With a citation, it is grounded
as by "sayswho ground". A term takes evidence and verdicts as a claim does.`,
		Example: `  sayswho define retry-budget "The attempts allowed for one request" --file docs/protocol.md --anchor Retries`,
		Args:    cobra.RangeArgs(1, 2),
	}
	cmd.Flags().String("definition", "", "the term's meaning, as `TEXT`")
	grounds.register(cmd)
	return a.onEvidence(cmd, writing(func(c ledgerCall) error {
		definition, err := c.argOrFlag(1, "definition")
		if err != nil {
			return err
		}
		g, err := grounds.read(c)
		if err != nil {
			return err
		}
		return c.written(c.ledger.Define(c.Context(), c.args[0], definition, g))
	}))
}
