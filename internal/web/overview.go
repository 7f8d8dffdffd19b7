package web

import (
	"net/url"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/gate"
)

// glance is how many rows of each list the overview and a search show.
const glance = 6

// An overview has the three parts of a site. One that cannot be read has a
// failure instead, and does not hide the others.
type overview struct {
	Survey *survey
	Shelf  *shelf
	Runs   runs
	Chart  *chart

	SurveyFailure, ShelfFailure, RunsFailure *failure

	Claims    listing[*row]
	Documents listing[*document]
	Answers   listing[run]
}

func (r request) gather() *overview {
	v := &overview{}
	var parts sync.WaitGroup
	read := func(failed **failure, part func() error) { parts.Go(func() { *failed = failureOf(part()) }) }
	if r.site.Project != nil {
		read(&v.SurveyFailure, func() (err error) { v.Survey, err = r.survey(); return err })
		read(&v.ShelfFailure, func() (err error) { v.Shelf, err = r.shelf(); return err })
	}
	read(&v.RunsFailure, func() (err error) { v.Runs, err = r.runs(gate.Filter{}); return err })
	parts.Wait()
	return v
}

func (r request) overview() (page, error) {
	v := r.gather()
	if r.site.Project == nil && v.RunsFailure != nil {
		return page{}, v.RunsFailure
	}
	if v.Survey != nil {
		v.Claims = firstOf(v.Survey.urgent(), glance)
	}
	if v.Shelf != nil {
		v.Documents = firstOf(v.Shelf.Documents, glance)
	}
	v.Answers, v.Chart = firstOf(v.Runs, glance), newChart(v.Runs, url.Values{})
	return page{"overview", "Overview", "overview", v}, nil
}

func (r request) search() (page, error) {
	v, search := r.gather(), strings.TrimSpace(r.query.Get("q"))
	if v.Survey != nil {
		v.Claims = firstOf(v.Survey.pick(func(row *row) bool { return !row.Retired && found(search, row.ID, row.Statement) }), glance)
	}
	if v.Shelf != nil {
		v.Documents = firstOf(v.Shelf.pick("", search), glance)
	}
	v.Answers = firstOf(v.Runs.pick(search), glance)
	return page{"search", "Search", "", v}, nil
}
