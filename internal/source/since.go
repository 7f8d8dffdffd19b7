package source

import (
	"context"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/git"
)

// ChangedSince returns the set of paths from the root that differ between a commit and the
// working tree, with those that only one of them has. A submodule is one path.
func (p *Project) ChangedSince(ctx context.Context, base git.Commit) (map[string]bool, error) {
	head, dirty, err := p.work.state(ctx, p.Repo, "")
	if err != nil {
		return nil, err
	}
	changed := map[string]bool{}
	note := func(name string) {
		if rel, under := strings.CutPrefix(name, p.Prefix); under {
			changed[rel] = true
		}
	}
	for _, name := range dirty {
		note(name)
	}
	err = p.Repo.Diff(base.Tree, head.Tree, func(name string, from, to git.Entry) bool {
		if from.Mode != git.Dir && to.Mode != git.Dir {
			note(name)
		}
		return true
	})
	return changed, err
}

// AsOfOrNow is like AsOf, but takes a file that the commit lacks from the working tree.
func (p *Project) AsOfOrNow(c git.Commit) *Project {
	then := p.AsOf(c)
	then.now = filledIn{then.now, p.work}
	return then
}

// filledIn is a version with the files of another that it lacks.
type filledIn struct {
	version
	other version
}

func (v filledIn) Has(ctx context.Context, name string) bool {
	return v.version.Has(ctx, name) || v.other.Has(ctx, name)
}

func (v filledIn) Named(ctx context.Context, name string) []string {
	if own := v.version.Named(ctx, name); len(own) > 0 {
		return own
	}
	return v.other.Named(ctx, name)
}

func (v filledIn) read(ctx context.Context, name string) (*file, error) {
	if v.version.Has(ctx, name) {
		return v.version.read(ctx, name)
	}
	return v.other.read(ctx, name)
}
