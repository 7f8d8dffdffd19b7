package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/internal/fetch"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) fetchCommand() *cobra.Command {
	var opts project.FetchOptions
	var mebibytes int64
	cmd := &cobra.Command{
		Use:   "fetch [PATH...|URL...]",
		Short: "Bring the specifications and commits that are cited but not here",
		Long: `Download the specifications that are quoted by URL, and the files that links to
other repositories name at a commit or a version's tag. "check" then judges
those citations with no network. Only https is used, and no loopback or private
address is contacted unless its host is allowed.`,
		Example: `  sayswho fetch --dry-run
  sayswho fetch docs/
  sayswho fetch https://www.rfc-editor.org/rfc/rfc9000`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if mebibytes < 1 || mebibytes > 1<<20 || opts.Time <= 0 {
				return usageError("--max-size and --timeout must be more than 0, and the size at most 1048576")
			}
			opts.Size = mebibytes << 20
			for _, arg := range args {
				if strings.Contains(arg, "://") {
					opts.Addresses = append(opts.Addresses, arg)
				} else {
					opts.Paths = append(opts.Paths, a.abs(arg))
				}
			}
			p, err := a.open()
			if err != nil {
				return err
			}
			fetched, err := p.Fetch(cmd.Context(), opts)
			if err != nil {
				return err
			}
			if a.json {
				err = render.JSON(a.stdout, fetched)
			} else {
				err = render.Fetch(a.stdout, fetched)
				render.Problems(a.stderr, &check.Report{Problems: fetched.Problems})
			}
			if err == nil && !fetched.IsWhole() {
				return exitIncomplete
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVarP(&opts.DryRun, "dry-run", "n", false, "list what would be contacted, and contact nothing")
	flags.StringArrayVar(&opts.Allow, "allow", nil, "contact `HOST` even if its address is loopback or private")
	flags.Int64Var(&mebibytes, "max-size", fetch.DefaultSize>>20, "take at most `N` MiB for one specification or repository")
	flags.DurationVar(&opts.Time, "timeout", fetch.DefaultTime, "give up on one specification or repository after `DURATION`")
	return cmd
}
