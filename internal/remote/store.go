package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/internal/api"
	"github.com/sayswho-dev/sayswho/internal/store"
)

func quoted(text string) jsontext.Value {
	value, _ := jsontext.AppendQuote(nil, text) // bytes that are not UTF-8 are replaced
	return value
}

// AddInvocations records calls, all or none, and before them any prompts. The id that
// the server draws for a new call replaces the one in list.
func (s *Store) AddInvocations(ctx context.Context, list []store.Invocation) ([]store.Invocation, error) {
	var calls []store.Invocation
	var places []int
	for i, v := range list {
		if v.Kind != store.Prompt {
			calls = append(calls, v)
			places = append(places, i)
			continue
		}
		_, err := post[struct{}](ctx, s, "/v1/prompts", api.Prompt{Session: v.Session, Text: v.Result, Origin: v.Origin})
		// A prompt can only excuse an answer, which is still to be judged.
		if err != nil && !hasCode(err, "forbidden") {
			return nil, err
		}
	}
	if calls == nil {
		return list, nil
	}
	added, err := s.addCalls(ctx, calls)
	if err != nil {
		return nil, err
	}
	stored := slices.Clone(list)
	for n, i := range places {
		list[i].ID = calls[n].ID
		stored[i] = added[n]
	}
	return stored, nil
}

func (s *Store) addCalls(ctx context.Context, list []store.Invocation) ([]store.Invocation, error) {
	calls := make([]api.Call, len(list))
	for i, v := range list {
		calls[i] = api.Call{Session: v.Session, Tool: v.Tool, Failed: v.Failed, Origin: v.Origin, Key: cmp.Or(v.Key, rand.Text())}
		if v.Arguments != "" {
			calls[i].Arguments = jsontext.Value(v.Arguments)
		}
		switch v.Format {
		case store.JSON:
			calls[i].Result = jsontext.Value(v.Result)
		case store.Text:
			calls[i].Result = quoted(v.Result)
		}
	}
	reply, err := post[api.Invocations](ctx, s, "/v1/record", api.Recording{Calls: calls})
	if err != nil {
		return nil, err
	}
	if len(reply.Invocations) != len(list) {
		return nil, s.foreign()
	}
	stored := make([]store.Invocation, len(list))
	for i, v := range reply.Invocations {
		if !v.Repeat || list[i].Key == "" { // our own retry is no repeat
			list[i].ID = v.ID
		}
		v.Arguments, v.Format, v.Result = list[i].Arguments, string(list[i].Format), list[i].Result
		stored[i] = invocationRow(v)
	}
	return stored, nil
}

func invocationRow(v api.Invocation) store.Invocation {
	return store.Invocation{
		ID: v.ID, Session: v.Session, Kind: store.Tool, Tool: v.Tool, Arguments: v.Arguments, Origin: v.Origin, Failed: v.Failed,
		Time: v.Time, Format: store.Format(v.Format), Result: v.Result, Refs: cmp.Or(string(v.Refs), "[]"),
	}
}

func evaluationRow(e api.Evaluation) store.Evaluation {
	return store.Evaluation{
		ID: e.ID, Session: e.Session, Time: e.Time, Verdict: e.Verdict, Note: e.Note, Answer: e.Answer, Detail: cmp.Or(string(e.Verifier), "{}"),
	}
}

// Invocation returns one call.
func (s *Store) Invocation(ctx context.Context, id string) (store.Invocation, error) {
	if row, ok := s.adopted.LoadAndDelete(id); ok {
		return row.(store.Invocation), nil
	}
	v, err := get[api.Invocation](ctx, s, "/v1/invocations/"+url.PathEscape(id))
	if hasCode(err, "unknown_invocation") {
		err = store.ErrNotFound
	}
	return invocationRow(v), err
}

// Adopt gives an unowned call to a session. Another session's is not found.
func (s *Store) Adopt(ctx context.Context, id, session string) (owner string, err error) {
	reply, err := post[api.Adopted](ctx, s, "/v1/adopt", api.Adoption{ID: id, Session: session})
	if err != nil || reply.Invocation == nil {
		return "", cmp.Or(err, store.ErrNotFound)
	}
	s.adopted.Store(id, invocationRow(*reply.Invocation))
	return session, nil
}

// Move fails, since no token may take a call from its session.
func (s *Store) Move(context.Context, []string, []string, string) error {
	return errors.New("a server moves no call on request")
}

// Taken finds none, since the server draws its own ids.
func (s *Store) Taken(context.Context, []string) ([]string, error) { return nil, nil }

// Judge has the server check an answer.
func (s *Store) Judge(ctx context.Context, a store.Answer) (store.Evaluation, error) {
	body := api.Answer{Session: a.Session, Unchecked: a.Unchecked, Verdict: a.Verdict, Forbid: a.Forbid, Note: a.Note, Key: cmp.Or(a.Key, rand.Text())}
	if a.Response != "" {
		body.Response = quoted(a.Response)
	} else if a.Unchecked == "" {
		body.Answer = quoted(a.Text)
	}
	if a.Sources != "" {
		body.Sources = []byte(a.Sources)
	}
	e, err := post[api.Evaluation](ctx, s, "/v1/gate", body)
	if err == nil && (!strings.HasPrefix(e.ID, "eval_") || e.Verifier == nil) {
		err = s.foreign()
	}
	e.Answer = a.Text
	return evaluationRow(e), err
}

// AddEvaluation fails, since a server stores only its own.
func (s *Store) AddEvaluation(context.Context, store.Evaluation) (store.Evaluation, error) {
	return store.Evaluation{}, errors.New("a server stores only the evaluations that it makes")
}

// Invocations lists calls.
func (s *Store) Invocations(ctx context.Context, f store.Filter) ([]store.Invocation, error) {
	f.Verdict, f.Code = "", ""
	return list(f, invocationRow, func(query string) ([]api.Invocation, int64, error) {
		page, err := get[api.Invocations](ctx, s, "/v1/invocations?"+query)
		return page.Invocations, page.Earlier, err
	})
}

// Evaluations lists runs of the gate.
func (s *Store) Evaluations(ctx context.Context, f store.Filter) ([]store.Evaluation, error) {
	path := "/v1/audit?"
	if f.Tool = ""; f.Brief {
		path = "/v1/verdicts?"
	}
	return list(f, evaluationRow, func(query string) ([]api.Evaluation, int64, error) {
		page, err := get[api.Evaluations](ctx, s, path+query)
		return page.Evaluations, page.Earlier, err
	})
}

// list pages back until it has all that a filter asks for.
func list[T, R any](f store.Filter, row func(T) R, fetch func(query string) ([]T, int64, error)) (found []R, _ error) {
	query := url.Values{}
	for name, value := range map[string]string{"id": f.ID, "session": f.Session, "tool": f.Tool, "verdict": f.Verdict, "code": f.Code} {
		if value != "" {
			query.Set(name, value)
		}
	}
	for name, t := range map[string]time.Time{"since": f.Since, "until": f.Until} {
		if !t.IsZero() {
			query.Set(name, t.UTC().Format(time.RFC3339Nano))
		}
	}
	for before := f.Before; ; {
		if before > 0 {
			query.Set("before", strconv.FormatInt(before, 10))
		}
		if f.Limit > 0 {
			query.Set("limit", strconv.Itoa(f.Limit-len(found)))
		}
		page, earlier, err := fetch(query.Encode())
		if err != nil {
			return nil, err
		}
		for _, v := range slices.Backward(page) {
			found = append(found, row(v))
		}
		if earlier == 0 || before > 0 && earlier >= before || f.Limit > 0 && len(found) >= f.Limit {
			slices.Reverse(found)
			return found, nil
		}
		before = earlier
	}
}

// Prune fails, since no token may delete.
func (s *Store) Prune(context.Context, time.Time, bool) (store.Pruned, error) {
	return store.Pruned{}, errors.New("a server deletes nothing on request; give --store the server's own database")
}

// Ready asks whether the server can reach its database.
func (s *Store) Ready(ctx context.Context) error {
	_, err := get[struct{}](ctx, s, "/healthz")
	return err
}

// Project returns s, since the token says which project it is.
func (s *Store) Project(string) store.Store { return s }
