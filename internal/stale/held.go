package stale

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/names"
	"github.com/sayswho-dev/sayswho/internal/parallel"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A version is a file as some commit has it.
type version struct {
	path string
	blob git.ID
}

// blobs says which of some terms the old versions of files have, and reads each once.
type blobs struct {
	repo   *git.Repo
	search *names.Search
	read   memo.Map[version, content]
	// missing counts the versions that this clone lacks.
	missing atomic.Int64
}

// A content is the terms that a version has.
type content struct{ used, defined map[spelling.Term]bool }

func setOf(terms []spelling.Term) map[spelling.Term]bool {
	if len(terms) == 0 {
		return nil // as for most files
	}
	set := make(map[spelling.Term]bool, len(terms))
	for _, term := range terms {
		set[term] = true
	}
	return set
}

func newBlobs(repo *git.Repo, suspects []*suspect) *blobs {
	terms := map[spelling.Term]bool{}
	for _, s := range suspects {
		if s.Kind != spelling.PathTerm {
			terms[s.Term] = true
		}
	}
	return &blobs{repo: repo, search: names.NewSearch(slices.Collect(maps.Keys(terms)))}
}

func (b *blobs) text(id git.ID) string {
	// Some versions of git exit at each object that a partial clone lacks.
	const maxMissing = 50
	if id == "" || b.missing.Load() > maxMissing {
		return ""
	}
	raw, err := b.repo.Blob(id, searched)
	if err != nil && !errors.Is(err, textfile.ErrTooLarge) {
		b.missing.Add(1)
	}
	text, _ := textfile.DecodeSource(raw) // what is not text has no names
	return text
}

func (b *blobs) of(v version) content {
	c, _ := b.read.Get(v, func() (content, error) {
		text := b.text(v.blob)
		used := b.search.Used(v.path, text, func(spelling.Term) bool { return true })
		return content{setOf(used), setOf(names.Defined(v.path, text, used))}, nil
	})
	return c
}

func (b *blobs) defines(v version, term spelling.Term) bool {
	return b.of(v).defined[term]
}

// held gives each suspect the Holder that it had when it was Written, and returns those that had one.
func (f *Finder) held(ctx context.Context, suspects []*suspect) []*suspect {
	key := func(s *suspect) []string {
		return []string{"held", string(s.Written), f.Prefix, path.Dir(s.doc.Path), string(s.Kind), s.Runner, s.Word}
	}
	f.blobs = newBlobs(f.Repo, suspects)
	open := map[git.ID][]*suspect{}
	var commits []git.Commit
	for _, s := range suspects {
		holder, known := f.Cache(ctx).Get(key(s)...)
		s.Holder = holder
		c, err := f.Repo.Commit(string(s.Written))
		if known || err != nil {
			continue
		}
		if open[c.ID] == nil {
			commits = append(commits, c)
		}
		open[c.ID] = append(open[c.ID], s)
	}
	slices.SortFunc(commits, func(a, b git.Commit) int { return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.ID, b.ID)) })
	w := f.newSweep()
	for _, c := range commits {
		if ctx.Err() != nil || w.moveTo(c) != nil {
			break
		}
		for _, s := range open[c.ID] {
			s.Holder = w.holder(ctx, s)
			if ctx.Err() == nil && (s.Holder != "" || f.blobs.missing.Load() == 0) {
				f.Cache(ctx).Put(s.Holder, key(s)...)
			}
		}
	}
	return slices.DeleteFunc(suspects, func(s *suspect) bool { return s.Holder == "" })
}

// A sweep goes from one commit to the next, and keeps the files that may differ from the
// working tree. No other file can have a name that the working tree lacks.
type sweep struct {
	*Finder
	tree   git.ID
	differ map[string]git.ID
	paths  *names.Paths
	// unread has the files of differ that have not been searched as they are.
	unread map[string]bool
	// definers has the versions that are known to define each term.
	definers map[spelling.Term][]version
}

func (f *Finder) newSweep() *sweep {
	w := &sweep{
		Finder: f, tree: f.head.Tree, differ: map[string]git.ID{}, paths: names.NewPaths(nil),
		unread: map[string]bool{}, definers: map[spelling.Term][]version{},
	}
	for _, name := range f.dirty {
		if e := f.atHead(name); e.Mode == git.File {
			w.set(name, e.ID)
		}
	}
	return w
}

// atHead returns what HEAD has at a path from the project's root.
func (f *Finder) atHead(name string) git.Entry {
	place, err := f.Repo.Find(f.head, f.Prefix+name)
	if err != nil || place.Repo != f.Repo {
		return git.Entry{}
	}
	return place.Entry
}

func (w *sweep) set(name string, blob git.ID) {
	if w.differ[name] == "" {
		w.paths.Add(name)
	}
	w.differ[name], w.unread[name] = blob, true
}

func (w *sweep) moveTo(c git.Commit) error {
	from := w.tree
	w.tree = c.Tree
	return w.diff(from, c.Tree, func(name string, to git.Entry) {
		switch {
		case to.Mode == git.File:
			w.set(name, to.ID)
		case w.differ[name] != "":
			w.paths.Remove(name)
			delete(w.differ, name)
			delete(w.unread, name)
		}
	})
}

// diff calls visit for each file of the project that differs between two trees.
func (f *Finder) diff(from, to git.ID, visit func(name string, to git.Entry)) error {
	return f.Repo.Diff(from, to, func(full string, was, now git.Entry) bool {
		name, inside := f.within(full)
		if inside && (was.Mode == git.File || now.Mode == git.File) {
			visit(name, now)
		}
		return inside || strings.HasPrefix(f.Prefix, full+"/")
	})
}

// holder returns what had a suspect's name at the commit that the sweep is at, or "".
func (w *sweep) holder(ctx context.Context, s *suspect) string {
	if s.Kind == spelling.PathTerm {
		return w.paths.Meant(s.Word, path.Dir(s.doc.Path))
	}
	var unread []version
	for name := range w.unread {
		if names.MayDefine(name) {
			unread = append(unread, version{name, w.differ[name]})
		}
	}
	w.unread = map[string]bool{}
	parallel.Each(ctx, len(unread), func(i int) { w.blobs.of(unread[i]) })
	for i := 0; i < len(unread) && ctx.Err() == nil; i++ {
		for term := range w.blobs.of(unread[i]).defined {
			w.definers[term] = append(w.definers[term], unread[i])
		}
	}
	first := ""
	for _, v := range w.definers[s.Term] {
		if w.differ[v.path] == v.blob && (first == "" || v.path < first) {
			first = v.path
		}
	}
	return first
}
