package source

import (
	"context"
	"fmt"
	"sort"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/drift"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/lines"
)

// track is trackAnew through the cache.
func (f *pastFile) track(ctx context.Context, q question, was string) (to drift.Result, r reach) {
	p, s := f.project, &successor{ctx: ctx, from: f}
	if !p.isPlain() {
		return f.trackAnew(s, q.span, was), unsure
	}
	key := []string{"follow", q.path, fmt.Sprint(q.span), string(f.file.blobID(q.commit)), p.sumNow(ctx, q)}
	value, r, ok := p.recall(ctx, q, key)
	if _, err := fmt.Sscanf(value, "%s %d %d %q", &to.Status, &to.Span.Start, &to.Span.End, &to.Path); ok && err == nil {
		return to, r
	}
	switch to = f.trackAnew(s, q.span, was); {
	case s.failed:
		r = unsure
	case s.searched:
		r = wholeTree
	default:
		r = oneFile
	}
	p.remember(ctx, q, key, fmt.Sprintf("%s %d %d %q", to.Status, to.Span.Start, to.Span.End, to.Path), r)
	return to, r
}

// trackAnew asks the tracker, and checks a move to another file against history.
// The tracker sees only two versions, in which a copy made at any time looks just
// like a move.
func (f *pastFile) trackAnew(s *successor, span drift.Span, was string) drift.Result {
	to := f.trackInto(s, span)
	if to.Path == "" || to.Path == f.file.path {
		return to
	}
	before, after, doubt := f.departure(s, longestLine(was), to.Path)
	if !doubt {
		return to
	}
	via := f.trackVia(s, span, before, after)
	// Several lines are unlikely to meet their like by chance: they may have been
	// copied first and deleted later.
	const several = 3
	switch {
	case s.failed, via.Path == to.Path && via.Span == to.Span:
		return to
	case via.Status == drift.Missing && (span.End-span.Start+1 >= several || f.contextWent(s, span, to)):
		return to
	}
	return via
}

func (f *pastFile) trackInto(tree *successor, span drift.Span) drift.Result {
	tracker, _ := f.project.trackers.Get(f.file.path, func() (*drift.Tracker, int, error) { return new(drift.Tracker), 1, nil })
	return tracker.Track(drift.File{Path: f.file.path, Text: f.file.text}, span, tree)
}

// trackVia follows a span through the commit in which it left its file, where only
// the files of that commit can have received it, and on from there.
func (f *pastFile) trackVia(s *successor, span drift.Span, before, after commitTree) drift.Result {
	step := &successor{ctx: s.ctx, from: &pastFile{project: f.project.AsOf(after.commit), tree: before, file: f.file}}
	first := f.trackInto(step, span)
	if s.failed = s.failed || step.failed; first.Path == "" {
		return first
	}
	file, _, err := s.read(after, first.Path)
	if err != nil {
		return drift.Result{Status: drift.Unknown}
	}
	next := &successor{ctx: s.ctx, from: &pastFile{project: f.project, tree: after, file: file}}
	last := next.from.trackAnew(next, first.Span, linesOf(s.ctx, file.as(""), cite.Span(first.Span)))
	s.failed = s.failed || next.failed
	switch {
	case last.Status != drift.Current && last.Status != drift.Moved:
	case first.Status == drift.Changed:
		last.Status = drift.Changed
	case last.Path == f.file.path && last.Span == span:
		last.Status = drift.Current
	default:
		last.Status = drift.Moved
	}
	return last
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

// departure finds the commit in which f lost a line, and its parent. doubt is
// set if the file that seems to have the line now did not gain it there. Where
// history cannot say, there is no doubt.
func (f *pastFile) departure(s *successor, line, likely string) (before, after commitTree, doubt bool) {
	if place, err := f.tree.find(s.ctx, f.file.path); err != nil || place.Mount != "" {
		return before, after, false
	}
	count := func(v version, name string) int {
		_, text, _ := s.read(v, name)
		return strings.Count(text, line)
	}
	steps, had := f.project.mainline(s.ctx, f.tree.commit), strings.Count(f.file.text, line)
	i := sort.Search(len(steps), func(i int) bool { return count(steps[i], f.file.path) >= had })
	if i == 0 || i == len(steps) {
		return before, after, false // it is not committed yet, or left on a side branch
	}
	before, after = steps[i], steps[i-1]
	return before, after, count(after, likely) <= count(before, likely)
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
