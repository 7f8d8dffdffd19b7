package checker

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sort"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/cache"
	"github.com/sayswho-dev/sayswho/internal/dated"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/parallel"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/stale"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// namesOf is what a check finds of the names in one document.
type namesOf struct {
	stale.Document
	// version names the document and the project as they were checked. It is "" if they cannot be named.
	version string
}

// remembered is what a later run needs of a document's names, if nothing has changed.
type remembered struct {
	Version string
	Present int
	Stale   []stale.Name
}

// checkNames finds the stale names of the living documents, and counts the names that it checked.
func (r *run) checkNames(ctx context.Context, docs []*document, s *check.Summary) error {
	docs = slices.DeleteFunc(slices.Clone(docs), func(doc *document) bool { return !r.mayName(ctx, doc) })
	if len(docs) == 0 {
		return nil
	}
	finder := stale.NewFinder(ctx, r.Project)
	if finder == nil {
		return nil
	}
	state := finder.State()
	parallel.Each(ctx, len(docs), func(i int) { r.readNames(ctx, docs[i], state) })
	if r.opts.Since != "" {
		r.keepTouchedNames(ctx, finder, docs)
	}
	var unknown, all []*stale.Document
	for _, doc := range docs {
		all = append(all, &doc.names.Document)
		if len(doc.names.Names) > 0 {
			unknown = append(unknown, &doc.names.Document)
		}
	}
	if err := finder.Find(ctx, unknown, func(commits int) { r.opts.Progress("dating names", commits, 0) }); err != nil {
		return err
	}
	for _, doc := range docs {
		r.rememberNames(ctx, &doc.names)
		s.Names += doc.names.Present + len(doc.names.Stale)
	}
	if r.opts.Since == "" {
		return nil
	}
	s.Unaffected += finder.Since(ctx, all, r.change.base)
	return nil
}

// keepTouchedNames leaves to the documents that a change did not edit only the names that it may have taken away.
func (r *run) keepTouchedNames(ctx context.Context, finder *stale.Finder, docs []*document) {
	var unedited []*stale.Document
	for _, doc := range docs {
		if !r.edits(ctx, r.change, doc) && len(doc.names.Names) > 0 {
			doc.names.version = "" // what is found of some names does not stand for all
			unedited = append(unedited, &doc.names.Document)
		}
	}
	finder.KeepTouched(ctx, unedited, r.change.base, slices.Collect(maps.Keys(r.change.paths)))
}

// mayName reports whether a document's names may be this project's.
func (r *run) mayName(ctx context.Context, doc *document) bool {
	return r.Repo != nil && reading.IsDocument(doc.Path) && fs.ValidPath(doc.Path) && !doc.skipped && !doc.Dated && doc.Declared == nil &&
		filekind.RoleOf(doc.Path).Maintained() && !r.List(ctx).InNested(doc.Path)
}

// readNames gives a document either its names, or what an earlier run found of them.
func (r *run) readNames(ctx context.Context, doc *document, state string) {
	n := &doc.names
	n.Path = doc.Path
	if info, err := r.Root.Lstat(doc.Path); err == nil && !doc.draft && state != "" && cache.Stamp(info) != "" {
		isDated := func(seems bool) bool { return r.config.IsDated(doc.Path, func() bool { return seems }) }
		n.version = fmt.Sprintf("%s %x %t %t", state, cache.Stamp(info), isDated(false), isDated(true))
	}
	var was remembered
	kept, _ := r.DocumentCache(ctx).Get("names", doc.Path)
	// Since and Fix need the text of a document that has a stale name.
	needsText := r.opts.Since != "" || r.opts.Fix
	if n.version != "" && json.Unmarshal([]byte(kept), &was) == nil && was.Version == n.version && (was.Stale == nil || !needsText) {
		n.Present, n.Stale, n.version = was.Present, was.Stale, ""
		return
	}
	n.Text = doc.Text
	if n.Text == "" && !doc.draft {
		raw, _ := textfile.Read(r.Root, doc.Path, textfile.Document) // the loader has said what cannot be read
		text, _ := textfile.Decode(raw)
		n.Text = withLineFeeds(text)
		if r.opts.Fix {
			doc.raw, doc.Text = raw, n.Text
		}
	}
	if r.config.IsDated(doc.Path, func() bool { return dated.Is(doc.Path, n.Text) || dated.IsNotes(doc.Path, n.Text) }) {
		n.Text = ""
		return
	}
	forContributors := dated.IsForContributors(doc.Path)
	n.Names = slices.DeleteFunc(reading.Names(doc.Path, n.Text), func(name reading.Name) bool {
		return name.Ignored || name.Kind == spelling.IdentifierTerm && !forContributors || doc.citesAt(name.WordAt)
	})
}

// citesAt reports whether part of a document's text is in a citation that was judged, and so speaks for it.
func (d *document) citesAt(part spelling.Extent) bool {
	i := sort.Search(len(d.judged), func(i int) bool { return d.judged[i].To > part.From })
	return i < len(d.judged) && d.judged[i].From < part.To
}

// noteJudged lists where the citations stand that got a verdict.
func (d *document) noteJudged() {
	if d.recalled != nil {
		d.judged = d.recalled.Judged
	}
	for _, it := range d.items {
		if slices.ContainsFunc(it.Findings, isJudged) || it.unaffected && it.Findings == nil {
			d.judged = append(d.judged, it.At)
		}
	}
}

func isJudged(f cite.Finding) bool { return f.Outcome != cite.Unverified }

// renamings returns an item for each stale path of a document that can follow its file.
func (d *document) renamings() []*item {
	var items []*item
	for i := range d.names.Stale {
		name := &d.names.Stale[i]
		if word := name.Respelled(d.Dir()); word != "" {
			c := &reading.Citation{Ref: spelling.Ref{Name: spelling.Name{Path: name.Word}, At: name.At}, Line: name.Line}
			edit := textfile.Edit{From: name.WordAt.From, To: name.WordAt.To, With: word}
			items = append(items, &item{Item: &judge.Item{Citation: c}, plan: plan{edits: []textfile.Edit{edit}}})
		}
	}
	return items
}

func (r *run) rememberNames(ctx context.Context, n *namesOf) {
	if n.version == "" {
		return
	}
	if value, err := json.Marshal(remembered{n.version, n.Present, n.Stale}); err == nil {
		r.DocumentCache(ctx).Put(string(value), "names", n.Path)
	}
}

// addStale puts the findings on a document's stale names into a report.
func (r *run) addStale(report *check.Report, doc *document) {
	for i := range doc.names.Stale {
		name := &doc.names.Stale[i]
		f := name.Finding(doc.Dir())
		f.File, f.Level = doc.Path, r.config.Levels.OfStale(name.Kind)
		report.Findings = append(report.Findings, f)
	}
}
