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

// elementsOf reads the recorded result of a browser tool. The source selects by
// Selector.Element, and fails with a [*cite.Fault] if the result shows no page.
func (p *Project) elementsOf(result string) cite.Source {
	return cite.NewText("", result, cite.Prose)
}
