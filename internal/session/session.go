// Package session says what the record of an agent's session shows: which calls it
// made, what it ran and edited, which files it read, which places it was pointed at, and
// which words it saw or wrote itself. It judges nothing.
package session

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/runner"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// A Call is an invocation with its result parsed. It may be a prompt.
type Call struct {
	store.Invocation
	// Root is nil if no result was captured.
	Root *result.Node
}

// NewCall parses the result of a row.
func NewCall(row store.Invocation) (*Call, error) {
	c := &Call{Invocation: row}
	switch row.Format {
	case store.Text:
		c.Root = result.Plain(row.Result)
	case store.JSON:
		root, err := result.Parse(row.Result)
		if err != nil {
			return nil, &store.Error{Doing: "read the result of " + row.ID, Err: err}
		}
		c.Root = root
	}
	return c, nil
}

// Describe names a call in a message.
func (c *Call) Describe() string {
	if c.Kind == store.Prompt {
		return "the user's prompt"
	}
	return "the result of " + c.ID
}

// A Record is where a session's calls are kept. Every store is one.
type Record interface {
	Invocation(ctx context.Context, id string) (store.Invocation, error)
	Invocations(ctx context.Context, f store.Filter) ([]store.Invocation, error)
}

// A Session reads what one evaluation needs of a record, each row once. After a
// failure it finds nothing, and Err voids whatever was concluded from that.
type Session struct {
	Name string
	// Finder looks for words in results and arguments, and keeps what it has normalised.
	Finder result.Finder
	// Commands are the project's own tests and checks. They are set before any deed is read.
	Commands runner.Commands

	record Record
	err    error
	heads  []store.Invocation
	calls  map[string]*Call
	loaded bool
	// arguments has one tree for each call, since the finder knows a text by its node.
	arguments map[string]*result.Node
	tools     []string
	// dirs has the folder that each call's shell may have been left in.
	dirs map[string]string
	// events has what each call did, and stashed the rows that began on a stashed tree.
	events  map[string][]runner.Event
	stashed []bool
}

// Open returns the session with a name.
func Open(record Record, name string) *Session {
	return &Session{
		Name: name, record: record,
		calls: map[string]*Call{}, arguments: map[string]*result.Node{}, events: map[string][]runner.Event{},
	}
}

// Err returns the first failure to read the record.
func (s *Session) Err() error { return s.err }

// Call returns the invocation with an id, of any session, or nil.
func (s *Session) Call(ctx context.Context, id string) *Call {
	c, known := s.calls[id]
	if known || s.err != nil {
		return c
	}
	row, err := s.record.Invocation(ctx, id)
	switch {
	case err == nil:
		c, s.err = NewCall(row)
	case !errors.Is(err, store.ErrNotFound):
		s.err = &store.Error{Doing: "read " + id, Err: err}
	}
	s.calls[id] = c
	return c
}

// Rows lists the session's calls and prompts in order, without their results.
func (s *Session) Rows(ctx context.Context) []store.Invocation {
	if s.heads != nil || s.err != nil {
		return s.heads
	}
	rows, err := s.record.Invocations(ctx, store.Filter{Session: s.Name})
	if err != nil {
		s.err = &store.Error{Doing: "list the session's calls", Err: err}
	}
	s.heads = append([]store.Invocation{}, rows...)
	return s.heads
}

// fewRows is how many results are read one by one, before all the rest are read at once.
const fewRows = 16

// loadAll reads every result of the session with one query.
func (s *Session) loadAll(ctx context.Context) {
	if s.loaded || s.err != nil {
		return
	}
	s.loaded = true
	rows, err := s.record.Invocations(ctx, store.Filter{Session: s.Name, Results: true})
	if err != nil {
		s.err = &store.Error{Doing: "read the session's results", Err: err}
	}
	for _, row := range rows {
		// A row without its result is left for Call to read.
		if s.err == nil && s.calls[row.ID] == nil && row.Result != "" {
			s.calls[row.ID], s.err = NewCall(row)
		}
	}
}

// seen yields all that the agent was shown, the newest first.
func (s *Session) seen(ctx context.Context) iter.Seq[*Call] {
	return func(yield func(*Call) bool) {
		rows := s.Rows(ctx)
		for i, row := range slices.Backward(rows) {
			s.err = cmp.Or(s.err, ctx.Err())
			if s.err != nil {
				return
			}
			if len(rows)-i == fewRows {
				s.loadAll(ctx)
			}
			if c := s.Call(ctx, row.ID); c != nil && c.Root != nil && !yield(c) {
				return
			}
		}
	}
}

// IDsOf lists the session's calls of a tool, or of any tool if it is "".
func (s *Session) IDsOf(ctx context.Context, tool string) []string {
	var ids []string
	for _, row := range s.Rows(ctx) {
		if row.Kind == store.Tool && (tool == "" || host.SameTool(tool, row.Tool)) {
			ids = append(ids, row.ID)
		}
	}
	return ids
}

// HasTool reports whether the session has a call of a tool.
func (s *Session) HasTool(ctx context.Context, name string) bool {
	if s.tools == nil {
		s.tools = []string{}
		for _, row := range s.Rows(ctx) {
			if row.Tool != "" && !slices.Contains(s.tools, row.Tool) {
				s.tools = append(s.tools, row.Tool)
			}
		}
	}
	return slices.ContainsFunc(s.tools, func(tool string) bool { return host.SameTool(name, tool) })
}

// texts yields the strings of a tree.
func texts(root *result.Node) iter.Seq[*result.Node] {
	return func(yield func(*result.Node) bool) {
		for n := range root.All() {
			if n.Kind == result.String && !yield(n) {
				return
			}
		}
	}
}
