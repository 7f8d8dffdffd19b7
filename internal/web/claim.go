package web

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/render"
)

// A claimView is all that is known of a claim or a term.
type claimView struct {
	Row      *row
	Entry    *catalog.Entry
	Exhibits []exhibit
	// History has the newest verdict first.
	History []pastVerdict
	Graph   *graph
	// The rest are set only on a page of its own. Filters are those of the list that led there.
	Survey            *survey
	NextStep, Filters string
}

type pastVerdict struct {
	*catalog.Verdict
	Current bool
}

// An exhibit is evidence, or the place where a claim was made.
type exhibit struct {
	catalog.CheckedEvidence
	Status     string
	ReplacedBy catalog.ID
	Panes      []pane
}

func (r request) claim() (page, error) {
	if r.PathValue("ref") == "" {
		return r.claims()
	}
	s, err := r.survey()
	if err != nil {
		return page{}, err
	}
	why, err := s.claims.Why(r.Context(), r.PathValue("ref"))
	if e, ok := errors.AsType[*catalog.Error](err); ok && e.Refused() {
		return page{}, notFound(e.Message)
	} else if err != nil {
		return page{}, err
	}
	v := s.view(why.Entity)
	v.Survey, v.NextStep, v.Filters = s, why.NextStep, r.address().filters()
	return page{"claim", v.Row.ID, "claims", v}, nil
}

func (s *survey) view(d *catalog.Detail) *claimView {
	v := &claimView{Row: s.byRef[d.Ref()], Entry: d.Entry, Graph: s.graph(d)}
	current := d.Current()
	for i := range slices.Backward(d.Verdicts) {
		v.History = append(v.History, pastVerdict{&d.Verdicts[i], slices.Contains(current, &d.Verdicts[i])})
	}
	replacedBy := map[catalog.ID]catalog.ID{}
	for _, e := range d.Evidence {
		replacedBy[e.Replaces] = e.ID
	}
	for _, e := range d.Evidence {
		x := newExhibit(e)
		x.ReplacedBy = replacedBy[e.ID]
		v.Exhibits = append(v.Exhibits, x)
	}
	if c := d.SourceCitation; c != nil {
		source := catalog.Evidence{Locator: c.String(), Summary: "Where the claim was made", Citation: &c.Citation}
		v.Exhibits = append(v.Exhibits, newExhibit(catalog.CheckedEvidence{Evidence: source, Check: c.Check}))
	}
	return v
}

// newExhibit puts evidence as it was recorded beside what is there now.
func newExhibit(e catalog.CheckedEvidence) exhibit {
	x := exhibit{CheckedEvidence: e, Status: e.Status()}
	if e.Outcome == "" {
		x.Status = "free text"
		return x
	}
	drift := cmp.Or(e.Drift, &cite.Drift{Status: cite.Unknown})
	c := cmp.Or(e.Citation, &catalog.Citation{})
	if start := strings.TrimSuffix(e.Summary, "…"); strings.HasPrefix(strings.Join(strings.Fields(c.Excerpt), " "), start) {
		x.Summary = "" // the ledger made it from the excerpt, which is shown anyway
	}
	// Was has whole lines, as Text has, where the excerpt may be part of one.
	was := cmp.Or(drift.Was, c.Excerpt)
	then, now := plain("As recorded", e.Locator, was), pane{Label: "Now"}
	if e.Citation != nil {
		then.Place = c.String()
	}
	if c.Commit != "" {
		then.Place += " @ " + c.Commit[:runeStart(c.Commit, 7)]
	}
	if then.Absent = "No excerpt was kept."; c.Search != nil {
		then.Absent = "No line matched."
	}
	if drift.Path != "" {
		now.Place = drift.String()
	}
	switch status := cite.Status(x.Status); {
	case e.Outcome == cite.Mismatch:
		now.Absent = "It is not there."
	case drift.Text != "":
		comparison, _ := render.CompareDrift(was, drift)
		x.Panes = compare(then, now, comparison)
		return x
	case drift.Hits != nil:
		now.Absent = fmt.Sprintf("Lines that match: %d.", *drift.Hits)
	case status == cite.Current || status == cite.Moved:
		now.Spans, now.Absent = then.Spans, "It is as it was."
	case status == cite.Missing:
		now.Absent = "It is gone."
	default:
		now.Absent = "It cannot be seen from here."
	}
	x.Panes = []pane{then, now}
	return x
}
