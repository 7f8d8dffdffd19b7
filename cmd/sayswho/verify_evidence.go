package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) verifyEvidenceCommand() *cobra.Command {
	var strict, verbose bool
	var failOn choice
	cmd := &cobra.Command{
		Use:     "verify-evidence [ID|TERM|EVIDENCE]",
		Aliases: []string{"recheck"},
		Short:   "Compare the ledger's evidence with the files as they are now",
		Long: `Compare what the ledger cites with the working tree. It fails if a seal is broken,
or if something that a current verdict rests on has changed, gone or been
overturned. It never changes a verdict.`,
		Example: `  sayswho verify-evidence
  sayswho verify-evidence CLM-0007 --verbose
  sayswho verify-evidence --observation now.json`,
		Args: cobra.MaximumNArgs(1),
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail if any excerpt is unverified")
	failOn.register(cmd, cmd.Flags(), "fail-on", "the least level that fails", "error", "warning")
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "show every citation")
	newerFlag(cmd)
	return a.onEvidence(cmd, func(c ledgerCall) error {
		claims, err := c.ledger.ReadExisting()
		if err != nil {
			return err
		}
		r, err := claims.Recheck(c.Context(), strings.Join(c.args, ""))
		if err != nil {
			return err
		}
		out := rechecked{Recheck: r, Findings: claims.Findings()}
		for _, it := range r.Items {
			if out.Findings = append(out.Findings, it.Finding); it.Err != nil && out.Error == nil {
				out.Error = &failure{"unreadable_input", it.Finding.Message, it.Finding.Hint}
			}
		}
		out.sum(cite.Level(failOn.value), strict)
		if c.json {
			err = render.JSON(c.stdout, out)
		} else {
			style := c.style(c.stdout)
			style.Strict, style.Verbose = strict, verbose
			text := render.NewLedger(c.stdout, style)
			text.Findings(out.Findings, out.Summary, r)
			err = text.Flush()
		}
		switch {
		case err != nil:
			return err
		case out.Error != nil:
			if !c.json {
				render.Complaint(c.stderr, out.Error.Message, out.Error.Hint)
			}
			return exitIncomplete
		case out.Summary.Failed:
			return exitFailed
		}
		return nil
	})
}

// rechecked is a recheck in the shape of a check's report.
type rechecked struct {
	Findings []cite.Finding `json:"findings"`
	Summary  check.Summary  `json:"summary"`
	*catalog.Recheck
	Error *failure `json:"error,omitzero"`
}

func (r *rechecked) sum(failOn cite.Level, strict bool) {
	outcomes, levels, unread := map[cite.Outcome]int{}, map[cite.Level]int{}, false
	for _, f := range r.Findings {
		outcomes[f.Outcome]++
		levels[f.Level]++
		unread = unread || f.Outcome == cite.Unverified && f.Basis == cite.ByQuote
	}
	r.Summary = check.Summary{
		Match: outcomes[cite.Match], Mismatch: outcomes[cite.Mismatch], Unverified: outcomes[cite.Unverified],
		Errors: levels[cite.Error], Warnings: levels[cite.Warning], Failed: levels[cite.Error]+levels[failOn] > 0 || strict && unread,
	}
}
