package sayswho

import (
	"context"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
)

// A Gate records an agent's tool calls, and checks the references in its answers
// against them. It is safe for concurrent use.
type Gate struct{ gate *gatekeeper.Gate }

// Gate opens the project's store, making it if need be. The caller closes the gate.
func (p *Project) Gate(ctx context.Context) (*Gate, error) {
	g, err := p.project.Gate(ctx)
	if err != nil {
		return nil, err
	}
	return &Gate{g}, nil
}

// Record stores calls without their secrets, all of them or none, and returns
// them in the same order. When it returns, they are on disk.
func (g *Gate) Record(ctx context.Context, calls ...gate.Call) ([]gate.Invocation, error) {
	return g.gate.Record(ctx, calls...)
}

// Check judges an answer and stores the evaluation. An answer that is false or
// malformed is a verdict, not an error. With an error there is no verdict: the
// answer could not be read, or the store failed.
func (g *Gate) Check(ctx context.Context, req gate.Request) (*gate.Evaluation, error) {
	return g.gate.Check(ctx, req)
}

// Accepts reports whether the project lets an answer with a verdict stand: PASS,
// and LOW_CONFID unless its settings say require_pass.
func (g *Gate) Accepts(v gate.Verdict) bool { return g.gate.Accepts(v) }

// Close closes the store.
func (g *Gate) Close() error { return g.gate.Close() }
