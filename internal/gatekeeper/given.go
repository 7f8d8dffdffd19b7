package gatekeeper

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// given is what came with an answer, besides its text.
type given struct {
	citations []retrieval.Citation
	// calls are the ids of those that the request brought, and sources that of its list of sources.
	calls   []string
	sources string
}

// CheckCited is Check for an answer of a saved run, which came with its provider's citations.
func (g *Gate) CheckCited(ctx context.Context, req gate.Request, citations []retrieval.Citation) (*gate.Evaluation, error) {
	return g.check(ctx, req, given{citations: citations})
}

func bringsEvidence(req gate.Request) bool { return req.Sources != nil || req.Response != nil }

// sessionFor names a session for a request that needs none. A retry gets the same one.
func sessionFor(req gate.Request) string {
	const size = 20
	name := rand.Text()
	if req.Key != "" {
		name = fmt.Sprintf("%x", sha256.Sum256([]byte(requestKey(req))))
	}
	return "answer-" + strings.ToLower(name[:size])
}

// evidenceKey stands for the evidence that a request brings.
func evidenceKey(req gate.Request) string {
	return store.Key("evidence", []byte(retrieval.Result(req.Sources)), req.Response)
}

// responseOf reads the response that a request has in place of an answer.
func responseOf(req gate.Request) (*host.Response, error) {
	if req.Answer != nil {
		return nil, errors.New("there is both an answer and a response, and only one can be judged")
	}
	if err := recorder.CheckSize("response", len(req.Response)); err != nil {
		return nil, err
	}
	response, err := host.ReadResponse(req.Response)
	if err != nil {
		return nil, fmt.Errorf("cannot read the response: %w", err)
	}
	return response, nil
}

// recordEvidence stores what a request brings, all of it or none. response may be nil.
func (g *Gate) recordEvidence(ctx context.Context, req gate.Request, response *host.Response) (given, error) {
	response = cmp.Or(response, &host.Response{})
	var entries []recorder.Entry
	for _, text := range response.Prompts {
		entries = append(entries, recorder.Entry{IsPrompt: true, Call: gate.Call{Result: []byte(text), Origin: gate.FromImport}})
	}
	for _, c := range response.Calls {
		entries = append(entries, recorder.Entry{Call: c})
	}
	if req.Sources != nil {
		entries = append(entries, recorder.Entry{Call: gate.Call{Tool: retrieval.Tool, Result: []byte(retrieval.Result(req.Sources)), Key: "sources"}})
	}
	with := given{citations: response.Citations}
	if entries == nil {
		return with, nil
	}
	for i := range entries {
		entries[i].Session = req.Session
	}
	stored, err := g.Restore(ctx, entries)
	if e, ok := errors.AsType[*recorder.EntryError](err); ok {
		err = e.Err
	}
	// With no sources of its own, an answer may cite those that its session has already.
	if slices.ContainsFunc(stored, func(v gate.Invocation) bool { return retrieval.Searches(v.Tool) }) {
		for _, v := range stored {
			with.calls = append(with.calls, v.ID)
		}
	}
	if req.Sources != nil && err == nil {
		with.sources = stored[len(stored)-1].ID
	}
	return with, err
}

// redactEvidence returns what a request brings as it may be sent to a server.
func (g *Gate) redactEvidence(req gate.Request) (sources, response string) {
	if req.Sources != nil {
		sources = g.RedactArguments([]byte(retrieval.Result(req.Sources)))
	}
	if req.Response != nil {
		response = g.redactValues(textfile.UTF8(req.Response))
	}
	return sources, response
}

// redactValues is redactAnswer for any number of JSON values.
func (g *Gate) redactValues(text string) string {
	var values []string
	for text = strings.TrimSpace(text); text != ""; {
		_, end, err := result.ParsePrefix(text)
		if err != nil {
			end = len(text)
		}
		values = append(values, g.redactAnswer(text[:end]))
		text = strings.TrimSpace(text[end:])
	}
	return strings.Join(values, "\n")
}
