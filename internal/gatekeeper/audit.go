package gatekeeper

import (
	"context"
	"slices"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A Filter picks evaluations or invocations. Each field that is set must fit.
type Filter struct {
	ID      string
	Session string
	// Verdict, and the Code of any binding or warning, are for evaluations only.
	// Tool is for invocations.
	Verdict gate.Verdict
	Code    gate.Code
	Tool    string
	// Since is included, and Until is not.
	Since, Until time.Time
	// Limit keeps the newest so many.
	Limit int
	// Brief says that only the verdicts and notes of a Session are needed, which a
	// server tells to a token that may gate but not read.
	Brief bool
}

func (f Filter) rows() store.Filter {
	return store.Filter{
		ID: f.ID, Session: f.Session, Kind: store.Tool, Tool: f.Tool, Verdict: string(f.Verdict), Code: string(f.Code),
		Since: f.Since, Until: f.Until, Limit: f.Limit, Brief: f.Brief,
	}
}

// Audit lists past evaluations, oldest first.
func (g *Gate) Audit(ctx context.Context, f Filter) ([]*gate.Evaluation, error) {
	rows, err := g.auditRows(ctx, f)
	if err != nil {
		return nil, err
	}
	list := make([]*gate.Evaluation, len(rows))
	for i, row := range rows {
		if list[i], err = evaluationOf(row); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (g *Gate) auditRows(ctx context.Context, f Filter) ([]store.Evaluation, error) {
	rows, err := g.store.Evaluations(ctx, f.rows())
	if err != nil {
		return nil, &store.Error{Doing: "read the audit", Err: err}
	}
	return rows, nil
}

// Invocations lists recorded calls, oldest first, without their results and refs.
func (g *Gate) Invocations(ctx context.Context, f Filter) ([]gate.Invocation, error) {
	rows, err := g.store.Invocations(ctx, f.rows())
	if err != nil {
		return nil, &store.Error{Doing: "list the calls", Err: err}
	}
	list := make([]gate.Invocation, len(rows))
	for i, row := range rows {
		list[i] = recorder.HeadOf(row)
	}
	return list, nil
}

// Pruned counts what [Gate.Prune] took.
type Pruned struct {
	Invocations int64 `json:"invocations"`
	Evaluations int64 `json:"evaluations"`
}

// Prune deletes the invocations and evaluations from before a time. A dry run
// only counts them.
func (g *Gate) Prune(ctx context.Context, before time.Time, dryRun bool) (Pruned, error) {
	n, err := g.store.Prune(ctx, before, dryRun)
	if err != nil {
		return Pruned{}, &store.Error{Doing: "prune the store", Err: err}
	}
	return Pruned(n), nil
}

// Unchecked keeps in the audit that a session had an answer which could not be
// judged, so that the verdict before it is not taken for its own.
func (g *Gate) Unchecked(ctx context.Context, session, cause string) (*gate.Evaluation, error) {
	if err := recorder.CheckSession(session); err != nil {
		return nil, err
	}
	cause = wording.Clip(g.Redact(cause), maxNote)
	if judge, remote := g.store.(store.Judge); remote {
		return ruling(judge.Judge(ctx, store.Answer{Session: session, Unchecked: cause}))
	}
	e := evaluation{Gate: g}
	e.bind(as(wholeAnswer, gate.UncheckedAnswer, "the answer could not be checked: "+cause, "check it with: sayswho gate"))
	return g.keep(ctx, gate.Request{Session: session}, "", gate.VerifierEvaluation{Gatekeeper: e.result()})
}

// Clears reports whether an evaluation shows an answer to be one that may stand.
func (g *Gate) Clears(e *gate.Evaluation) bool {
	return !g.SendsBack(e) && !slices.ContainsFunc(e.Verifier.Gatekeeper.Bindings, func(b gate.Binding) bool { return b.Code == gate.UncheckedAnswer })
}
