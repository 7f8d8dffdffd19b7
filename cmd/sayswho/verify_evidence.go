package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) verifyEvidenceCommand() *cobra.Command {
	var strict, verbose bool
	var failOn choice
	cmd := &cobra.Command{
		Use:     "verify-evidence [ID|TERM|EVIDENCE]",
		Aliases: []string{"recheck"},
		Short:   "Compare the ledger's evidence with the files as they are now",
		Long: `Compare what the ledger cites with the working tree. It fails if a seal is
broken, or if something that a current verdict rests on has changed, gone or
been overturned. It never changes a verdict.`,
		Example: `  sayswho verify-evidence
  sayswho verify-evidence CLM-0007 --verbose
  sayswho verify-evidence --observation now.json`,
		Args: cobra.MaximumNArgs(1),
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail if any excerpt is unverified")
	failOn.register(cmd, cmd.Flags(), "fail-on", "the least level that fails (default fail_on in the settings, else error)", "", "error", "warning")
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "show every citation")
	newerFlag(cmd)
	return a.onEvidence(cmd, func(c ledgerCall) error {
		r, err := c.project.VerifyEvidence(c.Context(), c.ledger, strings.Join(c.args, ""), check.Options{FailOn: cite.Level(failOn.value), Strict: strict})
		if err != nil {
			return err
		}
		var unread *failure
		if len(r.Problems) > 0 {
			unread = &failure{"unreadable_input", r.Problems[0].Message, r.Problems[0].Hint}
		}
		if c.json {
			err = render.JSON(c.stdout, struct {
				*project.Verification
				Error *failure `json:"error,omitzero"`
			}{r, unread})
		} else {
			style := c.style(c.stdout)
			style.Strict, style.Verbose = strict, verbose
			text := render.NewLedger(c.stdout, style)
			text.Verification(r)
			err = text.Flush()
			render.Problems(c.stderr, &check.Report{Problems: r.Problems})
		}
		switch {
		case err != nil:
			return err
		case unread != nil:
			return exitIncomplete
		case r.Summary.Failed:
			return exitFailed
		}
		return nil
	})
}
