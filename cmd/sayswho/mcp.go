package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	var tools []string
	cmd := a.onEvidence(&cobra.Command{
		Use:   "mcp",
		Short: "Serve the ledger and the checker to an agent, over MCP",
		Long: `Run a Model Context Protocol server on standard input and output. Its tools keep
to this repository and its worktrees.

Every tool costs the agent tokens in every request. "--tools needed" offers gate
and check. It adds the ledger's tools if the project has a ledger, and
next_requirements if it has one of duvet's folders.`,
		Example: "  sayswho mcp\n  sayswho mcp --tools gate,quote\n  sayswho mcp --catalog audit/claims.json",
		Args:    cobra.NoArgs,
	}, func(c ledgerCall) error {
		_, absent := os.Stat(c.ledger.Path())
		cfg := mcp.Config{Root: c.project.Root(), Version: programVersion(), Tools: tools, HasLedger: absent == nil}
		cfg.HasSpecifications = len(tools) > 0 && c.project.KeepsSpecifications(c.Context())
		if c.ledger.Named {
			cfg.Catalog = c.ledger.Path()
		}
		if c.store != "" || os.Getenv("SAYSWHO_STORE") != "" {
			cfg.Store = c.project.Store()
		}
		err := mcp.Serve(c.Context(), cfg, c.stdin, c.stdout)
		if _, ok := errors.AsType[*mcp.ChoiceError](err); ok {
			return usageError("--tools: " + err.Error())
		}
		return err
	})
	cmd.Flags().StringSliceVar(&tools, "tools", nil, "offer only these `NAMES`: of tools, or needed, ledger or all (the default)")
	return cmd
}
