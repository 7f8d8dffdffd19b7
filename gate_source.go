package sayswho

import (
	"context"

	"github.com/sayswho-dev/sayswho/cite"
)

// invocationOpener opens recorded tool calls for the resolver, until done.
func (p *Project) invocationOpener() (open cite.Opener, done func()) {
	return func(_ context.Context, pin cite.Pin) (cite.Source, error) {
		return nil, &cite.Fault{Reason: cite.SourceUnavailable, Message: "there is no record here of the tool call " + pin.Invocation}
	}, func() {}
}
