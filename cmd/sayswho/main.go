// Sayswho checks citations: was it there, and is it still there?
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/agent"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// An exit is a status for which all has been said already.
type exit int

const (
	exitFailed     exit = 1 // findings failed, or a rule refused the request
	exitIncomplete exit = 2 // could not run, or not all of it
)

func (e exit) Error() string { return fmt.Sprint("exit status ", int(e)) }

// A usageError is a fault in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.command()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends the program at once

	cmd, err := root.ExecuteContextC(ctx)
	if status, ok := errors.AsType[exit](err); ok || err == nil {
		return int(status)
	}
	switch {
	case a.started:
	case !strings.Contains(err.Error(), " arg(s), "):
		err = usageError(err.Error())
	default: // cobra's words do not say what is missing
		err = usageError(fmt.Sprintf("it is used as %q, and was given %s", strings.TrimSuffix(cmd.UseLine(), " [flags]"), wording.Count(cmd.Flags().NArg(), "argument")))
	}
	f, status := classify(err, cmd)
	// An unknown flag before the command's name takes that name for its value.
	if cmd.Name() == "hook" || cmd == root && slices.Contains(args, "hook") {
		a.reply("", agent.Unable(errors.New(f.Message)))
		return 0
	}
	// A flag that does not parse hides those after it.
	if a.json || !a.started && slices.Contains(args, "--json") {
		_ = render.JSON(stdout, struct {
			Error failure `json:"error"`
		}{f})
	} else {
		render.Complaint(stderr, f.Message, f.Hint)
	}
	return int(status)
}

// A failure is an error as JSON shows it.
type failure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

// classify is the one place where errors become codes and exit statuses.
func classify(err error, cmd *cobra.Command) (failure, exit) {
	if _, ok := errors.AsType[usageError](err); ok {
		return failure{"usage", strings.Join(strings.Fields(err.Error()), " "), "see: " + cmd.CommandPath() + " --help"}, exitIncomplete
	}
	for _, own := range []func(error) (failure, exit, bool){classifyLedger, classifyGate, classifyAgent, classifyBrowser} {
		if f, status, ok := own(err); ok {
			return f, status
		}
	}
	if _, ok := errors.AsType[*config.Error](err); ok {
		return failure{"bad_config", err.Error(), ""}, exitIncomplete
	}
	if e, ok := errors.AsType[*check.Refusal](err); ok {
		return failure{"refused", e.Message, e.Hint}, exitFailed
	}
	if e, ok := errors.AsType[*cite.Fault](err); ok {
		if e.Reason.Outcome() == cite.Mismatch {
			return failure{string(e.Reason), e.Message, e.Hint}, exitFailed
		}
		return failure{string(e.Reason), e.Message, e.Hint}, exitIncomplete
	}
	if errors.Is(err, context.Canceled) {
		return failure{"interrupted", "interrupted", ""}, exitIncomplete
	}
	return failure{"failed", err.Error(), ""}, exitIncomplete
}

// version is set by the linker for a release.
var version string

func programVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return cmp.Or(version, "0.0.0-dev")
}
