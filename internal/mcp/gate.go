package mcp

import (
	"cmp"
	"errors"
	"os"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
)

// A draft is text, though a model may well send its JSON answer as an object.
type draft string

func (d *draft) UnmarshalJSON(raw []byte) error {
	if raw[0] == '{' {
		*d = draft(raw)
		return nil
	}
	return json.Unmarshal(raw, (*string)(d))
}

type verdict struct {
	*gate.Evaluation
	Repairs string `json:"repairs,omitzero"`
}

func (s *server) addGate() {
	add(s, "gate", writes, "Check a draft answer against this session's recorded tool calls and the project's files. The verdict is PASS, LOW_CONFID or REJECT, and repairs says what to mend. Every check is kept in the audit.",
		func(c *call, a struct {
			Answer  draft    `json:"answer" jsonschema:"Markdown with citations, or JSON with claims."`
			Session string   `json:"session,omitzero" jsonschema:"The session that sayswho named at its start."`
			Forbid  []string `json:"forbid,omitzero" jsonschema:"Phrases that the answer may not claim."`
			common
		}) (verdict, error) {
			session := cmp.Or(a.Session, os.Getenv("SAYSWHO_SESSION"), c.session)
			if session == "" {
				return verdict{}, errors.New(`the parameter "session" is needed: it is the one that sayswho named at the start`)
			}
			g, err := c.project.Gate(c.ctx)
			if err != nil {
				return verdict{}, err
			}
			defer g.Close()
			e, err := g.Check(c.ctx, gate.Request{Session: session, Answer: []byte(a.Answer), Forbid: a.Forbid, Note: gatekeeper.DraftNote})
			if err != nil {
				return verdict{}, err
			}
			return verdict{e, e.Repairs()}, nil
		})
}
