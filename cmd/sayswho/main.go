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

	"github.com/sayswho-dev/sayswho/internal/agent"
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

// version is set by the linker for a release.
var version string

func programVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return cmp.Or(version, "0.0.0-dev")
}
