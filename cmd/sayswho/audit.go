package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/server"
	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/verdict"
)

type auditFlags struct {
	*app
	filter            gatekeeper.Filter
	verdict, code     string
	project           string
	since, until      moment
	invocations, fail bool
	opened            *project.Project
}

func (a *app) auditCommand() *cobra.Command {
	f := &auditFlags{app: a}
	cmd := &cobra.Command{
		Use:   "audit [ID]",
		Short: "List past verdicts of the gate, or the recorded calls",
		Long: `List every run of the gate, oldest first. An ID shows one run with its answer,
or one recorded call, in full. For one session, it also shows the last runs of
tests and other checks, the edits since, and the commits.`,
		Example: `  sayswho audit --session s1 --json
  sayswho audit --verdict REJECT --since 7d --limit 20
  sayswho audit --session s1 --invocations
  sayswho audit --session s1 --fail`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.filter.Session, "session", "", "only the session `S` (default $SAYSWHO_SESSION, else all)")
	flags.StringVar(&f.verdict, "verdict", "", "only the verdict `V`: PASS, LOW_CONFID or REJECT")
	flags.StringVar(&f.code, "code", "", "only runs with a binding or warning of this `CODE`")
	flags.Var(&f.since, "since", "only from this age or date on, as in 12h, 7d or 2026-03-01")
	flags.Var(&f.until, "until", "only from before this age or date")
	flags.IntVar(&f.filter.Limit, "limit", 0, "only the newest `N`")
	flags.BoolVar(&f.invocations, "invocations", false, "list the recorded calls instead")
	flags.StringVar(&f.filter.Tool, "tool", "", "list the recorded calls of the tool `NAME`")
	flags.BoolVar(&f.fail, "fail", false, "exit 1 if a session's last answer was rejected or not checked, or there is none")
	flags.StringVar(&f.project, "project", server.DefaultProject, "in a server's database, the `NAME` of the project")
	for _, ofCalls := range []string{"invocations", "tool"} {
		for _, ofRuns := range []string{"verdict", "code", "fail"} {
			cmd.MarkFlagsMutuallyExclusive(ofCalls, ofRuns)
		}
	}
	_ = cmd.RegisterFlagCompletionFunc("code", cobra.FixedCompletions(verdict.Codes(), cobra.ShellCompDirectiveNoFileComp))
	a.storeFlag(cmd)
	return cmd
}

func (f *auditFlags) run(cmd *cobra.Command, args []string) (err error) {
	if f.filter.Verdict, err = verdictFlag(cmd, f.verdict); err != nil {
		return err
	}
	if cmd.Flags().Changed("code") {
		if f.filter.Code, err = verdict.ParseCode(f.code); err != nil {
			return usageError("--code: " + err.Error())
		}
	}
	if f.filter.Limit < 0 {
		return usageError("--limit cannot be negative")
	}
	if f.filter.Since, f.filter.Until = f.since.Time, f.until.Time; len(args) > 0 {
		f.filter.ID = args[0]
	} else {
		f.filter.Session = sessionOf(f.filter.Session)
	}
	name, err := server.StoredProject(f.project)
	if err != nil {
		return usageError(err.Error())
	}
	if f.opened, err = f.open(); err != nil {
		return err
	}
	g, err := f.opened.GateToRead(cmd.Context())
	if err != nil {
		return err
	}
	defer g.Close()
	if _, direct := g.Store().(store.Database); !direct && cmd.Flags().Changed("project") {
		return usageError("the store is a server, where the token chooses the project: leave out --project")
	}
	g = g.Over(g.Store().Project(name))
	switch {
	case strings.HasPrefix(f.filter.ID, "inv_"):
		return f.showCall(cmd.Context(), g)
	case f.invocations || f.filter.Tool != "":
		return f.listCalls(cmd.Context(), g)
	}
	return f.listRuns(cmd.Context(), g)
}

func (f *auditFlags) showCall(ctx context.Context, g *gatekeeper.Gate) error {
	v, err := g.Invocation(ctx, f.filter.ID)
	switch {
	case err != nil:
		return err
	case f.json:
		return render.JSON(f.stdout, struct {
			gate.Invocation `json:",inline"`
			Arguments       string `json:"arguments,omitzero"`
			Result          string `json:"result"`
		}{v, v.Arguments, v.Result})
	}
	return render.WholeInvocation(f.stdout, &v, f.style(f.stdout))
}

func (f *auditFlags) listCalls(ctx context.Context, g *gatekeeper.Gate) error {
	list, err := g.Invocations(ctx, f.filter)
	switch {
	case err != nil:
		return err
	case f.json:
		return render.JSON(f.stdout, map[string][]gate.Invocation{"invocations": list})
	}
	return render.Invocations(f.stdout, list)
}

func (f *auditFlags) listRuns(ctx context.Context, g *gatekeeper.Gate) error {
	list, err := g.Audit(ctx, f.filter)
	switch {
	case err != nil:
	case f.filter.ID != "" && len(list) == 0:
		err = errors.New("no run of the gate is recorded as " + f.filter.ID)
	case f.filter.ID != "" && !f.json:
		err = render.Answered(f.stdout, list[0], f.style(f.stdout))
	default:
		err = f.printRuns(ctx, g, list)
	}
	switch {
	case err != nil || !f.fail:
		return err
	case f.filter.ID == "" && f.lostAnswer():
		return exitFailed
	case len(list) == 0 && f.filter.Verdict == "" && f.filter.Code == "":
		render.Complaint(f.stderr, "no answer was checked", "look at the session's name, and see: sayswho doctor")
		return exitFailed
	case !agent.Cleared(g, list):
		return exitFailed
	}
	return nil
}

// printRuns lists evaluations and, if they are one session's, where its work stands.
func (f *auditFlags) printRuns(ctx context.Context, g *gatekeeper.Gate, list []*gate.Evaluation) error {
	type withAnswer struct {
		*gate.Evaluation `json:",inline"`
		Text             string `json:"answer"`
	}
	var report struct {
		Evaluations []withAnswer     `json:"evaluations"`
		Record      *session.Summary `json:"record,omitzero"`
	}
	for _, e := range list {
		report.Evaluations = append(report.Evaluations, withAnswer{e, e.Answer})
	}
	if f.filter.Session != "" {
		s := g.Session(f.filter.Session)
		report.Record = new(s.Summary(ctx))
		if err := s.Err(); err != nil {
			return err
		}
	}
	if f.json {
		return render.JSON(f.stdout, report)
	}
	style := f.style(f.stdout)
	if err := render.Audit(f.stdout, list, style); err != nil || report.Record == nil {
		return err
	}
	return render.Work(f.stdout, *report.Record, f.opened.Root(), style)
}

// lostAnswer reports, and tells the user, whether an answer may never have reached the store.
func (f *auditFlags) lostAnswer() bool {
	marks, err := agent.Unchecked(f.opened, f.filter)
	switch {
	case err != nil:
		render.Complaint(f.stderr, "cannot tell whether every answer reached the store: "+err.Error(), "")
	case len(marks) > 0:
		render.Complaint(f.stderr, "a session's last answer was not checked: the store was locked or full, or the hook was stopped",
			"check it with: sayswho replay; then delete "+marks[0])
	}
	return err != nil || len(marks) > 0
}
