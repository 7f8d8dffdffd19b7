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

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/coverage"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/reportmark"
)

// A Report is the pages of a project as one file, which has no script and loads
// nothing.
type Report struct {
	Project *project.Project
	Claims  *catalog.Catalog
	// Gate may be nil. Answers is how many of its newest are shown.
	Gate    *gatekeeper.Gate
	Answers int
	Time    time.Time
	// Uncommitted has the files that differ from the commit that is checked out.
	Uncommitted []string
}

type reportView struct {
	overview
	Project, Head, Marker string
	Time                  time.Time
	Uncommitted           listing[string]
	Style                 template.CSS
	// Policy lets a browser apply Style, and do nothing else.
	Policy  string
	Gaps    []gap
	Details []*claimView
	Judged  []answerView

	Coverage *coverageView
	Readers  []*reader
	Code     []codeFile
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
		Marker: reportmark.Name, Uncommitted: firstOf(r.Uncommitted, 10),
		Policy: "default-src 'none'; base-uri 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'",
	}
	if err := v.addClaims(ctx, r.Claims); err != nil {
		return err
	}
	if v.Shelf, err = newShelf(r.Project.CheckDocuments(ctx, r.Claims)); err != nil {
		return err
	}
	if err := v.addCoverage(ctx, r.Project); err != nil {
		return err
	}
	if r.Answers > 0 {
		if v.Runs, err = audit(ctx, r.Gate, gatekeeper.Filter{}, r.Answers); err != nil {
			return err
		}
	}
	v.Documents, v.Answers, v.Chart = whole(v.Shelf.Documents), whole(v.Runs.list), newChart(v.Runs.list, nil)
	for _, run := range v.Runs.list {
		answer := answerView{run: run, Bindings: whole(bindingsOf(run))}
		if err := attachOutputs(ctx, r.Gate, run.Session, answer.Bindings.Items); err != nil {
			return err
		}
		v.Judged = append(v.Judged, answer)
	}
	return execute(w, printed, v, "report")
}

func (v *reportView) addClaims(ctx context.Context, claims *catalog.Catalog) error {
	s, err := newSurvey(ctx, claims)
	if err != nil {
		return err
	}
	v.Survey, v.Claims = s, whole(s.urgent)
	for _, name := range slices.Sorted(maps.Keys(s.Report.Gaps)) {
		if refs := s.Report.Gaps[name]; len(refs) > 0 {
			v.Gaps = append(v.Gaps, gap{name, refs})
		}
	}
	details, head, err := claims.ShowAll(ctx)
	for _, d := range details {
		v.Details = append(v.Details, s.view(d))
	}
	v.Head = head
	return err
}

func (v *reportView) addCoverage(ctx context.Context, p *project.Project) (err error) {
	if v.Coverage, err = newCoverageView(p.Coverage(ctx, coverage.Options{})); err != nil {
		return err
	}
	for _, s := range v.Coverage.Rows {
		var wanted func(*coverage.Requirement) bool
		// A project may borrow one constant from a long text that it does not implement.
		if totals := s.All(); s.Citations > 0 && totals.Statuses[coverage.Missing] == totals.Requirements {
			wanted = func(*coverage.Requirement) bool { return true }
		}
		if !s.Unverified {
			v.Readers = append(v.Readers, newReader(s, printed, wanted))
		}
	}
	v.Code = codeFiles(p, v.Coverage.Rows)
	return nil
}
