package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/lsp"
	"github.com/sayswho-dev/sayswho/internal/project"
)

func (a *app) lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Check citations in an editor, as a language server",
		Long: `Run a language server on standard input and output. It checks documents and
comments as you type, shows cited lines, completes paths and anchors, offers to
fix, accept and requote, and says what cites a line of code.`,
		Example: "  sayswho lsp",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg := lsp.Config{Version: programVersion(), Root: project.FindRoot}
			if a.root != "" {
				p, err := a.open()
				if err != nil {
					return err
				}
				cfg.Root = func(string) string { return p.Root() }
			}
			cfg.Open = func(root string) (*project.Project, error) {
				at := *a
				at.dir, at.root = root, root
				return at.open()
			}
			err := lsp.Serve(cmd.Context(), cfg, a.stdin, a.stdout)
			if errors.Is(err, lsp.ErrNoShutdown) {
				return exitFailed // as the protocol says
			}
			return err
		},
	}
	cmd.Flags().Bool("stdio", true, "the only transport; some editors pass this")
	return cmd
}
