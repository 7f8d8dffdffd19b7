package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A commitTree is the files under prefix in a commit.
type commitTree struct {
	*shared
	repo   *git.Repo
	commit git.Commit
	prefix string
}

type blobKey struct {
	id   git.ID
	path string
}

// commitTree finds pin's commit in the repository that its origin maps to, or
// else in this one, or else in any that is mapped.
func (p *Project) commitTree(ctx context.Context, pin cite.Pin) (commitTree, error) {
	var repos []*git.Repo
	dir, mapped := p.relocated[spelling.Identity(pin.Origin)]
	switch {
	case mapped && pin.Origin != "":
		if repos = append(repos, p.repoAt(dir)); repos[0] == nil {
			return commitTree{}, &cite.Fault{Reason: cite.SourceUnavailable, Message: fmt.Sprintf("%s is mapped to %s, which is not a git repository", pin.Origin, dir), Hint: "clone it there"}
		}
	case pin.Origin == "":
		repos = append(repos, p.Repo)
		for _, identity := range slices.Sorted(maps.Keys(p.relocated)) {
			repos = append(repos, p.repoAt(p.relocated[identity]))
		}
	case spelling.IsCommit(pin.Commit) || p.isOwn(ctx, pin.Origin):
		repos = append(repos, p.Repo)
	}
	if !mapped && pin.Origin != "" {
		repos = append(repos, p.repoAt(p.FetchedDir(pin.Origin)))
	}
	for _, repo := range repos {
		if repo == nil {
			continue
		}
		c, err := resolveRevision(repo, pin.Commit)
		switch {
		case err == nil && repo == p.Repo && pin.Origin == "":
			return commitTree{p.shared, repo, c, p.Prefix}, nil
		case err == nil:
			return commitTree{p.shared, repo, c, ""}, nil
		case !errors.Is(err, git.ErrMissing):
			return commitTree{}, &cite.Fault{Reason: cite.SourceUnavailable, Message: err.Error()}
		}
	}
	if !mapped && pin.Origin != "" && !p.isOwn(ctx, pin.Origin) {
		hint := "clone it and pass --source " + pin.Origin + "=DIR, or add it to [sources] in sayswho.toml"
		if IsFetchable(pin.Commit) {
			hint = "run: sayswho fetch; or " + hint
		}
		return commitTree{}, &cite.Fault{Reason: cite.UnknownSource, Message: "there is no clone of " + pin.Origin + " here", Hint: hint}
	}
	return commitTree{}, &cite.Fault{
		Reason: cite.SourceUnavailable, Message: "there is no commit " + shortRevision(pin.Commit) + " in this clone",
		Hint: "run: git fetch --unshallow, or git fetch origin " + pin.Commit + "; for another repository, pass --source IDENTITY=DIR",
	}
}

// Revision resolves a revision that the user gave.
func (p *Project) Revision(rev string) (git.Commit, error) {
	if p.Repo == nil {
		return git.Commit{}, &cite.Fault{Reason: cite.HistoryUnavailable, Message: fmt.Sprintf("cannot find the revision %q: %s is not in a git repository", rev, p.Dir)}
	}
	c, err := resolveRevision(p.Repo, rev)
	if errors.Is(err, git.ErrMissing) {
		return c, &cite.Fault{
			Reason: cite.HistoryUnavailable, Message: fmt.Sprintf("there is no revision %q in this clone", rev),
			Hint: "check its spelling, or get it with git fetch; in CI, check out the whole history",
		}
	}
	return c, err
}

// DurableCommits returns commits to pin a new quote to, the best first. Where
// HEAD left the remote's default branch is best: it outlives a squash merge.
func (p *Project) DurableCommits(ctx context.Context) []git.ID {
	head, err := p.Revision("HEAD")
	if err != nil {
		return nil
	}
	for _, name := range []string{"origin/HEAD", "origin/main", "origin/master"} {
		if upstream, err := p.Repo.Commit(name); err == nil {
			if base, err := p.Repo.MergeBase(ctx, head.ID, upstream.ID); err == nil {
				return []git.ID{base.ID, head.ID}
			}
		}
	}
	return []git.ID{head.ID}
}

// resolveRevision also finds a branch that only a remote has. A branch whose
// name looks like a commit id must not stand in for that commit.
func resolveRevision(repo *git.Repo, rev string) (git.Commit, error) {
	c, err := repo.Commit(rev)
	switch isID := spelling.IsCommit(rev); {
	case isID && err == nil && !strings.HasPrefix(string(c.ID), strings.ToLower(rev)):
		return c, git.ErrMissing
	case !isID && err != nil:
		return repo.Commit("origin/" + rev)
	}
	return c, err
}

// repoAt returns the repository whose top is dir, or nil.
func (s *shared) repoAt(dir string) *git.Repo {
	if dir == "" {
		return nil
	}
	s.Trail.Note(dir)
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil
	}
	if s.Repo != nil && dir == s.Repo.Dir {
		return s.Repo
	}
	s.Trail.Lose()
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, ok := s.others[dir]; !ok {
		s.others[dir] = git.Open(dir)
	}
	return s.others[dir]
}

// descend is Repo.Find through the cache, which spares a repeat run the trees of
// hundreds of commits.
func (t commitTree) descend(ctx context.Context, name string) (git.Place, error) {
	if t.repo != t.Repo || t.Redact != nil {
		return t.repo.Find(t.commit, name)
	}
	key := []string{"blob", string(t.commit.ID), name}
	id, ok := t.Cache(ctx).Get(key...)
	switch {
	case ok && id == "":
		return git.Place{}, fs.ErrNotExist
	case ok:
		return git.Place{Entry: git.Entry{Mode: git.File, ID: git.ID(id)}, Path: name, Repo: t.repo, Commit: t.commit}, nil
	}
	place, err := t.repo.Find(t.commit, name)
	if place.Mount == "" && errors.Is(err, fs.ErrNotExist) {
		t.Cache(ctx).Put("", key...)
	} else if place.Mount == "" && err == nil && place.Mode == git.File && place.Path == name {
		t.Cache(ctx).Put(string(place.ID), key...)
	}
	return place, err
}

func (t commitTree) find(ctx context.Context, name string) (git.Place, error) {
	if !Inside(name) {
		return git.Place{}, errEscapes
	}
	return t.fileAt(t.descend(ctx, t.prefix+name))
}

func (t commitTree) fileAt(place git.Place, err error) (git.Place, error) {
	switch {
	case err != nil:
	case !strings.HasPrefix(place.Path, t.prefix):
		err = errEscapes
	case place.Mode != git.File:
		err = syscall.EISDIR
	}
	return place, err
}

func (t commitTree) Has(ctx context.Context, name string) bool {
	_, err := t.find(ctx, name)
	return err == nil || errors.Is(err, git.ErrMissing)
}

func (t commitTree) read(ctx context.Context, name string) (*file, error) {
	place, err := t.find(ctx, name)
	if err != nil {
		return nil, err
	}
	return t.blobAt(ctx, place, name)
}

func (t commitTree) blobAt(ctx context.Context, place git.Place, name string) (*file, error) {
	return t.blobs.Get(blobKey{place.ID, name}, func() (*file, int, error) {
		// A file that has not changed since is read, and normalised, only once.
		if t.repo == t.Repo && t.prefix == t.Prefix && !t.Repo.Bare && t.Redact == nil {
			if now, err := t.work.peek(ctx, name); err == nil && now.blobID(place.ID) == place.ID {
				return weighed(now, nil)
			}
		}
		return weighed(t.loadBlob(place, name))
	})
}

func (s *shared) loadBlob(place git.Place, name string) (*file, error) {
	raw, err := place.Content(textfile.Source)
	if err != nil {
		return nil, err
	}
	return s.decode(name, raw)
}

// A nameIndex has, for each file name, every path that it has in any commit
// indexed so far. Commits share most of their trees, so each further one costs
// little.
type nameIndex struct {
	mu    sync.Mutex
	seen  map[blobKey]bool
	paths map[string]map[string]bool
	// partial is set once a tree was out of reach, and answers are not to be cached.
	partial bool
}

func (t commitTree) Named(ctx context.Context, name string) []string {
	name = norm.NFC.String(name)
	key := []string{"named", string(t.commit.ID), t.prefix, name}
	if t.repo == t.Repo {
		if list, ok := t.Cache(ctx).Get(key...); ok {
			return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
		}
	}
	index, _ := t.names.Get(t.repo, func() (*nameIndex, error) {
		return &nameIndex{seen: map[blobKey]bool{}, paths: map[string]map[string]bool{}}, nil
	})
	index.mu.Lock()
	index.add(t.repo, t.commit.Tree, "")
	known, partial := slices.Sorted(maps.Keys(index.paths[name])), index.partial
	index.mu.Unlock()

	var paths []string
	for _, p := range known {
		if rel, under := strings.CutPrefix(p, t.prefix); under {
			if place, err := t.find(ctx, rel); err == nil && place.Path == p {
				paths = append(paths, rel)
			}
		}
	}
	if t.repo == t.Repo && !partial {
		t.Cache(ctx).Put(strings.Join(paths, "\x00"), key...)
	}
	return paths
}

func (x *nameIndex) add(repo *git.Repo, tree git.ID, mount string) {
	visited := func(id git.ID, dir string) bool {
		was := x.seen[blobKey{id, dir}]
		x.seen[blobKey{id, dir}] = true
		return was
	}
	if visited(tree, mount) {
		return
	}
	err := repo.Diff("", tree, func(name string, _, e git.Entry) bool {
		switch e.Mode {
		case git.Dir:
			return !visited(e.ID, mount+name)
		case git.Gitlink:
			if sub := repo.Submodule(name); sub != nil {
				if c, err := sub.Commit(string(e.ID)); err == nil {
					x.add(sub, c.Tree, mount+name+"/")
				}
			}
			x.partial = true // a submodule may be checked out today and not tomorrow
		default:
			base := norm.NFC.String(path.Base(name))
			if x.paths[base] == nil {
				x.paths[base] = map[string]bool{}
			}
			x.paths[base][mount+name] = true
		}
		return false
	})
	x.partial = x.partial || err != nil
}
