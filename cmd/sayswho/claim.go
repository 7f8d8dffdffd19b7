package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

func (a *app) claimCommand() *cobra.Command {
	return group("claim", "Add, update, waive or retire claims",
		a.claimAddCommand(), a.claimImportCommand(), a.claimUpdateCommand(), a.claimWaiveCommand(), a.claimRetireCommand())
}

func (a *app) claimAddCommand() *cobra.Command {
	claim := claimFlags{fields: catalog.Fields{}.WithDefaults()}
	cmd := &cobra.Command{
		Use:   "add STATEMENT",
		Short: "Add a claim that is yet to be verified",
		Example: `  sayswho claim add "Uploads over 1 MiB are refused" --kind security --source-file docs/spec.md:12
  sayswho claim add "Retries are bounded" --source-file docs/spec.md --source-excerpt "MUST NOT retry more than three times"`,
		Args: cobra.MaximumNArgs(1),
	}
	claim.register(cmd)
	return a.onLedger(cmd, writing(func(c ledgerCall) error {
		fields, err := claim.read(c, 0, true)
		if err != nil {
			return err
		}
		added, err := c.ledger.AddClaims(c.Context(), fields)
		if err != nil {
			return err
		}
		return c.written(added[0], nil)
	}))
}

func (a *app) claimUpdateCommand() *cobra.Command {
	var claim claimFlags
	cmd := &cobra.Command{
		Use:   "update ID [STATEMENT]",
		Short: "Change the fields of a claim",
		Long: `Change the fields that are given. A list replaces the old one, and "" clears a
list or --source. Rewording a claim makes its verdict stale.`,
		Example: `  sayswho claim update CLM-0007 "Requests are tried at most three times"
  sayswho claim update CLM-0007 --integrity-level 3 --tag area:net`,
		Args: cobra.RangeArgs(1, 2),
	}
	claim.register(cmd)
	return a.onLedger(cmd, writing(func(c ledgerCall) error {
		fields, err := claim.read(c, 1, false)
		if err != nil {
			return err
		}
		return c.written(c.ledger.Update(c.Context(), c.args[0], fields))
	}))
}

func (a *app) claimRetireCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "retire ID|TERM --reason TEXT",
		Short:   "Withdraw a claim or a term, for good",
		Example: `  sayswho claim retire CLM-0007 --reason "The client no longer retries"`,
		Args:    cobra.RangeArgs(1, 2),
	}
	cmd.Flags().String("reason", "", "why it is withdrawn, as `TEXT`")
	return a.onLedger(cmd, writing(func(c ledgerCall) error {
		reason, err := c.argOrFlag(1, "reason")
		if err != nil {
			return err
		}
		return c.written(c.ledger.Retire(c.Context(), c.args[0], reason))
	}))
}
