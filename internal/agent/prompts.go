package agent

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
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

// loggedPrompts returns the latest prompts in a host's log, for a session whose
// prompts no hook saw. The log is only an aid, so it may be absent.
func loggedPrompts(path string) []string {
	const tail, most = 8 << 20, 20
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	log, _ := io.ReadAll(io.NewSectionReader(f, max(0, info.Size()-tail), tail))
	prompts := transcript.Prompts(log)
	return prompts[max(0, len(prompts)-most):]
}
