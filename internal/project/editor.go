package project

import (
	"context"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/anchor"
	"github.com/sayswho-dev/sayswho/internal/checker"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A Held project is kept open from one edit to the next, so that nothing is read or asked of
// git twice. It does not see what changes on the disk afterwards. It must be closed.
type Held struct {
	project *Project
	files   *source.Project
	Close   func()
}

// Hold opens the project's files for an editor.
func (p *Project) Hold() (*Held, error) {
	files, done, err := p.openFiles()
	if err != nil {
		return nil, err
	}
	return &Held{p, files, done}, nil
}

// A View is a held project with the text of an editor's open files in place.
type View struct {
	project *Project
	files   *source.Project
	open    map[string]string
}

// View returns the project as it would be if the open files, by their paths, were saved.
func (h *Held) View(ctx context.Context, open map[string]string) *View {
	return &View{h.project, h.files.WithUnsaved(ctx, open), open}
}

// Check judges some documents, or with nil all that are saved. The ledger's own evidence is left out.
func (v *View) Check(ctx context.Context, documents []string, withNames bool) (*check.Report, error) {
	return v.run(ctx, check.Options{}, checker.Focus{Documents: documents, SkipNames: !withNames})
}

// A Remedy is a way to rewrite a citation.
type Remedy uint8

// The remedies are those of --fix, --accept and --requote.
const (
	Fix Remedy = iota
	Accept
	Requote
)

// Mend returns the text of an open document after a remedy for the citations on a line, or with
// line 0 for all. It writes nothing, and reports false if the remedy does not apply there.
func (v *View) Mend(ctx context.Context, document string, line int, remedy Remedy, withNames bool) (string, bool) {
	opts := check.Options{Fix: remedy == Fix}
	switch at := []check.Line{{File: document, Line: line}}; remedy {
	case Accept:
		opts.Accept = at
	case Requote:
		opts.Requote = at
	}
	report, err := v.run(ctx, opts, checker.Focus{Documents: []string{document}, SkipNames: !withNames, FixLine: line})
	if err != nil || len(report.Rewrites) == 0 {
		return "", false
	}
	return string(report.Rewrites[0].After), true
}

func (v *View) run(ctx context.Context, opts check.Options, focus checker.Focus) (*check.Report, error) {
	extra, err := v.project.catalogCheck(ctx, check.Options{Drafts: make([]check.Draft, 1)})
	if err != nil {
		return nil, err
	}
	extra.Focus = focus
	extra.Focus.Open = v.open
	opts.Paths = focus.Documents
	return checker.Run(ctx, v.files, v.project.config, opts, extra)
}

// Text returns some lines of a source, or with the zero span all. It is "" if they cannot be read.
func (v *View) Text(ctx context.Context, pin cite.Pin, span cite.Span) string {
	c := cite.Citation{Pin: pin}
	if span != (cite.Span{}) {
		c.Where.Lines = []cite.Span{span}
	}
	passages, err := cite.NewResolver(v.files.OpenUnfollowed).Select(ctx, c)
	if err != nil {
		return ""
	}
	return passages[0].Text
}

// Paths returns the project's files, in order. Callers must not change them.
func (v *View) Paths(ctx context.Context) []string { return v.files.List(ctx).Paths }

// Anchors returns what may follow "#" after a path, as it is written in a document or in one of its links.
func (v *View) Anchors(ctx context.Context, document, written string, inLink bool) []anchor.Def {
	doc := judge.Document{Path: document}
	doc.Cites([]reading.Citation{{Ref: spelling.Ref{Name: spelling.Name{Path: written}, Link: inLink}}})
	it := &doc.Items[0]
	judge.New(v.files).Place(ctx, it)
	if !it.Placed() {
		return nil
	}
	return anchor.Parse(it.Pin.Path, v.Text(ctx, it.Pin, cite.Span{})).Anchors()
}

// Quote is [Project.Quote] for some words on some lines of a file.
func (v *View) Quote(ctx context.Context, path string, span cite.Span, words string) (cite.Quotation, error) {
	c := cite.Citation{Pin: cite.Pin{Path: path}, Where: cite.Selector{Lines: []cite.Span{span}}, Quote: words}
	return v.project.quote(ctx, v.files, c, cite.PinAuto)
}

// InRepository reports whether the project is in a git repository. Outside one, its root may be
// any folder that a file was opened in, however large.
func (h *Held) InRepository() bool { return h.files.Repo != nil }
