package web

import (
	"cmp"
	"context"
	"maps"
	"net/url"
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
	// Drifted may be set beside the state refuted.
	Drifted bool
	// Gaps are those of the ledger's report.
	Gaps              []string
	parents, children []catalog.ID
	entry             *catalog.Entry
	// place is its position in the catalog, and words has what a search can find it by.
	place int
	words string
}

// AlsoDrifted reports whether its state hides that it has drifted.
func (r *row) AlsoDrifted() bool { return r.Drifted && r.State != drifted }

// is reports whether it counts under a state.
func (r *row) is(s state) bool { return r.State == s || s == drifted && r.Drifted }

// wordsOf returns an entry's own words, and the ids and places of all that it cites, in lower case.
func wordsOf(e *catalog.Entry) string {
	words := slices.Concat([]string{e.Ref(), e.Text(), e.Source}, e.Tags, e.Artifacts)
	if c := e.SourceCitation; c != nil {
		words = append(words, c.String())
	}
	for _, item := range e.Evidence {
		words = append(words, string(item.ID), item.Locator)
		if item.Citation != nil {
			words = append(words, item.Citation.Path)
		}
	}
	return strings.ToLower(strings.Join(words, "\n"))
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
	// rows are in the catalog's order, and urgent has those that most need a look first.
	rows, urgent []*row
	byRef        map[string]*row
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
			entry := claims.Entry(listed.ID)
			r := &row{Row: listed, Term: terms, entry: entry, place: len(s.rows), words: wordsOf(entry)}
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
		r.Drifted = slices.Contains(r.Gaps, "drifted")
		r.State = r.state(s.Report.Integrity.Verified)
	}
	s.urgent = slices.Clone(s.rows)
	slices.SortStableFunc(s.urgent, byUrgency)
	return s, nil
}

// state never says that an entry holds on the word of a catalog whose seals do not.
func (r *row) state(sealed bool) state {
	switch {
	case r.Retired:
		return retired
	case r.Verdict == catalog.Refuted || r.Disputed:
		return refuted
	case r.Drifted:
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

func byUrgency(a, b *row) int {
	return cmp.Or(slices.Index(states(), a.State)-slices.Index(states(), b.State), b.IntegrityLevel-a.IntegrityLevel)
}

// pick returns the rows that pass a test, the most urgent first.
func (s *survey) pick(wanted func(*row) bool) []*row {
	return slices.DeleteFunc(slices.Clone(s.urgent), func(r *row) bool { return !wanted(r) })
}

// find returns the active entries that a search finds.
func (s *survey) find(search string) []*row {
	return s.pick(func(r *row) bool { return !r.Retired && found(search, r.words) })
}

// Tiles counts the active claims and terms by state.
func (s *survey) Tiles() []tile {
	labels := map[state]string{holds: "Hold", drifted: "Drifted", refuted: "Refuted or disputed", unchecked: "Cannot be checked", open: "Await a verdict", waived: "Waived"}
	var tiles []tile
	for _, st := range []state{holds, drifted, refuted, unchecked, open, waived} {
		n := len(s.pick(func(r *row) bool { return r.is(st) }))
		if n == 0 && st == waived {
			continue
		}
		tiles = append(tiles, tile{Label: labels[st], Tone: tone(string(st)), Link: "/claims?state=" + string(st), Count: n})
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

func claimColumns() []column[*row] {
	return []column[*row]{
		{"id", func(a, b *row) int { return a.place - b.place }},
		byText("statement", func(r *row) string { return r.Statement }),
		byText("kind", (*row).kind),
		byCount("evidence", func(r *row) int { return r.EvidenceCount }),
		{"state", byUrgency},
	}
}

func (r *row) kind() string { return cmp.Or(string(r.Kind), "term") }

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
		sortMenu(claimColumns()),
	}, "tag", "parent", "child")
	if err != nil {
		return page{}, err
	}
	v.Rows, err = table(r, s.pick(s.filter(r.query, v.Form.Search)), claimColumns())
	return page{"claims", "Claims", "claims", v}, err
}

// filter returns the test that a row must pass for all the filters of a query.
func (s *survey) filter(q url.Values, search string) func(*row) bool {
	wanted, verdict, kind, gap := state(q.Get("state")), q.Get("verdict"), q.Get("kind"), q.Get("gap")
	tag, parent, child := q.Get("tag"), catalog.ID(q.Get("parent")), q.Get("child")
	var parentsOfChild []catalog.ID
	if r := s.byRef[child]; r != nil {
		parentsOfChild = r.parents
	}
	return func(r *row) bool {
		return (!r.Retired || wanted == retired) &&
			(wanted == "" || r.is(wanted)) &&
			(verdict == "" || verdict == string(r.Verdict)) &&
			(kind == "" || kind == r.kind()) &&
			(gap == "" || slices.Contains(r.Gaps, gap)) &&
			(tag == "" || slices.Contains(r.entry.Tags, tag)) &&
			(parent == "" || slices.Contains(r.parents, parent)) &&
			(child == "" || slices.Contains(parentsOfChild, catalog.ID(r.ID))) &&
			found(search, r.words)
	}
}
