package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/agent"
	"github.com/sayswho-dev/sayswho/internal/agent/child"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) runCommand() *cobra.Command {
	return a.wrapper(agent.Command.Run, &cobra.Command{
		Use:   "run [flags] -- COMMAND [ARG...]",
		Short: "Run a command, and record its output and exit status",
		Long: `Run a command so that an answer can cite the run. Its input, output and signals
pass through, and a receipt follows on standard error.

The exit status is the command's, even if the run could not be recorded: 128+N
if signal N ended it, 127 if it was not found, 126 if it could not be started.`,
		Example: "  sayswho run -- go test ./...",
	})
}

func (a *app) proxyCommand() *cobra.Command {
	return a.wrapper(agent.Command.Proxy, &cobra.Command{
		Use:   "proxy [flags] -- SERVER [ARG...]",
		Short: "Stand in front of an MCP server, and record its tool results",
		Long: `Start an MCP server that speaks on stdio, and relay its messages both ways.
Each final tool result is recorded, and gains a receipt for the model to cite.
A result that cannot be recorded still passes. The exit status is the server's.`,
		Example: "  sayswho proxy -- npx @modelcontextprotocol/server-filesystem .",
	})
}

// wrapper completes a command that runs another in its place.
func (a *app) wrapper(start func(agent.Command) (int, error), cmd *cobra.Command) *cobra.Command {
	var session string
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usageError("no command is given; put it after --, as in: " + strings.TrimSpace(cmd.Example))
		}
		if _, err := os.Stat(a.dir); err != nil {
			return fmt.Errorf("cannot open %s: %w", a.dir, errors.Unwrap(err))
		}
		status, err := start(agent.Command{
			Dir: a.dir, Args: args, Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr,
			Session: sessionOf(session), Open: a.openGate,
		})
		if e, ok := errors.AsType[*child.StartError](err); ok {
			render.Complaint(a.stderr, e.Error(), "")
			return exit(e.Status)
		}
		return cmp.Or(err, error(exit(status)))
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&session, "session", "", "record in the session `S` (default $SAYSWHO_SESSION, else that of the hook which sees the receipt)")
	a.storeFlag(cmd)
	return cmd
}
