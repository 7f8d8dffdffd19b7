package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/agent"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/textfile"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

type imported struct {
	Invocations []importedCall `json:"invocations"`
	Added       int            `json:"added"`
	Unanswered  int            `json:"unanswered"`
	Skipped     int            `json:"skipped,omitzero"`
}

type importedCall struct {
	ID      string `json:"id"`
	Tool    string `json:"tool"`
	Session string `json:"session,omitzero"`
	Failed  bool   `json:"failed,omitzero"`
}

func (a *app) importCommand() *cobra.Command {
	var session string
	cmd := &cobra.Command{
		Use:   "import [FILE|-]",
		Short: "Record the tool calls in a saved transcript or trace",
		Long: `Record the tool calls and prompts of a finished run, so that an answer can be
checked against them. The format is detected: the APIs of OpenAI, Anthropic,
Gemini or Bedrock, the Vercel AI SDK, the OpenAI Agents SDK, LangChain,
SWE-agent, an OTLP JSON trace, or a coding agent's own transcript or printed
events. Only what the store lacks is added.

Agents keep their transcripts at:
` + transcriptPlaces(),
		Example: "  sayswho import run.json --session eval-17\n  sayswho gate --session eval-17 answer.md",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			raw, name, err := a.readInput(args, textfile.Transcript)
			var t *agent.Transcript
			if err == nil {
				t, err = agent.ReadTranscript(raw)
			}
			if err != nil {
				return fmt.Errorf("cannot import %s: %w", name, err)
			}
			g, err := a.openGate(cmd.Context())
			if err != nil {
				return err
			}
			defer g.Close()
			stored, err := agent.Import(cmd.Context(), g, t, sessionOf(session))
			if err != nil {
				return fmt.Errorf("cannot import %s: %w", name, err)
			}
			report := imported{Unanswered: t.Unanswered, Skipped: t.Skipped}
			for _, v := range stored {
				report.Invocations = append(report.Invocations, importedCall{v.ID, v.Tool, v.Session, v.Failed})
				if !v.Repeat {
					report.Added++
				}
			}
			if t.Skipped > 0 {
				render.Complaint(a.stderr, name+": "+t.Damage(), "")
			}
			if a.json {
				return render.JSON(a.stdout, report)
			}
			a.printImported(report)
			return nil
		},
	}
	cmd.Flags().StringVar(&session, "session", "", "give the calls to the session `S` (default $SAYSWHO_SESSION, else the file's own)")
	a.storeFlag(cmd)
	return cmd
}

func (a *app) printImported(report imported) {
	unowned := false
	for _, v := range report.Invocations {
		fmt.Fprintln(a.stdout, render.Safe(strings.TrimSpace(v.ID+"  "+v.Tool+"  "+v.Session)))
		unowned = unowned || v.Session == ""
	}
	fmt.Fprintf(a.stderr, "%s, %d new\n", wording.Count(len(report.Invocations), "call"), report.Added)
	if report.Unanswered > 0 {
		fmt.Fprintf(a.stderr, "left out %s with no result\n", wording.Count(report.Unanswered, "call"))
	}
	if unowned {
		render.Complaint(a.stderr, "the file names no session, so no answer can cite its calls", "import it with --session")
	}
}

func transcriptPlaces() string {
	var places []string
	for _, h := range host.All() {
		places = append(places, "  ~/"+h.Transcripts.Folder+"/"+h.Transcripts.Patterns[0]+" ("+h.Title+")")
	}
	return strings.Join(places, "\n")
}
