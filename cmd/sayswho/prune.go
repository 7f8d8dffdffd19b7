package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/server"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

func (a *app) pruneCommand() *cobra.Command {
	var before moment
	var dryRun bool
	var project string
	cmd := &cobra.Command{
		Use:   "prune --older-than AGE",
		Short: "Delete old tool calls and verdicts from the store",
		Long: `Delete the recorded calls and the verdicts that are older than an age or a date.
Documents and claims that cite a deleted call become unverified.`,
		Example: "  sayswho prune --older-than 30d --dry-run\n  sayswho prune --older-than 2026-03-01",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			stored, err := server.StoredProject(project)
			if err != nil {
				return usageError(err.Error())
			}
			return a.withGate(cmd.Context(), func(g *gatekeeper.Gate) error {
				n, err := g.Over(g.Store().Project(stored)).Prune(cmd.Context(), before.Time, dryRun)
				switch {
				case err != nil:
					return err
				case a.json:
					return render.JSON(a.stdout, n)
				}
				verb := "deleted"
				if dryRun {
					verb = "would delete"
				}
				_, err = fmt.Fprintf(a.stdout, "%s %s and %s\n", verb, wording.Count(int(n.Invocations), "invocation"), wording.Count(int(n.Evaluations), "evaluation"))
				return err
			})
		},
	}
	cmd.Flags().Var(&before, "older-than", "an age such as 12h, 30d or 8w, or a date such as 2026-03-01")
	cmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "count, and delete nothing")
	cmd.Flags().StringVar(&project, "project", server.DefaultProject, "in a server's database, the `NAME` of the project")
	a.storeFlag(cmd)
	_ = cmd.MarkFlagRequired("older-than")
	return cmd
}
