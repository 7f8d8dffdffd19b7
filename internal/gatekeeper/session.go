package gatekeeper

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// A call is an invocation with its result parsed. root is nil if it has none.
type call struct {
	store.Invocation
	root *result.Node
}

func newCall(row store.Invocation) (c *call, err error) {
	c = &call{Invocation: row}
	switch row.Format {
	case store.Text:
		c.root = result.Plain(row.Result)
	case store.JSON:
		if c.root, err = result.Parse(row.Result); err != nil {
			return nil, &StoreError{"read the result of " + row.ID, err}
		}
	}
	return c, nil
}

// texts yields the strings of a tree, which may be nil.
func texts(root *result.Node) iter.Seq[*result.Node] {
	return func(yield func(*result.Node) bool) {
		if root == nil {
			return
		}
		for n := range root.All() {
			if n.Kind == result.String && !yield(n) {
				return
			}
		}
	}
}

// argumentTree reads a call's arguments as JSON, or else as text.
func argumentTree(arguments string) *result.Node {
	if n, err := result.Parse(arguments); err == nil {
		return n
	}
	return result.Plain(arguments)
}

// A session reads what one evaluation needs of the store, each row once. After a
// failure it finds nothing, and err voids whatever was concluded from that.
type session struct {
	*Gate
	name  string
	err   error
	calls map[string]*call
	heads []store.Invocation
}

func (s *session) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// call returns the invocation with an id, of any session, or nil.
func (s *session) call(ctx context.Context, id string) *call {
	c, known := s.calls[id]
	if known || s.err != nil {
		return c
	}
	row, err := s.store.Invocation(ctx, id)
	if err == nil {
		c, err = newCall(row)
		s.fail(err)
	} else if !errors.Is(err, store.ErrNotFound) {
		s.fail(&StoreError{"read " + id, err})
	}
	s.calls[id] = c
	return c
}

// rows lists the session's calls and prompts in order, without their results.
func (s *session) rows(ctx context.Context) []store.Invocation {
	if s.heads == nil {
		rows, err := s.store.Invocations(ctx, store.Filter{Session: s.name})
		if s.heads = append([]store.Invocation{}, rows...); err != nil {
			s.fail(&StoreError{"list the session's calls", err})
		}
	}
	return s.heads
}

// seen yields all that the agent was shown, the newest first.
func (s *session) seen(ctx context.Context) iter.Seq[*call] {
	return func(yield func(*call) bool) {
		rows := s.rows(ctx)
		for i := len(rows) - 1; i >= 0; i-- {
			if c := s.call(ctx, rows[i].ID); c != nil && c.root != nil && !yield(c) {
				return
			}
		}
	}
}

// idsOf lists the session's calls of a tool, or of any tool if it is "".
func (s *session) idsOf(ctx context.Context, tool string) (ids []string) {
	for _, row := range s.rows(ctx) {
		if row.Kind == store.Tool && (tool == "" || host.SameTool(tool, row.Tool)) {
			ids = append(ids, row.ID)
		}
	}
	return ids
}

// offer tells a model which calls it can cite.
func (s *session) offer(ctx context.Context) string {
	const shown = 8
	var list []string
	for _, row := range s.rows(ctx) {
		if row.Kind == store.Tool {
			list = append(list, fmt.Sprintf("%s (%s)", row.ID, row.Tool))
		}
	}
	if list == nil {
		return "this session has recorded no call: call the tool and cite its id, or drop the claim"
	}
	return "cite a call of this session, or drop the claim; the latest are " + strings.Join(list[max(0, len(list)-shown):], ", ")
}
