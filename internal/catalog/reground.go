package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
)

// A Review is somebody's word that an entry still holds, though what it cites
// has drifted.
type Review struct {
	Auditor string
	// Rationale defaults to that of the verdict which is repeated.
	Rationale string
	// Citation, if set, is the new place. Otherwise the drift says where it is.
	Citation *Citation
}

// Reground cites anew whatever has moved or changed under a claim or a term, or
// the one piece of evidence that ref names. The old evidence stays as history.
//
// The current verdict is repeated over the new evidence, unless it is stale or
// disputed: that takes a new judgement. Evidence that is missing needs a
// Citation, and a search that was overturned must be named by its own id.
func (l *Ledger) Reground(ctx context.Context, ref string, review Review) (*Detail, error) {
	return l.changeEntry(ctx, func(ed *edit) (*Entry, error) {
		e, named, err := ed.findAny(ref)
		if err == nil {
			_, err = ed.open(e.Ref())
		}
		if err != nil {
			return nil, err
		}
		if named != nil && e.replaced(named.ID) {
			return nil, refuse("%s was re-grounded already", named.ID).hint(`"sayswho show %s" lists what replaced it`, e.typed())
		}
		r, err := ed.survey(ctx, []*Entry{e}, func(_ *Entry, item *Evidence) bool {
			return item == named || named == nil && (item == nil || !e.replaced(item.ID))
		})
		if err != nil {
			return nil, err
		}
		items := r.Items
		switch {
		case named != nil && review.Citation != nil:
			items = []Item{{Role: roleEvidence, Evidence: named.ID}}
		case review.Citation != nil:
			if items = slices.DeleteFunc(items, func(it Item) bool { return !it.drifted() }); len(items) != 1 {
				return nil, refuse("%d citations of %s have drifted, so it is not clear which is at the new place", len(items), e.Ref()).hint("give the id of the evidence")
			}
		default:
			if items, err = followable(items, named != nil); err != nil {
				return nil, err
			}
		}
		if len(items) == 0 {
			return nil, refuse("nothing to re-ground: %s cites nothing that has moved or changed", strings.TrimSpace(ref))
		}
		return e, ed.reground(e, items, review)
	})
}

// followable returns the items that have a successor, and refuses if that would
// leave drift behind.
func followable(items []Item, named bool) ([]Item, error) {
	var found []Item
	for _, it := range items {
		switch status := cite.Status(it.Status); {
		case status == cite.Moved, status == cite.Changed, status == cite.Overturned && named:
			found = append(found, it)
		case it.drifted(), named && status != cite.Current:
			return nil, &Error{CodeRefused, it.Finding.Message, it.Finding.Hint}
		}
	}
	return found, nil
}

func (ed *edit) reground(e *Entry, items []Item, review Review) error {
	standing := e.standing()
	var verdict Verdict
	for _, v := range e.current() {
		verdict = Verdict{Verdict: v.Verdict, Auditor: review.Auditor, Rationale: cmp.Or(review.Rationale, v.Rationale), EvidenceIDs: append(verdict.EvidenceIDs, v.EvidenceIDs...)}
	}
	for _, it := range items {
		if it.Role == roleSource {
			c, err := follow(it, review.Citation, ed.record)
			if err != nil {
				return err
			}
			before := *e
			e.SourceCitation, e.SourceAnchor = c, c.fileAnchor()
			ed.revise(&before, e)
			continue
		}
		old := *e.evidence(it.Evidence)
		item, err := follow(it, review.Citation, func(c Citation) (*Evidence, error) {
			return ed.addEvidence(e, Evidence{Kind: old.Kind, Stance: old.Stance, Citation: &c})
		})
		if err != nil {
			return err
		}
		item.Replaces = old.ID
		if it.Status == string(cite.Moved) {
			item.Summary = old.Summary
		}
		if verdict.Rationale == groundedIn(old.Locator) {
			verdict.Rationale = groundedIn(item.Locator)
		}
		for i, id := range verdict.EvidenceIDs {
			if id == old.ID {
				verdict.EvidenceIDs[i] = item.ID
			}
		}
	}
	if standing.Verdict == Unverified || standing.Stale || standing.Disputed {
		return nil
	}
	return ed.judge(e, verdict)
}

// follow stores the given citation, or else the successor of an item. That keeps
// the item's anchor, and the excerpt of a move, only as far as they still hold.
func follow[T any](it Item, given *Citation, store func(Citation) (*T, error)) (*T, error) {
	if given != nil {
		return store(*given)
	}
	old, d := it.cites, it.Finding.Drift
	if s := old.Search; s != nil {
		return store(Citation{Search: &Search{Pattern: s.Pattern, IgnoreCase: s.IgnoreCase, Scope: s.Scope}, Note: old.Note})
	}
	if old.Observation != nil {
		return store(Citation{Observation: old.Observation, Note: old.Note})
	}
	c := Citation{Path: d.Path, Anchor: old.Anchor, Note: old.Note}
	if old.Lines != nil {
		c.Lines = &Lines{Start: d.Start, End: d.End}
	}
	if d.Status == cite.Moved && old.Lines != nil {
		c.Excerpt = old.Excerpt
	}
	if stored, err := store(c); err == nil {
		return stored, nil
	}
	c.Anchor, c.Excerpt = "", ""
	return store(c)
}

func groundedIn(locator string) string { return "Grounded in " + locator + "." }
