package gatekeeper

import (
	"context"
	"errors"
	"slices"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// Store returns the gate's store.
func (g *Gate) Store() store.Store { return g.store }

// Over returns a gate with the same settings over s, which never reads a file.
func (g *Gate) Over(s store.Store) *Gate {
	return &Gate{store: s, config: g.config, elements: g.elements}
}

// refer has a server judge an answer. No secret that this project knows of is sent.
func (g *Gate) refer(ctx context.Context, judge store.Judge, req gate.Request, text string) (*gate.Evaluation, error) {
	if req.Verifier != nil {
		return nil, errors.New("a verifier cannot be used with a server as the store: run it first, and pass its verdict")
	}
	if clean := g.redact(text); clean != text {
		// JSON is redacted value by value, as a result is, so that it still parses.
		if root, err := result.Parse(text); err == nil {
			clean = result.Scrub(root, g.config.Redactor).JSON()
		}
		text = clean
	}
	row, err := judge.Judge(ctx, store.Answer{
		Session: req.Session, Text: text, Verdict: string(req.Verdict), Forbid: slices.Concat(g.config.Gate.Forbid, req.Forbid),
		Note: g.redact(req.Note), Key: requestKey(req),
	})
	if err != nil {
		return nil, &StoreError{"have the answer judged, so there is no verdict", err}
	}
	return evaluationOf(row)
}
