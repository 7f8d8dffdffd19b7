// Package branch carries a ledger through git: it installs and runs the merge
// driver, repairs merges that were made without it, and keeps documents pointing
// at the claims they meant. The merging itself is package catalog's.
package branch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A Tree is a ledger in its project and its repository. It must be closed.
type Tree struct {
	ledger *catalog.Ledger
	root   string
	config config.Config
	// repo holds the catalog, at path. It is nil outside git.
	repo *git.Repo
	path string
}

// Open returns the tree of a ledger whose project is at root.
func Open(root string, l *catalog.Ledger) (*Tree, error) {
	cfg, err := config.Load(root)
	if err != nil {
		return nil, err
	}
	dir := filepath.Dir(l.Path())
	repo := git.Discover(dir)
	return &Tree{l, root, cfg, repo, repo.Prefix(dir) + filepath.Base(l.Path())}, nil
}

// Close ends the tree's git processes.
func (t *Tree) Close() {
	if t.repo != nil {
		t.repo.Close()
	}
}

func (t *Tree) revision(rev string) (git.Commit, error) {
	if t.repo == nil {
		return git.Commit{}, fmt.Errorf("cannot look up %s: %s is not in a git repository", rev, t.ledger.Name())
	}
	c, err := t.repo.Commit(rev)
	if errors.Is(err, git.ErrMissing) {
		return c, fmt.Errorf("this repository has no commit %s; a shallow clone may need to fetch it", rev)
	}
	return c, err
}

// file returns a file of a commit, or nil if it has none there.
func (t *Tree) file(c git.Commit, path string) ([]byte, error) {
	if c.ID == "" {
		return nil, nil
	}
	place, err := t.repo.Find(c, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s at %s: %w", path, c.ID.Short(), err)
	}
	return place.Repo.Blob(place.ID, textfile.Source)
}

// A version is the content of a catalog, which is nil if there was none.
type version struct {
	name    string
	content []byte
	// commit has this version, if one is known to.
	commit git.Commit
}

func (t *Tree) versionAt(c git.Commit) (version, error) {
	content, err := t.file(c, t.path)
	return version{t.ledger.Name() + " at " + c.ID.Short(), content, c}, err
}

func readVersion(name, path string) (version, error) {
	content, err := textfile.ReadPath(path, textfile.Source)
	if err != nil {
		return version{}, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return version{name: name, content: content}, nil
}

func (v version) parse(look catalog.Look) (*catalog.Catalog, error) {
	if v.content == nil {
		v.content = []byte(`{"schema_version": 2, "next_claim_seq": 1, "next_evidence_seq": 1, "claims": []}`)
	}
	return catalog.Parse(v.name, v.content, look)
}

// At returns the catalog of a commit, which is empty if it had none.
func (t *Tree) At(c git.Commit, look catalog.Look) (*catalog.Catalog, error) {
	v, err := t.versionAt(c)
	if err != nil {
		return nil, err
	}
	return v.parse(look)
}

// Revision returns the commit that rev names. As in git, "REV..." is where HEAD
// parted from REV, which leaves out what REV has gained since.
func (t *Tree) Revision(ctx context.Context, rev string) (git.Commit, error) {
	rev, parted := strings.CutSuffix(rev, "...")
	c, err := t.revision(rev)
	if err != nil || !parted {
		return c, err
	}
	head, _ := t.repo.Commit("HEAD")
	if c, err = t.repo.MergeBase(ctx, head.ID, c.ID); err != nil {
		return c, fmt.Errorf("HEAD and %s have no commit in common here; a shallow clone may need to fetch more", rev)
	}
	return c, nil
}

// Behind reports whether HEAD lacks a commit.
func (t *Tree) Behind(ctx context.Context, c git.Commit) bool {
	head, _ := t.repo.Commit("HEAD")
	return !t.contains(ctx, head, c)
}

// incoming returns the commit that is being merged, if any.
func (t *Tree) incoming() git.Commit {
	c, _ := t.repo.Commit("MERGE_HEAD")
	return c
}

func (t *Tree) contains(ctx context.Context, tip, c git.Commit) bool {
	if tip.ID == "" {
		return false
	}
	fork, err := t.repo.MergeBase(ctx, tip.ID, c.ID)
	return err == nil && fork.ID == c.ID
}

// published reports whether a trunk has theirs and not ours, as when main is
// merged into a branch. Then theirs must keep its ids: others already cite them.
func (t *Tree) published(ctx context.Context, theirs, ours git.Commit) bool {
	trunks := []string{"refs/heads/main", "refs/heads/master", "refs/heads/trunk"}
	for remote := range t.repo.Remotes(ctx) {
		trunks = append(trunks, "refs/remotes/"+remote+"/HEAD", "refs/remotes/"+remote+"/main", "refs/remotes/"+remote+"/master")
	}
	return slices.ContainsFunc(trunks, func(name string) bool {
		trunk, err := t.repo.Commit(name)
		return err == nil && t.contains(ctx, trunk, theirs) && !t.contains(ctx, trunk, ours)
	})
}
