package judge

import (
	"context"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/shell"
)

// placeInRecord rules on a reference that the tree does not bear out. It holds if the
// agent read those lines, or was pointed at them.
func (h *Hearing) placeInRecord(ctx context.Context, it *Item, c cite.Citation, r *Ruling) {
	covers := func(has func(line int) bool) bool {
		return c.Where.Lines != nil && !slices.ContainsFunc(c.Where.Lines, func(s cite.Span) bool {
			return s.End < s.Start || !has(s.Start) || !has(s.End)
		})
	}
	var glimpse *session.Call
	for read, sure := range h.reads(ctx, it) {
		if sure && covers(read.Shows) {
			r.heldIn(read.Call)
			return
		}
		if r.Nowhere || covers(read.Shows) {
			glimpse = read.Call
		}
	}
	name := it.Named.Path
	for m := range h.session.Mentions(ctx, path.Base(name)) {
		points := covers(func(line int) bool { return m.Lines.Start <= line && line <= m.Lines.End })
		if points && mayMean(name, m.Path) && !h.isNamesake(ctx, it, m.Path) {
			r.heldIn(m.Call)
			return
		}
		if r.Nowhere && glimpse == nil && (mayMean(name, m.Path) || isShortFor(name, m.Path)) {
			glimpse = m.Call
		}
	}
	if glimpse != nil {
		r.glimpsedIn(glimpse, " has the file, but not at these lines")
	} else {
		h.allowForEdits(ctx, it, c, r)
	}
}

// allowForEdits withdraws the charge against what was so until the session's own edits, if
// the session dealt with that file. The agent may have seen it in ways that make no read.
func (h *Hearing) allowForEdits(ctx context.Context, it *Item, c cite.Citation, r *Ruling) {
	if h.judge == nil || h.judge.Repo == nil || r.Outcome != cite.Mismatch || !it.Placed() {
		return
	}
	dealt := h.session.DealtWith(ctx, it.Pin.Path)
	if dealt == nil {
		return
	}
	c.Pin.Commit = "HEAD"
	committed, _ := Words(ctx, h.judge.unfollowing.Resolver, c, r.Words)
	if committed.Outcome == cite.Match {
		r.glimpsedIn(dealt, " may have shown it as it is at HEAD, but is no read of these lines")
	}
}

// wordsInRecord rules on words that the tree does not bear out. They hold if the agent
// read them at that place.
func (h *Hearing) wordsInRecord(ctx context.Context, it *Item, c cite.Citation, r *Ruling) {
	holds := func(text string, where cite.Selector) bool {
		asRead := cite.NewResolver(func(_ context.Context, pin cite.Pin) (cite.Source, error) {
			return cite.NewText(it.Pin.Path, text, pin.Kind), nil
		})
		f, _ := Words(ctx, asRead, cite.Citation{Pin: c.Pin, Where: where}, r.Words)
		return f.Outcome == cite.Match
	}
	var glimpse *session.Call
	for read, sure := range h.reads(ctx, it) {
		if r.Reason == cite.ElidedNegation && r.Nearest.Start > 1 && !read.Shows(r.Nearest.Start-1) {
			continue // it may have stopped short of the negation
		}
		numbered := read.Lines != nil && holds(read.Text(), c.Where)
		unnumbered := read.Unnumbered != "" && holds(read.Unnumbered, cite.Selector{})
		if sure && (numbered || unnumbered && c.Where.Lines == nil && c.Where.Anchor == "") {
			r.heldIn(read.Call)
			return
		}
		if glimpse == nil && (numbered || unnumbered) {
			glimpse = read.Call
		}
	}
	if glimpse != nil && r.Reason != cite.OutsideRange {
		r.glimpsedIn(glimpse, " has the words, but does not show that they are at this place")
		return
	}
	// Marks beside a reference may also hold what a tool or the user said of that place.
	inMarks := r.Words.Form == reading.Inline || r.Words.Sureness != reading.Sure
	if inMarks && (r.Reason == cite.NotFound || r.Nowhere) {
		if heard := h.session.Heard(ctx, r.Words.Quote); heard != nil {
			r.glimpsedIn(heard, " has the words, but is no read of that file")
		}
	}
	if r.Outcome == cite.Mismatch && h.session.Heard(ctx, r.Words.Quote) != nil {
		h.allowForEdits(ctx, it, c, r)
	}
}

func (r *Ruling) heldIn(c *session.Call) {
	r.Finding = cite.Finding{Basis: r.Basis, Cited: r.Cited, Outcome: cite.Match}
	r.Witness, r.Nowhere = c, false
}

// glimpsedIn withdraws a charge, because a call has part of what is cited.
func (r *Ruling) glimpsedIn(c *session.Call, what string) {
	withdraw(&r.Finding, cite.SourceUnavailable, "; "+c.Describe()+what)
	r.Hint, r.Nowhere = "cite the call that showed it", false
}

// reads yields the session's reads that may be of an item's file, and whether that is sure.
func (h *Hearing) reads(ctx context.Context, it *Item) iter.Seq2[session.Read, bool] {
	name := it.Named.Path
	return func(yield func(session.Read, bool) bool) {
		for read := range h.session.Reads(ctx, path.Base(name)) {
			sure, maybe := !read.Mixed, false
			for _, seen := range read.Paths {
				same := h.sameFile(ctx, it, seen, read.Elsewhere)
				sure = sure && same == surely
				maybe = maybe || same != no
			}
			if maybe && !yield(read, sure) {
				return
			}
		}
	}
}

// A likeness says whether two paths name one file.
type likeness uint8

const (
	no likeness = iota
	perhaps
	surely
)

// sameFile says whether a path that a call read is that of an item's file.
func (h *Hearing) sameFile(ctx context.Context, it *Item, seen string, elsewhere bool) likeness {
	name := it.Named.Path
	switch {
	case seen == path.Clean(name) && (path.IsAbs(seen) || !it.Placed()):
		return surely
	case strings.Contains(seen, shell.Unknown) && path.Base(seen) == path.Base(name):
		return perhaps
	case !it.Placed() && it.rivals == nil && mayMean(name, seen):
		return surely // the project has no file that the name could mean instead
	case !it.Placed() && isShortFor(name, seen):
		return perhaps
	case !it.Placed():
		return no
	}
	file, otherRoot := h.inProject(ctx, seen)
	switch {
	case file != it.Pin.Path:
		return no
	case otherRoot == "" || elsewhere && h.mayBeRoot(ctx, otherRoot):
		return surely
	}
	return perhaps
}

// inProject returns the path from the root that a seen path stands for, or "". If that
// holds only for a project with another root, it returns that root too.
func (h *Hearing) inProject(ctx context.Context, seen string) (file, otherRoot string) {
	seen = path.Clean(seen)
	if fs.ValidPath(seen) && !isCheckout(seen) {
		return seen, ""
	}
	if rest, under := strings.CutPrefix(seen, filepath.ToSlash(h.judge.Dir)+"/"); under {
		return rest, ""
	}
	// The root may have been reached through a symbolic link.
	if resolved, err := filepath.EvalSymlinks(path.Dir(seen)); err == nil && path.IsAbs(seen) {
		if dir, err := filepath.Rel(h.judge.Dir, resolved); err == nil && filepath.IsLocal(dir) {
			return path.Join(filepath.ToSlash(dir), path.Base(seen)), ""
		}
	}
	tree, _ := h.judge.Tree(ctx, cite.Pin{}) // the working tree is always there
	for i := range len(seen) {
		if seen[i] == '/' && isCheckout(seen[:i+1]) && tree.Has(ctx, seen[i+1:]) {
			return seen[i+1:], seen[:i+1]
		}
	}
	return "", ""
}

// mayBeRoot reports whether a folder may be where another machine had this project. It is
// not if it is a folder of this machine, or if the session worked here.
func (h *Hearing) mayBeRoot(ctx context.Context, dir string) bool {
	_, err := os.Stat(dir)
	return err != nil && !h.session.Names(ctx, filepath.ToSlash(h.judge.Dir))
}

// isNamesake reports whether a path is that of another file of the project than an item's.
func (h *Hearing) isNamesake(ctx context.Context, it *Item, seen string) bool {
	if !it.Placed() {
		return false
	}
	file, _ := h.inProject(ctx, seen)
	tree, _ := h.judge.Tree(ctx, cite.Pin{})
	return file != "" && file != it.Pin.Path && tree.Has(ctx, file)
}

// mayMean reports whether a cited path may stand for one that was seen. A bare name that
// was seen says nothing of a file in a folder that nobody showed.
func mayMean(cited, seen string) bool {
	cited = strings.TrimLeft(path.Clean(cited), "/")
	seen = strings.TrimLeft(path.Clean(seen), "/")
	return endsWith(seen, cited) || endsWith(cited, seen) && strings.Contains(seen, "/")
}

// isShortFor reports whether a bare name is the last words of a file's name, as
// migration.go is of manual_migration.go.
func isShortFor(cited, seen string) bool {
	rest, ends := strings.CutSuffix(seen, cited)
	return ends && !strings.Contains(cited, "/") && strings.TrimRight(rest, "_-.") != rest
}

// chooseRival settles a name that fits several files if the agent read just one of them.
func (h *Hearing) chooseRival(ctx context.Context, it *Item) {
	if it.rivals == nil || it.Form != reading.Reference {
		return
	}
	chosen := ""
	for read := range h.session.Reads(ctx, path.Base(it.Named.Path)) {
		file, _ := h.inProject(ctx, read.Paths[0])
		if !slices.Contains(it.rivals, file) {
			continue
		}
		if chosen != "" && chosen != file || len(read.Paths) > 1 {
			return
		}
		chosen = file
	}
	if chosen != "" {
		it.Pin.Path, it.rivals = chosen, nil
	}
}
