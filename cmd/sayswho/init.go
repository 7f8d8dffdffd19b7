package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/branch"
	"github.com/sayswho-dev/sayswho/internal/render"
)

// An initialized is what init found to do.
type initialized struct {
	Catalog string `json:"catalog"`
	Created bool   `json:"created"`
	branch.Installation
}

func (a *app) initCommand() *cobra.Command {
	var setup agentSetup
	cmd := a.onLedger(&cobra.Command{
		Use:   "init",
		Short: "Start a claims ledger, or with --agent, set up a coding agent",
		Long: `Create claims.json if there is none, and set up the git merge driver for it.

Run it once in every clone: git does not copy drivers. Running it again changes
nothing.

With --agent it starts no ledger. It adds the hook and the MCP server to that
agent's settings for the project, and keeps everything else in them.`,
		Example: "  sayswho init\n  sayswho init --agent claude --dry-run",
		Args:    cobra.NoArgs,
	}, func(c ledgerCall) error {
		if setup.asked() {
			return a.initAgents(c.Context(), c.project.Root(), setup)
		}
		done, err := c.initLedger()
		if err != nil {
			return err
		}
		return answer(c, done, printInitialized)
	})
	setup.register(cmd)
	return cmd
}

func (c ledgerCall) initLedger() (done initialized, err error) {
	done.Catalog = c.ledger.Name()
	if done.Created, err = c.ledger.Init(c.Context()); err != nil {
		return done, err
	}
	done.Installation, err = inGit(c, func(t *branch.Tree) (branch.Installation, error) { return t.Install(c.Context()) })
	return done, err
}

func printInitialized(out render.Ledger, done initialized) {
	if done.Created {
		out.Line("created %s", done.Catalog)
	} else {
		out.Line("%s is already there", done.Catalog)
	}
	if done.Attributes != "" {
		out.Line("added a line to %s; commit it with the catalog", done.Attributes)
	}
	if done.Driver {
		out.Line("git merges the catalog with sayswho in this clone")
	} else {
		out.Line(`this is not a git repository; if it becomes one, run "sayswho init" again for the merge driver`)
	}
}
