package catalog

import (
	"fmt"
	"slices"
	"strings"
)

// Integrity says whether a catalog is as the ledger left it.
type Integrity struct {
	Verified bool `json:"verified"`
	// Records counts the counters, claims, terms, evidence and verdicts.
	Records  int       `json:"records"`
	Problems []Problem `json:"problems"`
	// Adopted names the records that were sealed as they were found.
	Adopted []string `json:"adopted"`
	Hint    string   `json:"hint,omitzero"`
}

// A Problem is a record that cannot be trusted, or one that is gone.
type Problem struct {
	Record  string `json:"record"`
	Problem string `json:"problem"`
	Line    int    `json:"line,omitzero"`
}

func (p Problem) String() string { return p.Record + ": " + p.Problem }

// An audit is what reading a catalog showed. Adoption mends only unsealed, and
// for another program's catalog also wrong.
type audit struct {
	records, sealed          int
	unsealed, wrong, invalid []Problem
	adopted                  []string
	hasUIDs                  bool
}

func (a *audit) add(b audit) {
	a.records, a.sealed, a.hasUIDs = a.records+b.records, a.sealed+b.sealed, a.hasUIDs || b.hasUIDs
	a.unsealed, a.wrong, a.invalid = append(a.unsealed, b.unsealed...), append(a.wrong, b.wrong...), append(a.invalid, b.invalid...)
	a.adopted = append(a.adopted, b.adopted...)
}

// check tests one seal. place is asked only if there is something to say.
func (a *audit) check(s *sealer, r sealable, place func() (string, int), meaning string) (wrong bool) {
	a.records++
	seal := *r.seal
	if seal == nil {
		name, line := place()
		a.unsealed = append(a.unsealed, Problem{name, "it has no seal", line})
		return false
	}
	a.sealed++
	if wrong = seal.By != byServer && seal.By != byAdopt || s.mac(r, seal.By) != seal.MAC; wrong {
		name, line := place()
		a.wrong = append(a.wrong, Problem{name, "its seal is broken: " + meaning, line})
	} else if seal.By == byAdopt {
		name, _ := place()
		a.adopted = append(a.adopted, name)
	}
	return wrong
}

func (a *audit) checkSeals(e *Entry, s *sealer) error {
	return s.walk(e, func(r sealable) {
		meaning := "it was edited or moved"
		if r.seal == &e.Seal {
			meaning = "it was edited, or its evidence or verdicts were added to, dropped or reordered"
		}
		e.tampered = a.check(s, r, func() (string, int) {
			switch r.typ {
			case "evidence":
				id := string(e.Evidence[r.index].ID)
				return id, e.lineOf(id)
			case "verdict":
				return e.verdictName(r.index), e.lineOf("verdicts")
			}
			return e.Ref(), e.line
		}, meaning) || e.tampered
	})
}

// auditWhole checks what no one entry shows.
func (c *Catalog) auditWhole() {
	a, s, counters := &c.audit, newSealer(), c.counters()
	if c.pristine() {
		return
	}
	a.check(s, counters[0], func() (string, int) { return claimCounter, 1 }, "it was edited, or terms were added, dropped or reordered")
	a.check(s, counters[1], func() (string, int) { return evidenceCounter, 1 }, "it was edited, or evidence was added or dropped")

	expected := 1
	gap := func(next, line int) {
		if next > expected {
			name := claimSeries.id(expected)
			if next > expected+1 {
				name += " to " + claimSeries.id(next-1)
			}
			a.invalid = append(a.invalid, Problem{string(name), "it is missing: claims are retired, never deleted", line})
		}
		expected = next + 1
	}
	for _, e := range c.claims {
		gap(e.ID.number(), e.line)
		for _, name := range e.Terms {
			if term := c.byRef[name]; term == nil || !term.isTerm() {
				a.invalid = append(a.invalid, Problem{e.Ref(), fmt.Sprintf("its term %q is missing", name), e.line})
			}
		}
	}
	gap(c.nextClaim.value, 1)
	if cycle := c.cycle(); cycle != "" {
		a.invalid = append(a.invalid, Problem{"derived_from", "it has a cycle: " + cycle, 1})
	}
}

// pristine reports whether c is new and empty, and so needs no seal.
func (c *Catalog) pristine() bool {
	return len(c.byRef) == 0 && c.nextClaim == counter{value: 1} && c.nextItem == counter{value: 1}
}

// foreign reports whether another program sealed c.
func (c *Catalog) foreign() bool {
	return c.version == schemaVersion && c.sealFormat != sealFormat && (c.audit.sealed > 0 || c.sealFormat != "")
}

// inherited reports whether c is read-only only because sayswho never wrote it.
func (c *Catalog) inherited() bool {
	return (c.foreign() || c.version == 1 && c.audit.sealed == 0) && !c.audit.hasUIDs
}

// Verify checks the seals. With a base, which is the catalog as it was earlier,
// it also checks that nothing recorded there was rewritten or removed: that
// holds against somebody who recomputed the seals.
func (c *Catalog) Verify(base *Catalog) Integrity {
	a := c.audit
	in := Integrity{Records: a.records, Adopted: orEmpty(a.adopted)}
	whole := func(problem, hint string) {
		in.Problems, in.Hint = append([]Problem{{c.name, problem, 1}}, a.invalid...), hint
	}
	switch {
	case c.version == 1 && a.sealed > 0:
		whole("it says schema_version 1, but has seals", hintRestore)
	case c.version == 1:
		whole("it is version 1, which has no seals and is read-only", `review it, then run "sayswho seal --adopt"`)
	case c.foreign() && strings.HasPrefix(c.sealFormat, "sayswho/"):
		whole(fmt.Sprintf("its seal_format %q is unknown, so its seals cannot be checked", c.sealFormat), "use a later version of sayswho")
	case c.foreign():
		whole("another program sealed it, so its seals cannot be checked and it is read-only", `"sayswho seal --adopt --foreign" takes it over, after which that program cannot write to it`)
	case len(a.wrong)+len(a.invalid) > 0:
		in.Problems, in.Hint = slices.Concat(a.wrong, a.invalid, a.unsealed), hintRestore
	case len(a.unsealed) > 0:
		in.Problems, in.Hint = slices.Clone(a.unsealed), `restore the file from version control, or review those records and run "sayswho seal --adopt"`
	}
	if base != nil {
		if lost := c.lacks(base, false); len(lost) > 0 {
			in.Problems, in.Hint = append(in.Problems, lost...), "history is append-only: restore those records, and retire or re-judge what is wrong"
		}
	}
	in.Problems, in.Verified = orEmpty(in.Problems), len(in.Problems) == 0
	return in
}

// Err returns nil for a catalog that is verified, and otherwise the reason for
// which writes to it are refused.
func (c *Catalog) Err() error {
	in := c.Verify(nil)
	switch {
	case in.Verified:
		return nil
	case in.Problems[0].Record == c.name:
		return &Error{codeReadOnly, in.Problems[0].String(), in.Hint}
	}
	return c.broken(in.Problems, in.Hint)
}

func (c *Catalog) broken(problems []Problem, hint string) *Error {
	return &Error{codeBrokenSeal, fmt.Sprintf("%s fails its integrity check: %s", c.name, firstOf(problems)), hint}
}

func firstOf(problems []Problem) string {
	if len(problems) > 1 {
		return fmt.Sprintf("%s (and %d more)", problems[0], len(problems)-1)
	}
	return problems[0].String()
}

// adopt marks what is unsealed, or all of a foreign catalog, to be sealed as it
// stands. It returns how many records that is.
func (c *Catalog) adopt(foreign bool) (int, error) {
	a := c.audit
	switch {
	case c.version == 1 && a.sealed > 0, c.foreign() && (!foreign || strings.HasPrefix(c.sealFormat, "sayswho/")):
		return 0, c.Err()
	case len(a.wrong) > 0 && !c.foreign():
		return 0, c.broken(a.wrong, "a broken seal is never adopted: "+hintRestore)
	case len(a.invalid) > 0:
		return 0, c.broken(a.invalid, hintRestore)
	}
	n := 0
	mark := func(seal **Seal) {
		if *seal == nil || c.foreign() {
			*seal = &Seal{By: byAdopt}
			n++
		}
	}
	if !c.pristine() {
		mark(&c.nextClaim.seal)
		mark(&c.nextItem.seal)
	}
	for e := range c.entries() {
		for i := range e.Evidence {
			mark(&e.Evidence[i].Seal)
		}
		for i := range e.Verdicts {
			mark(&e.Verdicts[i].Seal)
		}
		mark(&e.Seal)
	}
	return n, nil
}
