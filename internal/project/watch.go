package project

import (
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/source"
)

// A Watched project can tell whether the results that it has given still hold.
type Watched struct{ *Project }

// Watch returns a copy of p that notes what it reads.
func (p *Project) Watch() Watched {
	watched := *p
	watched.trail = &source.Trail{Unread: p.LocalStore()}
	return Watched{&watched}
}

// Changed reports whether any result since it last said so may now be different. It is true
// at first, and must not be called during other work on w.
func (w Watched) Changed(ctx context.Context) bool {
	changed, err := with(w.Project, func(files *source.Project) (bool, error) {
		if w.trail.Holds(ctx, files) {
			return false, nil
		}
		w.trail.Begin(ctx, files)
		w.trail.Note(w.Ledger("").Path())
		return true, nil
	})
	return changed || err != nil
}

// Uncommitted lists the project's files that differ from HEAD or are new, but for ignored ones.
func (p *Project) Uncommitted(ctx context.Context) ([]string, error) {
	return with(p, func(files *source.Project) (names []string, err error) {
		if files.Repo == nil || files.Repo.Bare {
			return nil, nil
		}
		dirty, err := files.Dirty(ctx, files.Repo)
		for _, name := range dirty {
			if rel, under := strings.CutPrefix(name, files.Prefix); under {
				names = append(names, rel)
			}
		}
		slices.Sort(names)
		return names, err
	})
}
