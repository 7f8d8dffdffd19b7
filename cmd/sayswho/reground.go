package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

func (a *app) regroundCommand() *cobra.Command {
	var review catalog.Review
	var cited citationFlags
	cmd := &cobra.Command{
		Use:   "reground ID|TERM|EVIDENCE",
		Short: "Cite drifted evidence anew, once you have reread it",
		Long: `Say that a claim still holds, though what it cites has moved or changed. The new
text is recorded, and the verdict is repeated over it in your name. The old
evidence stays on record.

Evidence that is missing needs its new place. A stale or disputed verdict is not
repeated.`,
		Example: `  sayswho reground CLM-0007
  sayswho reground EVD-0014 --file net/client.go --lines 52-56`,
		Args: cobra.ExactArgs(1),
	}
	cited.register(cmd)
	cmd.Flags().StringVar(&review.Rationale, "rationale", "", "why it still holds, as `TEXT` (default the last rationale)")
	auditorFlag(cmd)
	return a.onEvidence(cmd, writing(func(c ledgerCall) (err error) {
		if review.Citation, err = cited.citation(c); err != nil {
			return err
		}
		review.Auditor = c.auditor()
		return c.written(c.ledger.Reground(c.Context(), c.args[0], review))
	}))
}
