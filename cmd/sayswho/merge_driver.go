package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/branch"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) mergeDriverCommand() *cobra.Command {
	return &cobra.Command{
		Use:    branch.DriverCommand + " BASE OURS THEIRS PATH",
		Short:  "Merge a catalog for git",
		Hidden: true,
		Args:   cobra.ExactArgs(4),
		RunE: func(cmd *cobra.Command, args []string) error {
			file := a.abs(args[3])
			p, err := project.Open(filepath.Dir(file), project.Options{})
			if err != nil {
				// The catalog's folder need not be checked out.
				if p, err = a.open(); err != nil {
					return err
				}
			}
			c := ledgerCall{a, cmd, args, p, p.Ledger(file)}
			r, err := inGit(c, func(t *branch.Tree) (*catalog.Renumbering, error) {
				return t.Drive(cmd.Context(), a.abs(args[0]), a.abs(args[1]), a.abs(args[2]))
			})
			if err != nil {
				render.Complaint(a.stderr, args[3]+" was not merged, and has only our side: adding it as it is would lose theirs", "")
				return err
			}
			// What git prints on standard output may be read by a program.
			out := render.NewLedger(a.stderr, a.style(a.stderr))
			out.Renumbering(r, args[3])
			return out.Flush()
		},
	}
}
