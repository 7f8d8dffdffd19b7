package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/agent"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

func (a *app) hookCommand() *cobra.Command {
	var session string
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Record tool calls and check answers, as a hook of a coding agent",
		Long: `Answer one event of ` + wording.Or(host.Titles()) + `, whose payload is on
standard input. "sayswho init --agent" sets it up.

At the start of a session it explains how to cite. After a tool call it records
the result, and gives the model a receipt. At the stop it checks the answer, and
sends a rejected one back with the repairs, at most 3 times a turn.

It always exits 0, since a host would take 2 as an order to block the agent. If
it cannot record or check, it warns the user and lets the agent be.`,
		Example: `  echo '{"hook_event_name":"SessionStart","session_id":"s1"}' | sayswho hook`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, typed := terminal(os.Stdin); typed {
				return usageError("the hook reads a payload from an agent; to set that up, run: " + agent.SetupCommand())
			}
			// The runtime exits 2 for a fault that cannot be recovered from, unless told to abort.
			debug.SetTraceback("crash")
			a.reply(agent.Hook{Session: sessionOf(session), Open: func(dir string) (*project.Project, error) {
				if !cmd.Flags().Changed("directory") && a.root == "" {
					// The agent's shell may have wandered out of the project.
					a.dir = firstDirectory(append(hostRoots(), dir, a.dir)...)
				}
				return a.open()
			}}.Answer(cmd.Context(), a.stdin))
			return nil
		},
	}
	cmd.Flags().StringVar(&session, "session", "", "use the session `S` instead of the payload's (default $SAYSWHO_SESSION)")
	a.verifierFlags(cmd)
	a.storeFlag(cmd)
	return cmd
}

// hostRoots returns the folder in which the session began, as each host would tell it.
func hostRoots() []string {
	var dirs []string
	for _, variable := range host.RootVariables() {
		dirs = append(dirs, os.Getenv(variable))
	}
	return dirs
}

func firstDirectory(dirs ...string) (dir string) {
	for _, dir = range dirs {
		if info, err := os.Stat(dir); err == nil && info.IsDir() && filepath.IsAbs(dir) {
			break
		}
	}
	return dir
}

func (a *app) reply(event string, r host.Reply) {
	if r.Warning = render.Safe(r.Warning); r.Warning != "" {
		fmt.Fprintln(a.stderr, r.Warning)
	}
	fmt.Fprint(a.stdout, r.Encode(event))
}

func (a *app) agentCommands() []*cobra.Command {
	return []*cobra.Command{a.replayCommand(), a.importCommand(), a.runCommand(), a.proxyCommand(), a.hookCommand(), a.doctorCommand()}
}
