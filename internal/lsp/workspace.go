package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// A workspace is one project, and the files of it that the editor has open.
type workspace struct {
	root string
	held *project.Held // nil until it is needed
	open map[string]*buffer
	// edited has the open files that have changed since the last check.
	edited map[string]bool
	// checked has what was last found in each open file, and in each that cites one.
	checked map[string]*checked

	// citers has, by a file's path, the saved documents that cite it.
	citers map[string][]string
	// isIndexed is false if the disk has changed since citers was begun.
	isIndexed, isIndexing bool
	// waiting has the requests that need citers.
	waiting []func()

	needsSurvey bool
	stopSurvey  func()
}

// checked is what was found in one text of a document.
type checked struct {
	*text
	findings []cite.Finding
	problems []check.Problem
	// published is the diagnostics that the editor was last sent, as JSON, and uri where.
	published string
	uri       uri.URI
}

func newWorkspace(root string) *workspace {
	return &workspace{
		root: root, open: map[string]*buffer{}, edited: map[string]bool{}, checked: map[string]*checked{}, stopSurvey: func() {},
	}
}

// hold puts a newer state of the project, or none, in place of the last.
func (w *workspace) hold(held *project.Held) {
	if w.held != nil {
		w.held.Close()
	}
	w.held = held
}

func (s *server) holdAnew(root string) (*project.Held, error) {
	p, err := s.Open(root)
	if err != nil {
		return nil, err
	}
	return p.Hold()
}

// view returns the project with the open files in place.
func (s *server) view(ctx context.Context, w *workspace) (*project.View, error) {
	if w.held == nil {
		held, err := s.holdAnew(w.root)
		if err != nil {
			return nil, err
		}
		w.hold(held)
	}
	return w.held.View(ctx, w.texts()), nil
}

func (w *workspace) texts() map[string]string {
	texts := make(map[string]string, len(w.open))
	for path, b := range w.open {
		texts[path] = b.content
	}
	return texts
}

// textOf returns the text of a file, whether it is open or not.
func (w *workspace) textOf(ctx context.Context, v *project.View, path string) *text {
	if b := w.open[path]; b != nil {
		return b.text
	}
	return newText(v.Text(ctx, cite.Pin{Path: path}, cite.Span{}))
}

func (w *workspace) uriOf(path string) uri.URI {
	if b := w.open[path]; b != nil {
		return b.uri
	}
	return uri.File(filepath.Join(w.root, filepath.FromSlash(path)))
}

// around returns some files, and the documents that cite any of them.
func (w *workspace) around(files map[string]bool) []string {
	documents := slices.AppendSeq([]string{}, maps.Keys(files))
	for path := range files {
		documents = append(documents, w.citers[path]...)
	}
	for path, c := range w.checked {
		if slices.ContainsFunc(c.findings, func(f cite.Finding) bool { return isAbout(&f, files) }) {
			documents = append(documents, path)
		}
	}
	slices.Sort(documents)
	return slices.Compact(documents)
}

func (w *workspace) openFiles() map[string]bool {
	files := make(map[string]bool, len(w.open))
	for path := range w.open {
		files[path] = true
	}
	return files
}

// subjectsOf returns the files whose text may change a finding.
func subjectsOf(f *cite.Finding) []string {
	files := []string{f.Cited.Path}
	for _, place := range project.PlacesNow(*f, true) {
		files = append(files, place.Path)
	}
	return files
}

func isAbout(f *cite.Finding, files map[string]bool) bool {
	return slices.ContainsFunc(subjectsOf(f), func(path string) bool { return files[path] })
}

func (s *server) recheckAll(ctx context.Context) {
	for _, w := range s.workspaces {
		if len(w.edited) > 0 {
			s.recheck(ctx, w)
		}
	}
}

// recheck is the quick check after an edit.
func (s *server) recheck(ctx context.Context, w *workspace) {
	documents := w.around(w.edited)
	clear(w.edited)
	v, err := s.view(ctx, w)
	if err != nil {
		s.complain(err)
		return
	}
	report, err := v.Check(ctx, documents, false)
	if err != nil {
		s.complain(err)
		return
	}
	for path, now := range w.sort(ctx, v, report, documents) {
		if was := w.checked[path]; was != nil {
			now.findings = append(now.findings, was.namesIn(now.text)...)
		}
		s.publish(w, path, now, w.open[path] != nil)
	}
}

// sort parts a report by its documents.
func (w *workspace) sort(ctx context.Context, v *project.View, report *check.Report, documents []string) map[string]*checked {
	sorted := make(map[string]*checked, len(documents))
	for _, path := range documents {
		sorted[path] = &checked{text: w.textOf(ctx, v, path)}
	}
	for _, f := range report.Findings {
		if c := sorted[f.File]; c != nil {
			c.findings = append(c.findings, f)
		}
	}
	for _, p := range report.Problems {
		if c := sorted[p.File]; c != nil {
			c.problems = append(c.problems, p)
		}
	}
	return sorted
}

// namesIn returns the findings on stale names whose lines a later text has kept, at their new
// lines. They stand until the next survey.
func (c *checked) namesIn(later *text) []cite.Finding {
	head, tail := sharedEnds(c.content, later.content)
	var kept []cite.Finding
	for _, f := range c.findings {
		from, to := c.extentOf(&f)
		switch {
		case f.Basis != cite.ByName:
		case to <= head:
			kept = append(kept, f)
		case from >= len(c.content)-tail && strings.Contains(c.content[len(c.content)-tail:from], "\n"):
			f.Line += len(later.ours) - len(c.ours)
			kept = append(kept, f)
		}
	}
	return kept
}
