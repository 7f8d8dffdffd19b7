package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/branch"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) rebaseCommand() *cobra.Command {
	var repair branch.Repair
	var prefer choice
	cmd := &cobra.Command{
		Use:   "rebase [--onto FILE|REV]",
		Short: "Repair a merge of the catalog that was made without the driver",
		Long: `Merge the catalog as the git driver does: renumber, relink and reseal.

By default it repairs the merge, rebase or cherry-pick that git has stopped in,
or else the latest merge in history. With --onto, it puts the records that this
catalog added after those of another.`,
		Example: `  sayswho rebase
  sayswho rebase --prefer theirs
  sayswho rebase --onto HEAD~1 --branch feature
  sayswho rebase --onto main.json --base base.json`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringVar(&repair.Onto, "onto", "", "the catalog that keeps its ids, as `FILE|REV`")
	flags.StringVar(&repair.Base, "base", "", "what both started from, as `FILE|REV` (default where they parted)")
	flags.StringVar(&repair.Branch, "branch", "", "the catalog to renumber, as `FILE|REV` (default this one)")
	prefer.register(cmd, flags, "prefer", "the side that wins a conflict", "", "ours", "theirs")
	flags.BoolVar(&repair.Union, "union", false, "use no base, and so bring back records that one side removed")
	return a.onLedger(cmd, func(c ledgerCall) error {
		if repair.Onto == "" && c.anyOf("onto", "base", "branch") {
			return usageError("--base and --branch go with --onto, which must not be empty")
		}
		repair.Dir, repair.Prefer = c.dir, branch.Side(prefer.value)
		r, err := inGit(c, func(t *branch.Tree) (*catalog.Renumbering, error) { return t.Repair(c.Context(), repair) })
		if err != nil {
			return err
		}
		return answer(c, cmp.Or(r, &catalog.Renumbering{}), func(out render.Ledger, _ *catalog.Renumbering) {
			if r == nil {
				out.Line("%s needs no repair", c.ledger.Name())
				return
			}
			out.Renumbering(r, c.ledger.Name())
			out.Line("merged %s; add it, and commit or continue", c.ledger.Name())
		})
	})
}
