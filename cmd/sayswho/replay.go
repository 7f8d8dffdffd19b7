package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/agent"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/replay"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

func (a *app) replayCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "replay [FILE|DIR...]",
		Short: "Check what agents reported in saved runs against what they ran",
		Long: `Judge each final answer in saved runs against the calls that came before it, and
show the worst first. It needs no set-up, and stores nothing without --store.
It exits 1 if an answer is rejected.

It reads what "sayswho import" reads. With no arguments, it finds this project's
runs in:
` + transcriptPlaces(),
		Example: "  sayswho replay\n  sayswho replay runs/ --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			report, err := a.replay(cmd.Context(), args)
			if err != nil {
				return err
			}
			return a.printReplay(report, all)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "show every answer, and each session's last runs")
	cmd.Flags().StringVar(&a.store, "store", "", "keep the calls and verdicts at `PLACE`: a SQLite file or a postgres:// URL")
	return cmd
}

func (a *app) replay(ctx context.Context, args []string) (*replay.Report, error) {
	p, err := a.open()
	if err != nil {
		return nil, err
	}
	files, err := a.savedRuns(p.Root(), args)
	if err != nil {
		return nil, err
	}
	r := agent.Replay{Project: p, Name: a.shortPath}
	if a.store != "" {
		if r.Keep, err = p.Gate(ctx); err != nil {
			return nil, err
		}
		defer r.Keep.Close()
		if _, isServer := r.Keep.Store().(store.Judge); isServer {
			return nil, usageError("--store: a server takes no verdict but its own; use import and gate")
		}
	}
	report, err := withProgress(a.stderr, quietStart, func(progress func(string, int, int)) (*replay.Report, error) {
		r.Progress = progress
		return r.Files(ctx, files)
	})
	if err == nil && len(report.Sessions)+len(report.Problems) == 0 {
		err = noRunsError("no saved run has a call or an answer in it")
	}
	return report, err
}

func (a *app) savedRuns(root string, args []string) ([]agent.Saved, error) {
	if len(args) == 0 {
		if files := agent.SavedRuns(root); len(files) > 0 {
			return files, nil
		}
		var folders []string
		for _, h := range host.All() {
			folders = append(folders, a.shortPath(agent.TranscriptFolder(h)))
		}
		return nil, noRunsError("found no saved run of " + root + " in " + wording.Or(folders))
	}
	var files []agent.Saved
	met := map[string]bool{}
	for _, arg := range args {
		found := agent.SavedAt(a.abs(arg))
		if len(found) == 0 {
			found = []agent.Saved{{Path: a.abs(arg), Err: errors.New("it has no .json or .jsonl file")}}
		}
		for _, s := range found {
			if !met[s.Path] {
				files = append(files, s)
			}
			met[s.Path] = true
		}
	}
	return files, nil
}

// A noRunsError says where saved runs were looked for.
type noRunsError string

func (e noRunsError) Error() string { return string(e) }

// shortPath returns a path from the current folder if it is under that, and else whole.
func (a *app) shortPath(path string) string {
	if rel, err := filepath.Rel(a.dir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	home, _ := os.UserHomeDir()
	if rel, err := filepath.Rel(home, path); err == nil && filepath.IsLocal(rel) && !a.json {
		return filepath.Join("~", rel)
	}
	return path
}

func (a *app) printReplay(report *replay.Report, all bool) error {
	var err error
	switch {
	case a.json:
		err = render.JSON(a.stdout, report)
	case len(report.Sessions) > 0:
		style := a.style(a.stdout)
		style.Verbose = all
		err = render.Replay(a.stdout, report, style)
	}
	for _, note := range report.Notes {
		render.Complaint(a.stderr, note.File+": "+note.Message, "")
	}
	for _, problem := range report.Problems {
		render.Complaint(a.stderr, "cannot replay "+problem.File+": "+problem.Message, "")
	}
	switch {
	case err != nil:
		return err
	case len(report.Problems) > 0:
		return exitIncomplete
	case report.Summary.Rejected > 0:
		return exitFailed
	}
	return nil
}
