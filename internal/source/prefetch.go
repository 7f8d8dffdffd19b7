package source

import (
	"context"
	"sync"
)

// Prefetch starts the git commands that the last check of this project came to
// wait for, so that they run while documents are read. Call done at the end of the
// check, before Close.
func (p *Project) Prefetch(ctx context.Context) (done func()) {
	if p.Repo == nil {
		return func() {}
	}
	const needed = "needs the state of the tree"
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	var was string
	running.Go(func() {
		if was, _ = p.Cache(ctx).Get(needed); was != "" {
			running.Go(func() { _, _ = p.Repo.Commit("HEAD") })
			_, _ = p.Dirty(ctx, p.Repo) // whoever needs it gets the error too
		}
	})
	return func() {
		cancel()
		running.Wait()
		if p.states.Has(false) || p.states.Has(true) {
			p.Cache(ctx).Put("yes", needed)
		} else if was != "" {
			p.Cache(ctx).Put("", needed)
		}
	}
}
