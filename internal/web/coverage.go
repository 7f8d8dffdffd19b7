package web

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/coverage"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// A specification is one of a report's, as its row and the head of its page show it.
type specification struct{ *coverage.Specification }

// Name is what stands for it in an address.
func (s specification) Name() string {
	_, rest, isURL := strings.Cut(s.Source, "://")
	if isURL {
		return strings.TrimRight(rest, "/")
	}
	return strings.TrimLeft(s.Source, "/")
}

// Title is "RFC 9000", the first heading of Markdown, or else the name of its file.
func (s specification) Title() string {
	base := strings.TrimSuffix(path.Base(s.Name()), ".txt")
	if number, ok := strings.CutPrefix(base, "rfc"); ok && spec.IsIETF(s.Source) {
		return "RFC " + number
	}
	if s.Document != nil && !s.Document.Outline.IsIETF() {
		if sections := s.Document.Outline.Sections(); len(sections) > 0 && sections[0].Level == 1 {
			return sections[0].Name
		}
	}
	return base
}

// A tally is the totals of some requirements, with the bar that shows them.
type tally struct {
	Label string
	coverage.Totals
}

// Levels returns a tally for each level.
func (s specification) Levels() []tally {
	var list []tally
	for _, level := range spec.Levels() {
		list = append(list, tally{string(level), coverage.Count(s.Requirements, level)})
	}
	return list
}

// All is the tally of all its requirements.
func (s specification) All() tally { return tally{Totals: coverage.Count(s.Requirements, "")} }

// A stripe is the part of a bar that one status takes, in requirements.
type stripe struct {
	Status   coverage.Status
	X, Width int
}

// Stripes lays out the bar, from the best status.
func (t tally) Stripes() []stripe {
	var list []stripe
	x := 0
	for _, status := range coverage.Statuses() {
		if n := t.Statuses[status]; n > 0 {
			list = append(list, stripe{status, x, n})
			x += n
		}
	}
	return list
}

// Says is the bar in words.
func (t tally) Says() string {
	var parts []string
	for _, s := range t.Stripes() {
		parts = append(parts, fmt.Sprint(s.Width, " ", s.Status))
	}
	return strings.Join(parts, ", ")
}

type coverageView struct {
	*coverage.Report
	Rows []specification
	// Listed is Rows in the order that is asked for.
	Listed listing[specification]
	// Others have no requirement, and so no page.
	Others []specification
}

func newCoverageView(report *coverage.Report, err error) (*coverageView, error) {
	if err != nil {
		return nil, err
	}
	v := &coverageView{Report: report}
	for _, s := range report.Specifications {
		if len(s.Requirements) > 0 || s.Unverified {
			v.Rows = append(v.Rows, specification{s})
		} else {
			v.Others = append(v.Others, specification{s})
		}
	}
	v.Listed = whole(v.Rows)
	return v, nil
}

// Levels returns the tallies of all specifications together.
func (v *coverageView) Levels() []tally {
	var list []tally
	for _, level := range spec.Levels() {
		list = append(list, tally{string(level), v.Summary.Levels[level]})
	}
	return list
}

func specificationColumns() []column[specification] {
	columns := []column[specification]{byText("name", specification.Title)}
	for i, level := range spec.Levels() {
		columns = append(columns, byCount(strings.ToLower(string(level)), func(s specification) int {
			tally := s.Levels()[i]
			return tally.Requirements - tally.Covered
		}))
	}
	return columns
}

func (r request) coverage() (page, error) {
	kept, err := r.coverageView()
	if err != nil {
		return page{}, err
	}
	v := *kept
	v.Listed, err = sorted(r, v.Rows, specificationColumns())
	return page{"coverage", "Coverage", "coverage", &v}, err
}

func (r request) specification() (page, error) {
	name := r.PathValue("name")
	if name == "" {
		return r.coverage()
	}
	form, err := r.form([]menu{newMenu("level", spec.Levels()...), newMenu("status", append([]coverage.Status{anyGap}, coverage.Statuses()...)...)})
	if err != nil {
		return page{}, err
	}
	v, err := r.coverageView()
	if err != nil {
		return page{}, err
	}
	i := slices.IndexFunc(v.Rows, func(s specification) bool { return s.Name() == name && !s.Unverified })
	if i < 0 {
		return page{}, notFound("No specification of that name is here and has requirements.")
	}
	var wanted func(*coverage.Requirement) bool
	if form.Filtered {
		level, status := spec.Level(r.query.Get("level")), coverage.Status(r.query.Get("status"))
		wanted = func(q *coverage.Requirement) bool {
			hasStatus := status == "" || q.Status == status || status == anyGap && !q.Status.Covers()
			return hasStatus && (level == "" || q.Level == level) && (form.Search == "" || found(form.Search, q.Text))
		}
	}
	view := newReader(v.Rows[i], served, wanted)
	view.Form = form
	return page{"specification", view.Title(), "coverage", view}, nil
}

// anyGap is the filter for every status that is not covered.
const anyGap coverage.Status = "gap"
