package catalog

import (
	"fmt"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// finding is about a record, not about a citation's words.
func finding(ref string, level cite.Level, reason cite.Reason, message, hint string) cite.Finding {
	return cite.Finding{Basis: cite.ByRecord, Cited: cite.Location{Anchor: ref}, Outcome: reason.Outcome(), Level: level, Reason: reason, Message: message, Hint: hint}
}

// Findings returns what a check should say of the catalog itself: its broken
// seals and its disputes. One that sayswho never wrote is only unverified.
func (c *Catalog) Findings() []cite.Finding {
	var findings []cite.Finding
	add := func(line int, f cite.Finding) {
		f.File, f.Line, f.Column, f.Cited.Path = c.name, line, 1, c.name
		findings = append(findings, f)
	}
	in := c.Verify(nil)
	for _, p := range in.Problems {
		if c.inherited() {
			add(p.Line, finding(p.Record, cite.Info, cite.ReadOnly, p.String(), in.Hint))
		} else {
			add(p.Line, finding(p.Record, cite.Error, cite.BrokenSeal, p.String(), in.Hint))
		}
	}
	for _, e := range c.active() {
		if e.standing().Disputed {
			add(e.line, e.disputeFinding())
		}
	}
	return findings
}

// Refutations returns a finding, not yet graded, for each active claim that is refuted.
func (c *Catalog) Refutations() []cite.Finding {
	var findings []cite.Finding
	for _, e := range c.active() {
		if e.standing().Verdict != Refuted {
			continue
		}
		message := fmt.Sprintf("%s is refuted: %s", e.Ref(), wording.Gist(e.Text(), 160))
		f := finding(e.Ref(), "", cite.RefutedClaim, message, nextStep(e, nil))
		f.File, f.Line, f.Column, f.Cited.Path, f.Claim = c.name, e.line, 1, c.name, e.Ref()
		findings = append(findings, f)
	}
	return findings
}

func (e *Entry) disputeFinding() cite.Finding {
	return finding(e.Ref(), cite.Warning, cite.DisputedClaim, e.Ref()+" is disputed: verdicts from two branches disagree", "record a new verdict to settle it")
}

// Cited returns what a check should say of a document that cites a claim's id,
// and false if all is well.
func (c *Catalog) Cited(id string) (f cite.Finding, found bool) {
	e, err := c.find(id)
	if err != nil {
		// It may be an example, or belong to another project's catalog.
		f = finding(id, cite.Info, cite.UnknownSource, err.Error(), "")
	} else {
		hint := fmt.Sprintf(`reread the document against "sayswho why %s"`, e.typed())
		switch s := e.standing(); {
		case e.retired():
			f = finding(e.Ref(), cite.Warning, cite.RetiredClaim, e.Ref()+" is retired: "+e.Status.Reason, hint)
		case s.Verdict == Refuted:
			f = finding(e.Ref(), cite.Warning, cite.RefutedClaim, e.Ref()+" is refuted: "+e.Verdicts[len(e.Verdicts)-1].Rationale, hint)
		case s.Disputed:
			f = e.disputeFinding()
		default:
			return f, false
		}
	}
	f.Cited.Path = c.name
	return f, true
}

// Finding returns what a check should say of a misdirected mention.
func (m Mention) Finding() cite.Finding {
	f := finding(string(m.ID), cite.Warning, cite.RenumberedClaim, fmt.Sprintf("what was %s when this was written became %s in a merge", m.ID, m.To), `"sayswho relink" rewrites it`)
	f.File, f.Line, f.Column = m.File, m.Line, 1
	return f
}
