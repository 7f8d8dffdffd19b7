package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/agent"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) doctorCommand() *cobra.Command {
	var hosts hostList
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say whether the agent hooks and the MCP server work here",
		Long: `Check the agents' settings and the store, then try the hook and the MCP server
in an empty folder. It exits 1 if something does not work.`,
		Example: "  sayswho doctor\n  sayswho doctor --agent codex --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var checks []agent.Check
			p, err := a.open()
			if _, ok := errors.AsType[*config.Error](err); ok {
				checks = []agent.Check{{Name: "config", Status: agent.Fail, Message: err.Error(), Hint: "nothing is recorded or checked until it is mended"}}
			} else if err != nil {
				return err
			} else {
				checks = agent.Doctor(cmd.Context(), p, a.dir, hosts)
			}
			ok := !slices.ContainsFunc(checks, func(c agent.Check) bool { return c.Status == agent.Fail })
			if err := a.printChecks(ok, checks); err != nil || ok {
				return err
			}
			return exitFailed
		},
	}
	hosts.register(cmd, "check this agent, set up or not")
	a.storeFlag(cmd)
	return cmd
}

func (a *app) printChecks(ok bool, checks []agent.Check) error {
	if a.json {
		return render.JSON(a.stdout, struct {
			OK     bool          `json:"ok"`
			Checks []agent.Check `json:"checks"`
		}{ok, checks})
	}
	for _, c := range checks {
		fmt.Fprintf(a.stdout, "%-5s %-7s %s\n", c.Status, c.Name, render.Safe(c.Message))
		if c.Hint != "" {
			fmt.Fprintf(a.stdout, "%14shint: %s\n", "", c.Hint)
		}
	}
	return nil
}
