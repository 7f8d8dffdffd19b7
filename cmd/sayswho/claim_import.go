package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

func (a *app) claimImportCommand() *cobra.Command {
	usual := catalog.Fields{}.WithDefaults()
	var sections []string
	var level string
	var integrity int
	cmd := &cobra.Command{
		Use:   "import SPEC",
		Short: "Add a claim for each requirement of a specification",
		Long: `Add a claim for each sentence with MUST, SHOULD or MAY in a specification, given
by its path or URL. One that is a claim already is not added again, and two
branches that add the same one make one claim when they merge.`,
		Example: `  sayswho claim import docs/protocol.md --level MUST
  sayswho claim import https://www.rfc-editor.org/rfc/rfc9000 --section 4,5.1`,
		Args: cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&sections, "section", nil, "take only these `SECTIONS`, with their subsections")
	flags.StringVar(&level, "level", string(spec.May), "take only what binds as much as `LEVEL`: MUST, SHOULD or MAY")
	word(cmd, &usual.Kind, "kind", "what the claims are about")
	word(cmd, &usual.Method, "verification-method", "how they are to be verified")
	flags.IntVar(&integrity, "integrity-level", 0, "how critical they are, as `N` from 1 to 4")
	flags.StringSliceVar(&usual.Tags, "tag", nil, "more `TAGS` for each")
	return a.onLedger(cmd, writing(func(c ledgerCall) error {
		least, err := spec.ParseLevel(level)
		if err != nil {
			return usageError(err.Error())
		}
		name, section, _ := strings.Cut(c.args[0], "#")
		if section != "" {
			sections = append(sections, section)
		}
		if !strings.Contains(name, "://") {
			name = c.fromRoot(c.project, name)
		}
		requirements, err := c.project.Requirements(c.Context(), name, sections, least)
		if err != nil {
			return err
		}
		if len(requirements) == 0 {
			return &check.Refusal{Message: name + " has no such requirement", Hint: "a requirement is a sentence with MUST, SHOULD or MAY in capitals"}
		}
		usual.IntegrityLevel = ifGiven(c, "integrity-level", integrity)
		intake, err := c.ledger.AddRequirements(c.Context(), usual, requirements)
		if err != nil {
			return err
		}
		return answer(c, intake, render.Ledger.Intake)
	}))
}

func (a *app) claimWaiveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "waive ID --reason TEXT",
		Short:   "Set a requirement aside, until somebody judges it again",
		Example: `  sayswho claim waive CLM-0007 --reason "We are only ever a client"`,
		Args:    cobra.RangeArgs(1, 2),
	}
	cmd.Flags().String("reason", "", "why it need not be met, as `TEXT`")
	auditorFlag(cmd)
	return a.onLedger(cmd, writing(func(c ledgerCall) error {
		reason, err := c.argOrFlag(1, "reason")
		if err != nil {
			return err
		}
		return c.written(c.ledger.Waive(c.Context(), c.args[0], reason, c.auditor()))
	}))
}
