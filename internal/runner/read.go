package runner

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/shell"
)

// A Line is a command line, with what each of its steps was asked to do.
type Line struct{ steps []*step }

// NewLine reads a script.
func NewLine(script shell.Script, own Commands) Line {
	var l Line
	for _, pipeline := range script.Steps {
		l.steps = append(l.steps, newStep(pipeline, own))
	}
	return l
}

// MayRun reports whether the line may hold a run. If not, its outcome need not be read.
func (l Line) MayRun() bool {
	return slices.ContainsFunc(l.steps, func(s *step) bool { return s.isRun() || s.task })
}

// Events lists the runs of a line and its changes to files, in order. A step that was
// never reached, or that ran nothing, is no run. stashed says that the line began with
// the working tree's changes put aside.
func (l Line) Events(o Outcome, stashed bool) []Event {
	o.Output = Plain(o.Output)
	r := &reading{Line: l, Outcome: o, marks: marksIn(o.Output)}
	r.plan()
	r.bySigns()
	r.byDiagnostics()
	r.byStatus()

	var events []Event
	reached := true
	for i, s := range l.steps {
		reached = s.Link != shell.OnSuccess || reached && !r.stops(i-1)
		stashed = stashing(s.command, stashed)
		if reached {
			events = append(slices.DeleteFunc(events, s.removes), s.changes()...)
		}
		for _, t := range r.trials {
			if t.step == i && !t.void && (reached || t.signed) {
				t.Aside = stashed && t.Kind&Checks != 0
				if t.implied && t.Result == Unknown {
					t.Also = 0 // it may not have run at all
				}
				events = append(events, Event{Run: &t.Run})
			}
		}
	}
	return events
}

var escapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`) })

// Plain returns output without its colours, and with a line for each that was overwritten.
func Plain(output string) string {
	if strings.Contains(output, "\x1b") {
		output = escapes().ReplaceAllString(output, "")
	}
	return strings.ReplaceAll(strings.ReplaceAll(output, "\r\n", "\n"), "\r", "\n")
}

// A reading is a line and its outcome, while results are given to its steps.
type reading struct {
	Line
	Outcome
	marks  []mark
	trials []*trial
}

// A trial is a run whose result is being settled.
type trial struct {
	Run
	step int
	// signed is set once the output is known to have a runner's word on it.
	signed bool
	// implied is set if its step does not name its kind.
	implied bool
	// void is set if it ran nothing.
	void bool
}

func (t *trial) settle(result Result, line string) {
	t.Result = result
	t.Line = line
}

// plan makes a trial for each kind that a step names. A task gets one for each other kind
// that the output shows too, or that it may stand for.
func (r *reading) plan() {
	var named, shown Kind
	for _, s := range r.steps {
		named |= s.kinds
	}
	for _, m := range r.marks {
		if m.role <= piece && len(m.kinds.Each()) == 1 && (m.tally != tally{} || m.line != "OK") {
			shown |= m.kinds & Checks
		}
	}
	for i, s := range r.steps {
		kinds := s.kinds
		if s.task || s.kinds == Commit || s.kinds == Push { // git runs hooks
			kinds |= shown &^ named
		}
		if s.open {
			kinds |= Checks &^ named
		}
		for _, kind := range (kinds &^ s.skips).Each() {
			run := Run{Kind: kind, Also: s.also, Command: s.String(), Dir: s.Dir, Languages: s.languages}
			run.Scope = s.scope
			run.Only = s.only
			run.Elsewhere = s.elsewhere
			r.trials = append(r.trials, &trial{Run: run, step: i, implied: s.kinds&kind == 0})
		}
	}
}

func (r *reading) trialsThat(fit func(*trial) bool) []*trial {
	return slices.DeleteFunc(slices.Clone(r.trials), func(t *trial) bool { return !fit(t) })
}

// marksOf lists the marks that a kind of run may have printed, in some roles.
func (r *reading) marksOf(kind Kind, roles ...role) []mark {
	return slices.DeleteFunc(slices.Clone(r.marks), func(m mark) bool {
		return m.kinds&kind == 0 || !slices.Contains(roles, m.role)
	})
}

// bySigns settles the trials of which their runners have spoken.
func (r *reading) bySigns() {
	for _, kind := range (Checks | Commit | Push).Each() {
		trials := r.trialsThat(func(t *trial) bool {
			s := r.steps[t.step]
			return t.Kind == kind && (s.task || !t.implied || s.kinds != 0) // what a code host shows may be old
		})
		marks := r.marksOf(kind, summary, piece)
		decisive, found := r.deciding(marks)
		isIdle := !found && len(r.marksOf(kind, idle)) > 0
		isEmpty := kind == Test && ranNoTest(marks)
		for _, t := range trials {
			s := r.steps[t.step]
			isShared := found && decisive.kinds != kind
			switch {
			case isEmpty && len(s.filters) > 0 && marks[0].role == piece:
				t.signed = len(trials) == 1 // the pieces that ran some may have been cut off
			case isIdle, isEmpty:
				t.void = len(trials) == 1
			case !found, isShared && t.implied:
			case decisive.result == Failed:
				t.signed = len(trials) == 1
				if r.isToBlame(t, trials, marks) {
					t.settle(Failed, decisive.line)
				}
			default:
				t.signed = len(trials) == 1
				// What a filter leaves out may be a failure.
				if decisive.role == summary || copiers.HasAll(s.filters) && !r.Unfinished {
					t.settle(decisive.result, decisive.line)
				}
			}
			if kind == Test && len(trials) == 1 && found && (len(s.filters) == 0 || decisive.role == summary && !s.hasManySummaries()) {
				t.Counts, t.Passes = countsOf(marks, r.Output)
			}
		}
	}
}

// ranNoTest reports whether every summary counts no test that passed or failed.
func ranNoTest(marks []mark) bool {
	return len(marks) > 0 && !slices.ContainsFunc(marks, func(m mark) bool {
		return m.result != Unknown || m.tally.passes() > 0
	})
}

// deciding picks the mark that says how a kind of run went. Its result is Unknown if a
// failure is followed by a summary that passes, as after a retry or in a test of a runner.
func (r *reading) deciding(marks []mark) (decisive mark, found bool) {
	for _, m := range marks {
		switch {
		case m.result == Unknown:
			continue
		case decisive.result == Failed && m.result == Passed:
			// Jest counts the files that failed to load on one line, and the tests on the next.
			isSameSummary := m.row == decisive.row+1 && m.sign != decisive.sign
			if m.role == summary && !r.Failed && !m.prefixed && !isSameSummary {
				return mark{sign: m.sign}, true
			}
		case decisive.result == m.result && m.tally == (tally{}) && (m.line == "FAIL" || decisive.tally != tally{}):
			// The line before it says more.
		default:
			decisive = m
		}
		found = true
	}
	return decisive, found
}

// isToBlame reports whether a failure is that of one trial among those of its kind.
// Their output cannot be told apart, so it goes to the last, unless something passed after it.
func (r *reading) isToBlame(t *trial, trials []*trial, marks []mark) bool {
	if len(trials) == 1 {
		return true
	}
	isMixed := slices.ContainsFunc(marks, func(m mark) bool { return m.result == Passed })
	between := r.steps[trials[0].step : t.step+1]
	isChain := !slices.ContainsFunc(between[1:], func(s *step) bool { return s.Link != shell.OnSuccess })
	changes := slices.ContainsFunc(between, func(s *step) bool { return rewrites(s.command) })
	return t == trials[len(trials)-1] && !changes && (isChain && r.Failed || !isMixed && t.Kind == Test)
}

// byDiagnostics gives the errors of a compiler or a linter to the one trial that can
// have printed them.
func (r *reading) byDiagnostics() {
	if slices.ContainsFunc(r.trials, func(t *trial) bool { return t.signed && t.Result != Passed }) {
		return
	}
	silent := r.trialsThat(func(t *trial) bool {
		return !t.signed && !t.implied && !r.succeeded(t.step) && len(r.marksOf(t.Kind, diagnostic)) > 0
	})
	printsOthers := slices.ContainsFunc(r.steps, func(s *step) bool { return list("cat grep rg git").Has(s.command.Program) })
	// Of several, the first fails and the others are not reached, or fail for the same fault.
	if len(silent) == 0 || printsOthers || silent[0].Kind != Build && len(silent) > 1 {
		return
	}
	t := silent[0]
	t.signed = true
	t.settle(Failed, r.marksOf(t.Kind, diagnostic)[0].line)
}

// byStatus settles by the exit status what the output has left open.
func (r *reading) byStatus() {
	unstarted := !slices.ContainsFunc(r.trials, func(t *trial) bool { return t.signed }) && neverStarted(r.Output)
	for _, t := range r.trials {
		s := r.steps[t.step]
		line, failed := r.failure(t)
		isAlone := len(s.kinds.Each()) == 1
		switch {
		case t.Result == Passed && failed && isAlone && !t.implied && !r.hasFailure(t.step):
			t.settle(Unknown, "") // as when the tests pass, and their coverage is too low
		case t.signed:
		case unstarted && (failed || !r.succeeded(t.step)):
			t.void = failed || r.Failed && len(r.marks) == 0
		case t.implied || s.guessed || t.Result != Unknown:
		case failed && isAlone:
			t.settle(Failed, line)
			t.Vague = true
		case !failed && (r.succeeded(t.step) && !unstarted || r.isQuiet(t)):
			t.settle(Passed, "")
		}
	}
}

// isQuiet reports whether a compiler or a linter printed nothing, through a pipe that
// would have shown it.
func (r *reading) isQuiet(t *trial) bool {
	s := r.steps[t.step]
	isShown := s.command.Output == "" && (copiers + " head").HasAll(s.filters)
	return t.Kind&static != 0 && isShown && !r.Failed && !r.Unfinished && !s.Unsure && strings.TrimSpace(r.Output) == ""
}

// succeeded reports whether a step is known to have exited with 0: it is not piped, and
// "&&" leads from it to a step that ran, or to the end of a line that succeeded.
func (r *reading) succeeded(i int) bool {
	s := r.steps[i]
	if len(s.filters) > 0 || s.Unsure || s.Link == shell.OnFailure {
		return false
	}
	for next := i + 1; next < len(r.steps); next++ {
		if r.steps[next].Link != shell.OnSuccess {
			return false
		}
		if slices.ContainsFunc(r.trials, func(t *trial) bool { return t.step == next && t.signed && !t.implied }) {
			return true
		}
	}
	// Not every host tells the status, so it is not believed against the output.
	isDoubted := slices.ContainsFunc(r.marks, func(m mark) bool { return m.result == Failed && m.role != piece })
	return !r.Failed && !r.Unfinished && !isDoubted
}

// failure reports whether a trial's step is known to have exited with another status
// than 0, and returns the line that says so, if one does.
func (r *reading) failure(t *trial) (line string, failed bool) {
	s := r.steps[t.step]
	tasks := slices.DeleteFunc(slices.Clone(r.steps), func(other *step) bool { return !other.task && !other.isRun() })
	for _, m := range r.marksOf(t.Kind, status) {
		isNamed := slices.ContainsFunc(s.names, func(name string) bool { return strings.Contains(m.line, name) })
		if (s.task || m.kinds == t.Kind) && (len(tasks) == 1 || isNamed || m.kinds == t.Kind) {
			return m.line, true
		}
	}
	return "", r.Failed && len(s.filters) == 0 && r.culprit() == t.step
}

// culprit returns the one step that can have given a failed line its status, or -1.
func (r *reading) culprit() int {
	found := -1
	for i, s := range slices.Backward(r.steps) {
		last := s.Commands[len(s.Commands)-1]
		verb, _ := verbOf(last)
		isHarmless := harmless.Has(last.Program) || last.Program == "git" && verb == "add"
		if !isHarmless && !r.succeeded(i) {
			if found >= 0 || s.Unsure {
				return -1
			}
			found = i
		}
		if s.Link != shell.OnSuccess {
			break
		}
	}
	return found
}

// stops reports whether a step is known to have kept what follows its "&&" from running.
func (r *reading) stops(i int) bool {
	return i >= 0 && len(r.steps[i].filters) == 0 && r.hasFailure(i)
}

func (r *reading) hasFailure(step int) bool {
	return slices.ContainsFunc(r.trials, func(t *trial) bool { return t.step == step && t.Result == Failed })
}
