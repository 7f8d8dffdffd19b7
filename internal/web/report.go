package web

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// A Report is the pages of a project as one file, which has no script and loads
// nothing.
type Report struct {
	Project *project.Project
	Ledger  *catalog.Ledger
	// Gate may be nil. Answers is how many of its newest are shown.
	Gate    *gatekeeper.Gate
	Answers int
	Time    time.Time
}

type reportView struct {
	overview
	Project, Head string
	Time          time.Time
	Style         template.CSS
	// Policy lets a browser apply Style, and do nothing else.
	Policy  string
	Gaps    []gap
	Details []*claimView
	Judged  []answerView
}

type gap struct {
	Name string
	Refs []string
}

// Write checks the project, and writes the report as HTML.
func (r Report) Write(ctx context.Context, w io.Writer) error {
	raw, err := files.ReadFile("static/style.css")
	if err != nil {
		return err
	}
	style := strings.ReplaceAll(string(raw), "\r", "") // as a browser hashes it
	sum := sha256.Sum256([]byte(style))
	v := &reportView{
		Project: filepath.Base(r.Project.Root()), Time: r.Time, Style: template.CSS(style),
		Policy: "default-src 'none'; base-uri 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'",
	}
	if err := v.addClaims(ctx, r.Ledger); err != nil {
		return err
	}
	if v.Shelf, err = newShelf(ctx, r.Project); err != nil {
		return err
	}
	if r.Answers > 0 {
		if v.Runs, err = audit(ctx, r.Gate, gatekeeper.Filter{Limit: r.Answers}); err != nil {
			return err
		}
	}
	v.Documents, v.Answers, v.Chart = whole(v.Shelf.Documents), whole(v.Runs), newChart(v.Runs, nil)
	for _, run := range v.Runs {
		answer := answerView{run: run, Bindings: whole(bindingsOf(run))}
		if err := attachOutputs(ctx, r.Gate, run.Session, answer.Bindings.Items); err != nil {
			return err
		}
		v.Judged = append(v.Judged, answer)
	}
	return execute(w, printed, v, "report")
}

func (v *reportView) addClaims(ctx context.Context, l *catalog.Ledger) error {
	s, err := newSurvey(ctx, l)
	if err != nil {
		return err
	}
	v.Survey, v.Claims = s, whole(s.rows)
	for _, name := range slices.Sorted(maps.Keys(s.Report.Gaps)) {
		if refs := s.Report.Gaps[name]; len(refs) > 0 {
			v.Gaps = append(v.Gaps, gap{name, refs})
		}
	}
	// Showing each entry would open the project once for each. So they are read
	// with no resolver, and given the findings of one recheck.
	stored, err := catalog.New(l.Path(), l.Name(), func(work func(catalog.Witness) error) error { return work(blind{}) }).Read()
	if err != nil {
		return err
	}
	recheck, err := s.claims.Recheck(ctx, "")
	if err != nil {
		return err
	}
	items := map[string][]catalog.Item{}
	for _, it := range recheck.Items {
		items[it.Claim] = append(items[it.Claim], it)
	}
	v.Head = recheck.Head
	for _, row := range s.rows {
		d, err := stored.Show(ctx, row.ID)
		if err != nil {
			return err
		}
		for _, it := range items[row.ID] {
			f := it.Finding
			check := catalog.Check{Outcome: f.Outcome, Reason: f.Reason, Level: f.Level, Drift: f.Drift, Message: it.Detail, Hint: f.Hint}
			if i := slices.IndexFunc(d.Evidence, func(e catalog.CheckedEvidence) bool { return e.ID == it.Evidence }); i >= 0 {
				d.Evidence[i].Check = check
			} else if d.SourceCitation != nil {
				d.SourceCitation.Check = check
			}
		}
		v.Details = append(v.Details, s.view(d))
	}
	return nil
}

// blind is a witness for reading only, which looks at nothing.
type blind struct{ catalog.Witness }

func (blind) Head() string { return "" }

func (blind) Recheck(context.Context, cite.Record) (cite.Finding, error) {
	return cite.Finding{Outcome: cite.Unverified, Message: "it was replaced or retired, so a report does not recheck it"}, nil
}
