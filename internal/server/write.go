package server

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/api"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// maxCalls is the most calls in one request.
const maxCalls = 50_000

func (x *exchange) key(own string) string {
	return cmp.Or(own, x.request.Header.Get("Idempotency-Key"))
}

func (x *exchange) record() error {
	body, err := decode[api.Recording](x)
	if err != nil {
		return err
	}
	list := body.Calls
	switch {
	case list == nil:
		list = []api.Call{body.Call}
	case !reflect.ValueOf(body.Call).IsZero():
		return malformed(`the body has "calls", so it may have no other field`)
	case len(list) > maxCalls:
		return malformed("the body has %d calls, and the limit is %d", len(list), maxCalls)
	}
	calls := make([]gate.Call, len(list))
	for i, c := range list {
		key := x.key(c.Key)
		if key != c.Key && i > 0 {
			key = fmt.Sprint(key, "\x00", i)
		}
		calls[i] = gate.Call{
			Session: c.Session, Tool: c.Tool, Arguments: c.Arguments, Result: c.Result, NoResult: c.Result == nil,
			Failed: c.Failed, Origin: gate.Origin(c.Origin), Key: key,
		}
	}
	recorded, err := x.gate().Record(x.ctx, calls...)
	if err != nil {
		return err
	}
	x.metrics.record(recorded)
	if body.Calls == nil {
		return reply(x, recorded[0])
	}
	return reply(x, map[string][]gate.Invocation{"invocations": recorded})
}

func (x *exchange) recordPrompt() error {
	p, err := decode[api.Prompt](x)
	if err != nil {
		return err
	}
	if p.Origin != "" && p.Origin != string(gate.FromHook) && p.Origin != string(gate.FromImport) && p.Origin != string(gate.Manual) {
		return malformed("%.40q is not the origin of a prompt: those are hook, import and manual", p.Origin)
	}
	if err := x.gate().RecordPrompt(x.ctx, p.Session, p.Text, gate.Origin(p.Origin)); err != nil {
		return err
	}
	return reply(x, struct{}{})
}

func (x *exchange) adopt() error {
	a, err := decode[api.Adoption](x)
	if err != nil {
		return err
	}
	adopted, err := x.gate().Adopt(x.ctx, a.ID, a.Session)
	if err != nil {
		return err
	}
	if !adopted {
		return reply(x, api.Adopted{})
	}
	v, err := x.call(a.ID)
	if err != nil {
		return err
	}
	if !allows(x.token, reading) {
		// A receipt needs the paths, and nothing that they hold.
		var paths []struct {
			RawPath string `json:"raw_path"`
		}
		if err := json.Unmarshal(v.Refs, &paths); err != nil {
			return &store.Error{Doing: "read the refs of " + v.ID, Err: err}
		}
		v.Arguments, v.Result, v.Format = "", "", ""
		v.Refs, _ = json.Marshal(paths) // strings that were read can be written
	}
	return reply(x, api.Adopted{Adopted: true, Invocation: &v})
}

func (x *exchange) judge() error {
	a, err := decode[api.Answer](x)
	if err != nil {
		return err
	}
	e, err := x.evaluate(a)
	if err != nil {
		return err
	}
	x.metrics.verdict(e.Verdict)
	return reply(x, e)
}

func (x *exchange) evaluate(a api.Answer) (*gate.Evaluation, error) {
	req := gate.Request{Session: a.Session, Answer: a.Answer, Forbid: a.Forbid, Verdict: gate.Verdict(a.Verdict), Note: a.Note, Key: x.key(a.Key)}
	if err := x.takeEvidence(a, &req); err != nil {
		return nil, err
	}
	switch kind := a.Answer.Kind(); {
	case req.Response != nil && a.Answer == nil:
	case a.Unchecked != "" && a.Answer == nil:
		return x.gate().Unchecked(x.ctx, a.Session, a.Unchecked)
	case a.Unchecked != "":
		return nil, malformed(`the body has an "answer", so it cannot be "unchecked"`)
	case kind == '"':
		var text string
		if err := json.Unmarshal(a.Answer, &text, api.Lenient()); err != nil {
			return nil, err
		}
		req.Answer = []byte(text)
	case kind != '{' && kind != '[':
		return nil, malformed(`the body needs an "answer": a string, or an object with "claims"`)
	}
	return x.gate().Check(x.ctx, req)
}
