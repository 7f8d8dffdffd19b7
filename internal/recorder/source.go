package recorder

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// Open returns a recorded call as a source for the resolver, whatever its
// session. It is a [cite.Opener].
func (rec *Recorder) Open(ctx context.Context, pin cite.Pin) (cite.Source, error) {
	row, err := rec.row(ctx, pin.Invocation)
	if errors.Is(err, ErrUnknownInvocation) {
		return nil, Unrecorded(pin.Invocation)
	}
	if err != nil {
		return nil, err
	}
	c, err := session.NewCall(row)
	if err != nil {
		return nil, err
	}
	return rec.Source(c)
}

// Unrecorded is the fault of citing, outside an answer, a call that is not in
// the store. It may well be in another machine's.
func Unrecorded(id string) *cite.Fault {
	return &cite.Fault{Reason: cite.SourceUnavailable, Message: "there is no record here of the tool call " + id, Hint: "SAYSWHO_STORE names another store"}
}

// Source returns a call's result as a source for the resolver.
func (rec *Recorder) Source(c *session.Call) (cite.Source, error) {
	if c.Root == nil {
		return nil, &cite.Fault{Reason: cite.SourceUnavailable, Message: "no result was captured for " + c.ID, Hint: "call the tool again, and cite that call"}
	}
	return &recording{Call: c, elements: rec.Pages}, nil
}

// A recording is a call's result as a source, which selects by JSON path. The
// resolver knows it by its methods, and matches it by its structure.
type recording struct {
	*session.Call
	elements Pages
	finder   result.Finder
}

func (r *recording) Result() (string, *result.Node, *result.Finder) { return r.ID, r.Root, &r.finder }

func (r *recording) Select(ctx context.Context, where cite.Selector) ([]cite.Passage, error) {
	if page := r.Page(where); page != nil {
		return page.Select(ctx, where)
	}
	nodes, err := r.Nodes(where)
	var passages []cite.Passage
	for _, n := range nodes {
		passages = append(passages, cite.Passage{At: cite.Location{Invocation: r.ID, JSONPath: n.Path()}, Text: n.Text(), Kind: cite.Recorded})
	}
	return passages, err
}

func (r *recording) Page(where cite.Selector) cite.Source {
	if where.Element == (cite.Element{}) || r.elements == nil {
		return nil
	}
	return r.elements(r.Call.Result)
}

func (r *recording) Nodes(where cite.Selector) ([]*result.Node, error) {
	if where.Lines != nil || where.Anchor != "" || where.Element != (cite.Element{}) {
		return nil, r.fault(cite.Malformed, r.ID+" is a tool call, and its parts are named by JSON path")
	}
	nodes, err := r.Root.Select(cmp.Or(where.JSONPath, "$"))
	if err != nil {
		return nil, r.fault(cite.Malformed, fmt.Sprintf("%q is not a JSON path: %v", wording.Clip(where.JSONPath, 200), err))
	}
	if len(nodes) == 0 {
		return nil, r.fault(cite.BadRange, fmt.Sprintf("the result of %s has nothing at %s", r.ID, where.JSONPath))
	}
	return nodes, nil
}

// fault offers the paths that can be cited.
func (r *recording) fault(reason cite.Reason, message string) *cite.Fault {
	refs := r.Root.Refs()
	hint := "cite the path " + refs[0].Path()
	if len(refs) > 1 {
		hint = fmt.Sprintf("cite a path that the result has, from %s to %s", refs[0].Path(), refs[len(refs)-1].Path())
	}
	return &cite.Fault{Reason: reason, Message: message, Hint: hint}
}
