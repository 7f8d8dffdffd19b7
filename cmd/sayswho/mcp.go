package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	return a.onEvidence(&cobra.Command{
		Use:   "mcp",
		Short: "Serve the ledger and the checker to an agent, over MCP",
		Long: `Run a Model Context Protocol server on standard input and output. Its tools keep
to this repository and its worktrees.`,
		Example: "  sayswho mcp\n  sayswho mcp --catalog audit/claims.json",
		Args:    cobra.NoArgs,
	}, func(c ledgerCall) error {
		cfg := mcp.Config{Root: c.project.Root(), Version: programVersion()}
		if c.ledger.Named {
			cfg.Catalog = c.ledger.Path()
		}
		if c.store != "" || os.Getenv("SAYSWHO_STORE") != "" {
			cfg.Store = c.project.Store()
		}
		return mcp.Serve(c.Context(), cfg, c.stdin, c.stdout)
	})
}
