package agent

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// ReadTranscript parses a file as it was saved.
func ReadTranscript(raw []byte) (*transcript.Transcript, error) {
	return transcript.Parse([]byte(textfile.UTF8(raw)))
}

// Import records the calls of a transcript, all or none. session overrides the
// transcript's own. A call that was imported before is a Repeat.
func Import(ctx context.Context, g *gatekeeper.Gate, t *transcript.Transcript, session string) ([]gate.Invocation, error) {
	calls := make([]gate.Call, len(t.Calls))
	met := map[string]int{}
	for i, c := range t.Calls {
		c.Session = cmp.Or(session, c.Session)
		// A key does not depend on the place in the file, which may have grown.
		key := digest(c.ID, c.Tool, c.Args, c.Result)
		if met[c.Session+key]++; met[c.Session+key] > 1 {
			key = fmt.Sprint(key, "#", met[c.Session+key])
		}
		calls[i] = gateCall(c, gate.FromImport, key)
	}
	return g.Record(ctx, calls...)
}
