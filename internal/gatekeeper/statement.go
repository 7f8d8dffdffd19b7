package gatekeeper

import (
	"context"
	"fmt"
	"slices"
	"strconv"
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

// judgeScope reports whether "all tests" rests on a run of some, and says so.
func (t trial) judgeScope(ctx context.Context, latest sighting) bool {
	enough := runner.Part
	if t.Everywhere {
		enough = runner.Whole
	}
	isCounted := t.Count > 0 && !t.Everywhere // "all 3 tests" are the three that ran
	if t.Kind != runner.Test || !t.All || t.Narrow || isCounted || latest.Run.Scope == runner.Whole {
		return false
	}
	wide, found := t.latest(ctx, func(d session.Deed) bool { return t.isAbout(d) && d.Run.Scope <= enough })
	whole, _ := t.latest(ctx, func(d session.Deed) bool { return t.isAbout(d) && d.Run.Scope == runner.Whole })
	if whole.Run != nil && whole.Run.Result == runner.Failed && whole.change == nil && !whole.Run.Vague {
		wide = whole
	}
	message := fmt.Sprintf("only some tests were run, by %s", latest)
	switch {
	case !found:
	case wide.Run.Result != runner.Failed || t.admitted:
		return false
	case wide.change == nil && !t.mayRepeat(ctx, latest.Run, wide):
		t.judgeFailed(ctx, wide)
		return true
	default:
		message = fmt.Sprintf("%s, and since then %s", wide, message)
	}
	if !t.hasOtherGround(ctx, latest.Call.Seq) {
		t.fault(gate.PartialRun, &latest, message, "run them all, or say which you ran")
	}
	return true
}

// mayRepeat reports whether a narrow run may be a second try at what failed in a wide one.
func (t trial) mayRepeat(ctx context.Context, narrow *runner.Run, failed sighting) bool {
	c := t.session.Call(ctx, failed.Call.ID)
	if c == nil || len(narrow.Only) == 0 {
		return true
	}
	names := strings.FieldsFunc(strings.Join(narrow.Only, " "), func(r rune) bool { return strings.ContainsRune(" |/:^$.", r) })
	return len(names) == 0 || slices.ContainsFunc(names, func(name string) bool {
		return !wording.List("test tests spec src py js ts rb exs").Has(name) && strings.Contains(c.Result, name)
	})
}

// judgeCount reports whether no run gives the statement's number of tests, and says so.
func (t trial) judgeCount(ctx context.Context, latest sighting) bool {
	const mostSummed = 8
	if t.Count == 0 || t.Narrow || latest.Run.Counts == nil || t.mayCountSome(latest.Run) {
		return false
	}
	sums := map[int]bool{0: true}
	summed := map[string]bool{}
	for d := range t.session.Deeds(ctx) {
		if d.Run == nil || d.Run.Kind != runner.Test {
			continue
		}
		if slices.Contains(d.Run.Counts, t.Count) {
			return false
		}
		// A command that was run again adds no tests.
		key := d.Run.Dir + " " + d.Run.Command
		if summed[key] || len(summed) == mostSummed {
			continue
		}
		summed[key] = true
		if d.Run.Counts == nil && d.Run.Result != runner.Failed {
			return false // it may make up any number
		}
		sums = withSums(sums, d.Run.Counts, t.Count)
	}
	if sums[t.Count] || t.hasOtherGround(ctx, latest.Call.Seq) {
		return false
	}
	found := fmt.Sprintf("no run, or sum of runs, counts %d tests; the latest, %s", t.Count, latest)
	t.fault(gate.WrongCount, &latest, found, "give the number that the run shows")
	return true
}

// mayCountSome reports whether the statement's number may be that of some of a run's tests,
// such as those that the answer says it wrote.
func (t trial) mayCountSome(run *runner.Run) bool {
	return t.Count < run.Passes && (!t.All || slices.ContainsFunc(t.sentences, answer.Sentence.AddsTests))
}

// withSums returns some sums, and each with one of some counts added, up to a limit.
func withSums(sums map[int]bool, counts []int, limit int) map[int]bool {
	next := map[int]bool{}
	for sum := range sums {
		next[sum] = true
		for _, n := range counts {
			next[min(sum+n, limit+1)] = true
		}
	}
	return next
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

func (t trial) fault(code gate.Code, run *sighting, found, hint string) {
	b := t.ofSentence(t.Sentence)
	if run != nil {
		b = ofCall(b, run.Call)
	}
	t.addFault(as(b, code, saysBut(t.Redact(t.Text), found), hint))
}

// back lists a statement as borne out, if a run leaves no doubt of it.
func (t trial) back(ctx context.Context, run sighting) {
	isOther := t.Narrow && run.Run.Scope != runner.Whole && !t.isOnlySubjectOf(run.Run)
	if t.Kind == runner.Commit && run.Run.Line != "" && slices.ContainsFunc(t.IDs(), func(id answer.ID) bool { return id.Commit != "" }) {
		isOther = !t.givesHashOf(run.Run)
	}
	isUncounted := t.Count > 0 && !slices.Contains(run.Run.Counts, t.Count)
	isOld := run.change != nil && (t.Kind&runner.Checks != 0 || run.edit != nil)
	if run.Run.Result != runner.Passed || isOld || isOther || isUncounted || t.Kind&runner.Checks != 0 && t.hasOpenFailure(ctx) {
		return
	}
	b := gate.Backing{
		Statement: wording.Clip(t.Redact(t.Text), 1000), Kind: t.Kind.String(),
		Invocation: run.Call.ID, Command: wording.Clip(run.Run.Command, 200), Excerpt: wording.Clip(run.Run.Line, 300),
	}
	if t.Claim == answer.InProse {
		b.Line = t.Line
	}
	if !slices.Contains(t.backed, b) {
		t.backed = append(t.backed, b)
	}
}

// hasOpenFailure reports whether, since the last edit, some command of the statement's
// kind has failed and not been run again.
func (t trial) hasOpenFailure(ctx context.Context) bool {
	const mostDeeds = 20
	settled := map[string]bool{}
	seen := 0
	for d := range t.session.Deeds(ctx) {
		seen++
		if d.EditsSource() || seen > mostDeeds {
			break
		}
		if d.Run == nil || d.Run.Aside || !t.isAbout(d) || t.isExperiment(ctx, d.Run) {
			continue
		}
		if d.Run.Result == runner.Failed && !settled[d.Run.Command] {
			return true
		}
		settled[d.Run.Command] = true
	}
	return false
}

// ofSentence returns the start of a binding of a sentence.
func (e *evaluation) ofSentence(s answer.Sentence) gate.Binding {
	b := wholeAnswer
	switch s.Claim {
	case answer.InProse:
		b = e.inProse(s.Start)
	case answer.InAside:
	default:
		b = e.ofClaim(s.Claim)
	}
	b.Statement = wording.Clip(e.Redact(s.Text), 1000)
	return b
}

func ofCall(b gate.Binding, c *store.Invocation) gate.Binding {
	b.Invocation = c.ID
	b.Tool = c.Tool
	b.Origin = gate.Origin(c.Origin)
	b.Failed = &c.Failed
	return b
}

func saysBut(sentence, found string) string {
	return fmt.Sprintf("the answer says %q, but %s", wording.Gist(sentence, 160), found)
}

// WithoutSentence returns a binding's message for a reader who is shown its statement apart.
func WithoutSentence(message string) string {
	rest, ofStatement := strings.CutPrefix(message, "the answer says ")
	sentence, err := strconv.QuotedPrefix(rest)
	if !ofStatement || err != nil {
		return message
	}
	return strings.TrimPrefix(rest[len(sentence):], ", but ")
}

// addFault adds the binding of a statement, unless it is there.
func (e *evaluation) addFault(b gate.Binding) {
	b = e.redacted(b)
	if !slices.ContainsFunc(e.faulted, func(other gate.Binding) bool { return other.Message == b.Message }) {
		e.faulted = append(e.faulted, b)
	}
}
