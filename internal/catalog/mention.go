package catalog

import (
	"context"
	"slices"
)

// A Mention is the id of a claim or of evidence on a line of a document.
//
// When a merge gives the record another id, the mention is stored with its entry
// until the line is rewritten. So the warning travels with the repository, and
// survives rebases and squashes that leave history unable to tell.
type Mention struct {
	// File is relative to the project's root.
	File string `json:"file"`
	// Line is not stored, since lines move: the Fingerprint of its text finds it.
	Line int `json:"line,omitzero"`
	ID   ID  `json:"id"`
	// To is the id that the line should have. It is not stored either.
	To          ID     `json:"to,omitzero"`
	Fingerprint string `json:"fingerprint"`
	// Evidence is the uid of the evidence that is meant, if it is not the claim.
	Evidence string `json:"evidence_uid,omitzero"`
}

// cited returns the one spelling of m.ID.
func (m Mention) cited() ID {
	id, _ := claimSeries.parse(m.ID)
	id, _ = evidenceSeries.parse(id)
	return id
}

// Key is the same for mentions of one id on one line.
func (m Mention) Key() Mention {
	return Mention{File: m.File, ID: m.cited(), Fingerprint: m.Fingerprint}
}

// Targets maps the Key of each mention to the id that it should have.
func Targets(mentions []Mention) map[Mention]ID {
	targets := make(map[Mention]ID, len(mentions))
	for _, m := range slices.Backward(mentions) {
		targets[m.Key()] = m.To
	}
	return targets
}

// Misdirected returns the mentions that a merge left naming the wrong record.
func (c *Catalog) Misdirected() []Mention {
	var mentions []Mention
	for e := range c.entries() {
		for _, m := range e.Misdirected {
			m.To = e.ID
			if i := indexOf(e.Evidence, m.Evidence); i >= 0 {
				m.To = e.Evidence[i].ID
			}
			if m.To != m.ID {
				mentions = append(mentions, m)
			}
		}
	}
	return mentions
}

// Relinked records that some misdirected mentions have been dealt with.
func (l *Ledger) Relinked(ctx context.Context, mentions []Mention) error {
	done := Targets(mentions)
	_, err := change(ctx, l, func(ed *edit) (struct{}, error) {
		for e := range ed.entries() {
			before := len(e.Misdirected)
			e.Misdirected = slices.DeleteFunc(e.Misdirected, func(m Mention) bool {
				_, ok := done[m.Key()]
				return ok
			})
			ed.changed = ed.changed || len(e.Misdirected) < before
		}
		return struct{}{}, nil
	})
	return err
}
