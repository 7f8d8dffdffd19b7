// Package stale finds the names in documents that the project had when they were
// written, and has no more.
//
// Each step works only on what the one before it leaves:
//
//  1. one pass over the working tree finds the names that are absent (present.go);
//  2. one walk over the documents' history dates their mentions;
//  3. one sweep over those commits finds the file that had each name (held.go);
//  4. the history of those files says what took it away (fate.go).
//
// A name for which any step has no sure answer raises nothing.
package stale

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/history"
	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/names"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A Document is a living document with the names to check in it.
type Document struct {
	Path, Text string
	Names      []reading.Name

	// Present counts its names that the project has, and Stale lists those that it has lost.
	Present int
	Stale   []Name
}

// A Name is a mention of a name that has gone.
type Name struct {
	reading.Name
	// Written is the commit that wrote it, and Holder the file or folder that had it then.
	Written git.ID
	Holder  string
	Fate
}

// A Fate is what happened to a name.
type Fate struct {
	// Removed is the commit that took it away, or "" if that is not committed yet.
	Removed git.ID
	// Became is its path or its word now, if that is sure.
	Became string
}

// A suspect is a mention of a name that is absent.
type suspect struct {
	Name
	doc     *Document
	written history.Baseline
}

// A Finder looks for stale names in one state of a project.
type Finder struct {
	*source.Project
	head git.Commit
	// dirty has the paths, from the project's root, that differ from head.
	dirty []string
	now   *names.Paths
	blobs *blobs
	// added lists the uncommitted files by their content. It is nil until it is needed.
	added map[git.ID][]string
	// compared has the texts in which a rename was looked for, and definers what definersIn said.
	compared memo.Map[version, string]
	definers memo.Map[git.ID, map[spelling.Term]string]
}

// NewFinder returns nil if the project has no history to ask.
func NewFinder(ctx context.Context, p *source.Project) *Finder {
	if p.Repo == nil || p.Repo.Bare {
		return nil
	}
	head, err := p.Repo.Commit("HEAD")
	if err != nil {
		return nil
	}
	dirty, err := p.Dirty(ctx, p.Repo)
	if err != nil {
		return nil
	}
	f := &Finder{Project: p, head: head}
	for _, name := range dirty {
		if name, ok := f.within(name); ok {
			f.dirty = append(f.dirty, name)
		}
	}
	slices.Sort(f.dirty)
	f.dirty = slices.Compact(f.dirty)
	return f
}

// Find sets Present and Stale in each document.
func (f *Finder) Find(ctx context.Context, docs []*Document, progress func(commits int)) error {
	suspects := f.absent(ctx, docs)
	if len(suspects) == 0 {
		return ctx.Err()
	}
	if err := history.Date(ctx, f.Project, mentions(suspects), progress); err != nil {
		return err
	}
	suspects = slices.DeleteFunc(suspects, func(s *suspect) bool { return s.written.Commit == "" })
	for _, s := range suspects {
		s.Written = s.written.Commit
	}
	// What was in a folder that is now a submodule may be there still.
	suspects = slices.DeleteFunc(f.held(ctx, suspects), func(s *suspect) bool { return f.List(ctx).InNested(s.Holder) })
	suspects = f.withoutIgnored(ctx, suspects)
	for _, s := range f.withFates(ctx, suspects) {
		s.doc.Stale = append(s.doc.Stale, s.Name)
	}
	return ctx.Err()
}

// mentions lists for history the suspects, which are in the order of their documents.
func mentions(suspects []*suspect) []history.Document {
	var docs []history.Document
	for i, s := range suspects {
		if i == 0 || s.doc != suspects[i-1].doc {
			docs = append(docs, history.Document{Path: s.doc.Path, Text: s.doc.Text})
		}
		doc := &docs[len(docs)-1]
		doc.Mentions = append(doc.Mentions, history.Mention{Wordings: s.Wordings(s.doc.Text), Written: &s.written})
	}
	return docs
}

// KeepTouched leaves in some documents only the names that some files were, or used, at a commit.
// A change to those files can have taken no other away.
func (f *Finder) KeepTouched(ctx context.Context, docs []*Document, base git.Commit, files []string) {
	paths := names.NewPaths(files)
	touched := map[spelling.Term]bool{}
	for _, doc := range docs {
		for _, n := range doc.Names {
			touched[n.Term] = paths.MayHave(n.Term)
		}
	}
	search := names.NewSearch(slices.Collect(maps.Keys(touched)))
	for _, name := range files {
		place, err := f.Repo.Find(base, f.Prefix+name)
		if err != nil || !names.MayUse(name) || ctx.Err() != nil {
			continue
		}
		raw, _ := place.Content(searched) // a file that is not searched keeps no name alive
		text, _ := textfile.DecodeSource(raw)
		for _, term := range search.Used(name, text, func(term spelling.Term) bool { return !touched[term] }) {
			touched[term] = true
		}
	}
	for _, doc := range docs {
		doc.Names = slices.DeleteFunc(doc.Names, func(n reading.Name) bool { return !touched[n.Term] })
	}
}

// Since leaves in Stale only the names that went stale after a commit, and returns how many it took out.
func (f *Finder) Since(ctx context.Context, docs []*Document, base git.Commit) (unaffected int) {
	var suspects []*suspect
	for _, doc := range docs {
		for _, name := range doc.Stale {
			name.Written, name.Holder = base.ID, ""
			suspects = append(suspects, &suspect{Name: name, doc: doc})
		}
	}
	history.Since(ctx, f.Project, base, mentions(suspects))
	f.held(ctx, slices.Clone(suspects))
	for _, doc := range docs {
		doc.Stale = slices.DeleteFunc(doc.Stale, func(Name) bool {
			s := suspects[0]
			suspects = suspects[1:]
			wasStale := s.written.Commit != "" && s.Holder == ""
			if wasStale {
				unaffected++
			}
			return wasStale
		})
	}
	return unaffected
}

// withoutIgnored drops the paths that git now ignores. They are made when the project is built or run.
func (f *Finder) withoutIgnored(ctx context.Context, suspects []*suspect) []*suspect {
	// A pattern for folders fits only what is inside one, when it is not on the disk.
	forms := func(s *suspect) []string {
		if s.Kind != spelling.PathTerm {
			return nil
		}
		return []string{f.Prefix + s.Holder, path.Join(f.Prefix, s.Holder, "any")}
	}
	var paths []string
	for _, s := range suspects {
		paths = append(paths, forms(s)...)
	}
	if paths == nil {
		return suspects
	}
	ignored := map[string]bool{}
	for _, name := range f.Repo.Ignored(ctx, paths) {
		ignored[name] = true
	}
	return slices.DeleteFunc(suspects, func(s *suspect) bool {
		return slices.ContainsFunc(forms(s), func(name string) bool { return ignored[name] })
	})
}
