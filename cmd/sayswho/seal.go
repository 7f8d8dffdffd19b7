package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

func (a *app) sealCommand() *cobra.Command {
	var adopt, foreign bool
	cmd := &cobra.Command{
		Use:   "seal --adopt [--foreign]",
		Short: "Take over a version 1 catalog, or one that another program sealed",
		Long: `Seal the records that have no seal, as they stand, and mark them as adopted.
That makes a version 1 catalog writable. A broken seal is never adopted.

With --foreign, take over a catalog that another program sealed. That program
cannot write to it afterwards.`,
		Example: `  sayswho seal --adopt
  sayswho seal --adopt --foreign`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().BoolVar(&adopt, "adopt", false, "vouch for the records that have no seal")
	cmd.Flags().BoolVar(&foreign, "foreign", false, "replace another program's seals")
	return a.onLedger(cmd, func(c ledgerCall) error {
		if !adopt {
			return usageError("seal needs --adopt: every write seals its own records")
		}
		n, err := c.ledger.Adopt(c.Context(), foreign)
		if err != nil {
			return err
		}
		return answer(c, map[string]int{"adopted": n}, func(out render.Ledger, _ map[string]int) {
			out.Line("adopted %s in %s", wording.Count(n, "record"), c.ledger.Name())
		})
	})
}
