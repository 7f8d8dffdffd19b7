package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	return a.onLedger(&cobra.Command{
		Use:   "mcp",
		Short: "Serve the ledger and the checker to an agent, over MCP",
		Long: `Run a Model Context Protocol server on standard input and output. Its tools keep
to this repository and its worktrees.`,
		Args: cobra.NoArgs,
	}, func(c ledgerCall) error {
		return mcp.Serve(c.Context(), mcp.Config{Root: c.project.Root(), Catalog: c.ledger.Path(), Version: programVersion()}, c.stdin, c.stdout)
	})
}
