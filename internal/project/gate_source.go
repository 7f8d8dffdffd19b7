package project

import (
	"context"
	"sync"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/recorder"
)

// invocationOpener opens recorded tool calls for the resolver, until done. The
// store is opened only if one is cited, and is never made.
func (p *Project) invocationOpener() (open cite.Opener, done func()) {
	var once sync.Once
	var g *gatekeeper.Gate
	var err error
	open = func(ctx context.Context, pin cite.Pin) (cite.Source, error) {
		once.Do(func() {
			if p.HasStore() {
				g, err = p.GateToRead(ctx)
			}
		})
		switch {
		case err != nil:
			return nil, err
		case g == nil:
			return nil, recorder.Unrecorded(pin.Invocation)
		}
		return g.Open(ctx, pin)
	}
	return open, func() {
		if g != nil {
			_ = g.Close() // nothing was written
		}
	}
}
