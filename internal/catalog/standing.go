package catalog

import (
	"slices"
	"time"
)

// A Standing is what an entry's verdicts come to.
type Standing struct {
	Verdict Judgement `json:"current_verdict"`
	// Stale means that the text was reworded, or evidence was added, and that no
	// current verdict took it into account.
	Stale    bool `json:"stale"`
	Disputed bool `json:"disputed,omitzero"`
	// Waived means that it was set aside, and has not been reworded since.
	Waived bool `json:"waived,omitzero"`
}

func (e *Entry) standing() Standing {
	current := e.current()
	if len(current) == 0 {
		return Standing{Verdict: Unverified}
	}
	s := Standing{Verdict: current[0].Verdict, Stale: e.reworded() || e.hasUnseenEvidence()}
	if slices.ContainsFunc(current, func(v *Verdict) bool { return v.Verdict != s.Verdict }) {
		s.Verdict, s.Disputed = Disputed, true
	}
	s.Waived = !s.Stale && !slices.ContainsFunc(current, func(v *Verdict) bool { return !v.waives() })
	return s
}

// current returns the verdicts that no other follows. There are several only
// after a merge, until somebody judges again.
func (e *Entry) current() []*Verdict {
	var current []*Verdict
	for i := range e.Verdicts {
		v := &e.Verdicts[i]
		current = append(slices.DeleteFunc(current, func(old *Verdict) bool { return v.inherited() || slices.Contains(v.Follows, old.UID) }), v)
	}
	return current
}

// inherited reports whether another program recorded v. Then only its place in
// the list and its time say what it followed.
func (v *Verdict) inherited() bool { return v.StatementDigest == "" }

func (e *Entry) reworded() bool {
	return !slices.ContainsFunc(e.current(), func(v *Verdict) bool {
		if v.inherited() {
			return !revises(e.Revisions, e.textField())
		}
		return v.StatementDigest == digest(e.Text())
	})
}

func (e *Entry) hasUnseenEvidence() bool {
	current := e.current()
	last := current[len(current)-1]
	if !last.inherited() && slices.ContainsFunc(current, func(v *Verdict) bool { return v.EvidenceDigest == e.evidenceDigest() }) {
		return false
	}
	return slices.ContainsFunc(e.Evidence, func(item Evidence) bool {
		if last.inherited() {
			return later(item.RecordedAt, last.RecordedAt)
		}
		// After a merge no one auditor saw it all, but each item may have been weighed.
		return !slices.ContainsFunc(e.Verdicts, func(v Verdict) bool { return slices.Contains(v.EvidenceIDs, item.ID) })
	})
}

func (e *Entry) evidenceDigest() string {
	uids := make([]string, len(e.Evidence))
	for i := range e.Evidence {
		uids[i] = e.Evidence[i].UID
	}
	slices.Sort(uids)
	return digest(uids...)
}

// relies reports whether a current verdict cites some evidence.
func (e *Entry) relies(id ID) bool {
	return slices.ContainsFunc(e.current(), func(v *Verdict) bool { return slices.Contains(v.EvidenceIDs, id) })
}

func (e *Entry) replaced(id ID) bool {
	return slices.ContainsFunc(e.Evidence, func(item Evidence) bool { return item.Replaces == id })
}

func later(a, b string) bool {
	ta, _ := time.Parse(time.RFC3339, a)
	tb, _ := time.Parse(time.RFC3339, b)
	return ta.After(tb)
}
