// Package proxy stands between an MCP client and a server on stdio.
//
// Lines pass as they came, whatever the revision of the protocol, with two
// exceptions. The final result of a tool call gains a receipt: as a text block,
// and as a key of its structured content, since each host shows the model only one
// of the two. And output schemas are amended to allow that key.
package proxy

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// A Recorder stores a call and returns its receipt, or "" if it could not.
type Recorder func(call.Call) (receipt string)

// A Relay is the state of one connection.
type Relay struct {
	record Recorder

	mu      sync.Mutex
	pending map[string]*request // by id
	asked   int
	client  string // its name for itself

	// Only the server's side uses these.
	tasks  map[string]*request // the tool call behind each task
	closed map[string]bool     // tools whose output schema has no room for a receipt
}

type request struct {
	id        string // as written
	order     int
	method    string
	task      string
	call      call.Call
	textOnly  bool
	cancelled bool
	receipt   string
}

// New returns a relay that hands final results to record.
func New(record Recorder) *Relay {
	return &Relay{record: record, pending: map[string]*request{}, tasks: map[string]*request{}, closed: map[string]bool{}}
}

// Requests copies what the client says to the server, until either is gone.
func (r *Relay) Requests(server io.Writer, client io.Reader) error {
	return relay(server, client, r.fromClient)
}

// Responses copies what the server says to the client, until either is gone.
func (r *Relay) Responses(client io.Writer, server io.Reader) error {
	return relay(client, server, r.fromServer)
}

func relay(to io.Writer, from io.Reader, visit func(message *rawjson.Value) rawjson.Edits) error {
	for in := bufio.NewReaderSize(from, 64<<10); ; {
		line, end := in.ReadBytes('\n')
		// Windows programs start a stream with a byte order mark.
		message := bytes.TrimPrefix(line, []byte("\uFEFF"))
		v, err := rawjson.Parse(message)
		messages := v.Array() // a batch
		if err == nil && v.Kind() == '{' {
			messages = []*rawjson.Value{v}
		}
		var edits rawjson.Edits
		for _, m := range messages {
			edits = append(edits, visit(m)...)
		}
		if len(edits) > 0 {
			line = slices.Concat(line[:len(line)-len(message)], edits.Apply(message))
		}
		if end != nil && len(line) > 0 && !bytes.HasSuffix(line, []byte("\n")) {
			line = append(line, '\n') // so that what we say next is not taken for the rest of it
		}
		if len(line) > 0 {
			if _, err := to.Write(line); err != nil {
				return err
			}
		}
		if end != nil {
			return nil //nolint:nilerr // a broken input is an ended one
		}
	}
}

// Abandon answers each request that the server never will with an error.
func (r *Relay) Abandon(client io.Writer, cause string) {
	r.mu.Lock()
	left := slices.SortedFunc(maps.Values(r.pending), func(a, b *request) int { return a.order - b.order })
	clear(r.pending)
	r.mu.Unlock()
	for _, q := range left {
		if !q.cancelled {
			fmt.Fprintf(client, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32000,"message":%s}}`+"\n", q.id, rawjson.Quote(cause))
		}
	}
}

// key tells the id 1 from "1", and not one spelling of a string from another.
func key(id *rawjson.Value) string { return string(id.Kind()) + id.Text() }

func (r *Relay) fromClient(m *rawjson.Value) rawjson.Edits {
	method, id, params := m.Str("method"), m.First("id"), m.Get("params")
	r.mu.Lock()
	defer r.mu.Unlock()
	if method == "notifications/cancelled" {
		if q := r.pending[key(params.Get("requestId"))]; q != nil {
			q.cancelled = true
		}
	}
	if method == "" || id == nil {
		return nil
	}
	r.asked++
	r.client = cmp.Or(params.Str("clientInfo", "name"), params.Str("_meta", "io.modelcontextprotocol/clientInfo", "name"), r.client)
	q := &request{id: string(id.Raw()), order: r.asked, method: method, task: params.Str("taskId")}
	if method == "tools/call" {
		q.textOnly = host.ShowsOnlyText(r.client)
		q.call = call.Call{Session: params.Str("_meta", "sessionId"), Tool: params.Str("name"), Args: call.Args(params.Get("arguments"))}
	}
	r.pending[key(id)] = q
	return nil
}

func (r *Relay) fromServer(m *rawjson.Value) rawjson.Edits {
	if m.Get("method") != nil { // the server's own requests have ids of their own
		return nil
	}
	r.mu.Lock()
	q := r.pending[key(m.Get("id"))]
	delete(r.pending, key(m.Get("id")))
	r.mu.Unlock()
	if q == nil {
		return nil
	}
	result, origin := m.Get("result"), r.tasks[q.task]
	switch {
	case q.method == "tools/list":
		return r.amendTools(result)
	case q.method == "tools/call":
		return r.finish(q, m)
	case q.method == "tasks/result" && origin != nil:
		return r.finish(origin, m)
	case q.method == "tasks/get" && origin != nil && (result.Str("status") == "completed" || result.Str("status") == "failed"):
		return r.finish(origin, result)
	}
	return nil
}

// finish records the result or error in reply, if it is the call's last word. A
// task's result may be fetched many times, and is recorded once.
func (r *Relay) finish(q *request, reply *rawjson.Value) rawjson.Edits {
	result, c := reply.Get("result"), q.call
	kind := result.Str("resultType")
	switch handle := result.Get("task"); {
	case c.Tool == "":
		return nil
	case reply.First("error") != nil:
		c.Result, c.Failed = string(reply.Get("error").Raw()), true
	case handle.Str("taskId") != "":
		r.tasks[handle.Str("taskId")] = q
		return nil
	case result.Str("taskId") != "" && (kind == "task" || result.Get("content") == nil):
		r.tasks[result.Str("taskId")] = q
		return nil
	case result.Kind() != '{' || kind != "" && kind != "complete":
		return nil
	default:
		c.Result, c.Failed = said(result, q.textOnly), result.True("isError")
	}
	if q.receipt == "" {
		q.receipt = r.record(c)
	}
	if q.receipt == "" || result.Kind() != '{' {
		return nil
	}
	return r.stamp(c.Tool, result, q.receipt)
}

// said returns what is recorded of a result. Few clients are known to show only its
// text or only its structured content, so prose that the latter lacks is kept too.
func said(result *rawjson.Value, textOnly bool) string {
	structured := result.Get("structuredContent")
	if textOnly || len(structured.Items()) == 0 {
		return call.MCP(result, !textOnly)
	}
	texts, _ := call.Blocks(result.Get("content"))
	prose := slices.DeleteFunc(texts, func(text string) bool {
		_, err := rawjson.Parse([]byte(text))
		return err == nil || text == call.Media || slices.ContainsFunc(structured.Items(), func(v *rawjson.Value) bool { return v.Str() == text })
	})
	if len(prose) == 0 || structured.Kind() != '{' {
		return call.MCP(result, true)
	}
	return call.Join(append([]string{string(structured.Raw())}, prose...))
}
