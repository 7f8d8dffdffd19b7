package checker

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/cache"
	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// An outcome is what a check makes of the citations of one document.
type outcome struct {
	// Findings are graded and placed. Ends has the EndColumn of each, which their JSON lacks.
	Findings []cite.Finding
	Ends     []int
	Ignored  int  `json:",omitzero"`
	Dated    bool `json:",omitzero"`
	// Judged has where the citations stand that got a verdict.
	Judged []spelling.Extent `json:",omitzero"`
}

// grounds are what an outcome rests on, besides the document, HEAD, the list of files and the settings.
type grounds struct {
	// Files are those that it names, whether or not they exist.
	Files []string
	// Edits is set if its text was looked for in other files, and Refs if it names a revision or a repository.
	Edits, Refs bool
}

// A recollection spares a repeat check the reading and judging of each document of which
// nothing has changed that its outcome rests on. It keeps none that rests on anything else.
type recollection struct {
	*source.Project
	cache *cache.Cache
	// began is when the check did. A file that was changed about then has no stamp.
	began  time.Time
	stamps memo.Map[string, string]
	// Each of these names part of the state of the project, or is "" if it cannot.
	project, edits, refs func() string
}

// recollect returns nil for a check that could not use what an earlier one found.
func (r *run) recollect(ctx context.Context, documents int) *recollection {
	o := r.opts
	if r.Repo == nil || documents < worthRemembering || o.Since != "" || o.Fix || len(o.Accept)+len(o.Requote)+len(r.extra.Focus.Open) > 0 {
		return nil
	}
	m := &recollection{Project: r.Project, cache: r.DocumentCache(ctx), began: r.began}
	m.project = sync.OnceValue(func() string {
		return m.projectState(ctx, fmt.Sprint(r.config.Dated, r.config.Living, r.config.Levels, r.config.Captures, r.config.Sources))
	})
	m.edits = sync.OnceValue(func() string { return m.editsState(ctx) })
	m.refs = sync.OnceValue(func() string {
		if len(r.config.Sources) > 0 {
			return "" // other repositories have refs too
		}
		return digest(r.RefsState(ctx))
	})
	return m
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func (m *recollection) projectState(ctx context.Context, settings string) string {
	head, err := m.Repo.Commit("HEAD")
	merged, _ := m.Repo.Commit("MERGE_HEAD")
	dirty, unlisted := m.Dirty(ctx, m.Repo)
	// A partial clone gains old files without any sign.
	if errors.Join(err, unlisted) != nil || m.Repo.IsPartial() {
		return ""
	}
	gone := slices.DeleteFunc(slices.Clone(dirty), func(name string) bool { return m.stamp(strings.TrimPrefix(name, m.Prefix)) != absent })
	return digest(fmt.Sprint(head.ID, merged.ID, m.Prefix, settings, gone, strings.Join(m.List(ctx).Paths, "\x00")))
}

func (m *recollection) editsState(ctx context.Context) string {
	dirty, _ := m.Dirty(ctx, m.Repo)
	var names []string
	for _, name := range dirty {
		if name, within := strings.CutPrefix(name, m.Prefix); within {
			names = append(names, name)
		}
	}
	return m.stampAll(names)
}

// absent is the stamp of a path at which there is no file.
const absent = "-"

func (m *recollection) stamp(name string) string {
	stamp, _ := m.stamps.Get(name, func() (string, error) {
		if !source.Inside(name) {
			return absent, nil
		}
		info, err := m.Stat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), err == nil && info.IsDir():
			return absent, nil
		case err != nil:
			return "", nil //nolint:nilerr // with no stamp, nothing is recalled
		}
		return cache.StampAt(info, m.began), nil
	})
	return stamp
}

func (m *recollection) stampAll(names []string) string {
	var all strings.Builder
	for _, name := range names {
		stamp := m.stamp(name)
		if stamp == "" {
			return ""
		}
		all.WriteString(name + "\x00" + stamp)
	}
	return digest(all.String())
}

// version names the present state of a document and some grounds, or is "" if it cannot.
func (m *recollection) version(doc *document, g grounds) string {
	parts := []string{m.project(), m.stampAll(append([]string{doc.Path}, g.Files...))}
	if g.Edits {
		parts = append(parts, m.edits())
	}
	if g.Refs {
		parts = append(parts, m.refs())
	}
	if slices.Contains(parts, "") {
		return ""
	}
	return digest(strings.Join(parts, " "))
}

type memory struct {
	Version string
	Grounds grounds
	Outcome outcome
}

// recall gives a document the outcome of an earlier check, if that still stands.
func (m *recollection) recall(doc *document) bool {
	if m == nil || doc.draft || doc.styles != nil {
		return false
	}
	kept, ok := m.cache.Get("outcome", doc.Path)
	var was memory
	if !ok || json.Unmarshal([]byte(kept), &was) != nil || was.Version != m.version(doc, was.Grounds) {
		return false
	}
	for i := range was.Outcome.Findings {
		was.Outcome.Findings[i].EndColumn = was.Outcome.Ends[i]
	}
	doc.recalled, doc.Dated = &was.Outcome, was.Outcome.Dated
	return true
}

// remember keeps the outcome of a document that has just been judged.
func (r *run) remember(ctx context.Context, doc *document, o outcome) {
	m := r.recollection
	if m == nil || ctx.Err() != nil {
		return
	}
	g, known := r.groundsOf(ctx, doc, o.Findings)
	if !known {
		return
	}
	for _, f := range o.Findings {
		o.Ends = append(o.Ends, f.EndColumn)
	}
	// Text that is not UTF-8 cannot be written as JSON, and is not kept.
	kept := memory{m.version(doc, g), g, o}
	if value, err := json.Marshal(kept); err == nil && kept.Version != "" {
		m.cache.Put(string(value), "outcome", doc.Path)
	}
}

// groundsOf reports false if the findings on a document may rest on more than grounds can say.
func (r *run) groundsOf(ctx context.Context, doc *document, findings []cite.Finding) (g grounds, known bool) {
	isApart := doc.draft || !fs.ValidPath(doc.Path) || doc.Declared != nil || doc.styles != nil || r.List(ctx).InNested(doc.Path)
	if len(doc.items) == 0 || isApart || len(doc.notes)+len(doc.problems) > 0 || reading.MayMention(doc.Text) {
		return g, false
	}
	g.Refs = doc.Describes != ""
	for _, it := range doc.items {
		isPage := it.Remote != nil && it.Version == ""
		if isPage || it.Annotation != nil || it.Pin.Digest != "" || it.Unreadable != nil {
			return g, false
		}
		g.Refs = g.Refs || it.Remote != nil || it.Version != "" || it.AsOf != ""
		g.Files = append(g.Files, r.Files(it.Item)...)
	}
	for _, f := range findings {
		if f.Reason == cite.SourceUnavailable || f.Reason == cite.HistoryUnavailable {
			return g, false
		}
		if f.Outcome == cite.Mismatch || f.Drift != nil && (f.Drift.Status != cite.Current || f.Drift.Path != f.Cited.Path) {
			g.Edits, g.Refs = true, true
		}
	}
	slices.Sort(g.Files)
	g.Files = slices.Compact(g.Files)
	return g, !slices.ContainsFunc(g.Files, r.List(ctx).InNested)
}
