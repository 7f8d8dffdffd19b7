package catalog

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// A Merge brings what a branch added to a catalog onto another line of it.
// Records are matched by uid, so bringing the same ones twice changes nothing.
type Merge struct {
	// Onto keeps its ids, and the new records of Branch are numbered after them.
	Onto, Branch *Catalog
	// Base is what Branch started from. Without one, every record is kept.
	Base *Catalog
	// Partial says that Onto need not have all of Base, as in a cherry-pick. What
	// it lacks of Base is brought only if something new rests on it.
	Partial bool
	// Prefer, if set, is Onto or Branch, and wins where they conflict.
	Prefer *Catalog
	// Mentions are the ids in the lines of documents that the branch wrote.
	Mentions []Mention
}

// A Renumbering is what a merge did to the branch's ids.
type Renumbering struct {
	Claims   []Move `json:"claims"`
	Evidence []Move `json:"evidence"`
	// Documents are the Mentions that now name the wrong record.
	Documents []Mention `json:"documents"`
	// Disputed has the claims and terms whose verdicts now disagree.
	Disputed []string `json:"disputed"`
}

// A Move is a change of id.
type Move struct {
	From ID `json:"from"`
	To   ID `json:"to"`
}

// Merge replaces the file with the result of m, provided that it still has the
// content old, which need not be a catalog. It refuses a side that has a broken
// seal or has rewritten the base, and changes that conflict.
func (l *Ledger) Merge(ctx context.Context, m Merge, old []byte) (*Renumbering, error) {
	merged, moves, err := m.run()
	if err != nil {
		return nil, err
	}
	return moves, l.replace(ctx, func() (*Catalog, error) {
		content, err := l.content()
		if err == nil && !bytes.Equal(content, old) {
			err = refuse("%s was written to during the merge", l.name).hint("try again")
		}
		return merged, err
	})
}

// A merger is a Merge under way.
type merger struct {
	Merge
	out *Catalog
	// merged and base hold entries by key.
	merged, base map[string]*Entry
	// numbers takes the branch's ids to those of out.
	numbers   numbering
	conflicts []string
	now       string
}

func (m Merge) run() (*Catalog, *Renumbering, error) {
	m.Base = cmp.Or(m.Base, emptyCatalog(""))
	if err := cmp.Or(m.checkSide(m.Onto, m.Partial), m.checkSide(m.Branch, false)); err != nil {
		return nil, nil, err
	}
	g := &merger{Merge: m, out: m.Onto.clone(), base: m.Base.trusted(), now: now()}
	g.merged = g.out.byKey()
	brought := g.choose()
	g.number(brought)
	baseNumbers := m.Base.numberingIn(g.merged)
	for _, theirs := range brought {
		theirs = g.numbers.entry(theirs)
		ours, base := g.merged[theirs.key()], g.base[theirs.key()]
		if ours == nil {
			g.merged[theirs.key()] = theirs
			g.out.insert(theirs)
			continue
		}
		if base != nil {
			base = baseNumbers.entry(base)
		}
		g.join(ours, theirs, base)
	}
	g.joinUnknown()
	if len(g.conflicts) > 0 {
		return nil, nil, &Error{codeConflict, "the two sides conflict: " + strings.Join(g.conflicts, "; "), `choose with "sayswho rebase --prefer ours" or "--prefer theirs"; the other side's records are kept`}
	}
	if cycle := g.out.cycle(); cycle != "" {
		return nil, nil, &Error{codeConflict, "the two sides conflict: together they make a cycle, " + cycle, "remove one of those links on its branch, and merge again"}
	}
	return g.out, g.report(), nil
}

func (m Merge) checkSide(side *Catalog, partial bool) error {
	if err := side.Err(); err != nil {
		return err
	}
	if lost := side.lacks(m.Base, partial); len(lost) > 0 {
		return &Error{codeConflict, fmt.Sprintf("%s has changed recorded history: %s", side.name, firstOf(lost)),
			`restore it on that side; or, for records that were only removed, "sayswho rebase --union" brings them back`}
	}
	return nil
}

func (c *Catalog) clone() *Catalog {
	out := emptyCatalog(c.name)
	out.nextClaim, out.nextItem, out.unknown = c.nextClaim, c.nextItem, slices.Clone(c.unknown)
	for e := range c.entries() {
		out.insert(numbering(nil).entry(e))
	}
	return out
}

// choose returns the entries of the branch that have something to bring, in
// order, each without the records that are to stay behind.
func (g *merger) choose() []*Entry {
	chosen := map[*Entry]bool{}
	var need func(e *Entry, changed bool)
	need = func(e *Entry, changed bool) {
		if e == nil || chosen[e] || !changed && g.merged[e.key()] != nil {
			return
		}
		chosen[e] = true
		for _, parent := range g.Branch.parents(e) {
			need(parent, false)
		}
		for _, name := range e.Terms {
			need(g.Branch.byRef[name], false)
		}
	}
	for e := range g.Branch.entries() {
		if base := g.base[e.key()]; base == nil || base.stored != e.stored {
			need(e, true)
		}
	}
	for _, m := range g.Mentions {
		need(g.Branch.byRef[string(m.cited())], false)
	}
	var brought []*Entry
	for e := range g.Branch.entries() {
		if chosen[e] {
			brought = append(brought, g.delta(e))
		}
	}
	return brought
}

// delta leaves out of e what only the base had. A new verdict or re-grounding
// may rest on any of it, and so brings all.
func (g *merger) delta(e *Entry) *Entry {
	ours, base := g.merged[e.key()], g.base[e.key()]
	if ours == nil || base == nil || len(beyond(e.Verdicts, base.Verdicts)) > 0 {
		return e
	}
	added := beyond(e.Evidence, base.Evidence)
	if slices.ContainsFunc(added, func(item Evidence) bool { return item.Replaces != "" }) {
		return e
	}
	part := *e
	part.Evidence, part.Verdicts = added, nil
	return &part
}

// number gives ids to the records that are new to out, in their old order.
func (g *merger) number(brought []*Entry) {
	g.numbers = g.Branch.numberingIn(g.merged)
	var items []ID
	for _, e := range brought {
		if !e.isTerm() && g.numbers[e.ID] == "" {
			g.numbers[e.ID] = g.out.nextClaim.take(claimSeries)
		}
		for _, item := range e.Evidence {
			if g.numbers[item.ID] == "" {
				items = append(items, item.ID)
			}
		}
	}
	slices.SortFunc(items, func(a, b ID) int { return a.number() - b.number() })
	for _, id := range items {
		g.numbers[id] = g.out.nextItem.take(evidenceSeries)
	}
}

// conflict notes a disagreement, and reports whether the branch wins it.
func (g *merger) conflict(format string, args ...any) bool {
	if g.Prefer == nil {
		g.conflicts = append(g.conflicts, fmt.Sprintf(format, args...))
	}
	return g.Prefer == g.Branch
}

// join merges theirs into ours. base is nil if the entry is newer than the base,
// as when a branch goes on after a squash merge.
func (g *merger) join(ours, theirs, base *Entry) {
	known, texts := cmp.Or(base, &Entry{}), []string{ours.Text(), theirs.Text()}
	evidence, verdicts := beyond(theirs.Evidence, ours.Evidence), beyond(theirs.Verdicts, ours.Verdicts)
	ourEdits, theirEdits := beyond(ours.Revisions, theirs.Revisions), beyond(theirs.Revisions, ours.Revisions, known.Revisions)
	if ours.retired() && len(evidence)+len(verdicts)+len(theirEdits) > 0 {
		g.conflict("%s was retired on one side, and added to on the other", ours.Ref())
	}
	// Each side may have entered the same requirement by itself. Then ours stands for both.
	var superseded []string
	areTwins := base == nil && ours.tagged(levelTag) != ""
	if areTwins && ours.CreatedAt != theirs.CreatedAt {
		superseded = append(superseded, createdField)
	}
	for _, p := range editable(ours) {
		weEdited, theyEdited := revises(ourEdits, p.name), revises(theirEdits, p.name)
		switch {
		case p.equal(ours, theirs), weEdited && !theyEdited:
		case theyEdited && !weEdited, base != nil && p.equal(base, ours):
			p.take(ours, theirs)
		case base != nil && p.equal(base, theirs):
		case areTwins && !weEdited && !theyEdited:
			superseded = append(superseded, p.name)
			if p.blend != nil {
				p.blend(ours, theirs, known)
			}
		case p.blend != nil:
			p.blend(ours, theirs, known)
		case g.conflict("both changed the %s of %s", p.name, ours.Ref()):
			p.take(ours, theirs)
		}
	}
	ours.Evidence, ours.Verdicts = append(ours.Evidence, evidence...), append(ours.Verdicts, verdicts...)
	if len(theirEdits) > 0 {
		ours.Revisions = append(ours.Revisions, beyond(theirs.Revisions, ours.Revisions)...)
	}
	if len(theirEdits) == 0 && base != nil {
		texts = texts[:1] // the branch did not write its text
	}
	for _, text := range texts {
		if !ours.remembers(text) {
			ours.Revisions = append(ours.Revisions, Revision{UID: newUID(), Fields: []string{ours.textField()}, Was: text, RecordedAt: g.now})
		}
	}
	if superseded != nil {
		ours.Revisions = append(ours.Revisions, Revision{UID: newUID(), Fields: superseded, RecordedAt: g.now})
	}
	g.joinStatus(ours, theirs, known)
	ours.Misdirected = blend(ours.Misdirected, theirs.Misdirected, known.Misdirected)
	if later(theirs.UpdatedAt, ours.UpdatedAt) {
		ours.UpdatedAt = theirs.UpdatedAt
	}
}

// joinStatus keeps a retirement, and the reasons for both if there are two.
func (g *merger) joinStatus(ours, theirs, base *Entry) {
	switch {
	case !theirs.retired() || base.retired() || sameJSON(ours.Status, theirs.Status):
	case !ours.retired():
		ours.Status = theirs.Status
	case !revises(ours.Revisions, "status") || !ours.remembers(theirs.Status.Reason):
		ours.Revisions = append(ours.Revisions, Revision{UID: newUID(), Fields: []string{"status"}, Was: theirs.Status.Reason, RecordedAt: g.now})
	}
}

// joinUnknown merges the top-level fields that sayswho does not know.
func (g *merger) joinUnknown() {
	for _, theirs := range g.Branch.unknown {
		named := func(m member) bool { return m.name == theirs.name }
		inBase := func(m member) bool {
			i := slices.IndexFunc(g.Base.unknown, named)
			return i >= 0 && sameJSON(g.Base.unknown[i].value, m.value)
		}
		switch i := slices.IndexFunc(g.out.unknown, named); {
		case inBase(theirs):
		case i < 0:
			g.out.unknown = append(g.out.unknown, theirs)
		case sameJSON(g.out.unknown[i].value, theirs.value):
		case inBase(g.out.unknown[i]) || g.conflict("both changed the field %q", theirs.name):
			g.out.unknown[i] = theirs
		}
	}
}

// report lists the changes of id, and notes in out the lines that they misdirect.
func (g *merger) report() *Renumbering {
	r := &Renumbering{}
	for from, to := range g.numbers {
		if from != to && strings.HasPrefix(string(from), string(claimSeries)) {
			r.Claims = append(r.Claims, Move{from, to})
		} else if from != to {
			r.Evidence = append(r.Evidence, Move{from, to})
		}
	}
	for _, moves := range [][]Move{r.Claims, r.Evidence} {
		slices.SortFunc(moves, func(a, b Move) int { return a.From.number() - b.From.number() })
	}
	owners := map[ID]*Entry{}
	for e := range g.out.entries() {
		for i := range e.Evidence {
			owners[e.Evidence[i].ID] = e
		}
	}
	// A line that an earlier merge misdirected never meant the branch's record.
	earlier := Targets(g.Branch.Misdirected())
	for _, m := range g.Mentions {
		m.ID = m.cited()
		if m.To = g.numbers[m.ID]; m.To == "" || m.To == m.ID || earlier[m.Key()] != "" {
			continue
		}
		e, note := g.out.byRef[string(m.To)], m.Key()
		if e == nil {
			e = owners[m.To]
			note.Evidence = e.evidence(m.To).UID
		}
		if !slices.ContainsFunc(e.Misdirected, func(old Mention) bool { return old.Key() == m.Key() }) {
			e.Misdirected = append(e.Misdirected, note)
		}
		r.Documents = append(r.Documents, m)
	}
	for e := range g.out.entries() {
		if old := g.Onto.byRef[e.Ref()]; e.standing().Disputed && (old == nil || !old.standing().Disputed) {
			r.Disputed = append(r.Disputed, e.Ref())
		}
	}
	return r
}
