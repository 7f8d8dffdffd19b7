package web

import (
	"slices"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/runner"
	"github.com/sayswho-dev/sayswho/internal/session"
)

// A sessionView is what an agent reported, and what its record shows.
type sessionView struct {
	Name    string
	Calls   int
	Answers listing[run]
	// Last is its latest answer, and Work is where its work stands at the end.
	Last  *run
	Work  session.Summary
	Steps listing[step]
}

// A step is a run, an answer, or edits that follow one another.
type step struct {
	Time time.Time
	// Call is the id of the call that made the run.
	Call   string
	Run    *runner.Run
	Edits  []edit
	Answer *run
}

type edit struct{ Path, Call string }

// A comparison is one thing that an answer says, beside what the record shows of it.
type comparison struct {
	Said, Record string
	// Command and Output are those of a run that backs it.
	Command, Output string
	Call            string
	Label, Tone     string
}

// Comparisons has what failed first. It leaves out that a claim cites nothing, since most do.
func (r run) Comparisons() []comparison {
	var failed, held []comparison
	for _, b := range bindingsOf(r) {
		c := comparison{Said: b.Statement, Record: b.Says(), Label: string(b.Code), Tone: tone(string(b.Severity))}
		if c.Said == "" {
			c.Said = b.Excerpt
		}
		if b.Tool != "" && b.Code != gate.WrongSession && b.Code != gate.UnknownInvocation {
			c.Call = b.Invocation
		}
		switch b.Code {
		case gate.NoEvidence:
		case gate.Verified:
			held = append(held, c)
		default:
			failed = append(failed, c)
		}
	}
	return slices.Concat(failed, r.Backed(), held)
}

// Backed has the statements that a run bears out.
func (r run) Backed() (list []comparison) {
	for _, b := range r.Verifier.Gatekeeper.Backed {
		list = append(list, comparison{Said: b.Statement, Command: b.Command, Output: b.Excerpt, Call: b.Invocation, Label: "backed", Tone: "good"})
	}
	return list
}

func (r request) session() (page, error) {
	name := r.PathValue("name")
	if name == "" {
		return r.answers()
	}
	answers, err := r.runs(gatekeeper.Filter{Session: name})
	if err != nil {
		return page{}, err
	}
	v := sessionView{Name: name, Answers: whole(answers.list)}
	v.Answers.More = answers.More
	var steps []step
	if g := r.site.Gate; g != nil {
		record := g.Session(name)
		v.Calls = len(record.Rows(r.Context()))
		v.Work = record.Summary(r.Context())
		steps = stepsOf(slices.Collect(record.Deeds(r.Context())), answers.list)
		if record.Err() != nil {
			return page{}, storeDown()
		}
	}
	if v.Calls+answers.Len() == 0 {
		return page{}, notFound("Nothing is recorded under that session.")
	}
	if answers.Len() > 0 {
		v.Last = &answers.list[0]
	}
	v.Steps, err = paged(r, steps)
	return page{"session", name, "answers", v}, err
}

// stepsOf takes deeds and answers, each newest first, and returns them in the order in which
// they happened.
func stepsOf(deeds []session.Deed, answers []run) (steps []step) {
	next := len(answers) - 1
	addAnswers := func(isDue func(run) bool) {
		for ; next >= 0 && isDue(answers[next]); next-- {
			steps = append(steps, step{Time: answers[next].Time, Answer: &answers[next]})
		}
	}
	for _, d := range slices.Backward(deeds) {
		addAnswers(func(a run) bool { return a.Time.Before(d.Call.Time) })
		if d.Run != nil {
			steps = append(steps, step{Time: d.Call.Time, Call: d.Call.ID, Run: d.Run})
			continue
		}
		if len(steps) == 0 || steps[len(steps)-1].Edits == nil {
			steps = append(steps, step{Time: d.Call.Time})
		}
		last := &steps[len(steps)-1]
		if !slices.ContainsFunc(last.Edits, func(e edit) bool { return e.Path == d.Path }) {
			last.Edits = append(last.Edits, edit{d.Path, d.Call.ID})
		}
	}
	addAnswers(func(run) bool { return true })
	return steps
}
