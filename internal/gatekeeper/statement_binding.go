package gatekeeper

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/answer"
	"github.com/sayswho-dev/sayswho/internal/runner"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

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
