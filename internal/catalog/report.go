package catalog

import (
	"context"
	"slices"
	"strconv"

	"github.com/sayswho-dev/sayswho/cite"
)

// A Report is an audit of the active claims.
type Report struct {
	Totals struct {
		ActiveClaims  int               `json:"active_claims"`
		RetiredClaims int               `json:"retired_claims"`
		ActiveTerms   int               `json:"active_terms"`
		ByVerdict     map[Judgement]int `json:"by_verdict"`
		ByKind        map[Kind]int      `json:"by_kind"`
		ByLevel       map[Level]int     `json:"by_level"`
		// ByIntegrityLevel has the keys "1" to "4", and "unassigned".
		ByIntegrityLevel map[string]int `json:"by_integrity_level"`
	} `json:"totals"`
	// Gaps has, for each kind of gap that docs/ledger.md lists, the claims that
	// have it. Terms appear under drifted, disputed and unchecked.
	Gaps      map[string][]string `json:"gaps"`
	Integrity Integrity           `json:"integrity"`
	Matrix    []MatrixRow         `json:"matrix,omitzero"`
	// Statements has the text of each entry that has a gap.
	Statements map[string]string `json:"-"`
}

// A MatrixRow traces one claim to its neighbours and its evidence.
type MatrixRow struct {
	ID        ID     `json:"id"`
	Statement string `json:"statement"`
	// Source is the place that makes the claim, or else what is said of it.
	Source      string   `json:"source"`
	Section     string   `json:"section,omitzero"`
	Tags        []string `json:"tags"`
	DerivedFrom []ID     `json:"derived_from"`
	Children    []ID     `json:"children"`
	Method      Method   `json:"verification_method"`
	// EvidenceLocators has all of the evidence, and RefutingLocators what refutes.
	EvidenceLocators []string `json:"evidence_locators"`
	RefutingLocators []string `json:"refuting_locators"`
	Standing
	Drifted bool `json:"drifted"`
}

// Report counts the claims and finds their gaps, with or without the
// traceability matrix.
func (c *Catalog) Report(ctx context.Context, matrix bool) (*Report, error) {
	entries, children := c.active(), c.children()
	rechecked, err := c.survey(ctx, entries, live)
	if err != nil {
		return nil, err
	}
	drifts, checked := rechecked.drifts(), map[*Entry]bool{}
	for _, it := range rechecked.Items {
		checked[it.entry] = checked[it.entry] || it.Finding.Outcome != cite.Unverified && it.entry.relies(it.Evidence)
	}
	r := &Report{Integrity: c.Verify(nil), Gaps: map[string][]string{}, Statements: map[string]string{}}
	if matrix {
		r.Matrix = []MatrixRow{}
	}
	t := &r.Totals
	t.ByVerdict, t.ByKind, t.ByLevel = zeros(standings), zeros(kinds), zeros(levels)
	t.ByIntegrityLevel = zeros([]string{"1", "2", "3", "4", "unassigned"})
	for gap := range c.gaps(&Entry{}, nil, false, false) {
		r.Gaps[gap] = []string{}
	}
	for _, e := range entries {
		for gap, has := range c.gaps(e, children[e.ID], drifts[e] != nil, checked[e]) {
			if has && (!e.isTerm() || gap == "drifted" || gap == "disputed" || gap == "unchecked") {
				r.Gaps[gap] = append(r.Gaps[gap], e.Ref())
				r.Statements[e.Ref()] = e.Text()
			}
		}
		if e.isTerm() {
			t.ActiveTerms++
			continue
		}
		t.ActiveClaims++
		t.ByVerdict[e.standing().Verdict]++
		t.ByKind[e.Kind]++
		t.ByLevel[e.Level]++
		if e.IntegrityLevel == 0 {
			t.ByIntegrityLevel["unassigned"]++
		} else {
			t.ByIntegrityLevel[strconv.Itoa(e.IntegrityLevel)]++
		}
		if matrix {
			r.Matrix = append(r.Matrix, newMatrixRow(e, children[e.ID], drifts[e] != nil))
		}
	}
	t.RetiredClaims = len(c.claims) - t.ActiveClaims
	return r, nil
}

// gaps says of each kind of gap whether e has it.
func (c *Catalog) gaps(e *Entry, children []*Entry, drifted, checked bool) map[string]bool {
	s := e.standing()
	retiredTerm := func(name string) bool { return c.byRef[name] != nil && c.byRef[name].retired() }
	isUnmet := func(child *Entry) bool {
		return !child.retired() && child.standing().Verdict != Supported && !child.standing().Waived
	}
	return map[string]bool{
		"no_evidence":                   len(e.Evidence) == 0 && !s.Waived,
		"unverified":                    s.Verdict == Unverified,
		"refuted":                       s.Verdict == Refuted,
		"not_enough_info":               s.Verdict == NotEnoughInfo && !s.Waived,
		"waived":                        s.Waived,
		"disputed":                      s.Disputed,
		"stale":                         s.Stale,
		"drifted":                       drifted,
		"unchecked":                     s.Verdict == Supported && !checked,
		"rigor":                         e.IntegrityLevel >= critical && e.Method == inspection,
		"decomposition":                 slices.ContainsFunc(children, isUnmet),
		"dangling_links":                slices.ContainsFunc(c.parents(e), (*Entry).retired) || slices.ContainsFunc(e.Terms, retiredTerm),
		"refuted_without_source_anchor": s.Verdict == Refuted && e.source() == nil,
	}
}

func newMatrixRow(e *Entry, children []*Entry, drifted bool) MatrixRow {
	row := MatrixRow{
		ID: e.ID, Statement: e.Statement, Source: e.place(), Section: e.section(), Tags: e.Tags,
		DerivedFrom: e.DerivedFrom, Children: activeIDs(children), Method: e.Method, Standing: e.standing(), Drifted: drifted,
	}
	for i := range e.Evidence {
		item := &e.Evidence[i]
		if !live(e, item) {
			continue
		}
		if row.EvidenceLocators = append(row.EvidenceLocators, item.Locator); item.Stance == Refutes {
			row.RefutingLocators = append(row.RefutingLocators, item.Locator)
		}
	}
	return row
}

func zeros[K comparable](keys []K) map[K]int {
	counts := map[K]int{}
	for _, key := range keys {
		counts[key] = 0
	}
	return counts
}
