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
	names   []*drift.Name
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
		n = changed(2 * len(l.names))
		l.numbers[path] = n
		l.names = append(l.names, drift.NameOf(path))
	}
	if added {
		return n + 1
	}
	return n
}

// appendChanged adds a path from the top of the repository, if lines may be looked for in it.
func (p *Project) appendChanged(list []changed, name string, added bool) []changed {
	rel, under := strings.CutPrefix(name, p.Prefix)
	if !under || slices.Contains(p.Unsearched, rel) {
		return list
	}
	return append(list, p.changes.number(rel, added))
}

func (p *Project) folderChanges(repo *git.Repo, key folderKey) (*folderChanges, error) {
	return p.changes.folders.Get(key, func() (*folderChanges, error) {
		f := &folderChanges{}
		var inner []folderKey
		err := repo.Diff(key.from, key.to, func(name string, from, to git.Entry) bool {
			switch to.Mode {
			case git.File:
				f.files = p.appendChanged(f.files, key.dir+name, from.Mode != git.File)
			case git.Dir:
				inner = append(inner, folderKey{key.dir + name + "/", from.ID, to.ID})
			}
			return false
		})
		for _, key := range inner {
			sub, failure := p.folderChanges(repo, key)
			if failure != nil {
				return nil, failure
			}
			f.folders = append(f.folders, sub)
		}
		return f, err
	})
}

// appendAll adds the changes in a folder and all below it.
func (f *folderChanges) appendAll(list []changed) []changed {
	list = append(list, f.files...)
	for _, sub := range f.folders {
		list = sub.appendAll(list)
	}
	return list
}

// spell returns the changes in a list, each once.
func (l *changeLists) spell(list []changed) []drift.Change {
	l.mu.Lock()
	defer l.mu.Unlock()
	changes := make([]drift.Change, 0, len(list))
	seen := make([]bool, len(l.names))
	for _, n := range list {
		if !seen[n/2] {
			seen[n/2] = true
			changes = append(changes, drift.Change{Name: l.names[n/2], Added: n%2 == 1})
		}
	}
	return changes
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
		top, err := p.folderChanges(place.Repo, folderKey{place.Mount, place.Commit.Tree, now.Tree})
		if err != nil {
			return nil, 0, err
		}
		list := top.appendAll(nil)
		for _, name := range dirty {
			_, absent := place.Repo.Find(place.Commit, name)
			list = p.appendChanged(list, place.Mount+name, absent != nil)
		}
		changes := l.spell(list)
		return changes, len(changes), nil
	})
}
