package gatekeeper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

const maxNote = 4096

// DraftNote is the note on an answer that its agent had checked before giving it.
const DraftNote = "draft"

// Check judges an answer and stores the evaluation. An answer that is false or
// malformed is a verdict, not an error. With an error there is no verdict: the
// answer could not be read, or the store failed.
func (g *Gate) Check(ctx context.Context, req gate.Request) (*gate.Evaluation, error) {
	err := cmp.Or(checkSession(req.Session), checkSize("answer", len(req.Answer)))
	if req.Verdict != "" && err == nil {
		req.Verdict, err = ParseVerdict(string(req.Verdict))
	}
	if len(req.Note) > maxNote {
		err = fmt.Errorf("the note is over the limit of %d bytes", maxNote)
	}
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(req.Answer)
	if err != nil {
		return nil, fmt.Errorf("cannot read the answer: %w", err)
	}
	text = asLines(text)
	if judge, remote := g.store.(store.Judge); remote {
		return g.refer(ctx, judge, req, text)
	}

	k := newKeeper(g, req.Session)
	if err := k.judge(ctx, text, slices.Concat(g.config.Gate.Forbid, req.Forbid)); err != nil {
		return nil, err
	}
	v := gate.VerifierEvaluation{Verdict: req.Verdict, Gatekeeper: k.result()}
	if req.Verifier != nil {
		k.verify(ctx, req.Verifier, cmp.Or(req.VerifierTimeout, g.config.Gate.Patience()), &v)
	}
	return g.keep(ctx, req, g.redactAnswer(text), v)
}

// asLines returns an agent's words fit to be read as Markdown, where a CR alone
// ends a line too.
func asLines(text string) string { return strings.ReplaceAll(result.Printable(text), "\r", "\n") }

// redactAnswer takes JSON value by value, as a result is taken, so that it still
// parses and no escape hides a secret. An answer with none keeps its layout.
func (g *Gate) redactAnswer(text string) string {
	root, err := result.Parse(text)
	if err != nil {
		return g.redact(text)
	}
	before := root.JSON()
	if clean := result.Scrub(root, g.config.Redactor).JSON(); clean != before {
		return clean
	}
	return text
}

// keep stores an evaluation, and returns it as the audit will.
func (g *Gate) keep(ctx context.Context, req gate.Request, answer string, v gate.VerifierEvaluation) (*gate.Evaluation, error) {
	detail, err := json.Marshal(v, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	row := store.Evaluation{
		Key: requestKey(req), Session: req.Session, Time: time.Now(), Note: g.redact(req.Note), Answer: answer,
		Verdict: string(worse(bestFor(v.Gatekeeper.Severity), v.Verdict)), Severity: string(v.Gatekeeper.Severity), Detail: string(detail),
	}
	var stored store.Evaluation
	err = withFreshIDs(func() error {
		row.ID = newID("eval_")
		stored, err = g.store.AddEvaluation(ctx, row)
		return err
	})
	if err != nil {
		return nil, &StoreError{"store the evaluation, so there is no verdict", err}
	}
	return evaluationOf(stored)
}

func evaluationOf(row store.Evaluation) (*gate.Evaluation, error) {
	e := &gate.Evaluation{ID: row.ID, Session: row.Session, Time: row.Time, Verdict: gate.Verdict(row.Verdict), Note: row.Note, Answer: row.Answer}
	if err := json.UnmarshalRead(strings.NewReader(row.Detail), &e.Verifier); err != nil {
		return nil, &StoreError{"read " + row.ID, err}
	}
	return e, nil
}
