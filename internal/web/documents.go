package web

import (
	"cmp"
	"slices"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/render"
)

// A finding is the verdict on one citation in a document.
type finding struct{ *cite.Finding }

// Status is the level, except that what could not be checked is told apart.
func (f finding) Status() string {
	if f.Outcome == cite.Unverified && f.Level == cite.Info {
		return string(cite.Unverified)
	}
	return string(f.Level)
}

func statuses() []string { return []string{"error", "warning", "unverified", "info", "ok"} }

// Says is the resolver's message, or the words for a finding that has none.
func (f finding) Says() string { return render.Holds(f.Finding) }

// Panes shows what was cited beside what is there.
func (f finding) Panes() []pane {
	switch d := f.Drift; {
	case f.Nearest != nil && len(f.Candidates) == 0:
		return compare(pane{Label: "Quoted"}, pane{Label: "Source", Place: f.Nearest.String()}, render.CompareNearest(f.Finding))
	case d != nil && d.Status == cite.Changed:
		comparison, _ := render.CompareDrift(f.Quote, d)
		return compare(pane{Label: "As cited", Place: f.Cited.String()}, pane{Label: "Now", Place: d.String()}, comparison)
	case f.Quote != "":
		return []pane{plain("Quoted", f.Cited.String(), f.Quote)}
	case d != nil && d.Was != "":
		return []pane{plain("As cited", f.Cited.String(), d.Was)}
	}
	return nil
}

func (f finding) has(search string) bool {
	return search == "" || found(search, f.File, f.Cited.String(), f.Quote, f.Message, f.Code())
}

// A document is a file with citations, and how many have each status.
type document struct {
	Path     string
	Findings []finding
	Counts   map[string]int
	// weight is how much of a reader's attention it needs.
	weight int
}

// Status is that of its worst finding.
func (d *document) Status() string {
	return statuses()[slices.IndexFunc(statuses(), func(s string) bool { return d.Counts[s] > 0 })]
}

// A shelf is a check of a project's documents, the worst first.
type shelf struct {
	Documents []*document
	Problems  []check.Problem
}

// newShelf takes a check of every document, so that no path is ever taken from a request.
func newShelf(report *check.Report, err error) (*shelf, error) {
	if err != nil {
		return nil, err
	}
	s := &shelf{Problems: report.Problems}
	for i := range report.Findings {
		f := finding{&report.Findings[i]}
		if n := len(s.Documents); n == 0 || s.Documents[n-1].Path != f.File {
			s.Documents = append(s.Documents, &document{Path: f.File, Counts: map[string]int{}})
		}
		d := s.Documents[len(s.Documents)-1]
		d.Findings = append(d.Findings, f)
		d.Counts[f.Status()]++
		d.weight += render.Weight(f.Finding)
	}
	slices.SortStableFunc(s.Documents, byWeight)
	return s, nil
}

func byWeight(a, b *document) int {
	return cmp.Or(slices.Index(statuses(), a.Status())-slices.Index(statuses(), b.Status()), b.weight-a.weight)
}

func documentColumns() []column[*document] {
	count := func(name, status string) column[*document] {
		return byCount(name, func(d *document) int { return d.Counts[status] })
	}
	return []column[*document]{
		byText("path", func(d *document) string { return d.Path }),
		byCount("citations", func(d *document) int { return len(d.Findings) }),
		count("errors", "error"), count("warnings", "warning"), count("unverified", "unverified"),
		{"worst", byWeight},
	}
}

// Tiles counts the citations by status.
func (s *shelf) Tiles() []tile {
	labels := map[string]string{"ok": "Hold", "warning": "Warnings", "error": "Errors", "unverified": "Cannot be checked", "info": "Notes"}
	var tiles []tile
	for _, status := range []string{"ok", "warning", "error", "unverified", "info"} {
		t := tile{Label: labels[status], Tone: tone(status), Link: "/documents?level=" + status}
		for _, d := range s.Documents {
			t.Count += d.Counts[status]
		}
		tiles = append(tiles, t)
	}
	return tiles
}

// pick returns the findings with a status, if one is given, that a search finds.
func (d *document) pick(status, search string) []finding {
	return slices.DeleteFunc(slices.Clone(d.Findings), func(f finding) bool { return status != "" && f.Status() != status || !f.has(search) })
}

// pick returns the documents that have any such findings.
func (s *shelf) pick(status, search string) []*document {
	return slices.DeleteFunc(slices.Clone(s.Documents), func(d *document) bool { return len(d.pick(status, search)) == 0 })
}

type documentsView struct {
	Shelf *shelf
	Form  form
	// Rows is for the list of documents, and Findings for one of them.
	Rows     listing[*document]
	Findings listing[finding]
	// Filters lead back from one to the list.
	Filters string
}

func (r request) documentsView(menus ...menu) (v documentsView, err error) {
	v.Form, err = r.form(append([]menu{newMenu("level", statuses()...)}, menus...))
	if err != nil {
		return v, err
	}
	v.Filters = r.address().filters()
	v.Shelf, err = r.shelf()
	return v, err
}

func (r request) documents() (page, error) {
	v, err := r.documentsView(sortMenu(documentColumns()))
	if err == nil {
		v.Rows, err = table(r, v.Shelf.pick(r.query.Get("level"), v.Form.Search), documentColumns())
	}
	return page{"documents", "Documents", "documents", v}, err
}

func (r request) document() (page, error) {
	path := r.PathValue("path")
	if path == "" {
		return r.documents()
	}
	v, err := r.documentsView()
	if err != nil {
		return page{}, err
	}
	i := slices.IndexFunc(v.Shelf.Documents, func(d *document) bool { return d.Path == path })
	if i < 0 {
		return page{}, notFound("No document of that name has citations.")
	}
	v.Findings, err = paged(r, v.Shelf.Documents[i].pick(r.query.Get("level"), v.Form.Search))
	return page{"document", path, "documents", v}, err
}
