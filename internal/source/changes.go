package source

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/drift"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/memo"
)

// changeLists knows which files of one version differ from each older commit. Those are most of
// the project for each of thousands of commits, so a path is kept once, and a folder is compared
// once with each of its older states.
type changeLists struct {
	mu      sync.Mutex
	paths   []string
	numbers map[string]changed
	folders memo.Map[folderKey, *folderChanges]
	lists   memo.Recent[git.ID, []drift.Change]
}

// A changed is twice the number of a path, plus one if the file was added.
type changed uint32

type folderKey struct {
	dir      string
	from, to git.ID
}

type folderChanges struct {
	files   []changed
	folders []*folderChanges
}

func (l *changeLists) number(path string, added bool) changed {
	l.mu.Lock()
	defer l.mu.Unlock()
	n, known := l.numbers[path]
	if !known {
		n = changed(2 * len(l.paths))
		l.numbers[path] = n
		l.paths = append(l.paths, path)
	}
	if added {
		return n + 1
	}
	return n
}

func (l *changeLists) folder(repo *git.Repo, key folderKey) (*folderChanges, error) {
	return l.folders.Get(key, func() (*folderChanges, error) {
		f := &folderChanges{}
		var inner []folderKey
		err := repo.Diff(key.from, key.to, func(name string, from, to git.Entry) bool {
			switch to.Mode {
			case git.File:
				f.files = append(f.files, l.number(key.dir+name, from.Mode != git.File))
			case git.Dir:
				inner = append(inner, folderKey{key.dir + name + "/", from.ID, to.ID})
			}
			return false
		})
		for _, key := range inner {
			sub, failure := l.folder(repo, key)
			if failure != nil {
				return nil, failure
			}
			f.folders = append(f.folders, sub)
		}
		return f, err
	})
}

// each visits the changes in a folder and all below it. The caller holds the lock.
func (l *changeLists) each(f *folderChanges, visit func(path string, added bool)) {
	for _, n := range f.files {
		visit(l.paths[n/2], n%2 == 1)
	}
	for _, sub := range f.folders {
		l.each(sub, visit)
	}
}

// changedSince lists the files that were added or modified since the commit of a place. It keeps
// to the repository that holds the place: a submodule's lines are not looked for in the project around it.
func (p *Project) changedSince(ctx context.Context, place git.Place) ([]drift.Change, error) {
	l := &p.changes
	return l.lists.Get(place.Commit.ID, func() ([]drift.Change, int, error) {
		now, dirty, err := p.now.state(ctx, place.Repo, place.Mount)
		if err != nil {
			return nil, 0, err
		}
		top, err := l.folder(place.Repo, folderKey{place.Mount, place.Commit.Tree, now.Tree})
		if err != nil {
			return nil, 0, err
		}
		var changes []drift.Change
		note := func(name string, added bool) {
			if rel, under := strings.CutPrefix(name, p.Prefix); under && !slices.Contains(p.Unsearched, rel) {
				changes = append(changes, drift.Change{Path: rel, Added: added})
			}
		}
		l.mu.Lock()
		l.each(top, note)
		l.mu.Unlock()
		for _, name := range dirty {
			_, absent := place.Repo.Find(place.Commit, name)
			note(place.Mount+name, absent != nil)
		}
		if len(dirty) > 0 {
			slices.SortFunc(changes, func(a, b drift.Change) int { return strings.Compare(a.Path, b.Path) })
			changes = slices.Compact(changes)
		}
		return changes, len(changes), nil
	})
}
