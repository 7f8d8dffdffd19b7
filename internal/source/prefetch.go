package source

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
)

// Prefetch starts the git commands that a check of the whole project comes to wait for, so
// that they run while documents are listed and read. Call done at the end of the check, before Close.
func (p *Project) Prefetch(ctx context.Context) (done func()) {
	if p.Repo == nil || p.Repo.Bare {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { _, _ = p.Repo.Commit("HEAD") })
	running.Go(func() { _, _ = p.Dirty(ctx, p.Repo) }) // whoever needs it gets the error too
	return func() {
		cancel()
		running.Wait()
	}
}

// RefsState returns a text that changes when a revision or a link to a repository may have come
// to mean something else: the refs, the remotes and what has been fetched.
func (p *Project) RefsState(ctx context.Context) string {
	var state strings.Builder
	fmt.Fprint(&state, p.Repo.Refs(ctx), p.Repo.Remotes(ctx))
	_ = fs.WalkDir(p.Root.FS(), path.Join(LocalFolder, "sources"), func(name string, _ fs.DirEntry, _ error) error {
		state.WriteString(name) // a pack is named for its content
		return nil
	})
	return state.String()
}
