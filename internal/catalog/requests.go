package catalog

import (
	"cmp"
	"context"
)

// AddClaims adds all of the claims or none. Each needs a Statement, a Kind, a
// Level and a Method.
func (l *Ledger) AddClaims(ctx context.Context, claims ...Fields) ([]*Detail, error) {
	return change(ctx, l, func(ed *edit) ([]*Detail, error) {
		added, err := ed.addClaims(claims)
		details, children := make([]*Detail, len(added)), ed.children()
		for i, e := range added {
			details[i] = newDetail(e, children)
		}
		return details, err
	})
}

// Update changes the fields of a claim. Rewording it makes its verdict stale.
func (l *Ledger) Update(ctx context.Context, id string, f Fields) (*Detail, error) {
	return l.changeEntry(ctx, func(ed *edit) (*Entry, error) { return ed.update(id, f) })
}

// Retire withdraws a claim or a term. It stays in the catalog, frozen.
func (l *Ledger) Retire(ctx context.Context, ref, reason string) (*Detail, error) {
	return l.changeEntry(ctx, func(ed *edit) (*Entry, error) { return ed.retire(ref, reason) })
}

// AddEvidence gives a claim or a term the evidence that draft describes by its
// Kind, Stance, Locator, Summary and Citation. With a Citation, the Locator and
// the Summary may be left out.
func (l *Ledger) AddEvidence(ctx context.Context, ref string, draft Evidence) (*Evidence, error) {
	return change(ctx, l, func(ed *edit) (*Evidence, error) {
		e, err := ed.open(ref)
		if err != nil {
			return nil, err
		}
		return ed.addEvidence(e, draft)
	})
}

// Judge gives a claim or a term the verdict that draft describes by its Verdict,
// Rationale, Auditor and EvidenceIDs. It settles any dispute.
func (l *Ledger) Judge(ctx context.Context, ref string, draft Verdict) (*Detail, error) {
	return l.changeEntry(ctx, func(ed *edit) (*Entry, error) {
		e, err := ed.open(ref)
		if err != nil {
			return nil, err
		}
		return e, ed.judge(e, draft)
	})
}

// Conclude is Judge in fewer steps. If cited is not nil, it becomes evidence of the given kind
// under the verdict, with the stance that the verdict needs. A verdict that is given no
// evidence at all takes the one item that fits it, if there is just one.
func (l *Ledger) Conclude(ctx context.Context, ref string, draft Verdict, cited *Citation, kind EvidenceKind) (*Detail, error) {
	return l.changeEntry(ctx, func(ed *edit) (*Entry, error) {
		e, err := ed.open(ref)
		if err = cmp.Or(err, oneOf("verdict", draft.Verdict, judgements)); err != nil {
			return nil, err
		}
		stance := draft.Verdict.needs()
		if cited != nil {
			item, err := ed.addEvidence(e, Evidence{Kind: kind, Stance: cmp.Or(stance, Neutral), Citation: cited})
			if err != nil {
				return nil, err
			}
			draft.EvidenceIDs = append(draft.EvidenceIDs, item.ID)
			if draft.Verdict == Supported {
				draft.Rationale = cmp.Or(draft.Rationale, groundedIn(item.Locator))
			}
		}
		if fitting := e.fitting(stance); len(draft.EvidenceIDs) == 0 && len(fitting) == 1 {
			draft.EvidenceIDs = fitting
		}
		return e, ed.judge(e, draft)
	})
}

// Grounds are a citation that its Auditor finds to support something. The other
// fields may be left out.
type Grounds struct {
	Citation  Citation
	Auditor   string
	Kind      EvidenceKind
	Summary   string
	Rationale string
}

// Ground stores a claim, its evidence and a supported verdict, all or none. The
// claim is functional, at the software level and verified by inspection, unless
// it says otherwise.
func (l *Ledger) Ground(ctx context.Context, claim Fields, g Grounds) (*Detail, error) {
	return l.changeEntry(ctx, func(ed *edit) (*Entry, error) {
		added, err := ed.addClaims([]Fields{claim.WithDefaults()})
		if err != nil {
			return nil, err
		}
		return added[0], ed.ground(added[0], g)
	})
}

// WithDefaults returns f with the usual Kind, Level and Method where it has none.
func (f Fields) WithDefaults() Fields {
	f.Kind, f.Level, f.Method = cmp.Or(f.Kind, "functional"), cmp.Or(f.Level, "software"), cmp.Or(f.Method, inspection)
	return f
}

// Define adds a term, or rewords the one of that name. If g is not nil, it also
// grounds the definition as Ground does a claim.
func (l *Ledger) Define(ctx context.Context, name, definition string, g *Grounds) (*Detail, error) {
	return l.changeEntry(ctx, func(ed *edit) (*Entry, error) {
		e, err := ed.define(name, definition)
		if err != nil || g == nil {
			return e, err
		}
		return e, ed.ground(e, *g)
	})
}
