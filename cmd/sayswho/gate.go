package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

func (a *app) gateCommands() []*cobra.Command {
	return []*cobra.Command{a.recordCommand(), a.gateCommand(), a.promptCommand(), a.auditCommand(), a.pruneCommand()}
}

func (a *app) gateCommand() *cobra.Command {
	var req gate.Request
	var verdict, verifier string
	cmd := &cobra.Command{
		Use:   "gate [FILE|-]",
		Short: "Check an agent's answer against its recorded tool calls",
		Long: `Check every reference in an answer, which is JSON with claims or Markdown with
citations, against the session's recorded calls and the project's files. The
verdict is PASS, LOW_CONFID or REJECT, and only PASS exits 0.`,
		Example: `  sayswho gate --session s1 answer.json
  sayswho gate --session s1 --forbid "root cause" --verifier ./judge.sh answer.md`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if req.Session = sessionOf(req.Session); req.Session == "" {
				return usageError("name the session with --session or SAYSWHO_SESSION")
			}
			if req.Verdict, err = verdictFlag(cmd, verdict); err != nil {
				return err
			}
			if cmd.Flags().Changed("verifier") {
				req.Verifier = gatekeeper.Command(verifier, a.dir)
			}
			if req.Answer, err = a.readInput(args, "document"); err != nil {
				return err
			}
			return a.withGate(cmd.Context(), func(g *gatekeeper.Gate) error { return a.judgeAnswer(cmd.Context(), g, req) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&req.Session, "session", "", "the session `S` whose calls may be cited (default $SAYSWHO_SESSION)")
	flags.StringArrayVar(&req.Forbid, "forbid", nil, "reject an answer that claims `PHRASE`, in any case")
	flags.StringVar(&verdict, "verdict", "", "the verdict `V` of a verifier that has already run")
	flags.StringVar(&verifier, "verifier", "", "ask the shell command `CMD` whether the excerpts support the claims")
	flags.DurationVar(&req.VerifierTimeout, "verifier-timeout", 0, "how long the verifier may take (default 30s)")
	a.storeFlag(cmd)
	return cmd
}

func (a *app) judgeAnswer(ctx context.Context, g *gatekeeper.Gate, req gate.Request) error {
	e, err := g.Check(ctx, req)
	if err != nil {
		return err
	}
	if a.json {
		err = render.JSON(a.stdout, e)
	} else {
		err = render.Evaluation(a.stdout, e, a.style(a.stdout))
	}
	if err == nil && e.Verdict != gate.Pass {
		return exitFailed
	}
	return err
}

func verdictFlag(cmd *cobra.Command, value string) (gate.Verdict, error) {
	if !cmd.Flags().Changed("verdict") {
		return "", nil
	}
	verdict, err := gatekeeper.ParseVerdict(value)
	if err != nil {
		return "", usageError("--verdict: " + err.Error())
	}
	return verdict, nil
}

// readInput reads the file that args name, or else standard input.
func (a *app) readInput(args []string, what string) (content []byte, err error) {
	limit, name := textfile.Limit{What: what, Bytes: gatekeeper.MaxResult}, "standard input"
	if len(args) == 0 || args[0] == "-" {
		content, err = limit.ReadAll(a.stdin, 0)
	} else if info, absent := os.Stat(a.abs(args[0])); absent == nil && info.Mode()&os.ModeNamedPipe != 0 && strings.HasPrefix(args[0], "/dev/") {
		name = args[0]
		content, err = readPipe(name, limit)
	} else {
		name = args[0]
		content, err = textfile.ReadPath(a.abs(name), limit)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return content, nil
}

// readPipe reads what a shell passes for <(command).
func readPipe(name string, limit textfile.Limit) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return limit.ReadAll(f, 0)
}

// withGate runs work on the project's store.
func (a *app) withGate(ctx context.Context, work func(*gatekeeper.Gate) error) error {
	g, err := a.openGate(ctx)
	if err != nil {
		return err
	}
	defer g.Close()
	return work(g)
}

// storeFlag adds --store to a command.
func (a *app) storeFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.store, "store", "", "keep tool calls and verdicts at `PLACE`: a SQLite file, a postgres:// URL or a server's URL (default $SAYSWHO_STORE, else .sayswho/store.db)")
}

// sessionOf returns the session that a flag or the environment names, or "".
func sessionOf(flag string) string { return cmp.Or(flag, os.Getenv("SAYSWHO_SESSION")) }

// openGate opens the project's store. The caller closes the gate.
func (a *app) openGate(ctx context.Context) (*gatekeeper.Gate, error) {
	p, err := a.open()
	if err != nil {
		return nil, err
	}
	return p.Gate(ctx)
}

func classifyGate(err error) (failure, exit, bool) {
	if f, status, ok := classifyService(err); ok {
		return f, status, true
	}
	if _, ok := errors.AsType[*gatekeeper.StoreError](err); ok && !errors.Is(err, context.Canceled) {
		return failure{"store_unavailable", err.Error(), "--store or SAYSWHO_STORE names another store"}, exitIncomplete, true
	}
	return failure{}, 0, false
}
