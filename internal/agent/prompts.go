package agent

import (
	"context"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
)

// recordPrompts stores what the user said. A host may pass our own repairs off as
// that, and they repeat what the model invented.
func recordPrompts(ctx context.Context, g *gatekeeper.Gate, session string, prompts ...string) error {
	for _, text := range prompts {
		if text != "" && session != "" && !strings.Contains(text, sentBack) {
			if err := g.RecordPrompt(ctx, session, text, gate.FromHook); err != nil {
				return err
			}
		}
	}
	return nil
}
