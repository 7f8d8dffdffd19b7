package mcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// open returns the ledger that a call names, and the project that its evidence
// is in. Both are read anew for every call.
func (s *server) open(ctx context.Context, given *string) (*project.Project, *catalog.Ledger, error) {
	root, catalog := s.Root, s.Catalog
	if given != nil {
		var err error
		if root, catalog, err = s.confine(ctx, *given); err != nil {
			return nil, nil, err
		}
	}
	p, err := project.Open(root, project.Options{Root: root, Store: s.Store, Catalog: catalog})
	if err != nil {
		return nil, nil, err
	}
	return p, p.Ledger(catalog), nil
}

// confine returns where a catalog really is, and the root of the project in the
// worktree that has it.
func (s *server) confine(ctx context.Context, given string) (root, catalog string, err error) {
	if strings.TrimSpace(given) == "" {
		return "", "", errors.New("catalog must not be empty: leave it out for the default")
	}
	if catalog = filepath.Clean(given); !filepath.IsAbs(catalog) {
		catalog = filepath.Join(s.Root, catalog)
	}
	if catalog, err = resolve(catalog); err != nil {
		return "", "", fmt.Errorf("cannot use the catalog %s: %w", given, err)
	}
	repo := git.Discover(s.Root)
	tops := []string{s.Root}
	if repo != nil {
		tops, _ = repo.Worktrees(ctx) // this one is added below in any case
		tops = append(tops, repo.Dir)
	}
	// One worktree may lie inside another.
	var home, inside string
	for _, top := range tops {
		top, _ = filepath.EvalSymlinks(top)
		if rel, err := filepath.Rel(top, catalog); top != "" && err == nil && filepath.IsLocal(rel) && len(top) > len(home) {
			home, inside = top, rel
		}
	}
	isGitDir := func(part string) bool { return strings.EqualFold(part, ".git") }
	other := git.Open(home)
	switch {
	case home == "" || other != nil && other.Bare || slices.ContainsFunc(strings.Split(inside, string(filepath.Separator)), isGitDir):
		return "", "", fmt.Errorf("the catalog %s is outside this repository and its worktrees", given)
	case !strings.EqualFold(filepath.Ext(catalog), ".json"):
		return "", "", fmt.Errorf("the catalog %s is not a .json file", given)
	}
	return filepath.Join(home, filepath.FromSlash(repo.Prefix(s.Root))), catalog, nil
}

// resolve follows the symbolic links in a path, whose end need not exist yet.
func resolve(path string) (string, error) {
	if _, err := os.Lstat(path); err == nil || path == filepath.Dir(path) {
		return filepath.EvalSymlinks(path)
	}
	dir, err := resolve(filepath.Dir(path))
	return filepath.Join(dir, filepath.Base(path)), err
}

// within returns a path as it is cited. One that is absolute and outside the
// root stays so, and the resolver refuses it.
func (c *call) within(path string) string {
	if resolved, err := resolve(path); filepath.IsAbs(path) && err == nil {
		if rel, err := filepath.Rel(c.project.Root(), resolved); err == nil && filepath.IsLocal(rel) {
			path = rel
		}
	}
	if path == "" {
		return ""
	}
	return filepath.ToSlash(filepath.Clean(path))
}
