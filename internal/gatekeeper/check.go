package gatekeeper

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/answer"
	"github.com/sayswho-dev/sayswho/internal/callid"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/textfile"
	"github.com/sayswho-dev/sayswho/internal/verdict"
)

const maxNote = 4096

// DraftNote is the note on an answer that its agent had checked before giving it.
const DraftNote = "draft"

// Check judges an answer and stores the evaluation. An answer that is false or
// malformed is a verdict, not an error. With an error there is no verdict: the
// answer could not be read, or the store failed.
func (g *Gate) Check(ctx context.Context, req gate.Request) (*gate.Evaluation, error) {
	return g.check(ctx, req, given{})
}

func (g *Gate) check(ctx context.Context, req gate.Request, with given) (*gate.Evaluation, error) {
	if req.Session == "" && bringsEvidence(req) {
		req.Session = sessionFor(req)
	}
	err := cmp.Or(recorder.CheckSession(req.Session), recorder.CheckSize("answer", len(req.Answer)))
	if req.Verdict != "" && err == nil {
		req.Verdict, err = verdict.Parse(string(req.Verdict))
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
	var response *host.Response
	if req.Response != nil {
		response, err = responseOf(req)
		if err != nil {
			return nil, err
		}
		text = response.Answer
	}
	text = answer.Lines(text)
	if req.Verifier == nil {
		req.Verifier = g.Verifier
	}
	if server, remote := g.store.(store.Judge); remote {
		return g.refer(ctx, server, req, text)
	}

	if bringsEvidence(req) {
		with, err = g.recordEvidence(ctx, req, response)
		if err != nil {
			return nil, err
		}
	}

	var e *evaluation
	err = g.withFiles(func(files *judge.Judge) (err error) {
		e, err = g.evaluate(ctx, req, text, with, files)
		return err
	})
	if err != nil {
		return nil, err
	}
	v := gate.VerifierEvaluation{Verdict: req.Verdict, Gatekeeper: e.result()}
	if req.Verifier != nil {
		e.verify(ctx, req.Verifier, cmp.Or(req.VerifierTimeout, g.config.Gate.Patience()), &v)
	}
	return g.keep(ctx, req, g.redactAnswer(text), v)
}

func (g *Gate) withFiles(work func(*judge.Judge) error) error {
	if g.files == nil {
		return work(nil)
	}
	return g.files(work)
}

// redactAnswer takes JSON value by value, as a result is taken, so that it still
// parses and no escape hides a secret. An answer with none keeps its layout.
func (g *Gate) redactAnswer(text string) string {
	root, err := result.Parse(text)
	if err != nil {
		return g.Redact(text)
	}
	before := root.JSON()
	if clean := result.Scrub(root, g.config.Redactor).JSON(); clean != before {
		return clean
	}
	return text
}

// keep stores an evaluation, and returns it as the audit will.
func (g *Gate) keep(ctx context.Context, req gate.Request, text string, v gate.VerifierEvaluation) (*gate.Evaluation, error) {
	detail, err := json.Marshal(v, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	row := store.Evaluation{
		Key: requestKey(req), Session: req.Session, Time: time.Now(), Note: g.Redact(req.Note), Answer: text,
		Verdict: string(verdict.Worse(verdict.BestFor(v.Gatekeeper.Severity), v.Verdict)), Severity: string(v.Gatekeeper.Severity), Detail: string(detail),
	}
	var stored store.Evaluation
	err = store.WithFreshIDs(func() error {
		row.ID = callid.New("eval_")
		stored, err = g.store.AddEvaluation(ctx, row)
		return err
	})
	if err != nil {
		return nil, &store.Error{Doing: "store the evaluation, so there is no verdict", Err: err}
	}
	return evaluationOf(stored)
}

func evaluationOf(row store.Evaluation) (*gate.Evaluation, error) {
	e := &gate.Evaluation{ID: row.ID, Session: row.Session, Time: row.Time, Verdict: gate.Verdict(row.Verdict), Note: row.Note, Answer: row.Answer}
	if err := json.UnmarshalRead(strings.NewReader(row.Detail), &e.Verifier); err != nil {
		return nil, &store.Error{Doing: "read " + row.ID, Err: err}
	}
	return e, nil
}

func requestKey(r gate.Request) string {
	if r.Key != "" && bringsEvidence(r) {
		r.Key += evidenceKey(r)
	}
	return store.Key(r.Key, fmt.Appendf(nil, "%q %q %q", r.Session, r.Verdict, r.Forbid), r.Answer)
}
