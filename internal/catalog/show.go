package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sayswho-dev/sayswho/cite"
)

// A Detail is an entry as it is stored, and what follows from it.
type Detail struct {
	*Entry
	SourceCitation *CheckedCitation  `json:"source_citation,omitzero"`
	Evidence       []CheckedEvidence `json:"evidence"`
	Standing
	// Children are the active claims that derive from this one.
	Children []ID `json:"children"`
	// Integrity is set only if the catalog is not verified.
	Integrity *Integrity `json:"integrity,omitzero"`
}

// CheckedEvidence is evidence, and what has become of what it cites.
type CheckedEvidence struct {
	Evidence
	Check
}

// A CheckedCitation is a citation, and what has become of it.
type CheckedCitation struct {
	Citation
	Check
}

// A Check is the gist of a finding. It is zero for free text, and in the answer
// to a write.
type Check struct {
	Outcome cite.Outcome `json:"outcome,omitzero"`
	Reason  cite.Reason  `json:"reason,omitzero"`
	Level   cite.Level   `json:"level,omitzero"`
	Drift   *cite.Drift  `json:"drift,omitzero"`
	Message string       `json:"message,omitzero"`
	Hint    string       `json:"hint,omitzero"`
}

// Status is that of the drift, or else the outcome.
func (c Check) Status() string { return status(c.Outcome, c.Drift) }

// Drifted reports whether somebody has to look.
func (c Check) Drifted() bool { return c.Level == cite.Error || c.Level == cite.Warning }

func status(outcome cite.Outcome, drift *cite.Drift) string {
	if outcome == cite.Match {
		return string(drift.Status)
	}
	return string(outcome)
}

func newDetail(e *Entry, children map[ID][]*Entry) *Detail {
	d := &Detail{Entry: e, Standing: e.standing(), Evidence: make([]CheckedEvidence, len(e.Evidence)), Children: activeIDs(children[e.ID])}
	for i := range e.Evidence {
		d.Evidence[i].Evidence = e.Evidence[i]
	}
	if c := e.source(); c != nil {
		d.SourceCitation = &CheckedCitation{Citation: *c}
	}
	return d
}

// Current returns the verdicts that stand: one, or several after a merge.
func (d *Detail) Current() []*Verdict { return d.current() }

// Show returns a claim or a term, with its citations rechecked. Given the id of
// evidence, it returns what that belongs to.
func (c *Catalog) Show(ctx context.Context, ref string) (*Detail, error) {
	d, _, err := c.show(ctx, ref)
	return d, err
}

// ShowAll is Show for every claim and then every term, in one look at the project.
// It also returns the commit that is checked out.
func (c *Catalog) ShowAll(ctx context.Context) ([]*Detail, string, error) {
	details, r, err := c.details(ctx, slices.Collect(c.entries()))
	if err != nil {
		return nil, "", err
	}
	return details, r.Head, nil
}

// show also returns the first citation that has drifted.
func (c *Catalog) show(ctx context.Context, ref string) (d *Detail, drift *Item, err error) {
	e, _, err := c.findAny(ref)
	if err != nil {
		return nil, nil, err
	}
	details, r, err := c.details(ctx, []*Entry{e})
	if err != nil {
		return nil, nil, err
	}
	return details[0], r.drifts()[e], nil
}

// details rechecks all that some entries have ever cited.
func (c *Catalog) details(ctx context.Context, entries []*Entry) ([]*Detail, *Recheck, error) {
	r, err := c.survey(ctx, entries, func(*Entry, *Evidence) bool { return true })
	if err != nil {
		return nil, nil, err
	}
	details, children, in, items := make([]*Detail, len(entries)), c.children(), c.Verify(nil), r.Items
	for i, e := range entries {
		details[i] = newDetail(e, children)
		for ; len(items) > 0 && items[0].entry == e; items = items[1:] {
			details[i].note(&items[0])
		}
		if !in.Verified {
			details[i].Integrity = &in
		}
	}
	return details, r, nil
}

func (d *Detail) note(it *Item) {
	f := &it.Finding
	check := Check{f.Outcome, f.Reason, f.Level, cmp.Or(f.Drift, &cite.Drift{Status: cite.Unknown}), it.Detail, f.Hint}
	if it.Role == roleSource {
		d.SourceCitation.Check = check
	} else {
		d.Evidence[slices.IndexFunc(d.Entry.Evidence, func(v Evidence) bool { return v.ID == it.Evidence })].Check = check
	}
}

// An Explanation says why an entry stands as it does.
type Explanation struct {
	Entity *Detail `json:"entity"`
	// RestsOn has the claims that it derives from, nearest first, and then the
	// terms that it and they use.
	RestsOn  []Node `json:"rests_on"`
	NextStep string `json:"next_step"`
}

// Why explains a claim or a term.
func (c *Catalog) Why(ctx context.Context, ref string) (*Explanation, error) {
	d, drift, err := c.show(ctx, ref)
	if err != nil {
		return nil, err
	}
	nodes := walk(d.Entry, nil, c.parents)
	for _, user := range append([]Node{{entry: d.Entry}}, nodes...) {
		for _, name := range user.entry.Terms {
			if term := c.byRef[name]; term != nil && !slices.ContainsFunc(nodes, func(n Node) bool { return n.entry == term }) {
				nodes = append(nodes, newNode(term, user.Depth+1))
			}
		}
	}
	entries := make([]*Entry, len(nodes))
	for i := range nodes {
		entries[i] = nodes[i].entry
	}
	r, err := c.survey(ctx, entries, live)
	if err != nil {
		return nil, err
	}
	drifts := r.drifts()
	var weak string
	for i := range nodes {
		n := &nodes[i]
		if n.Drifted = drifts[n.entry] != nil; weak == "" && n.weakness() != "" {
			weak = fmt.Sprintf("It rests on %s, which %s: see to that first.", n.ID, n.weakness())
		}
	}
	step := nextStep(d.Entry, drift)
	if d.Integrity != nil {
		step = "The catalog is not verified: " + d.Integrity.Hint + "."
	}
	return &Explanation{d, nodes, cmp.Or(step, weak, "Nothing to do.")}, nil
}
