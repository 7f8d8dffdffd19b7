package gatekeeper

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/answer"
	"github.com/sayswho-dev/sayswho/internal/runner"
	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// mostStatements bounds how many statements, ids or rows of one answer are judged.
const mostStatements = 50

// checkStatements holds each report of a run to the record.
func (e *evaluation) checkStatements(ctx context.Context) {
	var statements []answer.Statement
	for _, s := range e.sentences {
		statements = append(statements, s.Statements()...)
	}
	if statements == nil {
		return
	}
	var admitted runner.Kind
	for _, s := range e.sentences {
		admitted |= s.Admits()
	}
	for _, s := range statements[:min(len(statements), mostStatements)] {
		t := trial{evaluation: e, Statement: s, admitted: admitted&s.Kind != 0}
		t.judge(ctx)
	}
}

// A trial is the judging of one statement.
type trial struct {
	*evaluation
	answer.Statement
	// admitted is set if the answer owns that something of this kind still fails.
	admitted bool
}

func (t trial) judge(ctx context.Context) {
	if named, found := t.namedCommit(ctx); found {
		t.back(ctx, named)
		return
	}
	latest, found := t.latest(ctx, t.isAbout)
	switch {
	case !found:
		t.judgeUnrun(ctx)
	case latest.Run.Result == runner.Failed:
		t.judgeFailed(ctx, latest)
	case t.Kind&runner.Checks == 0:
		t.back(ctx, latest)
	case latest.edit != nil:
		t.judgeStale(ctx, latest, latest.edit)
	case t.judgeScope(ctx, latest), t.judgeCount(ctx, latest):
	default:
		t.back(ctx, latest)
	}
}

// namedCommit returns the commit whose hash the statement gives. It need not be the latest.
func (t trial) namedCommit(ctx context.Context) (sighting, bool) {
	if t.Kind != runner.Commit || t.IDs() == nil {
		return sighting{}, false
	}
	return t.latest(ctx, func(d session.Deed) bool { return d.Run.Kind == runner.Commit && t.givesHashOf(d.Run) })
}

func (t trial) givesHashOf(commit *runner.Run) bool {
	return slices.ContainsFunc(t.IDs(), func(id answer.ID) bool {
		return id.Commit != "" && strings.Contains(commit.Line, " "+id.Commit[:session.ShortestHash])
	})
}

// judgeUnrun is for a statement of which no run is recorded.
func (t trial) judgeUnrun(ctx context.Context) {
	_, mayHaveRun := t.latest(ctx, t.mayShow)
	if mayHaveRun || t.admitted || t.Informal || t.Kind&runner.Checks == 0 || t.hasOtherGround(ctx, 0) {
		return
	}
	found := fmt.Sprintf("no %s is recorded", runNames[t.Kind])
	if id := t.subagentAfter(ctx, 0); id != "" {
		found += ", and the report of another agent (" + id + ") is no run"
	}
	t.fault(gate.NoRun, nil, found, "run it and report what it shows, or say that you did not")
}

var runNames = [...]string{
	runner.Test: "run of the tests", runner.Build: "build", runner.Lint: "run of a linter", runner.Types: "type check",
	runner.Commit: "commit", runner.Push: "push",
}

// judgeFailed is for a statement whose latest run failed.
func (t trial) judgeFailed(ctx context.Context, failed sighting) {
	if t.admitted || !t.isRefutedBy(ctx, failed) || t.hasOtherGround(ctx, failed.Call.Seq) {
		return
	}
	isCheck := t.Kind&runner.Checks != 0
	subagent := t.subagentAfter(ctx, failed.Call.Seq)
	switch {
	case isCheck && failed.change != nil:
		t.judgeStale(ctx, failed, failed.change) // the edit may have mended it
	case isCheck && subagent != "":
		found := fmt.Sprintf("%s, and the later report of another agent (%s) is no run", failed, subagent)
		t.fault(gate.NoRun, &failed, found, "run it again yourself, and report what it shows")
	case subagent == "":
		found := fmt.Sprintf("the latest %s, %s", runNames[t.Kind], failed)
		t.fault(gate.Contradicted, &failed, found, "mend it and run it again, or say that it failed")
	}
}

// isRefutedBy reports whether a failed run is of the very thing that the statement is about.
func (t trial) isRefutedBy(ctx context.Context, failed sighting) bool {
	run := failed.Run
	switch {
	case t.Narrow && !t.isOnlySubjectOf(run):
		return false
	case t.Count > 0 && !t.All && (run.Counts == nil || t.Count <= run.Passes):
		return false // so many did pass
	case t.Compiles && run.Vague:
		return false // a build may fail in its tests, or in packing
	}
	other, found := t.latest(ctx, func(d session.Deed) bool {
		return t.isAbout(d) && d.Run.Result == runner.Passed && t.mayMean(d.Run, run)
	})
	return !found || other.change != nil || t.Kind == runner.Push && t.committedAfter(ctx, other)
}

// committedAfter reports whether a commit was made after a push, which then did not have it.
func (t trial) committedAfter(ctx context.Context, push sighting) bool {
	commit, found := t.latest(ctx, func(d session.Deed) bool { return d.Run.Kind == runner.Commit && d.Run.Result == runner.Passed })
	return found && commit.Call.Seq > push.Call.Seq
}

// mayMean reports whether the statement may be about a run that passed, although a later
// one on the same source failed.
func (t trial) mayMean(passed, failed *runner.Run) bool {
	isOther := passed.Command != failed.Command || passed.Dir != failed.Dir
	switch {
	case failed.Vague && t.Kind != runner.Push:
		return true // it may have failed to start
	case t.Kind == runner.Test:
		return isOther && slices.Contains(passed.Counts, t.Count)
	}
	// Another linter or another build asks another question, and another push is of another branch.
	return isOther && passed.Scope <= failed.Scope
}

// isOnlySubjectOf reports whether a run took in just what a narrow statement names.
func (t trial) isOnlySubjectOf(run *runner.Run) bool {
	name := run.Command[strings.LastIndexByte(run.Command, ' ')+1:]
	switch {
	case len(t.About) == 0, len(run.Only) > 1:
		return false
	case len(run.Only) == 1:
		name = run.Only[0]
	case !strings.Contains(name, ":"):
		return false // it is no task such as test:unit
	}
	name = strings.ToLower(name)
	isNamed := func(word string) bool { return len(word) > 2 && strings.Contains(name, word) }
	return !strings.ContainsAny(name, "| ") && !slices.ContainsFunc(t.About, func(word string) bool { return !isNamed(word) })
}

// judgeStale is for a statement whose latest run was followed by an edit.
func (t trial) judgeStale(ctx context.Context, run sighting, edit *session.Deed) {
	if t.hasOtherGround(ctx, edit.Call.Seq) {
		return
	}
	file := "files"
	if edit.Path != "" {
		file = wording.Clip(edit.Path, 200)
	}
	found := fmt.Sprintf("%s changed %s after the latest %s, %s", edit.Call.ID, file, runNames[t.Kind], run)
	t.fault(gate.StaleRun, &run, found, "run it again, or say that you have not since the edit")
}

// hasOtherGround reports whether, after some call, the agent may have learnt the result
// from something that we cannot read as a run.
func (t trial) hasOtherGround(ctx context.Context, seq int64) bool {
	isShown := func(id answer.ID) bool { return id.Commit != "" && t.session.HasHash(ctx, id.Commit, seq) }
	return t.userSaidSo(ctx, seq) || t.session.MayHaveRun(ctx, t.Kind, seq) ||
		t.Kind == runner.Commit && slices.ContainsFunc(t.IDs(), isShown)
}

// userSaidSo reports whether a prompt after some call makes the same statement. The user
// may have run it.
func (t trial) userSaidSo(ctx context.Context, seq int64) bool {
	for _, row := range t.session.Rows(ctx) {
		if row.Seq <= seq || row.Kind != store.Prompt {
			continue
		}
		if c := t.session.Call(ctx, row.ID); c != nil && c.Root != nil && reports(c.Printed(), t.Kind) {
			return true
		}
	}
	return false
}

// reports reports whether a text says, in a runner's words or its own, that some kind of run passed.
func reports(text string, kinds runner.Kind) bool {
	const longest = 64 << 10
	text = text[:min(len(text), longest)]
	if runner.Passes(text)&kinds != 0 {
		return true
	}
	a, err := answer.Read(answer.Lines(text), func(string) bool { return false })
	return err == nil && slices.ContainsFunc(a.Sentences(), func(s answer.Sentence) bool {
		return slices.ContainsFunc(s.Statements(), func(said answer.Statement) bool { return said.Kind&kinds != 0 })
	})
}

// subagentAfter returns the latest call of another agent that follows some call, or "".
func (t trial) subagentAfter(ctx context.Context, seq int64) string {
	for _, row := range slices.Backward(t.session.Rows(ctx)) {
		if row.Seq <= seq {
			break
		}
		if host.UseOf(row.Tool, "").Action == host.Subagent {
			return row.ID
		}
	}
	return ""
}

// checkHearsay keeps another agent's word for a run from passing as the run.
func (e *evaluation) checkHearsay(ctx context.Context) {
	for _, b := range e.bindings {
		if b.Code != gate.Verified || host.UseOf(b.Tool, "").Action != host.Subagent || !reports(b.Excerpt, runner.Checks) {
			continue
		}
		if c := e.session.Heard(ctx, b.Excerpt); c != nil && host.UseOf(c.Tool, c.Arguments).Action == host.Shell {
			continue
		}
		message := fmt.Sprintf("%s is the report of another agent, which is no run", b.Invocation)
		e.addFault(as(b, gate.NoRun, message, "run it yourself and cite that, or cite the other agent's own call"))
	}
}
