package web

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/render"
)

// window is the most answers that are read for one page. Filters other than the
// search are the store's, and so reach all of them.
const window = 1000

func verdicts() []gate.Verdict { return []gate.Verdict{gate.Pass, gate.LowConfid, gate.Reject} }

// A run is one gated answer in a list.
type run struct{ *gate.Evaluation }

// Gist is the first statement that fared worst, or else the answer.
func (r run) Gist() string {
	for _, b := range r.Verifier.Gatekeeper.Bindings {
		if b.Statement != "" && b.Severity == r.Verifier.Gatekeeper.Severity {
			return b.Statement
		}
	}
	return cmp.Or(r.Answer, "(an empty answer)")
}

// Faults lists the codes that kept it from passing.
func (r run) Faults() []string { return render.Faults(r.Evaluation) }

// runs are newest first.
type runs []run

func (r request) runs(f gatekeeper.Filter) (runs, error) {
	g, err := r.gate()
	if err != nil {
		return nil, err
	}
	f.Limit = cmp.Or(f.Limit, window)
	list, err := audit(r.Context(), g, f)
	if err != nil {
		return nil, storeDown()
	}
	return list, nil
}

func audit(ctx context.Context, g *gatekeeper.Gate, f gatekeeper.Filter) (list runs, err error) {
	if g == nil {
		return nil, nil
	}
	all, err := g.Audit(ctx, f)
	for _, e := range slices.Backward(all) {
		list = append(list, run{e})
	}
	return list, err
}

func (all runs) pick(search string) runs {
	return slices.DeleteFunc(slices.Clone(all), func(r run) bool {
		return search != "" && !found(search, r.ID, r.Session, r.Answer, r.Gist(), text(r.Faults()))
	})
}

// Full reports whether there may be older ones.
func (all runs) Full() bool { return len(all) >= window }

// Tiles counts the answers by verdict.
func (all runs) Tiles() []tile {
	var tiles []tile
	for i, v := range verdicts() {
		t := tile{Label: []string{"Passed", "Low confidence", "Rejected"}[i], Tone: tone(string(v)), Link: "/answers?verdict=" + string(v)}
		for _, r := range all {
			if r.Verdict == v {
				t.Count++
			}
		}
		tiles = append(tiles, t)
	}
	return tiles
}

type answersView struct {
	Form  form
	Chart *chart
	Rows  listing[run]
	// Older leads past the window.
	Older string
}

func (r request) answers() (page, error) {
	form, err := r.form([]menu{newMenu("verdict", verdicts()...)}, "session", "code", "since", "until")
	since, sinceErr := r.time("since")
	until, untilErr := r.time("until")
	if err = cmp.Or(err, sinceErr, untilErr); err != nil {
		return page{}, err
	}
	q := r.query.Get
	all, err := r.runs(gatekeeper.Filter{Session: q("session"), Verdict: gate.Verdict(q("verdict")), Code: gate.Code(q("code")), Since: since, Until: until})
	if err != nil {
		return page{}, err
	}
	picked := all.pick(form.Search)
	v := answersView{Form: form, Chart: newChart(picked, r.query)}
	if all.Full() { // with an overlap, so that none of the same moment is lost
		v.Older = r.with("until", all[len(all)-1].Time.Add(time.Millisecond).UTC().Format(time.RFC3339Nano))
	}
	v.Rows, err = paged(r, picked)
	return page{"answers", "Gated answers", "answers", v}, err
}

func (r request) time(name string) (time.Time, error) {
	value := r.query.Get(name)
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, value); err == nil {
			return t, nil
		}
	}
	if value != "" {
		return time.Time{}, badRequest("%s must be a date such as 2026-01-31, or an RFC 3339 time, not %q.", name, value)
	}
	return time.Time{}, nil
}

// An answerView is a gated answer, its claims beside what was recorded.
type answerView struct {
	run
	Bindings listing[binding]
	// Others and Chart show the answers of its session, on a page of its own.
	Others listing[run]
	Chart  *chart
}

// Text is the answer as it was judged.
func (v answerView) Text() []pane {
	return []pane{{Label: "Answer", Spans: clip(spans{{Text: v.Answer}}, maxOutput), Absent: "It is empty."}}
}

func (r request) answer() (page, error) {
	list, err := r.runs(gatekeeper.Filter{ID: r.PathValue("id")})
	if err != nil {
		return page{}, err
	}
	if len(list) == 0 {
		return page{}, notFound("No answer is recorded under that id.")
	}
	v := answerView{run: list[0]}
	if v.Bindings, err = paged(r, bindingsOf(v.run)); err != nil {
		return page{}, err
	}
	g, err := r.gate()
	if err != nil || attachOutputs(r.Context(), g, v.Session, v.Bindings.Items) != nil {
		return page{}, storeDown()
	}
	if v.Session != "" {
		if list, err = r.runs(gatekeeper.Filter{Session: v.Session}); err != nil {
			return page{}, err
		}
		v.Others, v.Chart = firstOf(list, 10), newChart(list, url.Values{"session": {v.Session}})
	}
	return page{"answer", v.ID, "answers", v}, nil
}
