package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/verdict"
	"github.com/sayswho-dev/sayswho/internal/verifier"
)

func (a *app) gateCommands() []*cobra.Command {
	return []*cobra.Command{a.recordCommand(), a.gateCommand(), a.promptCommand(), a.allowCommand(), a.auditCommand(), a.pruneCommand()}
}

func (a *app) gateCommand() *cobra.Command {
	var req gate.Request
	var sources, response string
	var verdict, command string
	cmd := &cobra.Command{
		Use:   "gate [FILE|-]",
		Short: "Check an agent's answer against its recorded tool calls",
		Long: `Check every reference in an answer, which is JSON with claims or Markdown with
citations, against the session's recorded calls and the project's files. The
verdict is PASS, LOW_CONFID or REJECT, and only PASS exits 0.`,
		Example: `  sayswho gate --session s1 answer.json
  sayswho gate --sources chunks.json answer.md
  sayswho gate --session s1 --forbid "root cause" --verifier ./judge.sh answer.md
  sayswho gate --session s1 --verifier-url http://localhost:11434/v1 --verifier-model qwen3 answer.md`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			req.Session = sessionOf(req.Session)
			if req.Session == "" && sources == "" && response == "" {
				return usageError("name the session with --session or SAYSWHO_SESSION, or give the answer's --sources")
			}
			if req.Verdict, err = verdictFlag(cmd, verdict); err != nil {
				return err
			}
			if cmd.Flags().Changed("verifier") {
				req.Verifier = verifier.Command(command, a.dir)
			}
			if err := a.readAnswer(&req, args, sources, response); err != nil {
				return err
			}
			return a.judgeAnswer(cmd.Context(), req)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&req.Session, "session", "", "the session `S` whose calls may be cited (default $SAYSWHO_SESSION)")
	flags.StringVar(&sources, "sources", "", "record the JSON list in `FILE` as the sources that the answer may cite")
	flags.StringVar(&response, "response", "", "take the answer, its citations and its calls from the provider's response in `FILE`")
	flags.StringArrayVar(&req.Forbid, "forbid", nil, "reject an answer that claims `PHRASE`, in any case")
	flags.StringVar(&verdict, "verdict", "", "the verdict `V` of a verifier that has already run")
	flags.StringVar(&command, "verifier", "", "ask the shell command `CMD` whether the excerpts support the claims")
	flags.DurationVar(&req.VerifierTimeout, "verifier-timeout", 0, "give the verifier so much `TIME` (default 30s)")
	a.verifierFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("verifier", "verifier-url")
	cmd.MarkFlagsMutuallyExclusive("verifier", "verifier-model")
	a.storeFlag(cmd)
	return cmd
}

func (a *app) judgeAnswer(ctx context.Context, req gate.Request) error {
	p, err := a.open()
	if err != nil {
		return err
	}
	var e *gate.Evaluation
	g, err := p.Gate(ctx)
	if err == nil {
		defer g.Close()
		if req.Verifier == nil && g.Verifier != nil && p.VerifierAwaitsLeave() {
			render.Complaint(a.stderr, agent.UnallowedVerifier, agent.AllowHint(p))
		}
		e, err = g.Check(ctx, req)
	}
	if req.Session != "" {
		agent.NoteOutcome(p, req.Session, err)
	}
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
	v, err := verdict.Parse(value)
	if err != nil {
		return "", usageError("--verdict: " + err.Error())
	}
	return v, nil
}
