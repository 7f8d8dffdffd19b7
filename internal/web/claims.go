package web

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

// A state sums up an entry's verdict and the drift of its evidence.
type state string

const (
	refuted   state = "refuted"
	drifted   state = "drifted"
	unchecked state = "unchecked"
	open      state = "open"
	holds     state = "holds"
	waived    state = "waived"
	retired   state = "retired"
)

// states are in order of urgency.
func states() []state { return []state{refuted, drifted, unchecked, open, holds, waived, retired} }

// A row is a claim or a term in a list.
type row struct {
	catalog.Row
	State state
	Term  bool
	// Gaps are those of the ledger's report.
	Gaps              []string
	parents, children []catalog.ID
}

// Label words the state, or the verdict where that says more.
func (r *row) Label() string {
	switch {
	case r.State == unchecked:
		return "cannot be checked"
	case r.State == open && r.Stale:
		return "stale"
	case r.State == open || r.State == refuted:
		return strings.ReplaceAll(string(r.Verdict), "_", " ")
	}
	return string(r.State)
}

// A survey is a catalog with all of its evidence rechecked.
type survey struct {
	Name   string
	Report *catalog.Report
	claims *catalog.Catalog
	rows   []*row
	byRef  map[string]*row
}

func (r request) survey() (*survey, error) {
	p, err := r.project()
	if err != nil {
		return nil, err
	}
	claims, err := r.cache.Read(p.Ledger(""))
	if err != nil {
		return nil, err
	}
	return newSurvey(r.Context(), claims)
}

func newSurvey(ctx context.Context, claims *catalog.Catalog) (s *survey, err error) {
	s = &survey{Name: claims.Name(), claims: claims, byRef: map[string]*row{}}
	if s.Report, err = claims.Report(ctx, true); err != nil {
		return nil, err
	}
	for _, terms := range []bool{false, true} {
		rows, err := claims.List(catalog.Filter{IncludeRetired: true, Terms: terms})
		if err != nil {
			return nil, err
		}
		for _, listed := range rows {
			r := &row{Row: listed, Term: terms}
			s.rows, s.byRef[r.ID] = append(s.rows, r), r
		}
	}
	for _, m := range s.Report.Matrix {
		r := s.byRef[string(m.ID)]
		r.parents, r.children = m.DerivedFrom, m.Children
	}
	for _, gap := range slices.Sorted(maps.Keys(s.Report.Gaps)) {
		for _, ref := range s.Report.Gaps[gap] {
			s.byRef[ref].Gaps = append(s.byRef[ref].Gaps, gap)
		}
	}
	for _, r := range s.rows {
		r.State = r.state(s.Report.Integrity.Verified)
	}
	return s, nil
}

// state never says that an entry holds on the word of a catalog whose seals do not.
func (r *row) state(sealed bool) state {
	switch {
	case r.Retired:
		return retired
	case r.Verdict == catalog.Refuted || r.Disputed:
		return refuted
	case slices.Contains(r.Gaps, "drifted"):
		return drifted
	case r.Waived:
		return waived
	case r.Verdict != catalog.Supported || r.Stale:
		return open
	case slices.Contains(r.Gaps, "unchecked") || !sealed:
		return unchecked
	}
	return holds
}

// pick returns the rows that pass a test, in the catalog's order.
func (s *survey) pick(wanted func(*row) bool) []*row {
	return slices.DeleteFunc(slices.Clone(s.rows), func(r *row) bool { return !wanted(r) })
}

// urgent returns the active entries, those that most need a look first.
func (s *survey) urgent() []*row {
	rows := s.pick(func(r *row) bool { return !r.Retired })
	slices.SortStableFunc(rows, func(a, b *row) int {
		return cmp.Or(slices.Index(states(), a.State)-slices.Index(states(), b.State), b.IntegrityLevel-a.IntegrityLevel)
	})
	return rows
}

// Tiles counts the active claims and terms by state.
func (s *survey) Tiles() []tile {
	labels := map[state]string{holds: "Hold", drifted: "Drifted", refuted: "Refuted or disputed", unchecked: "Cannot be checked", open: "Await a verdict", waived: "Waived"}
	var tiles []tile
	for _, st := range []state{holds, drifted, refuted, unchecked, open, waived} {
		n := len(s.pick(func(r *row) bool { return r.State == st }))
		if n == 0 && st == waived {
			continue
		}
		tiles = append(tiles, tile{labels[st], tone(string(st)), "/claims?state=" + string(st), n})
	}
	return tiles
}

// Problems returns the first few records whose seals do not hold.
func (s *survey) Problems() listing[catalog.Problem] { return firstOf(s.Report.Integrity.Problems, 5) }

type claimsView struct {
	Survey *survey
	Form   form
	Rows   listing[*row]
}

func (r request) claims() (page, error) {
	s, err := r.survey()
	if err != nil {
		return page{}, err
	}
	v := claimsView{Survey: s}
	v.Form, err = r.form([]menu{
		newMenu("state", states()...),
		newMenu("verdict", append(catalog.Supported.Values(), catalog.Unverified, catalog.Disputed)...),
		newMenu("kind", append(catalog.Kind("").Values(), "term")...),
		newMenu("gap", slices.Sorted(maps.Keys(s.Report.Gaps))...),
	}, "tag", "parent", "child")
	if err != nil {
		return page{}, err
	}
	q := r.query.Get
	tagged, err := s.claims.List(catalog.Filter{Tag: q("tag"), IncludeRetired: true})
	if err != nil {
		return page{}, err
	}
	hasTag := map[string]bool{}
	for _, t := range tagged {
		hasTag[t.ID] = true
	}
	passes := func(name string, values ...string) bool { return q(name) == "" || slices.Contains(values, q(name)) }
	child := s.byRef[q("child")]
	v.Rows, err = paged(r, s.pick(func(row *row) bool {
		return (!row.Retired || q("state") == string(retired)) && passes("state", string(row.State)) &&
			passes("verdict", string(row.Verdict)) && passes("kind", cmp.Or(string(row.Kind), "term")) && passes("gap", row.Gaps...) &&
			(q("tag") == "" || hasTag[row.ID]) &&
			(q("parent") == "" || slices.Contains(row.parents, catalog.ID(q("parent")))) &&
			(q("child") == "" || child != nil && slices.Contains(child.parents, catalog.ID(row.ID))) &&
			found(v.Form.Search, row.ID, row.Statement)
	}))
	return page{"claims", "Claims", "claims", v}, err
}
