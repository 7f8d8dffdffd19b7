package source

import (
	"context"
	"hash/maphash"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/cache"
)

// A Trail notes all that some work on a project rests on, so that its result can be kept for
// as long as none of that changes. A file is noted before it is read, so a change during the
// work is seen too. A nil Trail notes nothing.
type Trail struct {
	// Unread is the start of paths that must not be opened: closing a SQLite file drops every
	// lock that this process has on it.
	Unread string

	mu sync.Mutex
	// intact is unset before the first Begin, and once the work has used what cannot be noted.
	intact  bool
	history string
	listed  []string
	marks   map[string]mark
}

// Begin forgets what was noted, and notes the project's history and its files.
func (t *Trail) Begin(ctx context.Context, p *Project) {
	history, listing := p.historyState(ctx), p.List(ctx)
	t.mu.Lock()
	t.history = history
	t.listed = listing.Paths
	t.marks = make(map[string]mark, len(listing.Paths))
	t.intact = len(listing.Nested) == 0 && listing.GitError == nil
	t.mu.Unlock()
	for _, name := range listing.Paths {
		t.Note(p.abs(name))
	}
}

// Note adds the file at an absolute path, or that there is none.
func (t *Trail) Note(path string) {
	if t == nil || t.Unread != "" && strings.HasPrefix(path, t.Unread) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, known := t.marks[path]; t.intact && !known {
		t.marks[path], t.intact = markOf(path)
	}
}

// Lose says that the work rests on something whose changes cannot be seen from here.
func (t *Trail) Lose() {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.intact = false
}

// Holds reports whether all that was noted is as it was. p must be newly opened.
func (t *Trail) Holds(ctx context.Context, p *Project) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.intact {
		return false
	}
	var history string
	var asking sync.WaitGroup
	asking.Go(func() { history = p.historyState(ctx) })
	asking.Go(func() { p.List(ctx) })
	unchanged := t.filesHold()
	asking.Wait()
	return unchanged && history == t.history && slices.Equal(p.List(ctx).Paths, t.listed) && ctx.Err() == nil
}

func (t *Trail) filesHold() bool {
	for path, was := range t.marks {
		now, ok := markOf(path)
		if !ok || now.stamp != was.stamp {
			return false
		}
		if was.sum == 0 {
			continue
		}
		sum := now.sum
		if sum == 0 {
			// It has settled. After this look at its content, its stamp is enough.
			sum = sumOf(path)
			t.marks[path] = now
		}
		if sum != was.sum {
			return false
		}
	}
	return true
}

// historyState differs once git would answer differently about the past.
func (p *Project) historyState(ctx context.Context) string {
	if p.Repo == nil {
		return ""
	}
	return p.Repo.State(ctx)
}

// A mark is the state of a path. It is zero if nothing is there.
type mark struct {
	stamp string
	// sum is that of the content, for a file so new that its stamp is not sure.
	sum uint64
}

// markOf reports false for a new file that is too large to sum.
func markOf(path string) (mark, bool) {
	const mostSummed = 256 << 20
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return mark{}, true
	case !info.Mode().IsRegular():
		return mark{stamp: info.Mode().String()}, true
	}
	if stamp := cache.Stamp(info); stamp != "" {
		return mark{stamp: stamp}, true
	}
	if info.Size() > mostSummed {
		return mark{}, false
	}
	return mark{cache.RawStamp(info), sumOf(path)}, true
}

var sumSeed = sync.OnceValue(maphash.MakeSeed)

// sumOf is never zero.
func sumOf(path string) uint64 {
	var h maphash.Hash
	h.SetSeed(sumSeed())
	if f, err := os.Open(path); err == nil {
		defer f.Close()
		_, _ = io.Copy(&h, f) // what cannot be read sums to something else
	}
	return h.Sum64() | 1
}
