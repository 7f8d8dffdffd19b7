// Package replay is the report on saved runs that were put through the gate.
package replay

import (
	"cmp"
	"slices"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/callid"
	"github.com/sayswho-dev/sayswho/internal/session"
)

// A Report has the sessions with the worst first, and among equals the newest.
type Report struct {
	Sessions []*Session `json:"sessions"`
	Summary  Summary    `json:"summary"`
	// Problems are the files that could not be read, and Notes those with a part left out.
	Problems []Problem `json:"problems"`
	Notes    []Problem `json:"notes,omitzero"`
}

// A Problem is something wrong with a file.
type Problem struct {
	File    string `json:"file"`
	Message string `json:"message"`
}

// A Session is one run.
type Session struct {
	Session string `json:"session"`
	File    string `json:"file"`
	Format  string `json:"format"`
	// Dir is the folder from which its paths are shown.
	Dir string `json:"-"`
	// Time is that of its last step, if the file tells.
	Time time.Time `json:"time,omitzero"`
	// Prompt is the start of the first thing that the user asked.
	Prompt  string          `json:"prompt,omitzero"`
	Calls   int             `json:"calls"`
	Answers []Answer        `json:"answers"`
	Record  session.Summary `json:"record"`
	// Lines has the line of each call that is named above. A subagent's may have none.
	Lines map[string]int `json:"call_lines"`
}

// An Answer is a final answer, judged against what came before it.
type Answer struct {
	Line     int                     `json:"line"`
	Text     string                  `json:"text"`
	Verdict  gate.Verdict            `json:"verdict"`
	Verifier gate.VerifierEvaluation `json:"verifier_evaluation"`
	// SentBack says that the hook refused it at the time.
	SentBack bool `json:"sent_back,omitzero"`
}

// A Standing is what an answer's reader should make of it. Most answers are LOW_CONFID
// only because they cite nothing, so the verdict alone would not say.
type Standing int

// The standings, from the worst.
const (
	Rejected  Standing = iota
	Doubtful           // something in it is not backed by the record
	Backed             // something is, and nothing is in doubt
	Unchecked          // it has nothing that the record speaks to
)

// Faults returns the bindings that tell against an answer, and not merely of what a saved
// run cannot show.
func (a *Answer) Faults() []gate.Binding {
	silent := []gate.Code{gate.Verified, gate.NoEvidence, gate.FileUnverified, gate.MissingEvidenceRefs}
	return slices.DeleteFunc(slices.Clone(a.Verifier.Gatekeeper.Bindings), func(b gate.Binding) bool {
		return slices.Contains(silent, b.Code)
	})
}

// Unverifiable counts the citations of files and calls that a saved run cannot show.
func (a *Answer) Unverifiable() (n int) {
	for _, b := range a.Verifier.Gatekeeper.Bindings {
		if b.Code == gate.FileUnverified || b.Code == gate.MissingEvidenceRefs {
			n++
		}
	}
	return n
}

// Verified returns the citations that hold.
func (a *Answer) Verified() []gate.Binding {
	return slices.DeleteFunc(slices.Clone(a.Verifier.Gatekeeper.Bindings), func(b gate.Binding) bool {
		return b.Code != gate.Verified
	})
}

// Standing returns that of the answer.
func (a *Answer) Standing() Standing {
	switch {
	case a.Verdict == gate.Reject:
		return Rejected
	case len(a.Faults()) > 0:
		return Doubtful
	case len(a.Verifier.Gatekeeper.Backed) > 0 || len(a.Verified()) > 0:
		return Backed
	}
	return Unchecked
}

// Standing returns that of the session's worst answer.
func (s *Session) Standing() Standing {
	worst := Unchecked
	for i := range s.Answers {
		worst = min(worst, s.Answers[i].Standing())
	}
	return worst
}

// DropUnnamedLines keeps in Lines only the calls that the report speaks of. A folder may
// hold millions of others.
func (s *Session) DropUnnamedLines() {
	named := map[string]bool{}
	for _, run := range slices.Concat(s.Record.LastRuns, s.Record.Commits) {
		named[run.Invocation] = true
	}
	for _, a := range s.Answers {
		for _, b := range a.Verifier.Gatekeeper.Backed {
			named[b.Invocation] = true
		}
		for _, b := range a.Verifier.Gatekeeper.Bindings {
			named[b.Invocation] = true
			for _, id := range callid.In(b.Message) {
				named[id] = true
			}
		}
	}
	lines := map[string]int{}
	for id, line := range s.Lines {
		if named[id] {
			lines[id] = line
		}
	}
	s.Lines = lines
}

// A Summary counts the answers of each standing.
type Summary struct {
	Files     int `json:"files"`
	Sessions  int `json:"sessions"`
	Calls     int `json:"calls"`
	Answers   int `json:"answers"`
	Rejected  int `json:"rejected"`
	Doubtful  int `json:"doubtful"`
	Backed    int `json:"backed"`
	Unchecked int `json:"unchecked"`
}

// Finish puts the sessions in order, and counts them.
func (r *Report) Finish() {
	sum := &r.Summary
	counts := map[Standing]*int{Rejected: &sum.Rejected, Doubtful: &sum.Doubtful, Backed: &sum.Backed, Unchecked: &sum.Unchecked}
	standings := map[*Session]Standing{}
	for _, s := range r.Sessions {
		standings[s] = s.Standing()
		sum.Sessions++
		sum.Calls += s.Calls
		sum.Answers += len(s.Answers)
		for i := range s.Answers {
			*counts[s.Answers[i].Standing()]++
		}
	}
	slices.SortStableFunc(r.Sessions, func(a, b *Session) int {
		return cmp.Or(cmp.Compare(standings[a], standings[b]), b.Time.Compare(a.Time))
	})
}
