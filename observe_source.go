package sayswho

import (
	"context"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/source"
)

// observationOpener opens files of browser observations for the resolver.
func (p *Project) observationOpener(*source.Project) cite.Opener {
	return func(_ context.Context, pin cite.Pin) (cite.Source, error) {
		return nil, &cite.Fault{Reason: cite.SourceUnavailable, Message: "there is no observation " + pin.Observation}
	}
}
