package session

import (
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/runner"
)

// A Summary is where a session's work stands at its end.
type Summary struct {
	// LastRuns has the latest run of each kind but commits, the oldest first.
	LastRuns []RunSummary `json:"last_runs"`
	// EditedSince has the files that were edited after the last test, or with no test, after
	// the last check of any kind.
	EditedSince []string     `json:"edited_since"`
	Commits     []RunSummary `json:"commits"`
}

// A RunSummary is a run as a report shows it.
type RunSummary struct {
	Kind       string `json:"kind"`
	Command    string `json:"command"`
	Result     string `json:"result"`
	Line       string `json:"output,omitzero"`
	Invocation string `json:"source_invocation_id"`
}

// Summary reads the whole session.
func (s *Session) Summary(ctx context.Context) Summary {
	var sum Summary
	var seen runner.Kind
	var edits []string
	sinceCheck := -1 // how many of the edits came after the run that counts
	for deed := range s.Deeds(ctx) {
		run := deed.Run
		switch {
		case run == nil:
			if deed.Path != "" && seen&runner.Test == 0 && !slices.Contains(edits, deed.Path) {
				edits = append(edits, deed.Path)
			}
		case run.Kind == runner.Commit:
			if run.Result != runner.Failed {
				sum.Commits = append(sum.Commits, summaryOf(deed))
			}
		case seen&run.Kind == 0 && !run.Aside && !run.Elsewhere:
			if run.Kind == runner.Test || sinceCheck < 0 && run.Kind&runner.Checks != 0 {
				sinceCheck = len(edits)
			}
			seen |= run.Kind
			sum.LastRuns = append(sum.LastRuns, summaryOf(deed))
		}
	}
	if sinceCheck >= 0 {
		edits = edits[:sinceCheck]
	}
	sum.EditedSince = edits
	slices.Reverse(sum.EditedSince)
	slices.Reverse(sum.LastRuns)
	slices.Reverse(sum.Commits)
	return sum
}

func summaryOf(d Deed) RunSummary {
	// The line is cut from a result, which it must not keep in memory.
	return RunSummary{d.Run.Kind.String(), d.Run.Command, d.Run.Result.String(), strings.Clone(d.Run.Line), d.Call.ID}
}
