package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/replay"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
	"github.com/sayswho-dev/sayswho/internal/callid"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/textfile"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A Replay puts saved runs through the gate, one at a time. Each has a record of its own in
// memory, which grows step by step, so that an answer is judged by what came before it.
type Replay struct {
	Project *project.Project
	// Keep, if it is set, is given the calls and the verdicts.
	Keep *gatekeeper.Gate
	// Name returns a path as the report shows it.
	Name func(path string) string
	// Progress may be nil.
	Progress func(stage string, done, total int)

	// children has the logs of subagents that are among the files, by their session.
	children map[string][]string
}

// Files replays each file. One that cannot be read is a problem in the report, and the
// error is for a failure of the store or an interrupt.
func (r Replay) Files(ctx context.Context, files []Saved) (*replay.Report, error) {
	report := &replay.Report{}
	files = r.withChildrenLast(files)
	for i, saved := range files {
		if r.Progress != nil {
			r.Progress("replaying", i, len(files))
		}
		err := saved.Err
		readWithParent := saved.parent != "" && r.children[saved.parent] == nil
		if err == nil && !readWithParent {
			err = r.file(ctx, saved, report)
		}
		_, isEmpty := errors.AsType[*transcript.NothingError](err)
		_, ofStore := errors.AsType[*store.Error](err)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case ofStore:
			return nil, err
		case err == nil:
			report.Summary.Files++
		case !isEmpty || !saved.Found:
			report.Problems = append(report.Problems, replay.Problem{File: r.Name(saved.Path), Message: err.Error()})
		}
	}
	report.Finish()
	return report, nil
}

// withChildrenLast notes the logs of subagents, and puts them after the others. One is
// replayed by itself only if its session was not there to take it in.
func (r *Replay) withChildrenLast(files []Saved) []Saved {
	r.children = map[string][]string{}
	var first, last []Saved
	for _, saved := range files {
		saved.parent = parentOf(saved.Path)
		if saved.parent == "" {
			first = append(first, saved)
			continue
		}
		last = append(last, saved)
		r.children[saved.parent] = append(r.children[saved.parent], saved.Path)
	}
	return append(first, last...)
}

func (r Replay) file(ctx context.Context, saved Saved, report *replay.Report) error {
	beside := readSubagents(subagentLogs(saved.Path))
	name := r.Name(saved.Path)
	file, err := readRuns(saved.Path, func(run *transcript.Run) error {
		if run.Subagent && saved.Found || len(run.Steps) == 0 {
			return nil // a subagent reports to its agent, not to the user
		}
		s := &replay.Session{Session: run.Session, File: name, Format: run.Format, Dir: cmp.Or(run.Dir, r.Project.Root())}
		if s.Session == "" {
			s.Session = fmt.Sprintf("%s:%d", filepath.Base(saved.Path), run.Steps[0].Line)
		}
		if r.Keep != nil && run.Session == "" {
			s.Session += "@" + digest(saved.Path)[:8] // files in other folders may have its name
		}
		subagents := beside
		if saved.parent == "" {
			subagents = slices.Concat(beside, readSubagents(r.children[run.Session]))
			delete(r.children, run.Session)
		}
		if err := r.run(ctx, s, withSubagents(stepsOf(run), subagents)); err != nil {
			return err
		}
		report.Sessions = append(report.Sessions, s)
		return nil
	})
	if err == nil && file.Skipped > 0 {
		report.Notes = append(report.Notes, replay.Problem{File: name, Message: file.Damage()})
	}
	return err
}

// readRuns calls each for the runs of a file.
func readRuns(path string, each func(*transcript.Run) error) (*transcript.File, error) {
	f, err := textfile.OpenPath(path, textfile.Transcript)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	file := transcript.Open(f, host.Formats())
	for run, err := range file.Runs() {
		if err == nil {
			err = each(run)
		}
		if err != nil {
			return nil, err
		}
	}
	return file, nil
}

func readSubagents(logs []string) []*transcript.Run {
	var runs []*transcript.Run
	for _, path := range logs {
		// What cannot be read of a subagent leaves only its report, which proves nothing.
		_, _ = readRuns(path, func(run *transcript.Run) error {
			runs = append(runs, run)
			return nil
		})
	}
	return runs
}

// run fills in a session from its steps.
func (r Replay) run(ctx context.Context, s *replay.Session, steps []step) error {
	setKeptTimes(steps, time.Now())
	if err := r.name(ctx, s.Session, steps); err != nil {
		return err
	}
	g := r.Project.GateForSaved()
	keys := keyring{}
	var answered []time.Time
	s.Lines = map[string]int{}
	for _, next := range steps {
		var err error
		if next.Kind == transcript.Answer {
			err = judgeSaved(ctx, g.Gate, s, next)
			answered = append(answered, next.keptAt)
		} else {
			err = recordSaved(ctx, g.Gate, keys.entry(next, s.Session))
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", next.Line, err)
		}
		if next.Time.After(s.Time) {
			s.Time = next.Time
		}
		if next.Kind == transcript.Call {
			s.Calls++
			s.Lines[next.id] = next.Line
		}
		if next.Kind == transcript.Prompt {
			g.BeginTurn()
		}
		if next.Kind == transcript.Prompt && s.Prompt == "" {
			s.Prompt = wording.Gist(g.Redact(ownWords(next.Text)), 120)
		}
	}
	s.Record = g.Session(s.Session).Summary(ctx)
	s.DropUnnamedLines()
	if r.Keep == nil {
		return nil
	}
	return g.CopyVerdicts(ctx, r.Keep, answered)
}

// name gives an id to each call that has none: the one that it is kept under, or else one
// that is the same in every replay.
func (r Replay) name(ctx context.Context, session string, steps []step) error {
	var calls []*step
	for i := range steps {
		if steps[i].Kind == transcript.Call {
			calls = append(calls, &steps[i])
		}
	}
	var kept []gate.Invocation
	if r.Keep != nil {
		var err error
		if kept, err = importSteps(ctx, r.Keep, steps, session); err != nil {
			return err
		}
	}
	for n, c := range calls {
		switch {
		case c.id != "":
		case kept != nil:
			c.id = kept[n].ID
		default:
			c.id = callid.Of(fmt.Sprint(session, "#", n))
		}
	}
	return nil
}

// recordSaved keeps a call whose result cannot be taken as one with no result, as the rest
// of the run is no worse for it.
func recordSaved(ctx context.Context, g *gatekeeper.Gate, e recorder.Entry) error {
	_, err := g.Restore(ctx, []recorder.Entry{e})
	if err != nil && !e.IsPrompt {
		e.Result = nil
		e.NoResult = true
		_, err = g.Restore(ctx, []recorder.Entry{e})
	}
	return err
}

func judgeSaved(ctx context.Context, g *gatekeeper.Gate, s *replay.Session, answer step) error {
	e, err := g.CheckCited(ctx, gate.Request{
		Session: s.Session, Answer: []byte(result.Printable(answer.Text)),
		Note: fmt.Sprint("replay: line ", answer.Line), Key: fmt.Sprint("replay ", answer.Line, " ", len(s.Answers)),
	}, answer.Citations)
	if err != nil {
		return err
	}
	s.Answers = append(s.Answers, replay.Answer{
		Line: answer.Line, Text: e.Answer, Verdict: e.Verdict, Verifier: e.Verifier, SentBack: answer.sentBack,
	})
	return nil
}

// ownWords returns a prompt without the tagged blocks that hosts put before the user's words.
func ownWords(prompt string) string {
	for {
		prompt = strings.TrimSpace(prompt)
		rest, tagged := strings.CutPrefix(prompt, "<")
		tag := rest[:max(0, strings.IndexAny(rest, "> "))]
		_, after, closed := strings.Cut(rest, "</"+tag+">")
		if !tagged || !closed {
			return prompt
		}
		prompt = after
	}
}
