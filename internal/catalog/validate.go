package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// normalize gives ids their one spelling, and a claim the lists that are always
// written.
func (e *Entry) normalize(isTerm bool) (err error) {
	spell := func(s series, id *ID) {
		var ok bool
		if *id, ok = s.parse(*id); !ok && err == nil {
			err = fmt.Errorf("%q is not an id like %s", *id, s.id(1))
		}
	}
	switch {
	case !isTerm:
		spell(claimSeries, &e.ID)
		e.DerivedFrom, e.Artifacts, e.Tags, e.Terms = orEmpty(e.DerivedFrom), orEmpty(e.Artifacts), orEmpty(e.Tags), orEmpty(e.Terms)
	case e.ID != "" || len(e.DerivedFrom) > 0:
		return errors.New("a term has a name, and no id or parents")
	default:
		err = checkName(e.Name)
	}
	for i := range e.DerivedFrom {
		spell(claimSeries, &e.DerivedFrom[i])
	}
	for i := range e.Evidence {
		if spell(evidenceSeries, &e.Evidence[i].ID); e.Evidence[i].Replaces != "" {
			spell(evidenceSeries, &e.Evidence[i].Replaces)
		}
	}
	for _, v := range e.Verdicts {
		for i := range v.EvidenceIDs {
			spell(evidenceSeries, &v.EvidenceIDs[i])
		}
	}
	return err
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// index makes sure that every id means one thing, and that links lead somewhere.
func (c *Catalog) index() error {
	c.byRef = make(map[string]*Entry, len(c.claims)+len(c.terms))
	owners, uids := make(map[ID]*Entry, len(c.claims)), make(map[string]*Entry, len(c.claims))
	for e := range c.entries() {
		if first := c.byRef[e.Ref()]; first != nil {
			return c.errorAt(e.lineOf(e.Ref()), codeBadCatalog, hintRebase, "duplicate id %s: it is also at line %d", e.Ref(), first.lineOf(e.Ref()))
		}
		if first := uids[e.UID]; first != nil {
			return c.errorAt(e.lineOf(e.UID), codeBadCatalog, hintRestore, "duplicate uid: %s is a copy of %s", e.Ref(), first.Ref())
		}
		c.byRef[e.Ref()], uids[e.UID] = e, e
		for i := range e.Evidence {
			id := e.Evidence[i].ID
			if first := owners[id]; first != nil {
				return c.errorAt(e.lineOf(string(id)), codeBadCatalog, hintRebase, "duplicate id %s in %s: it is also in %s, at line %d", id, e.Ref(), first.Ref(), first.lineOf(string(id)))
			}
			owners[id] = e
		}
	}
	for i, e := range c.claims {
		switch {
		case i > 0 && e.ID.number() < c.claims[i-1].ID.number():
			return c.errorAt(e.line, CodeInconsistent, hintRestore, "%s is out of order: it comes after %s", e.ID, c.claims[i-1].ID)
		case e.ID.number() >= c.nextClaim.value || e.ID.number() == 0:
			return c.errorAt(e.line, CodeInconsistent, hintRestore, "%s was never given out: %s is %d", e.ID, claimCounter, c.nextClaim.value)
		}
		if at := slices.Index(c.parents(e), nil); at >= 0 {
			return c.errorAt(e.line, CodeInconsistent, hintRestore, "%s derives from %s, which is missing", e.ID, e.DerivedFrom[at])
		}
	}
	for e := range c.entries() {
		for i := range e.Evidence {
			if id := e.Evidence[i].ID; id.number() >= c.nextItem.value {
				return c.errorAt(e.lineOf(string(id)), CodeInconsistent, hintRestore, "%s was never given out: %s is %d", id, evidenceCounter, c.nextItem.value)
			}
		}
	}
	return nil
}

// checkValues notes the records that the rules would not have let in. That they
// are sealed does not show it, since anybody can compute a seal.
func (a *audit) checkValues(e *Entry) {
	err := cmp.Or(required(e.textField(), e.Text()), oneOf("state", e.Status.State, []string{active, retired}), isTime("created_at", e.CreatedAt), isTime("updated_at", e.UpdatedAt))
	if !e.isTerm() {
		err = cmp.Or(err, e.checkClassification())
	}
	if e.retired() {
		err = cmp.Or(err, required("reason", e.Status.Reason), isTime("retired_at", e.Status.RetiredAt))
	}
	if err != nil {
		a.invalid = append(a.invalid, Problem{e.Ref(), err.Error(), e.line})
	}
	for i := range e.Evidence {
		v := &e.Evidence[i]
		if err := cmp.Or(v.check(), isTime("recorded_at", v.RecordedAt)); err != nil {
			a.invalid = append(a.invalid, Problem{string(v.ID), err.Error(), e.lineOf(string(v.ID))})
		}
	}
	for i := range e.Verdicts {
		if err := cmp.Or(e.Verdicts[i].check(e), isTime("recorded_at", e.Verdicts[i].RecordedAt)); err != nil {
			a.invalid = append(a.invalid, Problem{e.verdictName(i), err.Error(), e.lineOf("verdicts")})
		}
	}
}

func (e *Entry) verdictName(i int) string { return fmt.Sprintf("%s verdict %d", e.Ref(), i+1) }

func (e *Entry) checkClassification() error {
	err := cmp.Or(oneOf("kind", e.Kind, kinds), oneOf("level", e.Level, levels), oneOf("verification_method", e.Method, methods))
	if err == nil && e.IntegrityLevel != 0 {
		return checkIntegrityLevel(e.IntegrityLevel)
	}
	return err
}

func checkIntegrityLevel(n int) error {
	if n < 1 || n > 4 {
		return refuse("integrity_level is from 1 to 4, not %d", n)
	}
	return nil
}

func (v *Evidence) check() error {
	return cmp.Or(oneOf("kind", v.Kind, evidenceKinds), oneOf("stance", v.Stance, stances), required("locator", v.Locator), required("summary", v.Summary))
}

// check holds a verdict to the evidence of its own entry.
func (v *Verdict) check(e *Entry) error {
	if err := cmp.Or(oneOf("verdict", v.Verdict, judgements), required("rationale", v.Rationale), required("auditor", v.Auditor)); err != nil {
		return err
	}
	needed := v.Verdict.needs()
	met := needed == ""
	for _, id := range v.EvidenceIDs {
		item := e.evidence(id)
		if item == nil {
			return refuse("%s is not evidence of %s", id, e.Ref()).hint(`"sayswho show %s" lists its evidence`, e.typed())
		}
		met = met || item.Stance == needed
	}
	if met {
		return nil
	}
	err := refuse("a %s verdict must cite evidence whose stance is %s", v.Verdict, needed)
	fitting := e.fitting(needed)
	if fitting == nil {
		return err.hint("%s has none: add some first, or find not_enough_info", e.Ref())
	}
	return err.hint("%s has %s", e.Ref(), join(fitting))
}

// fitting returns the evidence that has a stance, and has not been replaced.
func (e *Entry) fitting(stance Stance) []ID {
	var ids []ID
	for _, item := range e.Evidence {
		if item.Stance == stance && !e.replaced(item.ID) {
			ids = append(ids, item.ID)
		}
	}
	return ids
}

// needs returns the stance that some evidence under j must have, if any.
func (j Judgement) needs() Stance {
	switch j {
	case Supported:
		return Supports
	case Refuted:
		return Refutes
	}
	return ""
}

func required(field, text string) error {
	if strings.TrimSpace(text) == "" {
		return refuse("%s must not be blank", field)
	}
	return nil
}

func isTime(field, text string) error {
	if _, err := time.Parse(time.RFC3339, text); err != nil {
		return refuse("%s %q is not an RFC 3339 time", field, text)
	}
	return nil
}
