package history

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/cache"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/source"
)

// Date sets the baseline of each wanted citation. p must be in a repository.
// progress is told the number of commits read so far.
func Date(ctx context.Context, p *source.Project, docs []Document, progress func(int)) error {
	w := walker{repo: p.Repo, cache: p.Cache(ctx), pending: map[git.ID]*group{}, astray: map[*Baseline]bool{}}
	var parents []parent
	for _, rev := range []string{"HEAD", "MERGE_HEAD"} {
		c, err := p.Repo.Commit(rev)
		if err == nil {
			parents = append(parents, uncommitted(ctx, p, c))
		} else if !errors.Is(err, git.ErrMissing) {
			for _, doc := range docs {
				newThread(p, doc, "").settle(Baseline{Unknown: true})
			}
			return nil
		}
	}
	if len(parents) == 0 {
		return nil // nothing is committed yet
	}

	var starts []origin
	for _, doc := range docs {
		t := newThread(p, doc, parents[0].commit.ID)
		origins, sure := trace(p.Repo, t, parents, parsing)
		t.settle(Baseline{Unknown: !sure})
		for _, o := range append(origins, predecessors(p.Repo, t, parents[0].commit)...) {
			starts = append(starts, origin{&thread{path: o.path, blob: o.blob, text: o.text, claims: slices.Clone(o.claims)}, o.at})
			w.groupAt(o.at).add(o.thread)
		}
	}
	if err := w.walk(ctx, landmarks, progress); err != nil {
		return err
	}
	w.startOver(starts)
	if err := w.walk(ctx, parsing, progress); err != nil {
		return err
	}
	for _, o := range starts {
		w.remember(o)
	}
	return nil
}

type walker struct {
	repo    *git.Repo
	cache   *cache.Cache
	pending map[git.ID]*group
	by      method
	// astray has the citations that their landmarks led past the commit that made them citations.
	astray map[*Baseline]bool
}

// walk dates all that is pending.
func (w *walker) walk(ctx context.Context, by method, progress func(int)) error {
	w.by = by
	for steps := 0; len(w.pending) > 0; steps++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		progress(steps)
		w.step(w.newest())
	}
	return nil
}

// startOver makes the citations that went astray pending again.
func (w *walker) startOver(starts []origin) {
	for _, o := range starts {
		again := *o.thread
		again.claims = slices.DeleteFunc(slices.Clone(o.claims), func(c claim) bool { return !w.astray[c.baseline] })
		if len(again.claims) > 0 {
			w.groupAt(o.at).add(&again)
		}
	}
}

// A group is the threads that have reached one commit.
type group struct {
	at      git.Commit
	threads map[string][]*thread
	dirs    map[string]int // how many paths of threads lie under each directory
}

func (w *walker) groupAt(c git.Commit) *group {
	if w.pending[c.ID] == nil {
		w.pending[c.ID] = &group{c, map[string][]*thread{}, map[string]int{}}
	}
	return w.pending[c.ID]
}

func (g *group) add(t *thread) {
	if len(g.threads[t.path]) == 0 {
		g.count(t.path, 1)
	}
	g.threads[t.path] = append(g.threads[t.path], t)
}

func (g *group) take(name string) []*thread {
	threads := g.threads[name]
	if len(threads) > 0 {
		g.count(name, -1)
		delete(g.threads, name)
	}
	return threads
}

func (g *group) count(name string, by int) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		g.dirs[dir] += by
	}
}

// newest takes the group with the latest commit, so that branches meet again
// and are walked once. Any order would give the same answers.
func (w *walker) newest() *group {
	var best *group
	for _, g := range w.pending {
		if best == nil || g.at.Time > best.at.Time {
			best = g
		}
	}
	delete(w.pending, best.at.ID)
	return best
}

// step moves a group from its commit to the commit's parents.
func (w *walker) step(g *group) {
	if w.recall(g); len(g.threads) == 0 {
		return
	}
	var parents []parent
	for _, id := range g.at.Parents {
		if c, err := w.repo.Parent(id); err == nil {
			child := g.at
			parents = append(parents, parent{c, sync.OnceValues(func() ([]string, error) { return removedBetween(w.repo, c, child) })})
		}
	}
	complete := len(parents) == len(g.at.Parents)
	for _, t := range w.changed(g, parents) {
		origins, sure := trace(w.repo, t, parents, w.by)
		for _, o := range origins {
			w.groupAt(o.at).add(o.thread)
		}
		for _, c := range t.unconfirmed() {
			w.astray[c.baseline] = true
		}
		if sure && complete {
			w.repo.Know(g.at)
			t.settle(Baseline{Commit: g.at.ID, Document: t.path})
		} else {
			t.settle(Baseline{Unknown: true})
		}
	}
	if len(g.threads) == 0 {
		return
	}
	// The rest are the same in the first parent, and go there together.
	other := w.pending[parents[0].commit.ID]
	g.at, w.pending[parents[0].commit.ID] = parents[0].commit, g
	if other != nil {
		for _, threads := range other.threads {
			for _, t := range threads {
				g.add(t)
			}
		}
	}
}

// changed takes from g the threads whose document is not the same in the first
// parent.
func (w *walker) changed(g *group, parents []parent) (threads []*thread) {
	err := git.ErrMissing
	if len(parents) > 0 {
		err = w.repo.Diff(parents[0].commit.Tree, g.at.Tree, func(name string, _, _ git.Entry) bool {
			threads = append(threads, g.take(name)...)
			return g.dirs[name] > 0
		})
	}
	if err != nil {
		for name := range g.threads {
			threads = append(threads, g.take(name)...)
		}
	}
	return threads
}

// recall settles the claims that an earlier run dated from g's commit, so that
// a run after a few more commits walks only those.
func (w *walker) recall(g *group) {
	if _, ok := w.cache.Get("dated", string(g.at.ID)); !ok {
		return
	}
	for name, threads := range g.threads {
		left := 0
		for _, t := range threads {
			t.unconfirmed() // this gives the others the indexes by which they were remembered
			t.claims = slices.DeleteFunc(t.claims, func(c claim) bool {
				value, ok := w.cache.Get("written", string(g.at.ID), name, c.key())
				if ok {
					commit, document, _ := strings.Cut(value, ":")
					written := parseCommit(commit)
					w.repo.Know(written)
					*c.baseline = Baseline{Commit: written.ID, Document: document}
				}
				return ok
			})
			left += len(t.claims)
		}
		if left == 0 {
			g.take(name)
		}
	}
}

func (w *walker) remember(o origin) {
	for _, c := range o.claims {
		if written, err := w.repo.Commit(string(c.baseline.Commit)); err == nil {
			w.cache.Put(formatCommit(written)+":"+c.baseline.Document, "written", string(o.at.ID), o.path, c.key())
			w.cache.Put("", "dated", string(o.at.ID))
		}
	}
}

func formatCommit(c git.Commit) string {
	text := fmt.Sprintf("%d %s %s", c.Time, c.ID, c.Tree)
	for _, parent := range c.Parents {
		text += " " + string(parent)
	}
	return text
}

func parseCommit(text string) git.Commit {
	parts := strings.Fields(text)
	c := git.Commit{ID: git.ID(parts[1]), Tree: git.ID(parts[2])}
	c.Time, _ = strconv.ParseInt(parts[0], 10, 64)
	for _, parent := range parts[3:] {
		c.Parents = append(c.Parents, git.ID(parent))
	}
	return c
}
