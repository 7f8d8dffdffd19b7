package catalog

import (
	"context"
	"slices"
)

// A Mention is a claim's id on a line of a document.
//
// When a merge gives the claim another id, the mention is stored with the claim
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
}

func (m Mention) claim() ID {
	id, _ := claimSeries.parse(m.ID)
	return id
}

// Is reports whether two mentions are of one id on one line.
func (m Mention) Is(other Mention) bool {
	return m.File == other.File && m.Fingerprint == other.Fingerprint && m.claim() == other.claim()
}

// Misdirected returns the mentions that a merge left naming the wrong claim.
func (c *Catalog) Misdirected() []Mention {
	var mentions []Mention
	for _, e := range c.claims {
		for _, m := range e.Misdirected {
			if m.To = e.ID; m.To != m.ID {
				mentions = append(mentions, m)
			}
		}
	}
	return mentions
}

// Relinked records that some misdirected mentions have been dealt with.
func (l *Ledger) Relinked(ctx context.Context, mentions []Mention) error {
	_, err := change(ctx, l, func(ed *edit) (struct{}, error) {
		for _, e := range ed.claims {
			before := len(e.Misdirected)
			e.Misdirected = slices.DeleteFunc(e.Misdirected, func(m Mention) bool { return slices.ContainsFunc(mentions, m.Is) })
			ed.changed = ed.changed || len(e.Misdirected) < before
		}
		return struct{}{}, nil
	})
	return err
}
