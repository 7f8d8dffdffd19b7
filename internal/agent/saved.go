package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// A step is one of a saved run, as the hook would have taken it.
type step struct {
	transcript.Step
	// id is that of the call's receipt, if the agent was shown one.
	id string
	// sentBack says that the hook refused the answer.
	sentBack bool
	// keptAt is its time in a store that a replay fills.
	keptAt time.Time
}

// stepsOf takes out of a run what sayswho itself put in. Receipts become the ids of their
// calls, and repairs and verdicts on drafts are dropped, since they repeat inventions.
func stepsOf(run *transcript.Run) []step {
	s := &savedRun{known: map[string]bool{}}
	for _, next := range run.Steps {
		switch next.Kind {
		case transcript.Call:
			s.addCall(next)
		case transcript.Answer:
			s.steps = append(s.steps, step{Step: next})
		default:
			s.addWords(next)
		}
	}
	return s.steps
}

type savedRun struct {
	steps []step
	// known has the ids that steps have.
	known map[string]bool
}

func (s *savedRun) addCall(next transcript.Step) {
	if recorder.CheckTool(next.Call.Tool) != nil {
		next.Call.Tool = result.UnknownTool // a model may garble a name, and its host saves that too
	}
	c := next.Call
	if answer, ok := host.AnswerIn(c.Tool, c.Args); ok {
		refused := strings.Contains(c.Result, sentBack)
		if refused || !c.Failed {
			next.Kind = transcript.Answer
			next.Text = answer
			s.steps = append(s.steps, step{Step: next, sentBack: refused})
		}
		return
	}
	if checksDraft(c, c.Result) {
		return
	}
	s.steps = append(s.steps, step{Step: next})
	// The proxy's receipt is for this very result. That of run is for a record in another
	// form, and a command may also print the receipts of other sessions.
	for _, id := range result.ReceiptIDs(c.Result) {
		if host.UseOf(c.Tool, c.Args).Action == host.Unknown {
			s.give(id, len(s.steps)-1, next)
		} else {
			s.give(id, -1, next)
		}
	}
}

func (s *savedRun) addWords(next transcript.Step) {
	if strings.Contains(next.Text, sentBack) {
		if i := s.latest(func(t *step) bool { return t.Kind == transcript.Answer }); i >= 0 {
			s.steps[i].sentBack = true
		}
		return
	}
	if next.Kind == transcript.Context {
		for _, id := range result.ReceiptIDs(next.Text) {
			s.give(id, s.latest(func(t *step) bool { return isReceiptOf(t, id, next) }), next)
		}
		next.Text = result.WithoutReceipts(next.Text)
	}
	if strings.TrimSpace(next.Text) != "" {
		s.steps = append(s.steps, step{Step: next})
	}
}

// latest returns the index of the last step that fits, or -1. It does not look far, since
// a hook speaks soon after what it speaks of.
func (s *savedRun) latest(fits func(*step) bool) int {
	const reach = 500
	for i := len(s.steps) - 1; i >= max(0, len(s.steps)-reach); i-- {
		if fits(&s.steps[i]) {
			return i
		}
	}
	return -1
}

// isReceiptOf reports whether the receipt with an id in a hook's words is that of a call.
func isReceiptOf(t *step, id string, words transcript.Step) bool {
	if t.Kind != transcript.Call || t.id != "" {
		return false
	}
	if words.Call.ID != "" {
		return t.Call.ID == words.Call.ID
	}
	_, rest, _ := strings.Cut(words.Text, id+" records ")
	end := strings.IndexAny(rest, " ;")
	if end < 0 || !host.SameTool(rest[:end], t.Call.Tool) {
		return false
	}
	shown, quoted := strings.CutPrefix(rest[end:], " `")
	shown, _, _ = strings.Cut(shown, "`")
	// Hosts lay JSON out in different ways.
	bare := strings.NewReplacer(" ", "", "…", "")
	return !quoted || strings.HasPrefix(bare.Replace(gist(t.Call.Args)), bare.Replace(shown))
}

// give gives an id to the ith step. If there is none, the id stands for a call whose result
// is not known, so that an answer is not accused of inventing it.
func (s *savedRun) give(id string, i int, at transcript.Step) {
	if s.known[id] {
		return
	}
	s.known[id] = true
	if i >= 0 && s.steps[i].id == "" {
		s.steps[i].id = id
		return
	}
	at.Kind = transcript.Call
	at.Call = call.Call{Session: at.Call.Session, ID: id, Tool: result.UnknownTool, Uncaptured: true}
	s.steps = append(s.steps, step{Step: at, id: id})
}

// A keyring gives each call a key that does not depend on its place in the file, which
// may have grown since it was last read.
type keyring map[string]int

// entry returns a call or a prompt as it is recorded. session overrides the step's own.
func (k keyring) entry(s step, session string) recorder.Entry {
	c := s.Call
	c.Session = cmp.Or(session, c.Session)
	if s.Kind != transcript.Call {
		return recorder.Entry{IsPrompt: true, Time: s.keptAt, Call: gate.Call{Session: c.Session, Result: []byte(s.Text), Origin: gate.FromImport}}
	}
	key := digest(c.ID, c.Tool, c.Args, c.Result)
	k[c.Session+key]++
	if n := k[c.Session+key]; n > 1 {
		key = fmt.Sprint(key, "#", n)
	}
	return recorder.Entry{ID: s.id, Time: s.keptAt, Call: c.ForGate(gate.FromImport, key)}
}

// setKeptTimes gives each step the time at which it happened, or else one just after the step before.
// No two are the same, since a store orders calls and answers by nothing else.
func setKeptTimes(steps []step, now time.Time) {
	const tick = time.Millisecond // a store keeps no finer time
	last := now.Add(-tick * time.Duration(len(steps)))
	if first := slices.IndexFunc(steps, func(s step) bool { return !s.Time.IsZero() }); first >= 0 {
		last = steps[first].Time.Add(-tick * time.Duration(first+1))
	}
	for i := range steps {
		last = last.Add(tick)
		if steps[i].Time.After(last) {
			last = steps[i].Time
		}
		steps[i].keptAt = last
	}
}

// withSubagents puts the calls of other runs among the steps of one, by their times.
func withSubagents(steps []step, subagents []*transcript.Run) []step {
	have := map[string]bool{}
	for _, s := range steps {
		have[s.Call.ID] = true
	}
	var calls []step
	for _, run := range subagents {
		for _, s := range stepsOf(run) {
			if s.Kind == transcript.Call && !have[s.Call.ID] && !s.Time.IsZero() {
				s.Line = 0 // it is in another file
				calls = append(calls, s)
			}
		}
	}
	slices.SortStableFunc(calls, func(a, b step) int { return a.Time.Compare(b.Time) })
	var all []step
	for _, s := range steps {
		for len(calls) > 0 && calls[0].Time.Before(s.Time) {
			all = append(all, calls[0])
			calls = calls[1:]
		}
		all = append(all, s)
	}
	return append(all, calls...)
}
