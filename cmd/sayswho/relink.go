package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/branch"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

func (a *app) relinkCommand() *cobra.Command {
	var diff, keep bool
	cmd := &cobra.Command{
		Use:   "relink",
		Short: "Rewrite the ids in documents after a merge renumbered them",
		Long: `Rewrite the lines that a branch wrote about its own claims and evidence, which a
merge then renumbered. No other line is touched.`,
		Example: `  sayswho relink --diff
  sayswho relink`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().BoolVar(&diff, "diff", false, "print what would be written, and write nothing")
	cmd.Flags().BoolVar(&keep, "keep", false, "leave the lines as they are, and stop warning of them")
	cmd.Flags().BoolVarP(&diff, "dry-run", "n", false, "the same as --diff")
	cmd.MarkFlagsMutuallyExclusive("diff", "dry-run", "keep")
	return a.onLedger(cmd, func(c ledgerCall) error {
		r, err := inGit(c, func(t *branch.Tree) (*branch.Relinking, error) {
			if !diff {
				return t.Relink(c.Context(), keep)
			}
			claims, err := c.read()
			if err != nil {
				return nil, err
			}
			return branch.Misdirected(c.project.Root(), claims)
		})
		if err != nil {
			return err
		}
		if diff && !c.json {
			return render.Diff(c.stdout, r.Rewrites, git.Discover(c.project.Root()).Prefix(c.project.Root()), c.style(c.stdout))
		}
		return answer(c, r, func(out render.Ledger, r *branch.Relinking) {
			if !keep {
				out.Mentions(r.Mentions)
			}
			out.Line("rewrote %s", wording.Count(len(r.Rewrites), "document"))
		})
	})
}
