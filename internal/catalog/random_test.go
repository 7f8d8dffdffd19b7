package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func written(t fataler, c *Catalog) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := c.write(&out); err != nil {
		t.Fatalf("write: %v", err)
	}
	return out.Bytes()
}

// sound parses a catalog that must be verified.
func sound(t fataler, text []byte) *Catalog {
	t.Helper()
	c, err := Parse("claims.json", text, nil)
	if err == nil {
		err = c.Err()
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return c
}

// An author makes random requests. Every text that it writes is unique.
type author struct {
	*rapid.T
	name  string
	texts int
}

func (a *author) text() string {
	a.texts++
	return fmt.Sprintf("%s-%d%s", a.name, a.texts, rapid.SampledFrom([]string{"", ` <é> "q" \`, " 😀\u2028x", "\n},"}).Draw(a.T, "oddity")) + "."
}

func pick[T any](a *author, list []T) T { return rapid.SampledFrom(list).Draw(a.T, "pick") }

// work returns a catalog after some more requests, each made as a write is.
func (a *author) work(text []byte, most int) []byte {
	for range rapid.IntRange(1, most).Draw(a.T, "requests") {
		ed := &edit{Catalog: sound(a, text), now: "2026-01-02T03:04:05Z", redact: strings.Clone, record: func(c Citation) (*Citation, error) {
			c.Commit, c.Dirty, c.Fingerprint = "3f2a9c1", true, "sha256:"+strings.Repeat("0", 64)
			return &c, nil
		}}
		err := a.request(ed)
		if e, ok := errors.AsType[*Error](err); err != nil && (!ok || !e.Refused()) {
			a.Fatalf("%v", err)
		} else if err == nil {
			text = written(a, ed.Catalog)
		}
	}
	return text
}

func (a *author) request(ed *edit) error {
	cited := Citation{Path: "a.go", Lines: &Lines{Start: 1, End: 2}, Excerpt: a.text()}
	open := ed.active()
	what := pick(a, []string{"ground", "ground", "define", "evidence", "evidence", "judge", "judge", "reword", "tag", "derive", "retire"})
	if len(open) == 0 || what == "ground" {
		f := Fields{Statement: new(a.text()), SourceCitation: &cited}.WithDefaults()
		if len(open) > 0 {
			if e := pick(a, open); e.isTerm() {
				f.Terms = []string{e.Name}
			} else {
				f.DerivedFrom = []string{e.Ref()}
			}
		}
		added, err := ed.addClaims([]Fields{f})
		if err != nil {
			return err
		}
		return ed.ground(added[0], Grounds{Citation: cited, Auditor: a.name, Rationale: a.text()})
	}
	var err error
	switch e := pick(a, open); what {
	case "define":
		_, err = ed.define(pick(a, []string{"shared", a.name, a.name + ":2"}), a.text())
	case "evidence":
		_, err = ed.addEvidence(e, Evidence{Kind: "test", Stance: pick(a, stances), Locator: a.text(), Summary: a.text()})
	case "judge":
		v := Verdict{Verdict: pick(a, judgements), Auditor: a.name, Rationale: a.text()}
		for _, item := range e.Evidence {
			v.EvidenceIDs = append(v.EvidenceIDs, item.ID)
		}
		err = ed.judge(e, v)
	case "reword":
		_, err = ed.update(e.Ref(), Fields{Statement: new(a.text())})
	case "tag":
		_, err = ed.update(e.Ref(), Fields{Tags: append(slices.Clone(e.Tags), a.text())})
	case "derive":
		_, err = ed.update(e.Ref(), Fields{DerivedFrom: []string{pick(a, open).Ref()}})
	case "retire":
		_, err = ed.retire(e.Ref(), a.text())
	}
	return err
}

func randomCatalog(t *rapid.T) []byte {
	return (&author{T: t, name: "base"}).work(written(t, emptyCatalog("")), 8)
}
