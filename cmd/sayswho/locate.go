package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) locateCommand() *cobra.Command {
	var from, to string
	cmd := &cobra.Command{
		Use:   "locate PATH:A-B --from REV [--to REV]",
		Short: "Follow lines from one revision to another",
		Long: `Say where some lines of one revision are in another, and whether they changed:
current, moved, changed, missing or unknown. Either revision may be the older.`,
		Example: `  sayswho locate client.go:40-44 --from v1.2.0
  sayswho locate client.go#Client.Do --from HEAD --to HEAD~20 --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, path, where, err := a.openAt(args[0])
			if err != nil {
				return err
			}
			if len(where.Lines) != 1 && where.Anchor == "" {
				return usageError("give one range of lines, as PATH:A-B, or a name, as PATH#Name")
			}
			f, err := p.Locate(cmd.Context(), path, where, from, to)
			switch {
			case err != nil:
				return err
			case !a.json:
				return render.Drift(a.stdout, &f, a.style(a.stdout))
			}
			return render.JSON(a.stdout, project.Located{Drift: f.Drift, Message: f.Message, Hint: f.Hint})
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "the `REV` that has the lines")
	cmd.Flags().StringVar(&to, "to", "", "the `REV` to find them in (default the working tree)")
	_ = cmd.MarkFlagRequired("from")
	return cmd
}
