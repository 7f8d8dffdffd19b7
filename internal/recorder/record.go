package recorder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// Record stores calls, all of them or none, and returns them in the same order.
// When it returns, they are on disk.
func (rec *Recorder) Record(ctx context.Context, calls ...gate.Call) ([]gate.Invocation, error) {
	rows := make([]store.Invocation, len(calls))
	for i, c := range calls {
		err := ctx.Err()
		if err != nil {
			return nil, err
		}
		if rows[i], err = rec.prepare(c); err != nil {
			if len(calls) > 1 {
				err = fmt.Errorf("call %d: %w", i+1, err)
			}
			return nil, err
		}
	}
	stored, err := rec.add(ctx, rows)
	if err != nil {
		return nil, err
	}
	list := make([]gate.Invocation, len(stored))
	for i, row := range stored {
		if list[i], err = invocationOf(row); err != nil {
			return nil, err
		}
		list[i].Repeat = row.ID != rows[i].ID
	}
	return list, nil
}

// RecordPrompt stores what the user said to the agent. It cannot be cited, but a
// path or a quotation that the agent took from it is no invention. The same text
// is stored once a session.
func (rec *Recorder) RecordPrompt(ctx context.Context, session, text string, origin gate.Origin) error {
	row, err := rec.preparePrompt(session, text, origin)
	if err == nil {
		_, err = rec.add(ctx, []store.Invocation{row})
	}
	return err
}

func (rec *Recorder) preparePrompt(session, text string, origin gate.Origin) (store.Invocation, error) {
	if err := cmp.Or(CheckSession(session), CheckSize("prompt", len(text))); err != nil {
		return store.Invocation{}, err
	}
	text = rec.Redact(text)
	return store.Invocation{
		Key: store.Key(string(store.Prompt), []byte(text)), Session: session, Kind: store.Prompt,
		Origin: string(cmp.Or(origin, gate.Manual)), Time: time.Now(), Format: store.Text, Result: text, Refs: "[]",
	}, nil
}

// Adopt gives an unowned invocation to a session, and reports whether the session
// has it now. That is false for an id that is unknown or is another session's.
func (rec *Recorder) Adopt(ctx context.Context, id, session string) (bool, error) {
	if err := CheckSession(session); err != nil {
		return false, err
	}
	owner, err := rec.store.Adopt(ctx, id, session)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return false, &store.Error{Doing: "adopt " + id, Err: err}
	}
	return err == nil && owner == session, nil
}

// Invocation returns a recorded call, whatever its session, or [ErrUnknownInvocation].
func (rec *Recorder) Invocation(ctx context.Context, id string) (gate.Invocation, error) {
	row, err := rec.row(ctx, id)
	if err != nil {
		return gate.Invocation{}, err
	}
	return invocationOf(row)
}

func (rec *Recorder) row(ctx context.Context, id string) (store.Invocation, error) {
	row, err := rec.store.Invocation(ctx, id)
	switch {
	case errors.Is(err, store.ErrNotFound), err == nil && row.Kind != store.Tool:
		return row, ErrUnknownInvocation
	case err != nil:
		return row, &store.Error{Doing: "read " + id, Err: err}
	}
	return row, nil
}

// prepare turns a call into a row that is fit to store.
func (rec *Recorder) prepare(c gate.Call) (store.Invocation, error) {
	c.Origin = cmp.Or(c.Origin, gate.Manual)
	row := store.Invocation{
		Key: callKey(c), Session: c.Session, Kind: store.Tool, Tool: rec.Redact(c.Tool),
		Origin: string(c.Origin), Failed: c.Failed, Time: time.Now(), Format: store.None, Refs: "[]",
	}
	switch {
	case strings.TrimSpace(c.Tool) == "":
		return row, errors.New("the call names no tool")
	case !slices.Contains([]gate.Origin{gate.FromHook, gate.FromProxy, gate.FromRun, gate.FromImport, gate.Manual}, c.Origin):
		return row, fmt.Errorf("%q is not an origin", c.Origin)
	}
	err := cmp.Or(checkName("session", c.Session), CheckTool(c.Tool), CheckSize("tool result", len(c.Result)), CheckSize("list of arguments", len(c.Arguments)))
	if err != nil {
		return row, err
	}
	row.Arguments = rec.RedactArguments(c.Arguments)
	if c.NoResult {
		return row, nil
	}
	clean, err := result.Clean(c.Result, rec.redactor)
	if err != nil {
		return row, fmt.Errorf("cannot take the tool result: %w", err)
	}
	if row.Failed = row.Failed || clean.Failed; clean.Root == nil {
		return row, nil
	}
	if row.Format, row.Result = store.JSON, clean.Root.Text(); clean.Root.Kind == result.String {
		row.Format = store.Text
	}
	row.Refs = refsOf(clean.Root, len(row.Result))
	return row, nil
}

// RedactArguments returns a call's arguments as they are stored.
func (rec *Recorder) RedactArguments(arguments []byte) string {
	text := strings.TrimSpace(string(arguments))
	if text == "" {
		return ""
	}
	return result.Scrub(result.ParseOrPlain(text), rec.redactor).JSON()
}

// HeadOf returns a row as an invocation, without its refs.
func HeadOf(row store.Invocation) gate.Invocation {
	return gate.Invocation{
		ID: row.ID, Session: row.Session, Tool: row.Tool, Origin: gate.Origin(row.Origin), Failed: row.Failed, Time: row.Time,
		Arguments: row.Arguments, Result: row.Result,
	}
}

func invocationOf(row store.Invocation) (gate.Invocation, error) {
	v := HeadOf(row)
	if err := json.UnmarshalRead(strings.NewReader(row.Refs), &v.Refs); err != nil {
		return v, &store.Error{Doing: "read the refs of " + row.ID, Err: err}
	}
	return v, nil
}

func callKey(c gate.Call) string {
	return store.Key(c.Key, fmt.Appendf(nil, "%q %t %t", c.Tool, c.Failed, c.NoResult), c.Arguments, c.Result)
}
