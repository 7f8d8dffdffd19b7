package source

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/drift"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/markdown"
)

// wide stands in the cache for an answer that depends on other files too.
const wide = "wide"

// track is trackAnew through the cache. An answer is keyed by the two texts, and
// by the state of the whole tree if other files were searched for it.
func (f *pastFile) track(ctx context.Context, span drift.Span, nowSum, was string) drift.Result {
	p := f.project
	if p.Redact != nil || len(p.Unsearched) > 0 {
		return f.trackAnew(&successor{ctx: ctx, from: f}, span, was)
	}
	cache := p.Cache(ctx)
	key := []string{"follow", f.file.path, fmt.Sprint(span), string(f.file.blobID(f.tree.commit.ID)), nowSum}
	value, ok := cache.Get(key...)
	if value == wide {
		value, ok = cache.Get(append(key, string(f.tree.commit.ID), f.treeState(ctx))...)
	}
	var to drift.Result
	if _, err := fmt.Sscanf(value, "%s %d %d %q", &to.Status, &to.Span.Start, &to.Span.End, &to.Path); ok && err == nil {
		return to
	}

	s := &successor{ctx: ctx, from: f}
	to = f.trackAnew(s, span, was)
	value = fmt.Sprintf("%s %d %d %q", to.Status, to.Span.Start, to.Span.End, to.Path)
	switch {
	case s.failed || ctx.Err() != nil:
	case !s.searched:
		cache.Put(value, key...)
	case f.treeState(ctx) != "":
		cache.Put(wide, key...)
		cache.Put(value, append(key, string(f.tree.commit.ID), f.treeState(ctx))...)
	}
	return to
}

// treeState names the content of every file that could have received lines of f,
// or is "" if that is too costly to say. Editing a document does not change it,
// unless f is one.
func (f *pastFile) treeState(ctx context.Context) string {
	const maxDirty = 500
	p, documents := f.project, markdown.IsDocument(f.file.path)
	if place, err := f.tree.find(ctx, f.file.path); err != nil || place.Mount != "" {
		return ""
	}
	state, _ := p.states.Get(documents, func() (string, error) {
		head, dirty, err := p.now.state(ctx, p.Repo, "")
		if err != nil || len(dirty) > maxDirty {
			return "", err
		}
		h := sha256.New()
		for _, name := range dirty {
			if rel, under := strings.CutPrefix(name, p.Prefix); under && (documents || !markdown.IsDocument(name)) {
				text, _ := trackable(p.now.peek(ctx, rel))
				fmt.Fprintf(h, "%q %d %s", name, len(text), text)
			}
		}
		return fmt.Sprintf("%s %s %x", p.Prefix, head.ID, h.Sum(nil)), nil
	})
	return state
}

// trackAnew asks the tracker, and then checks a move out of a file that still
// exists against history. The tracker sees only two versions, in which a copy
// made at any time looks just like a move.
func (f *pastFile) trackAnew(s *successor, span drift.Span, was string) drift.Result {
	old := drift.File{Path: f.file.path, Text: f.file.text}
	to := drift.Track(old, span, s)
	if to.Path == "" || to.Path == old.Path || !f.project.now.Has(s.ctx, old.Path) || !f.leftForNowhere(s, longestLine(was), to.Path) {
		return to
	}
	s.alone = true
	// Several lines are unlikely to meet their like by chance: they may have been
	// copied first and deleted later.
	const several = 3
	if own := drift.Track(old, span, s); own.Status != drift.Missing || span.End-span.Start+1 < several && !f.contextWent(s, span, to) {
		return own
	}
	return to
}

// contextWent reports whether a line next to a span is next to its copy too.
func (f *pastFile) contextWent(s *successor, span drift.Span, to drift.Result) bool {
	const telling = 12
	text, _ := s.Read(to.Path)
	before, after := lines.NewTable(f.file.text), lines.NewTable(text)
	same := func(i, j int) bool {
		a, b := lines.Span{Start: i, End: i}, lines.Span{Start: j, End: j}
		return a.Fits(before.Count()) && b.Fits(after.Count()) && len(longestLine(before.Text(a))) >= telling &&
			longestLine(before.Text(a)) == longestLine(after.Text(b))
	}
	return same(span.Start-1, to.Span.Start-1) || same(span.End+1, to.Span.End+1)
}

func longestLine(text string) (longest string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); len(line) > len(longest) {
			longest = line
		}
	}
	return longest
}

// leftForNowhere reports whether history shows that no file gained a line in the
// commit in which f lost it. Where history cannot say, it reports false.
func (f *pastFile) leftForNowhere(s *successor, line, likely string) bool {
	const maxFiles = 50
	p := f.project
	place, err := f.tree.find(s.ctx, f.file.path)
	if err != nil || place.Mount != "" {
		return false
	}
	steps := p.mainline(s.ctx, f.tree.commit)
	if len(steps) == 0 {
		return false
	}
	count := func(v version, name string) int {
		_, text, _ := s.read(v, name)
		return strings.Count(text, line)
	}
	had := strings.Count(f.file.text, line)
	if count(p.now, f.file.path) >= had {
		return true
	}
	i := sort.Search(len(steps), func(i int) bool { return count(steps[i], f.file.path) >= had })
	if i == 0 || i == len(steps) {
		return false // it is not committed yet, or left on a side branch
	}
	after, before := steps[i-1], steps[i]
	names := []string{likely}
	s.note(p.Repo.Diff(before.commit.Tree, after.commit.Tree, func(name string, _, to git.Entry) bool {
		if rel, under := strings.CutPrefix(name, p.Prefix); under && to.Mode == git.File && path.Ext(name) == path.Ext(likely) {
			names = append(names, rel)
		}
		return to.Mode == git.Dir
	}))
	gained := slices.ContainsFunc(names[:min(len(names), maxFiles)], func(name string) bool {
		return name != f.file.path && count(after, name) > count(before, name)
	})
	return !gained && !s.failed && len(names) <= maxFiles
}

// A mainline is the first parents of the commit that a project is at, newest
// first, as far as they have been read.
type mainline struct {
	mu      sync.Mutex
	commits []commitTree
}

// mainline returns the first-parent history from now back to the time of since.
// It is empty if since is the newer.
func (p *Project) mainline(ctx context.Context, since git.Commit) []commitTree {
	m := &p.line
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.commits) == 0 {
		head, _, err := p.now.state(ctx, p.Repo, "")
		if err != nil {
			return nil
		}
		m.commits = append(m.commits, commitTree{p.shared, p.Repo, head, p.Prefix})
	}
	for i := 0; ; i++ {
		c := m.commits[i].commit
		switch {
		case i == 0 && c.Time < since.Time:
			return nil
		case c.ID == since.ID || c.Time < since.Time || len(c.Parents) == 0:
			return m.commits[:i+1]
		case i+1 == len(m.commits):
			parent, err := p.Repo.Parent(c.Parents[0])
			if err != nil {
				return m.commits
			}
			m.commits = append(m.commits, commitTree{p.shared, p.Repo, parent, p.Prefix})
		}
	}
}
