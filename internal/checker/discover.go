package checker

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/reading"
)

// discover returns the documents to check, in order and not yet read.
func (r *run) discover(ctx context.Context, report *check.Report) []*document {
	if r.extra.Focus.Documents != nil {
		return r.focused(report)
	}
	found := map[string]*document{}
	paths := r.opts.Paths
	if len(paths) == 0 && len(r.opts.Drafts) == 0 {
		paths = []string{"."}
	}
	for _, given := range paths {
		name, info, err := r.locate(given)
		r.loadDuvetsAbove(name, report)
		switch {
		case err != nil:
			report.Problems = append(report.Problems, check.Problem{File: name, Message: fmt.Sprintf("cannot read %s: %v", name, err)})
		case info.IsDir() && filepath.IsAbs(name):
			report.Problems = append(report.Problems, check.Problem{File: name, Message: name + " is outside the project", Hint: "run: sayswho -C " + name + " check"})
		case info.IsDir():
			for _, name := range r.documentsIn(ctx, name, report) {
				if found[name] == nil {
					found[name] = newDocument(name)
				}
			}
		case slices.Contains(r.extra.Catalogs, name), strings.EqualFold(path.Ext(name), ".json"):
		default:
			found[name] = newDocument(name)
			found[name].named = true
		}
	}
	for _, draft := range r.opts.Drafts {
		r.loadDuvetsAbove(draft.Name, report)
		found[draft.Name] = &document{Document: judge.Document{Path: draft.Name}, raw: draft.Content, named: true, draft: true}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *document) int { return strings.Compare(a.Path, b.Path) })
}

// locate returns the path of a file from the root, or its absolute path if it
// lies outside.
func (r *run) locate(given string) (string, fs.FileInfo, error) {
	if !filepath.IsAbs(given) {
		given = filepath.Join(r.Dir, given)
	}
	shown := func(abs string) (string, bool) {
		if rel, err := filepath.Rel(r.Dir, abs); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel), true
		}
		return abs, false
	}
	name, within := shown(given)
	info, err := os.Stat(given)
	if err != nil {
		return name, nil, errors.Unwrap(err)
	}
	resolved, err := filepath.EvalSymlinks(given)
	if err != nil {
		return name, nil, err
	}
	target, stays := shown(resolved)
	if within && !stays {
		return name, nil, errors.New("it is a link that leads outside the project")
	}
	return target, info, nil
}

func (r *run) documentsIn(ctx context.Context, dir string, report *check.Report) []string {
	listing := r.List(ctx)
	if err := listing.GitError; err != nil && len(report.Notes) == 0 {
		report.Notes = append(report.Notes, check.Problem{File: ".", Message: fmt.Sprintf("git cannot read this repository, so it is checked as a plain folder: %v", err)})
	}
	under := func(name string) bool { return dir == "." || strings.HasPrefix(name, dir+"/") }
	paths, unreadable := listing.Paths, listing.Unreadable
	if !slices.ContainsFunc(paths, under) { // git ignores it, but it was asked for
		paths, unreadable = r.Walk(dir)
	}
	for _, name := range slices.Sorted(maps.Keys(unreadable)) {
		if under(name+"/") && !r.config.Excludes(name) {
			report.Problems = append(report.Problems, check.Problem{File: name, Message: fmt.Sprintf("cannot read %s: %v", name, unreadable[name])})
		}
	}
	// What would keep a folder out does not hold once it is asked for by name.
	excluded, nested := dir != "." && r.config.Excludes(dir), listing.InNested(dir+"/")
	r.loadDuvetsAmong(paths, report)
	var names []string
	for _, name := range paths {
		if under(name) && r.reads(name) && !r.isFrozen(name) &&
			(excluded || !r.config.Excludes(name)) && (nested || !listing.InNested(name)) {
			names = append(names, name)
		}
	}
	return names
}

// reads reports whether a file that nobody named is checked. Markdown always is. Other
// markup and the comments of source files are if the project keeps them.
func (r *run) reads(name string) bool {
	if filekind.Of(name).IsMarkdown() || r.config.Includes(name) || r.stylesOf(name) != nil {
		return true
	}
	return (reading.IsDocument(name) || reading.IsSource(name)) && filekind.RoleOf(name).Maintained()
}

// isFrozen reports whether a file is a snapshot or a capture. Its citations are
// somebody else's, and it must never be rewritten.
func (r *run) isFrozen(name string) bool {
	return path.Base(path.Dir(name)) == ".snapshots" || r.config.IsCapture(name)
}
