package source

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A frozenTree is a checkout that is confirmed to be exactly at a commit.
type frozenTree struct {
	commitTree
	// watched has the files that the confirmation vouches for.
	watched map[string]bool
	files   memo.Map[string, *file]
}

func (p *Project) frozenTree(ctx context.Context, pin cite.Pin) (*frozenTree, error) {
	dir, relocated := p.relocated[spelling.Identity(pin.Origin)]
	if !relocated {
		if dir, relocated = p.relocated[spelling.Identity(pin.Checkout)]; !relocated {
			dir = p.abs(pin.Checkout)
		}
	}
	return p.frozen.Get([2]string{dir, pin.Commit}, func() (*frozenTree, error) {
		tree, why := p.confirm(ctx, dir, pin.Commit)
		if tree != nil {
			return tree, nil
		}
		shown := pin.Checkout
		if relocated {
			shown = dir
		}
		return nil, &cite.Fault{
			Reason: cite.SourceUnavailable, Message: fmt.Sprintf("the frozen checkout %s %s", shown, why),
			Hint: fmt.Sprintf("make a clean checkout of %s, and pass --source %s=DIR", shortRevision(pin.Commit), pin.Origin),
		}
	})
}

// confirm returns the checkout at dir, or why it is not frozen at commit.
func (p *Project) confirm(ctx context.Context, dir, commit string) (*frozenTree, string) {
	repo := p.repoAt(dir)
	if repo == nil || repo.Bare {
		return nil, "is not here"
	}
	head, err := repo.Commit("HEAD")
	if err != nil {
		return nil, "has no readable HEAD: " + err.Error()
	}
	if !strings.HasPrefix(string(head.ID), strings.ToLower(commit)) {
		return nil, fmt.Sprintf("is at %s, not at %s", head.ID.Short(), shortRevision(commit))
	}
	dirty, err := p.Dirty(ctx, repo)
	if len(dirty) > 0 {
		return nil, "has local changes, such as " + dirty[0]
	}
	var tracked []git.Indexed
	if err == nil {
		tracked, _, err = repo.Files(ctx)
	}
	if err != nil {
		return nil, "cannot be confirmed: " + err.Error()
	}
	tree := &frozenTree{commitTree: commitTree{p.shared, repo, head, ""}, watched: map[string]bool{}}
	for _, f := range tracked {
		tree.watched[f.Path] = !f.Unwatched
	}
	return tree, ""
}

// read takes a file from the checkout. Only the commit says what is there, so
// an ignored file is not, and it supplies any file that git did not compare.
func (t *frozenTree) read(ctx context.Context, name string) (*file, error) {
	place, err := t.find(ctx, name)
	if err != nil || !t.watched[place.Path] {
		return t.commitTree.read(ctx, name)
	}
	return t.files.Get(name, func() (*file, error) {
		root, err := os.OpenRoot(t.repo.Dir)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		raw, err := textfile.Read(root, place.Path, textfile.Source)
		if err != nil {
			return nil, err
		}
		return t.decode(name, raw)
	})
}

// abs places a declared path, which is absolute or relative to the root.
func (s *shared) abs(declared string) string {
	if filepath.IsAbs(declared) {
		return declared
	}
	return filepath.Join(s.Dir, filepath.FromSlash(declared))
}
