package catalog

import (
	"cmp"
	"slices"
)

// key identifies an entry across versions of a catalog. Two branches that define
// one name mean one term.
func (e *Entry) key() string {
	if e.isTerm() {
		return "term " + e.Name
	}
	return e.UID
}

func (c *Catalog) byKey() map[string]*Entry {
	entries := make(map[string]*Entry, len(c.byRef))
	for e := range c.entries() {
		entries[e.key()] = e
	}
	return entries
}

// trusted returns the entries of an earlier catalog that later ones are held to.
// Undoing a hand edit is no offence.
func (c *Catalog) trusted() map[string]*Entry {
	entries := c.byKey()
	for key, e := range entries {
		if e.tampered && !c.foreign() {
			delete(entries, key)
		}
	}
	return entries
}

// appended is the records that an entry only ever gains.
type appended interface {
	Evidence | Verdict | Revision
	uid() string
}

func (v Evidence) uid() string { return v.UID }
func (v Verdict) uid() string  { return v.UID }
func (r Revision) uid() string { return r.UID }

func indexOf[R appended](list []R, uid string) int {
	return slices.IndexFunc(list, func(r R) bool { return r.uid() == uid })
}

// beyond returns the records of list that are in none of the others.
func beyond[R appended](list []R, others ...[]R) []R {
	return slices.DeleteFunc(slices.Clone(list), func(r R) bool {
		return slices.ContainsFunc(others, func(other []R) bool { return indexOf(other, r.uid()) >= 0 })
	})
}

func revises(revisions []Revision, field string) bool {
	return slices.ContainsFunc(revisions, func(r Revision) bool { return slices.Contains(r.Fields, field) })
}

// remembers reports whether e has text, or has it on record.
func (e *Entry) remembers(text string) bool {
	return e.Text() == text || e.Status.Reason == text || slices.ContainsFunc(e.Revisions, func(r Revision) bool { return r.Was == text })
}

// A numbering says what the ids of one catalog are in another.
type numbering map[ID]ID

// numberingIn covers the records of c that are among others.
func (c *Catalog) numberingIn(others map[string]*Entry) numbering {
	n := numbering{}
	for e := range c.entries() {
		other := others[e.key()]
		if other == nil {
			continue
		}
		n[e.ID] = other.ID
		for _, item := range e.Evidence {
			if i := indexOf(other.Evidence, item.UID); i >= 0 {
				n[item.ID] = other.Evidence[i].ID
			}
		}
	}
	return n
}

func (n numbering) list(ids []ID) []ID {
	ids = slices.Clone(ids)
	for i, id := range ids {
		ids[i] = n.of(id)
	}
	return ids
}

// of keeps an id apart from all of the other catalog's if it has no match there.
// A nil numbering changes nothing.
func (n numbering) of(id ID) ID {
	if n == nil || id == "" {
		return id
	}
	return cmp.Or(n[id], "former "+id)
}

// entry returns a copy of e in the other catalog's numbers.
func (n numbering) entry(e *Entry) *Entry {
	out := *e
	out.ID, out.DerivedFrom = n.of(e.ID), n.list(e.DerivedFrom)
	out.Evidence, out.Verdicts, out.Revisions = slices.Clone(e.Evidence), slices.Clone(e.Verdicts), slices.Clone(e.Revisions)
	out.Misdirected = slices.Clone(e.Misdirected)
	for i, item := range out.Evidence {
		out.Evidence[i].ID, out.Evidence[i].Replaces = n.of(item.ID), n.of(item.Replaces)
	}
	for i, v := range out.Verdicts {
		out.Verdicts[i].EvidenceIDs = n.list(v.EvidenceIDs)
	}
	return &out
}

const (
	wasRemoved   = "it was removed"
	wasRewritten = "it was rewritten"
)

// lacks returns the records of base that c removed or rewrote, by their ids in
// base. If partial, c need not descend from base, and only rewritten evidence
// and verdicts count.
func (c *Catalog) lacks(base *Catalog, partial bool) []Problem {
	var problems []Problem
	entries, trusted := c.byKey(), base.trusted()
	numbers := base.numberingIn(entries)
	for old := range base.entries() {
		e := entries[old.key()]
		switch {
		case trusted[old.key()] == nil, e == nil && partial:
			continue
		case e == nil:
			problems = append(problems, Problem{Record: old.Ref(), Problem: wasRemoved})
			continue
		}
		note := func(record, problem string) {
			if problem != "" && (!partial || problem == wasRewritten) {
				problems = append(problems, Problem{record, problem, e.line})
			}
		}
		was := numbers.entry(old)
		// The same text says the same, unless its parents' ids are now others'.
		if old.stored == e.stored && slices.Equal(was.DerivedFrom, e.DerivedFrom) {
			continue
		}
		for i, item := range was.Evidence {
			note(string(old.Evidence[i].ID), fate(item, e.Evidence, func(v *Evidence) { v.Seal = nil }))
		}
		for i, v := range was.Verdicts {
			note(old.verdictName(i), cmp.Or(fate(v, e.Verdicts, func(v *Verdict) { v.Seal = nil }), e.misorder(was, i)))
		}
		for _, r := range was.Revisions {
			note("a revision of "+old.Ref(), fate(r, e.Revisions, func(*Revision) {}))
		}
		for _, problem := range e.unrecorded(was) {
			note(old.Ref(), problem)
		}
	}
	return problems
}

// fate says what is wrong with the counterpart of old in list, if anything.
func fate[R appended](old R, list []R, unseal func(*R)) string {
	i := indexOf(list, old.uid())
	if i < 0 {
		return wasRemoved
	}
	record := list[i]
	unseal(&old)
	if unseal(&record); !sameJSON(old, record) {
		return wasRewritten
	}
	return ""
}

// misorder says whether a verdict of was now stands before one that it followed.
// Those from different branches have no order.
func (e *Entry) misorder(was *Entry, i int) string {
	v := was.Verdicts[i]
	for _, earlier := range was.Verdicts[:i] {
		if (v.inherited() || slices.Contains(v.Follows, earlier.UID)) && indexOf(e.Verdicts, earlier.UID) > indexOf(e.Verdicts, v.UID) {
			return "it was reordered"
		}
	}
	return ""
}

// unrecorded lists how e differs from was with no revision to show for it.
func (e *Entry) unrecorded(was *Entry) (problems []string) {
	since := beyond(e.Revisions, was.Revisions)
	for _, p := range editable(e) {
		recorded := revises(since, p.name) || p.name == unknownPart.name && len(since) > 0
		if !p.equal(was, e) && (!recorded || p.name == e.textField() && !e.remembers(was.Text())) {
			problems = append(problems, "its "+p.name+" was rewritten")
		}
	}
	if e.UID == was.UID && e.CreatedAt != was.CreatedAt && !revises(since, createdField) {
		problems = append(problems, "its created_at was rewritten")
	}
	if was.retired() && (!e.retired() || !sameJSON(e.Status, was.Status) && (!revises(since, "status") || !e.remembers(was.Status.Reason))) {
		problems = append(problems, "its retirement was undone or rewritten")
	}
	return problems
}
