package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

func (a *app) recordCommand() *cobra.Command {
	var call gate.Call
	var arguments string
	var origin choice
	cmd := &cobra.Command{
		Use:   "record --tool NAME [FILE|-]",
		Short: "Record a tool's result, so that an answer can cite it",
		Long: `Store the result of a tool call, which is JSON or text, without its secrets.
Print its id and the parts of it that can be cited.`,
		Example: `  sayswho record --session s1 --tool query_logs --args '{"query":"HikariCP"}' logs.json
  go test ./... 2>&1 | sayswho record --session s1 --tool shell --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if _, err := result.Parse(arguments); arguments != "" && err != nil {
				return usageError(fmt.Sprintf("--args takes JSON: %v", err))
			}
			if call.NoResult && len(args) > 0 {
				return usageError("--no-result takes no file")
			}
			call.Session, call.Arguments, call.Origin = sessionOf(call.Session), []byte(arguments), gate.Origin(origin.value)
			if !call.NoResult {
				if call.Result, err = a.readText(args, "tool result"); err != nil {
					return err
				}
				a.warnIfNotText(args, call.Result)
			}
			return a.withGate(cmd.Context(), func(g *gatekeeper.Gate) error {
				recorded, err := g.Record(cmd.Context(), call)
				switch {
				case err != nil:
					return err
				case a.json:
					return render.JSON(a.stdout, recorded[0])
				}
				if call.Session == "" {
					render.Complaint(a.stderr, "no session is named, so no answer can cite this call", "give --session, or set SAYSWHO_SESSION")
				}
				return render.Invocation(a.stdout, &recorded[0], a.style(a.stdout))
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&call.Session, "session", "", "the session `S` that made the call (default $SAYSWHO_SESSION, else none)")
	flags.StringVar(&call.Tool, "tool", "", "the `NAME` of the tool")
	flags.StringVar(&arguments, "args", "", "the call's arguments, as `JSON`")
	flags.BoolVar(&call.Failed, "failed", false, "the call failed")
	flags.BoolVar(&call.NoResult, "no-result", false, "the result was not captured; read nothing")
	flags.StringVar(&call.Key, "key", "", "record only once for this `KEY` in the session, however often it is retried")
	origin.register(cmd, flags, "origin", "how the call was captured", "manual", "hook", "proxy", "run", "import")
	a.storeFlag(cmd)
	_ = cmd.MarkFlagRequired("tool")
	return cmd
}

// warnIfNotText names a result that is recorded with some of its bytes replaced.
func (a *app) warnIfNotText(args []string, raw []byte) {
	_, err := textfile.Decode(raw)
	if err == nil {
		return
	}
	name := "the input"
	if len(args) > 0 && args[0] != "-" {
		name = args[0]
	}
	render.Complaint(a.stderr, fmt.Sprintf("%s is recorded with bytes replaced: %v", name, err), "save it as UTF-8")
}
