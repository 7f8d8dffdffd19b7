package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) refsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "refs PATH[:A-B|#Name]",
		Short: "List what cites some code, before you edit it",
		Long: `List the quotes and references that point at a file, a folder, or part of one.
One that has drifted is listed where its text is now.`,
		Example: "  sayswho refs client.go\n  sayswho refs client.go:40-60",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, path, where, err := a.openAt(args[0])
			if err != nil {
				return err
			}
			report, err := p.Refs(cmd.Context(), path, where)
			if err != nil {
				return err
			}
			if _, absent := os.Lstat(filepath.Join(p.Root(), path)); absent != nil && len(report.Findings) == 0 {
				return &cite.Fault{Reason: cite.NoSuchFile, Message: "there is no file " + path, Hint: "give the path from the project's root"}
			}
			if a.json {
				err = render.JSON(a.stdout, struct {
					Findings []cite.Finding  `json:"findings"`
					Problems []check.Problem `json:"problems,omitzero"`
				}{report.Findings, report.Problems})
			} else {
				err = render.Refs(a.stdout, report.Findings, args[0])
				render.Problems(a.stderr, report)
			}
			if err == nil && len(report.Problems) > 0 {
				return exitIncomplete
			}
			return err
		},
	}
}
