package drift

import (
	"errors"
	"io/fs"
	"slices"
	"sync"
)

// A Tracker follows spans of the versions of one file. It keeps the texts that it has last
// split and aligned, so two versions are aligned once for all their spans. Its zero value
// is ready to use, and it is safe for concurrent use.
type Tracker struct {
	mu    sync.Mutex
	docs  recent[File, *doc]
	pairs recent[[2]*doc, *pair]
	// ranked is what rank made of the last list of changes.
	ranked   []candidate
	rankedOf ranking
}

// A ranking names a list of changes, as it is ranked for an old file that is there or is gone.
type ranking struct {
	old   string
	first *Change
	gone  bool
}

// recent holds the few values that were last asked for, the newest first. Its keys are
// compared and not hashed, which costs nothing for the very same text.
type recent[K comparable, V any] []keyed[K, V]

type keyed[K, V any] struct {
	key   K
	value V
}

func (r *recent[K, V]) get(key K, compute func() V) V {
	const kept = 12
	i := slices.IndexFunc(*r, func(e keyed[K, V]) bool { return e.key == key })
	if i < 0 {
		*r = append((*r)[:min(len(*r), kept-1)], keyed[K, V]{key, compute()})
		i = len(*r) - 1
	}
	e := (*r)[i]
	copy((*r)[1:], (*r)[:i])
	(*r)[0] = e
	return e.value
}

func (t *Tracker) doc(f File) *doc {
	return t.docs.get(f, func() *doc { return newDoc(f.Path, f.Text) })
}

func (t *Tracker) pair(before, after *doc) *pair {
	return t.pairs.get([2]*doc{before, after}, func() *pair { return newPair(before, after) })
}

// Track follows span of old into tree. A span that does not lie within old is Unknown.
//
// When a paragraph or comment was refilled, the cited words may now share
// their first and last lines with the words that surrounded them before; the
// result is then the lines that hold them.
func (t *Tracker) Track(old File, span Span, tree Tree) Result {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := search{Tracker: t, tree: tree, old: t.doc(old), span: span}
	if span.Start < 1 || span.End < span.Start || span.End > len(s.old.lines) {
		return Result{Status: Unknown}
	}
	text, err := tree.Read(old.Path)
	gone := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !gone:
		return Result{Status: Unknown}
	case !gone && text == old.Text:
		return Result{Current, old.Path, span}
	case !gone:
		s.own = t.pair(s.old, t.doc(File{old.Path, text}))
		s.home = s.own.follow(span)
		if s.home.grade >= likely {
			return s.home.result(old.Path, span)
		}
	}
	return s.elsewhere()
}
