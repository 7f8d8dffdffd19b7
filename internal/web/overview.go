package web

import (
	"net/url"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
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
	var shelfErr, surveyErr, runsErr error
	if r.site.Project != nil {
		v.Shelf, shelfErr = r.shelf()
		v.Survey, surveyErr = r.survey()
	}
	v.Runs, runsErr = r.runs(gatekeeper.Filter{})
	v.ShelfFailure, v.SurveyFailure, v.RunsFailure = failureOf(shelfErr), failureOf(surveyErr), failureOf(runsErr)
	return v
}

func (r request) overview() (page, error) {
	v := r.gather()
	if r.site.Project == nil && v.RunsFailure != nil {
		return page{}, v.RunsFailure
	}
	if v.Survey != nil {
		v.Claims = firstOf(v.Survey.find(""), glance)
	}
	if v.Shelf != nil {
		v.Documents = firstOf(v.Shelf.Documents, glance)
	}
	v.Answers, v.Chart = firstOf(v.Runs.list, glance), newChart(v.Runs.list, url.Values{})
	return page{"overview", "Overview", "overview", v}, nil
}

func (r request) search() (page, error) {
	v, search := r.gather(), strings.TrimSpace(r.query.Get("q"))
	if v.Survey != nil {
		v.Claims = firstOf(v.Survey.find(search), glance)
	}
	if v.Shelf != nil {
		v.Documents = firstOf(v.Shelf.pick("", search), glance)
	}
	v.Answers = firstOf(v.Runs.pick(search), glance)
	v.Answers.More = v.Runs.More
	return page{"search", "Search", "", v}, nil
}
