package gatekeeper

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/runner"
	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A sighting is a run, with what has happened to the files since. It takes a sure edit to
// doubt a run that passed, and only a possible one to doubt that a failure still stands.
type sighting struct {
	session.Deed
	// edit is the latest edit of source that the run looked at, or nil.
	edit *session.Deed
	// change is the latest deed that may have changed its result, or nil.
	change *session.Deed
}

// String names the call and the line that decides.
func (s sighting) String() string {
	text := fmt.Sprintf("`%s` in %s", wording.Gist(s.Run.Command, 100), s.Call.ID)
	if s.Run.Result != runner.Unknown {
		text += ", " + s.Run.Result.String()
	}
	switch {
	case s.Run.Line != "":
		text += fmt.Sprintf(" with %q", wording.Gist(s.Run.Line, 200))
	case s.Run.Result == runner.Failed:
		text += " by its exit status"
	}
	return text
}

// latest returns the newest run that fits.
func (e *evaluation) latest(ctx context.Context, fits func(session.Deed) bool) (s sighting, found bool) {
	var since []session.Deed
	for d := range e.session.Deeds(ctx) {
		if d.Run == nil {
			since = append(since, d)
			continue
		}
		if !d.Run.Aside && fits(d) && !e.isExperiment(ctx, d.Run) {
			return e.sight(ctx, d, since), true
		}
	}
	return s, false
}

// isExperiment reports whether a run failed on a file that is not the project's.
func (e *evaluation) isExperiment(ctx context.Context, run *runner.Run) bool {
	return run.Result == runner.Failed && slices.ContainsFunc(strings.Fields(run.Command), func(word string) bool {
		isInput := filekind.Of(word).Class == filekind.Code || slices.Equal(run.Only, []string{word})
		return isInput && e.files.IsScratch(ctx, word)
	})
}

func (e *evaluation) sight(ctx context.Context, run session.Deed, since []session.Deed) sighting {
	s := sighting{Deed: run}
	for i, d := range since {
		kind := filekind.Of(d.Path)
		// Projects in every language have shell scripts, which few of their checks look at.
		isRead := run.Run.Languages == nil && kind.Language != "shell" || slices.Contains(run.Run.Languages, kind.Language)
		isEdit := d.EditsSource() && isRead
		isInert := kind.Class == filekind.Prose || session.IsLog(d.Path)
		if !isEdit && (isInert || s.change != nil) || e.files.IsScratch(ctx, d.Path) {
			continue
		}
		s.change = &since[i]
		if isEdit {
			s.edit = &since[i]
			break
		}
	}
	return s
}

// isAbout reports whether a run is of what the statement speaks of.
func (t trial) isAbout(d session.Deed) bool {
	run := d.Run
	if t.Command != "" {
		return run.Kind == t.Kind && isCommand(run.Command, t.Command)
	}
	// A run of another kind can bear the statement out, but not refute it.
	return run.Kind == t.Kind || run.Also&t.Kind != 0 && run.Result != runner.Failed
}

// isCommand reports whether a command is one that an answer names, in full or by its tool.
func isCommand(command, named string) bool {
	words := strings.Fields(command)
	return !slices.ContainsFunc(strings.Fields(runner.Spelled(named)), func(word string) bool {
		return !slices.Contains(words, word)
	})
}

// mayShow reports whether a run could be what the statement rests on, by any stretch.
func (t trial) mayShow(d session.Deed) bool {
	run := d.Run
	if (run.Kind|run.Also)&t.Kind != 0 {
		return true
	}
	// A task that tests or builds has often compiled, and checked types.
	return t.Kind&(runner.Build|runner.Types) != 0 && run.Languages == nil && run.Kind&runner.Checks != 0
}
