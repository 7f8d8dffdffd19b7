package catalog

import (
	"cmp"
	"context"
	"slices"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/parallel"
)

// A Recheck says what has become of all that some entries cite.
type Recheck struct {
	// Head is the commit that is checked out. The working tree is what is checked.
	Head    string `json:"head"`
	Checked int    `json:"checked"`
	Current int    `json:"current"`
	// Unanchored counts the evidence that is only free text, and has no Item.
	Unanchored int    `json:"unanchored"`
	Items      []Item `json:"items"`
}

// An Item is one citation, rechecked.
type Item struct {
	// Claim is a claim's id or a term's name.
	Claim string `json:"claim"`
	// Role is "source" or "evidence".
	Role     string  `json:"role"`
	Evidence ID      `json:"evidence,omitzero"`
	Stance   Stance  `json:"stance,omitzero"`
	Anchor   *Anchor `json:"anchor,omitzero"`
	// Status is that of the drift, or else the outcome.
	Status string `json:"status"`
	Detail string `json:"detail"`
	// Finding is graded, and placed in the catalog's file.
	Finding cite.Finding `json:"finding"`
	// Err is set if what is cited is here but could not be read.
	Err error `json:"-"`

	entry *Entry
	cites *Citation
}

const (
	roleSource   = "source"
	roleEvidence = "evidence"
)

// Recheck compares citations with the project as it is now. ref is a claim, a
// term or evidence, or "" for everything that is not retired. Evidence that was
// re-grounded is history, and is left out unless it is asked for.
func (c *Catalog) Recheck(ctx context.Context, ref string) (*Recheck, error) {
	entries := c.active()
	var only *Evidence
	if ref != "" {
		e, item, err := c.findAny(ref)
		if err != nil {
			return nil, err
		}
		entries, only = []*Entry{e}, item
	}
	return c.survey(ctx, entries, func(e *Entry, item *Evidence) bool {
		if only != nil {
			return item == only
		}
		return live(e, item)
	})
}

func (c *Catalog) active() []*Entry {
	return slices.DeleteFunc(slices.Collect(c.entries()), (*Entry).retired)
}

// live reports whether some evidence still counts. A nil item is e's source.
func live(e *Entry, item *Evidence) bool {
	return item == nil || !e.replaced(item.ID) || e.relies(item.ID)
}

// survey rechecks the wanted citations of some entries.
func (c *Catalog) survey(ctx context.Context, entries []*Entry, wanted func(*Entry, *Evidence) bool) (r *Recheck, err error) {
	err = c.look.with(func(w Witness) error {
		r = &Recheck{Head: w.Head(), Items: []Item{}}
		r.Items = slices.Grow(r.Items, len(entries))
		for _, e := range entries {
			r.gather(e, wanted)
		}
		parallel.Each(ctx, len(r.Items), func(i int) { r.Items[i].recheck(ctx, w, c.name) })
		for i := range r.Items {
			if r.Checked++; r.Items[i].Status == string(cite.Current) {
				r.Current++
			}
		}
		return ctx.Err()
	})
	return r, err
}

func (r *Recheck) gather(e *Entry, wanted func(*Entry, *Evidence) bool) {
	if c := e.source(); c != nil && wanted(e, nil) {
		r.Items = append(r.Items, Item{Claim: e.Ref(), Role: roleSource, entry: e, cites: c})
	}
	for i := range e.Evidence {
		item := &e.Evidence[i]
		switch c := item.cites(); {
		case !wanted(e, item):
		case c == nil:
			r.Unanchored++
		default:
			r.Items = append(r.Items, Item{Claim: e.Ref(), Role: roleEvidence, Evidence: item.ID, Stance: item.Stance, entry: e, cites: c})
		}
	}
}

func (it *Item) recheck(ctx context.Context, w Witness, file string) {
	f, rec := &it.Finding, it.cites.asRecord()
	if it.cites.subjects() == 0 {
		*f = (&cite.Fault{Reason: cite.UnknownSource, Message: "it cites something that this version of sayswho does not know"}).Finding(rec.Citation)
	} else {
		*f, it.Err = w.Recheck(ctx, rec)
	}
	if f.Outcome == cite.Unverified && it.cites.Excerpt == "" {
		f.Basis = cite.ByRange // there are no words for a strict check to miss
	}
	if f.Outcome == cite.Match && f.Drift == nil {
		f.Drift = &cite.Drift{Status: cite.Current} // pinned bytes cannot drift
	}
	if it.Role == roleSource && it.entry.tagged(levelTag) != "" {
		keepSentence(f, it.cites.Excerpt)
	}
	it.Status = status(f.Outcome, f.Drift)
	it.Anchor, it.Detail, f.Level = it.cites.looseAnchor(), f.Message, it.grade()
	f.File, f.Column, f.Claim = file, 1, it.Claim
	if it.Role == roleSource {
		f.Line = max(it.entry.lineOf("source_anchor"), it.entry.lineOf("source_citation"))
	} else {
		f.Line = it.entry.lineOf(string(it.Evidence))
	}
	if f.Level != cite.OK {
		f.Message, f.Hint = it.name()+": "+f.Message, it.hint()
	}
}

func (it *Item) name() string { return it.Claim + " " + cmp.Or(string(it.Evidence), roleSource) }

// Counts reports whether anything still rests on the item: its entry is not retired,
// and it has not been re-grounded.
func (it *Item) Counts() bool {
	return !it.entry.retired() && live(it.entry, it.entry.evidence(it.Evidence))
}

// grade is the table by which the ledger's findings get their levels.
func (it *Item) grade() cite.Level {
	e, f := it.entry, &it.Finding
	switch {
	case it.Status == string(cite.Current):
		return cite.OK
	case f.Outcome == cite.Unverified, !it.Counts():
		return cite.Info
	case f.Outcome == cite.Mismatch:
		return cite.Error
	case f.Drift.Status == cite.Moved:
		return cite.Info
	case it.Role == roleEvidence && !e.relies(it.Evidence):
		return cite.Info
	case len(e.Verdicts) == 0, f.Drift.Status == cite.Unknown:
		return cite.Warning
	}
	return cite.Error
}

func (it *Item) drifted() bool { return Check{Level: it.Finding.Level}.Drifted() }

// hint names the ledger's way to act on a finding.
func (it *Item) hint() string {
	e, status, still := it.entry, cite.Status(it.Status), "still holds"
	if e.standing().Verdict == Refuted {
		still = "is still refuted"
	}
	switch {
	case e.retired() || it.Finding.Outcome == cite.Unverified:
		return it.Finding.Hint
	case it.Role == roleEvidence && e.replaced(it.Evidence):
		if e.relies(it.Evidence) {
			return "it was re-grounded, but the verdict still cites it: record a new verdict on " + it.Claim
		}
		return ""
	case it.cites.Observation != nil:
		return `reread the ` + e.noun() + `; if it ` + still + `, cite the page as it is now with "sayswho reground ` + string(it.Evidence) + ` --observation FILE" and --role and --name, or --output`
	case status == cite.Moved:
		return `"sayswho reground ` + e.typed() + `" records the new place`
	case status == cite.Changed:
		return `reread the ` + e.noun() + `; if it ` + still + `, run "sayswho reground ` + e.typed() + `"`
	case it.Role == roleSource:
		return `cite where it is made now with "sayswho claim update ` + it.Claim + ` --source-file P --source-lines A-B", or retire it`
	case status == cite.Overturned:
		return `record a new verdict; or if the ` + e.noun() + ` ` + still + `, run "sayswho reground ` + string(it.Evidence) + `"`
	}
	return `cite what replaced it with "sayswho reground ` + string(it.Evidence) + ` --file P --lines A-B", or record a new verdict`
}

// drifts returns the first drifted citation of each entry that has one.
func (r *Recheck) drifts() map[*Entry]*Item {
	drifts := map[*Entry]*Item{}
	for i := range r.Items {
		if it := &r.Items[i]; it.drifted() && drifts[it.entry] == nil {
			drifts[it.entry] = it
		}
	}
	return drifts
}
