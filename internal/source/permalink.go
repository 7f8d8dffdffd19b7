package source

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// remotes is what tells a link to this repository from a link to another.
type remotes struct {
	identities []string
	// branches are those for which the working tree stands.
	branches []string
}

func (s *shared) own(ctx context.Context) remotes {
	own, _ := s.remotes.Get(struct{}{}, func() (own remotes, _ error) {
		if s.Repo == nil {
			return own, nil
		}
		for _, url := range s.Repo.Remotes(ctx) {
			own.identities = append(own.identities, spelling.Identity(url))
		}
		for identity, dir := range s.relocated {
			if s.repoAt(dir) == s.Repo {
				own.identities = append(own.identities, identity)
			}
		}
		if len(own.identities) > 0 {
			own.branches = append(s.Repo.Branches(ctx), "main", "master", "HEAD")
		}
		return own, nil
	})
	return own
}

func (s *shared) isOwn(ctx context.Context, origin string) bool {
	return slices.Contains(s.own(ctx).identities, spelling.Identity(origin))
}

// Permalink returns the pin for a file on a forge. A link to this repository
// gets a pin of this project, which floats if the link is to a working branch.
func (p *Project) Permalink(ctx context.Context, origin, revision, file string) cite.Pin {
	pin := cite.Pin{Origin: origin, Commit: revision, Path: file}
	floats := false
	if !spelling.IsCommit(revision) {
		pin, floats = p.splitBranch(ctx, pin)
	}
	rel, under := strings.CutPrefix(pin.Path, p.Prefix)
	if floats && under {
		return cite.Pin{Path: rel}
	}
	if tree, err := p.commitTree(ctx, pin); under && (err == nil && tree.repo == p.Repo || err != nil && p.isOwn(ctx, origin)) {
		pin.Origin, pin.Path = "", rel
	}
	return pin
}

// splitBranch finds where a branch's name, which may have slashes, ends and the
// path begins.
func (p *Project) splitBranch(ctx context.Context, pin cite.Pin) (_ cite.Pin, floats bool) {
	for try := pin; ; {
		if p.isOwn(ctx, pin.Origin) && slices.Contains(p.own(ctx).branches, try.Commit) {
			return try, true
		}
		if _, err := p.commitTree(ctx, try); err == nil {
			return try, false
		}
		first, rest, more := strings.Cut(try.Path, "/")
		if !more {
			return pin, false
		}
		try.Commit, try.Path = path.Join(try.Commit, first), rest
	}
}
