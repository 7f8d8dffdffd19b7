// Package gatekeeper holds an agent's answer to the record of its session. It runs a
// list of rules over the two, reaches a verdict, and keeps that in the audit. Package
// gate has the values that it takes and returns.
package gatekeeper

import (
	"context"
	"slices"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// A Gate is an open store and a project's settings. It is safe for concurrent use.
type Gate struct {
	*recorder.Recorder
	// Root is the folder of its project, or "" if it has none.
	Root string
	// Verifier, if it is set, is asked about each answer whose request brings none.
	Verifier gate.Verifier
	store    store.Store
	config   config.Config
	// files is nil if the gate may read none.
	files Files
}

// Files lends a judge over one state of a project, for the length of one evaluation.
type Files func(work func(*judge.Judge) error) error

// New returns a gate that owns s. pages and files may be nil.
func New(s store.Store, cfg config.Config, pages recorder.Pages, files Files) *Gate {
	return &Gate{Recorder: recorder.New(s, cfg.Redactor, pages), store: s, config: cfg, files: files}
}

// Session opens the record of a session, knowing the project's own commands.
func (g *Gate) Session(name string) *session.Session {
	s := session.Open(g.store, name)
	s.Commands = g.config.Gate.Commands.ByKind()
	return s
}

// Close closes the store.
func (g *Gate) Close() error { return g.store.Close() }

// Ready returns once the store can be written to, and changes nothing.
func (g *Gate) Ready(ctx context.Context) error {
	if err := g.store.Ready(ctx); err != nil {
		return &store.Error{Doing: "write to the store", Err: err}
	}
	return nil
}

// GivesReceipts reports whether a model is told what its calls are recorded as.
func (g *Gate) GivesReceipts() bool { return g.config.Gate.GivesReceipts() }

// Accepts reports whether the project lets an answer with a verdict stand: PASS,
// and LOW_CONFID unless its settings say require_pass.
func (g *Gate) Accepts(v gate.Verdict) bool {
	return v == gate.Pass || v == gate.LowConfid && !g.config.Gate.RequirePass
}

// SendsBack reports whether a hook returns an answer to its model: for its verdict, or
// for a code that the settings list in send_back.
func (g *Gate) SendsBack(e *gate.Evaluation) bool {
	bindings := e.Verifier.Gatekeeper.Bindings
	isListed := func(b gate.Binding) bool { return slices.Contains(g.config.Gate.SendBack, b.Code) }
	// A server may tell a verdict and keep its bindings back.
	mayBeListed := len(bindings) == 0 && e.Verdict != gate.Pass && len(g.config.Gate.SendBack) > 0
	return !g.Accepts(e.Verdict) || mayBeListed || slices.ContainsFunc(bindings, isListed)
}
