package session

import (
	"cmp"
	"context"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/runner"
	"github.com/sayswho-dev/sayswho/internal/shell"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A Deed is one thing that the agent did: a run, which may be a commit or a push, or else
// an edit. An edit has no Path if the call does not tell which files it changed.
type Deed struct {
	runner.Event
	// Call is without its result.
	Call *store.Invocation
}

// EditsSource reports whether the deed is an edit of a file that is known to be code.
func (d Deed) EditsSource() bool {
	return d.Run == nil && d.Path != "" && filekind.Of(d.Path).Class == filekind.Code
}

// IsLog reports whether a file has a name under which output is saved.
func IsLog(name string) bool { return wording.List(".log .out .output").Has(path.Ext(name)) }

// Deeds yields what the agent did, the newest first. It reads no result before it must,
// so a caller that wants the latest run pays for little else.
func (s *Session) Deeds(ctx context.Context) iter.Seq[Deed] {
	return func(yield func(Deed) bool) {
		rows := s.Rows(ctx)
		for i := len(rows) - 1; i >= 0; i-- {
			events, known := s.events[rows[i].ID]
			if !known {
				if len(s.calls) >= fewRows {
					s.loadAll(ctx)
				}
				events = s.eventsOf(ctx, i)
				s.events[rows[i].ID] = events
			}
			for _, event := range slices.Backward(events) {
				if !yield(Deed{Event: event, Call: &rows[i]}) {
					return
				}
			}
		}
	}
}

// eventsOf reads the ith row.
func (s *Session) eventsOf(ctx context.Context, i int) []runner.Event {
	row := &s.Rows(ctx)[i]
	use := host.UseOf(row.Tool, row.Arguments)
	var events []runner.Event
	switch {
	case row.Kind != store.Tool:
	case use.Action == host.Shell:
		return s.shellEvents(ctx, i, use)
	case use.Action == host.Edit && !row.Failed:
		for _, name := range use.Paths {
			events = append(events, runner.Event{Path: strings.ReplaceAll(name, `\`, "/")})
		}
	case use.Action == host.Unknown:
		// A tool such as run_tests is a run, whose result has a form that we do not know.
		for _, kind := range runner.KindsOfName(row.Tool).Each() {
			events = append(events, runner.Event{Run: &runner.Run{Kind: kind, Command: row.Tool}})
		}
	}
	return events
}

func (s *Session) shellEvents(ctx context.Context, i int, use host.Use) []runner.Event {
	row := &s.Rows(ctx)[i]
	script, _ := shell.Parse(use.Command)
	line := runner.NewLine(script, s.Commands)
	outcome := runner.Outcome{Failed: row.Failed, Unfinished: true}
	if line.MayRun() {
		outcome = s.outcomeOf(ctx, i, use)
	}
	stashed := line.MayRun() && s.stashedBefore(ctx, i)
	events := line.Events(outcome, stashed)
	isSettled := slices.ContainsFunc(events, func(e runner.Event) bool { return e.Run != nil && e.Run.Result != runner.Unknown })
	if log := line.Log(); log != "" && !isSettled {
		if logged := s.shownOf(ctx, i, log); logged != "" {
			events = line.Events(runner.Outcome{Output: logged, Unfinished: true}, stashed)
		}
	}
	for _, event := range events {
		if event.Run != nil {
			event.Run.Dir = shell.Within(cmp.Or(use.Dir, "."), event.Run.Dir)
		}
	}
	return events
}

// outcomeOf returns what the command of the ith row gave, there and in later calls that
// asked after it.
func (s *Session) outcomeOf(ctx context.Context, i int, use host.Use) runner.Outcome {
	rows := s.Rows(ctx)
	c := s.Call(ctx, rows[i].ID)
	if c == nil || c.Root == nil {
		return runner.Outcome{Unfinished: true}
	}
	o := runner.Outcome{Output: c.Printed(), Failed: c.Failed}
	opening := o.Output[:min(len(o.Output), 400)]
	o.Unfinished = use.Background || strings.Contains(opening, "running in background") ||
		strings.Contains(opening, "Process running with session")
	if !o.Unfinished {
		return o
	}
	for _, row := range rows[i+1:] {
		poll := host.UseOf(row.Tool, row.Arguments)
		if poll.Action != host.Poll || poll.Process == "" || !strings.Contains(opening, poll.Process) {
			continue
		}
		o.Output += "\n" + s.printedBy(ctx, row.ID)
	}
	return o
}

// shownOf returns what the calls after the ith printed of a log, until one did more with it.
func (s *Session) shownOf(ctx context.Context, i int, log string) string {
	var shown []string
	for _, row := range s.Rows(ctx)[i+1:] {
		if !strings.Contains(row.Arguments, log) {
			continue
		}
		script, _ := shell.Parse(host.UseOf(row.Tool, row.Arguments).Command)
		if !runner.NewLine(script, nil).Shows(log) {
			break
		}
		shown = append(shown, s.printedBy(ctx, row.ID))
	}
	return strings.Join(shown, "\n")
}

func (s *Session) printedBy(ctx context.Context, id string) string {
	if c := s.Call(ctx, id); c != nil && c.Root != nil {
		return c.Printed()
	}
	return ""
}

// MayHaveRun reports whether a call after some other may hold a kind of run that is no deed.
func (s *Session) MayHaveRun(ctx context.Context, kind runner.Kind, after int64) bool {
	for _, row := range slices.Backward(s.Rows(ctx)) {
		if row.Seq <= after {
			break
		}
		use := host.UseOf(row.Tool, row.Arguments)
		output := func() string { return s.printedBy(ctx, row.ID) }
		if row.Kind == store.Tool && use.Action == host.Unknown && runner.ToolMayHide(kind, row.Tool, host.Strings(row.Arguments), output) {
			return true
		}
		script, _ := shell.Parse(use.Command)
		// What is run for a variable's value is no step of the script.
		isCaptured := strings.Contains(use.Command, "$(") && runner.Passes(output())&kind != 0
		if isCaptured || runner.NewLine(script, s.Commands).MayHide(kind, output) {
			return true
		}
	}
	return false
}

// IsOutput reports whether a call's result is what a command printed, and not the text of a file.
func (s *Session) IsOutput(ctx context.Context, c *Call) bool {
	isSource := func(r Read) bool { return !IsLog(r.Paths[0]) }
	return host.UseOf(c.Tool, c.Arguments).Action == host.Shell && !slices.ContainsFunc(s.readsBy(ctx, c), isSource)
}

// Printed returns all the text of a result, whichever stream it came on.
func (c *Call) Printed() string {
	var parts []string
	for n := range texts(c.Root) {
		parts = append(parts, n.Value)
	}
	return strings.Join(parts, "\n")
}

// stashedBefore reports whether the working tree's changes were put aside when the ith
// row began. A stash that is never brought back, or that is followed by an edit, is
// where the work went on.
func (s *Session) stashedBefore(ctx context.Context, i int) bool {
	if s.stashed != nil {
		return s.stashed[i]
	}
	rows := s.Rows(ctx)
	s.stashed = make([]bool, len(rows))
	since := -1
	for n, row := range rows {
		if since < 0 && !strings.Contains(row.Arguments, "stash") {
			continue
		}
		use := host.UseOf(row.Tool, row.Arguments)
		script, _ := shell.Parse(use.Command)
		stashed := runner.Stashing(script, since >= 0)
		switch {
		case use.Action == host.Edit:
			since = -1
		case stashed && since < 0:
			since = n
		case !stashed && since >= 0:
			for between := since + 1; between <= n; between++ {
				s.stashed[between] = true
			}
			since = -1
		}
	}
	return s.stashed[i]
}
