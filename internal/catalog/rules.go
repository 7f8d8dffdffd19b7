package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Fields are what the author of a claim says of it. In an update, a nil or zero
// field keeps its value, a list replaces the old one, and an empty Source
// clears it.
type Fields struct {
	Statement      *string
	Kind           Kind
	Level          Level
	Method         Method
	IntegrityLevel *int
	Source         *string
	SourceCitation *Citation
	// DerivedFrom has ids. Among claims added together, "@0" is the first.
	DerivedFrom []string
	Artifacts   []string
	Tags        []string
	Terms       []string
}

// An edit applies the rules to a catalog in memory. After an error the catalog
// is thrown away, which is why a refused request stores nothing.
type edit struct {
	*Catalog
	now string
	// record has the resolver check a citation and fill it in.
	record  func(Citation) (*Citation, error)
	redact  func(string) string
	changed bool
}

// touch marks e as the ledger's own work as of now.
func (ed *edit) touch(e *Entry) {
	e.UpdatedAt, e.Seal, ed.changed = ed.now, nil, true
}

// open returns an entry that may still be changed.
func (ed *edit) open(ref string) (*Entry, error) {
	e, err := ed.find(ref)
	if err == nil && e.retired() {
		return nil, refuse("%s is retired, and cannot be changed", e.Ref()).hint("add a new %s instead", e.noun())
	}
	return e, err
}

func (ed *edit) create(e *Entry) {
	e.UID, e.Status, e.CreatedAt = newUID(), Status{State: active}, ed.now
	ed.touch(e)
	ed.insert(e)
}

func (ed *edit) addClaims(drafts []Fields) ([]*Entry, error) {
	if len(drafts) == 0 {
		return nil, refuse("claims must not be empty")
	}
	var added []*Entry
	for i, f := range drafts {
		e := &Entry{ID: ed.nextClaim.take(claimSeries), DerivedFrom: []ID{}, Artifacts: []string{}, Tags: []string{}, Terms: []string{}}
		if err := ed.set(e, f, added); err != nil {
			if len(drafts) > 1 {
				err = fmt.Errorf("claim @%d: %w", i, err)
			}
			return nil, err
		}
		ed.create(e)
		added = append(added, e)
	}
	ed.nextClaim.seal = nil
	return added, nil
}

func (ed *edit) update(ref string, f Fields) (*Entry, error) {
	e, err := ed.open(ref)
	if err != nil {
		return nil, err
	}
	if e.isTerm() {
		return nil, refuse("%s is a term, not a claim", e.Name).hint("define it again to reword it")
	}
	before := *e
	if err := ed.set(e, f, nil); err != nil {
		return nil, err
	}
	if cycle := ed.cycle(); cycle != "" {
		return nil, refuse("that would make a cycle: %s", cycle)
	}
	ed.revise(&before, e)
	return e, nil
}

// revise notes how e differs from before, if it does.
func (ed *edit) revise(before, e *Entry) {
	r := Revision{UID: newUID(), RecordedAt: ed.now}
	for _, f := range editable(e) {
		if !f.equal(before, e) {
			r.Fields = append(r.Fields, f.name)
		}
	}
	if before.Text() != e.Text() {
		r.Was = before.Text()
	}
	if r.Fields != nil {
		e.Revisions = append(e.Revisions, r)
		ed.touch(e)
	}
}

func (ed *edit) set(e *Entry, f Fields, batch []*Entry) error {
	t := tidier{redact: ed.redact}
	if f.Statement != nil {
		e.Statement = t.prose("statement", *f.Statement)
	}
	if f.Source != nil {
		e.Source = t.prose("source", *f.Source)
	}
	e.Kind, e.Level, e.Method = cmp.Or(f.Kind, e.Kind), cmp.Or(f.Level, e.Level), cmp.Or(f.Method, e.Method)
	e.Artifacts, e.Tags = tidyList("artifacts", f.Artifacts, e.Artifacts, t.prose), tidyList("tags", f.Tags, e.Tags, t.prose)
	terms, parents := tidyList("terms", f.Terms, e.Terms, t.text), tidyList("derived_from", f.DerivedFrom, nil, t.text)
	if f.IntegrityLevel != nil {
		e.IntegrityLevel, t.err = *f.IntegrityLevel, cmp.Or(t.err, checkIntegrityLevel(*f.IntegrityLevel))
	}
	if err := cmp.Or(t.err, required("statement", e.Statement), e.checkClassification(), ed.useTerms(e, terms)); err != nil {
		return err
	}
	if f.DerivedFrom != nil {
		if err := ed.derive(e, parents, batch); err != nil {
			return err
		}
	}
	if f.SourceCitation != nil {
		c, err := ed.record(*f.SourceCitation)
		if err != nil {
			return err
		}
		e.SourceCitation, e.SourceAnchor = c, c.fileAnchor()
	}
	return nil
}

func (ed *edit) useTerms(e *Entry, names []string) error {
	for _, name := range names {
		switch term := ed.byRef[name]; {
		case term == nil || !term.isTerm():
			return &Error{codeUnknownID, fmt.Sprintf("%s has no term %q", ed.name, name), "define it first"}
		case term.retired() && !slices.Contains(e.Terms, name):
			return refuse("the term %s is retired, so no claim can start to use it", name)
		}
	}
	e.Terms = names
	return nil
}

func (ed *edit) derive(e *Entry, refs []string, batch []*Entry) error {
	ids := []ID{}
	for _, ref := range refs {
		if digits, ok := strings.CutPrefix(ref, "@"); ok {
			n, err := strconv.Atoi(digits)
			if err != nil || n < 0 || n >= len(batch) {
				return refuse("%s is not an earlier claim of this request", ref).hint("@0 is the first of the claims that are added together")
			}
			ref = batch[n].Ref()
		}
		parent, err := ed.find(ref)
		switch {
		case err != nil:
			return err
		case parent.isTerm():
			return refuse("%s is a term, and a claim derives only from claims", ref).hint("list it under the claim's terms")
		case parent.retired() && !slices.Contains(e.DerivedFrom, parent.ID):
			return refuse("%s is retired, so no claim can start to derive from it", parent.ID)
		case !slices.Contains(ids, parent.ID):
			ids = append(ids, parent.ID)
		}
	}
	e.DerivedFrom = ids
	return nil
}

func (ed *edit) retire(ref, reason string) (*Entry, error) {
	t := tidier{redact: ed.redact}
	reason = t.prose("reason", reason)
	e, err := ed.open(ref)
	if err = cmp.Or(err, t.err, required("reason", reason)); err != nil {
		return nil, err
	}
	e.Status.State, e.Status.Reason, e.Status.RetiredAt = retired, reason, ed.now
	ed.touch(e)
	return e, nil
}

// define adds a term, or rewords the one of that name.
func (ed *edit) define(name, definition string) (*Entry, error) {
	t := tidier{redact: ed.redact}
	if ed.byRef[name] == nil {
		t.public("name", name, "choose another name")
	}
	name, definition = t.text("name", name), t.prose("definition", definition)
	if err := cmp.Or(t.err, checkName(name), required("definition", definition)); err != nil {
		return nil, err
	}
	if ed.byRef[name] == nil {
		e := &Entry{Name: name, Definition: definition}
		ed.create(e)
		return e, nil
	}
	e, err := ed.open(name)
	if err != nil {
		return nil, err
	}
	before := *e
	e.Definition = definition
	ed.revise(&before, e)
	return e, nil
}

// checkName keeps a term's name from being taken for anything else.
func checkName(name string) error {
	_, isClaim := claimSeries.parse(ID(name))
	_, isEvidence := evidenceSeries.parse(ID(name))
	if name == "" || isClaim || isEvidence || name[0] == '-' || name[0] == '@' || strings.ContainsFunc(name, func(r rune) bool { return r == ',' || !unicode.IsPrint(r) }) {
		return refuse("%q cannot name a term", name).hint("a name is like retry-budget or WB:P001: it is not an id, has no comma, and does not start with - or @")
	}
	return nil
}

// addEvidence takes the kind, locator, summary, stance and citation of draft.
func (ed *edit) addEvidence(e *Entry, draft Evidence) (*Evidence, error) {
	t := tidier{redact: ed.redact}
	item := Evidence{
		UID: newUID(), Kind: draft.Kind, Stance: draft.Stance, RecordedAt: ed.now,
		Locator: t.prose("locator", draft.Locator), Summary: t.prose("summary", draft.Summary),
	}
	if t.err != nil {
		return nil, t.err
	}
	if draft.Citation != nil {
		c, err := ed.record(*draft.Citation)
		if err != nil {
			return nil, err
		}
		item.Citation, item.Anchor = c, c.anchor()
		// Only what was left out is made up: what was given blank is refused.
		if draft.Locator == "" {
			item.Locator = c.String()
		}
		if draft.Summary == "" {
			item.Summary = c.summary()
		}
	}
	if err := item.check(); err != nil {
		return nil, err
	}
	item.ID, ed.nextItem.seal = ed.nextItem.take(evidenceSeries), nil
	e.Evidence = append(e.Evidence, item)
	ed.touch(e)
	return &e.Evidence[len(e.Evidence)-1], nil
}

// judge takes the verdict, rationale, auditor and evidence ids of draft.
func (ed *edit) judge(e *Entry, draft Verdict) error {
	t := tidier{redact: ed.redact}
	v := Verdict{
		UID: newUID(), Verdict: draft.Verdict, RecordedAt: ed.now,
		Rationale: t.prose("rationale", draft.Rationale), Auditor: t.text("auditor", draft.Auditor),
		StatementDigest: digest(e.Text()), EvidenceDigest: e.evidenceDigest(),
	}
	for _, ref := range draft.EvidenceIDs {
		id, ok := evidenceSeries.parse(ID(strings.TrimSpace(string(ref))))
		switch {
		case !ok:
			return refuse("%q is not an id like %s", ref, evidenceSeries.id(1))
		case e.replaced(id):
			return refuse("%s has drifted and was replaced", id).hint(`"sayswho show %s" lists what replaced it`, e.typed())
		case !slices.Contains(v.EvidenceIDs, id):
			v.EvidenceIDs = append(v.EvidenceIDs, id)
		}
	}
	if err := cmp.Or(t.err, v.check(e)); err != nil {
		return err
	}
	for _, old := range e.current() {
		v.Follows = append(v.Follows, old.UID)
	}
	e.Verdicts = append(e.Verdicts, v)
	ed.touch(e)
	return nil
}

// ground gives e evidence that supports it, and the verdict that it does.
func (ed *edit) ground(e *Entry, g Grounds) error {
	item, err := ed.addEvidence(e, Evidence{Kind: cmp.Or(g.Kind, inspection), Stance: Supports, Summary: g.Summary, Citation: &g.Citation})
	if err != nil {
		return err
	}
	return ed.judge(e, Verdict{Verdict: Supported, Auditor: g.Auditor, Rationale: cmp.Or(g.Rationale, groundedIn(item.Locator)), EvidenceIDs: []ID{item.ID}})
}
