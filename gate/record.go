package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// Origin says how a call came to be recorded.
type Origin string

// The origins.
const (
	FromHook   Origin = "hook"
	FromProxy  Origin = "proxy"
	FromRun    Origin = "run"
	FromImport Origin = "import"
	Manual     Origin = "manual"
)

// MaxResult is the size in bytes of the largest result, and of the largest answer.
const MaxResult = 64 << 20

// A Call is a tool call to be recorded.
type Call struct {
	// Session may be empty. The call is then unowned, and no answer can cite it
	// until it is adopted.
	Session string
	Tool    string
	// Arguments is JSON. Anything else is kept as a JSON string.
	Arguments []byte
	// Result is JSON or text, perhaps wrapped in a JSON string or in MCP content.
	// An empty result is evidence that there was nothing.
	Result []byte
	// NoResult means that the result was not captured, so nothing can be checked.
	NoResult bool
	// Failed is also set by an MCP result with isError.
	Failed bool
	// Origin is Manual if empty.
	Origin Origin
	// Key, if set, makes recording idempotent: a later call with the same Session
	// and Key adds nothing, unless it brings the result that the first lacked.
	Key string
}

// An Invocation is a call as it is recorded, without its secrets.
type Invocation struct {
	ID      string    `json:"id"`
	Session string    `json:"session,omitzero"`
	Tool    string    `json:"tool"`
	Origin  Origin    `json:"origin"`
	Failed  bool      `json:"failed"`
	Time    time.Time `json:"time"`
	// Repeat is set by Record if the call's Key was there already.
	Repeat bool `json:"repeat,omitzero"`
	// Refs is empty only if no result was captured.
	Refs []Ref `json:"evidence_refs,omitzero"`
	// Arguments is JSON or empty, and Result is JSON or plain text.
	Arguments string `json:"-"`
	Result    string `json:"-"`
}

// A Ref is a part of a result that an answer can cite.
type Ref struct {
	RawPath string `json:"raw_path"`
	// Text restates the part: a string as it reads, anything else as JSON. It is
	// cut short at the limit for an excerpt.
	Text string `json:"text"`
}

// Record stores calls, all of them or none, and returns them in the same order.
// When it returns, they are on disk.
func (g *Gate) Record(ctx context.Context, calls ...Call) ([]Invocation, error) {
	rows := make([]store.Invocation, len(calls))
	for i, c := range calls {
		var err error
		if rows[i], err = g.prepare(c); err != nil {
			if len(calls) > 1 {
				err = fmt.Errorf("call %d: %w", i+1, err)
			}
			return nil, err
		}
	}
	stored, err := g.add(ctx, rows)
	if err != nil {
		return nil, err
	}
	list := make([]Invocation, len(stored))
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
func (g *Gate) RecordPrompt(ctx context.Context, session, text string, origin Origin) error {
	if err := cmp.Or(checkSession(session), checkSize("prompt", len(text))); err != nil {
		return err
	}
	text = g.redact(text)
	_, err := g.add(ctx, []store.Invocation{{
		Key: storeKey(session, "\x00prompt\x00"+text), Session: session, Kind: store.Prompt,
		Origin: string(cmp.Or(origin, Manual)), Time: time.Now(), Format: store.Text, Result: text, Refs: "[]",
	}})
	return err
}

// Adopt gives an unowned invocation to a session, and reports whether the session
// has it now. That is false for an id that is unknown or is another session's.
func (g *Gate) Adopt(ctx context.Context, id, session string) (bool, error) {
	if err := checkSession(session); err != nil {
		return false, err
	}
	owner, err := g.store.Adopt(ctx, id, session)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return false, &StoreError{"adopt " + id, err}
	}
	return err == nil && owner == session, nil
}

// Invocation returns a recorded call, whatever its session, or [ErrUnknownInvocation].
func (g *Gate) Invocation(ctx context.Context, id string) (Invocation, error) {
	row, err := g.row(ctx, id)
	if err != nil {
		return Invocation{}, err
	}
	return invocationOf(row)
}

// Invocations lists recorded calls, oldest first, without their results and refs.
func (g *Gate) Invocations(ctx context.Context, f Filter) ([]Invocation, error) {
	rows, err := g.store.Invocations(ctx, f.rows())
	if err != nil {
		return nil, &StoreError{"list the calls", err}
	}
	list := make([]Invocation, len(rows))
	for i, row := range rows {
		list[i] = headOf(row)
	}
	return list, nil
}

func (g *Gate) row(ctx context.Context, id string) (store.Invocation, error) {
	row, err := g.store.Invocation(ctx, id)
	switch {
	case errors.Is(err, store.ErrNotFound), err == nil && row.Kind != store.Tool:
		return row, ErrUnknownInvocation
	case err != nil:
		return row, &StoreError{"read " + id, err}
	}
	return row, nil
}

func (g *Gate) add(ctx context.Context, rows []store.Invocation) (stored []store.Invocation, err error) {
	err = withFreshIDs(func() error {
		// A large batch is likely to draw one id twice.
		drawn := make(map[string]bool, len(rows))
		for i := range rows {
			for rows[i].ID = newID("inv_"); drawn[rows[i].ID]; {
				rows[i].ID = newID("inv_")
			}
			drawn[rows[i].ID] = true
		}
		stored, err = g.store.AddInvocations(ctx, rows)
		return err
	})
	if err != nil {
		return nil, &StoreError{"write to the store", err}
	}
	return stored, nil
}

func checkSize(what string, size int) error {
	if err := (textfile.Limit{What: what, Bytes: MaxResult}).Check(int64(size)); err != nil {
		return fmt.Errorf("cannot take the %s: %w", what, err)
	}
	return nil
}

func (g *Gate) redact(text string) string { return g.config.Redactor.Text(result.Printable(text)) }

// prepare turns a call into a row that is fit to store.
func (g *Gate) prepare(c Call) (store.Invocation, error) {
	c.Origin = cmp.Or(c.Origin, Manual)
	row := store.Invocation{
		Key: storeKey(c.Session, c.Key), Session: c.Session, Kind: store.Tool, Tool: g.redact(c.Tool),
		Origin: string(c.Origin), Failed: c.Failed, Time: time.Now(), Format: store.None, Refs: "[]",
	}
	switch {
	case strings.TrimSpace(c.Tool) == "":
		return row, errors.New("the call names no tool")
	case !slices.Contains([]Origin{FromHook, FromProxy, FromRun, FromImport, Manual}, c.Origin):
		return row, fmt.Errorf("%q is not an origin", c.Origin)
	}
	err := cmp.Or(checkName("session", c.Session), checkName("tool's name", c.Tool), checkSize("tool result", len(c.Result)), checkSize("list of arguments", len(c.Arguments)))
	if err != nil {
		return row, err
	}
	if text := strings.TrimSpace(string(c.Arguments)); text != "" {
		arguments, err := result.Parse(text)
		if err != nil {
			arguments = result.Plain(text)
		}
		row.Arguments = result.Scrub(arguments, g.config.Redactor).JSON()
	}
	if c.NoResult {
		return row, nil
	}
	clean, err := result.Clean(c.Result, g.config.Redactor)
	if err != nil {
		return row, fmt.Errorf("cannot take the tool result: %w", err)
	}
	if row.Failed = row.Failed || clean.Failed; clean.Root == nil {
		return row, nil
	}
	if row.Format, row.Result = store.JSON, clean.Root.Text(); clean.Root.Kind == result.String {
		row.Format = store.Text
	}
	var refs []Ref
	for _, n := range clean.Root.Refs() {
		refs = append(refs, Ref{n.Path(), clip(n.Text(), cite.MaxQuote-len("…"))})
	}
	encoded, err := json.Marshal(refs)
	row.Refs = string(encoded)
	return row, err
}

func headOf(row store.Invocation) Invocation {
	return Invocation{
		ID: row.ID, Session: row.Session, Tool: row.Tool, Origin: Origin(row.Origin), Failed: row.Failed, Time: row.Time,
		Arguments: row.Arguments, Result: row.Result,
	}
}

func invocationOf(row store.Invocation) (Invocation, error) {
	v := headOf(row)
	if err := json.Unmarshal([]byte(row.Refs), &v.Refs); err != nil {
		return v, &StoreError{"read the refs of " + row.ID, err}
	}
	return v, nil
}

func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}
