package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

func (a *app) verdictCommand() *cobra.Command {
	var rationale string
	var evidence []string
	var cited citationFlags
	kind := catalog.EvidenceKind("inspection")
	cmd := &cobra.Command{
		Use:   "verdict ID|TERM VERDICT",
		Short: "Record a verdict on a claim or a term",
		Long: `Record a VERDICT: supported, refuted or not_enough_info. The first must rest on
evidence that supports, and the second on evidence that refutes: what you cite
here, the ids that you give, or else the one item that fits. Earlier verdicts
stay on record.`,
		Example: `  sayswho verdict CLM-0007 supported --file client.go:40-44
  sayswho verdict CLM-0007 refuted --evidence EVD-0015 --rationale "It retries five times. Fix: lower maxAttempts"`,
		Args: cobra.RangeArgs(1, 2),
	}
	cmd.Flags().String("verdict", "", "the verdict's `WORD`, if it is not an argument")
	cmd.Flags().StringSliceVar(&evidence, "evidence", nil, "the `IDS` of the evidence it rests on")
	cmd.Flags().StringVar(&rationale, "rationale", "", "why, as `TEXT`; what follows \"Fix:\" becomes the next step")
	cited.register(cmd)
	word(cmd, &kind, "evidence-kind", "how what is cited was come by")
	auditorFlag(cmd)
	return a.onEvidence(cmd, writing(func(c ledgerCall) error {
		verdict, err := c.argOrFlag(1, "verdict")
		if err != nil {
			return err
		}
		draft := catalog.Verdict{Verdict: catalog.Judgement(verdict), Rationale: rationale, Auditor: c.auditor()}
		for _, id := range evidence {
			draft.EvidenceIDs = append(draft.EvidenceIDs, catalog.ID(id))
		}
		citation, err := cited.citation(c)
		if err != nil {
			return err
		}
		return c.written(c.ledger.Conclude(c.Context(), c.args[0], draft, citation, kind))
	}))
}
