package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

func (a *app) verdictCommand() *cobra.Command {
	var rationale string
	var evidence []string
	cmd := &cobra.Command{
		Use:   "verdict ID|TERM VERDICT --rationale TEXT",
		Short: "Record a verdict on a claim or a term",
		Long: `Record a VERDICT: supported, refuted or not_enough_info. The first must cite
evidence that supports, and the second evidence that refutes. Earlier verdicts
stay on record.`,
		Example: `  sayswho verdict CLM-0007 refuted --evidence EVD-0015 --rationale "It retries five times. Fix: lower maxAttempts"`,
		Args:    cobra.RangeArgs(1, 2),
	}
	cmd.Flags().String("verdict", "", "the verdict's `WORD`, if it is not an argument")
	cmd.Flags().StringSliceVar(&evidence, "evidence", nil, "the `IDS` of the evidence it rests on")
	cmd.Flags().StringVar(&rationale, "rationale", "", "why, as `TEXT`; what follows \"Fix:\" becomes the next step")
	auditorFlag(cmd)
	return a.onLedger(cmd, writing(func(c ledgerCall) error {
		verdict, err := c.argOrFlag(1, "verdict")
		if err != nil {
			return err
		}
		draft := catalog.Verdict{Verdict: catalog.Judgement(verdict), Rationale: rationale, Auditor: c.auditor()}
		for _, id := range evidence {
			draft.EvidenceIDs = append(draft.EvidenceIDs, catalog.ID(id))
		}
		return c.written(c.ledger.Judge(c.Context(), c.args[0], draft))
	}))
}
