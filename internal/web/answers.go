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
	"github.com/sayswho-dev/sayswho/internal/verdict"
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

// runs are the newest of those that pass a filter, newest first.
type runs struct {
	list []run
	// More is set if there are older ones.
	More bool
}

func (r request) runs(f gatekeeper.Filter) (runs, error) {
	all, err := audit(r.Context(), r.site.Gate, f, window)
	if err != nil {
		return all, storeDown()
	}
	return all, nil
}

func audit(ctx context.Context, g *gatekeeper.Gate, f gatekeeper.Filter, most int) (all runs, err error) {
	if g == nil {
		return all, nil
	}
	f.Limit = most + 1
	evaluations, err := g.Audit(ctx, f)
	for _, e := range slices.Backward(evaluations) {
		all.list = append(all.list, run{e})
	}
	all.More = len(all.list) > most
	all.list = all.list[:min(most, len(all.list))]
	return all, err
}

// Len is how many were read.
func (all runs) Len() int { return len(all.list) }

func (all runs) pick(search string) []run {
	return slices.DeleteFunc(slices.Clone(all.list), func(r run) bool {
		return search != "" && !found(search, r.ID, r.Session, r.Answer, r.Gist(), text(r.Faults()))
	})
}

// sessions returns the names of the most recent few.
func (all runs) sessions() (names []string) {
	const most = 30
	for _, r := range all.list {
		if r.Session != "" && len(names) < most && !slices.Contains(names, r.Session) {
			names = append(names, r.Session)
		}
	}
	return names
}

// Tiles counts the answers by verdict.
func (all runs) Tiles() []tile {
	labels := map[gate.Verdict]string{gate.Pass: "Passed", gate.LowConfid: "Low confidence", gate.Reject: "Rejected"}
	var tiles []tile
	for _, v := range verdicts() {
		t := tile{Label: labels[v], Tone: tone(string(v)), Link: "/answers?verdict=" + string(v), More: all.More}
		for _, r := range all.list {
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

func answerColumns() []column[run] {
	return []column[run]{
		{"time", func(a, b run) int { return b.Time.Compare(a.Time) }},
		byText("answer", run.Gist),
		byText("session", func(r run) string { return r.Session }),
		byCount("verdict", func(r run) int { return slices.Index(verdicts(), r.Verdict) }),
	}
}

func (r request) answers() (page, error) {
	codes := slices.Sorted(slices.Values(verdict.Codes()))
	form, err := r.form([]menu{newMenu("verdict", verdicts()...), newMenu("code", codes...), sortMenu(answerColumns())})
	since, sinceField, sinceErr := r.time("since")
	until, untilField, untilErr := r.time("until")
	if err = cmp.Or(err, sinceErr, untilErr); err != nil {
		return page{}, err
	}
	q := r.query.Get
	all, err := r.runs(gatekeeper.Filter{
		Session: q("session"), Verdict: gate.Verdict(q("verdict")), Code: gate.Code(q("code")), Since: since, Until: until,
	})
	if err != nil {
		return page{}, err
	}
	form.add(field{Name: "session", Type: "text", Value: q("session"), Suggestions: all.sessions()})
	form.add(sinceField)
	form.add(untilField)

	picked := all.pick(form.Search)
	v := answersView{Form: form, Chart: newChart(picked, r.query)}
	if all.More { // with an overlap, so that none of the same moment is lost
		oldest := all.list[len(all.list)-1]
		v.Older = r.address().with("until", oldest.Time.Add(time.Millisecond).UTC().Format(time.RFC3339Nano))
	}
	v.Rows, err = table(r, picked, answerColumns())
	v.Rows.More = all.More
	return page{"answers", "Gated answers", "answers", v}, err
}

// time reads a filter, and returns its control. A picker of dates cannot hold a time.
func (r request) time(name string) (time.Time, field, error) {
	f := field{Name: name, Type: "date", Value: r.query.Get(name)}
	if day, err := time.Parse(time.DateOnly, f.Value); err == nil || f.Value == "" {
		return day, f, nil
	}
	f.Type = "text"
	t, err := time.Parse(time.RFC3339, f.Value)
	if err != nil {
		return t, f, badRequest("%s must be a date such as 2026-01-31, or an RFC 3339 time, not %q.", name, f.Value)
	}
	return t, f, nil
}

// An answerView is a gated answer, its claims beside what was recorded.
type answerView struct {
	run
	Bindings listing[binding]
	// The rest are set only on a page of its own. Others and Chart show the answers of its
	// session, and Filters are those of the list that led there.
	Others  listing[run]
	Chart   *chart
	Filters string
}

// Text is the whole answer as it was judged.
func (r run) Text() []pane {
	var whole spans
	whole.add(r.Answer, false)
	return []pane{{Label: "Answer", Place: r.ID, Spans: whole, Absent: "It is empty."}}
}

func (r request) answer() (page, error) {
	all, err := r.runs(gatekeeper.Filter{ID: r.PathValue("id")})
	if err != nil {
		return page{}, err
	}
	if all.Len() == 0 {
		return page{}, notFound("No answer is recorded under that id.")
	}
	v := answerView{run: all.list[0], Filters: r.address().filters()}
	if v.Bindings, err = paged(r, bindingsOf(v.run)); err != nil {
		return page{}, err
	}
	if attachOutputs(r.Context(), r.site.Gate, v.Session, v.Bindings.Items) != nil {
		return page{}, storeDown()
	}
	if v.Session != "" {
		if all, err = r.runs(gatekeeper.Filter{Session: v.Session}); err != nil {
			return page{}, err
		}
		v.Others = firstOf(all.list, 10)
		v.Others.More = all.More
		v.Chart = newChart(all.list, url.Values{"session": {v.Session}})
	}
	return page{"answer", v.ID, "answers", v}, nil
}
