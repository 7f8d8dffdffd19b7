package gatekeeper

import (
	"context"
	"errors"
	"slices"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// Store returns the gate's store.
func (g *Gate) Store() store.Store { return g.store }

// Over returns a gate with the same settings and verifier over s, which never reads a file.
func (g *Gate) Over(s store.Store) *Gate {
	over := New(s, g.config, g.Pages, nil)
	over.Verifier = g.Verifier
	return over
}

// refer has a server judge an answer. No secret that this project knows of is sent.
func (g *Gate) refer(ctx context.Context, judge store.Judge, req gate.Request, text string) (*gate.Evaluation, error) {
	if req.Verifier != nil {
		return nil, errors.New("a verifier cannot be used with a server as the store: give the server one, or run it first and pass its verdict")
	}
	sources, response := g.redactEvidence(req)
	return ruling(judge.Judge(ctx, store.Answer{
		Session: req.Session, Text: g.redactAnswer(text), Verdict: string(req.Verdict), Forbid: slices.Concat(g.config.Gate.Forbid, req.Forbid),
		Note: g.Redact(req.Note), Key: requestKey(req), Sources: sources, Response: response,
	}))
}

func ruling(row store.Evaluation, err error) (*gate.Evaluation, error) {
	if err != nil {
		return nil, &store.Error{Doing: "have the answer judged, so there is no verdict", Err: err}
	}
	return evaluationOf(row)
}
