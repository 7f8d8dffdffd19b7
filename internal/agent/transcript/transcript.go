// Package transcript finds the tool calls in a saved run of an agent.
//
// A file is one JSON value or a sequence of them. Each is known by its own shape,
// so a list of messages, a request that holds one, and a log with a message on
// each line all read alike. Shapes that are not known are passed over.
package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A Transcript is what a file says of tool calls.
type Transcript struct {
	// Calls are in the order in which they were made.
	Calls []call.Call
	// Unanswered counts the calls left out because the file ends before their result.
	Unanswered int
}

// errFormat returns the cause for JSON that is no transcript.
func errFormat() error {
	formats := append([]string{"OpenAI Chat Completions or Responses", "Anthropic Messages"}, host.Importable()...)
	return fmt.Errorf("it is not a transcript of %s, nor an OTLP JSON trace", wording.Or(formats))
}

// Parse reads a transcript. An error names the line, and then nothing is returned.
func Parse(text []byte) (*Transcript, error) {
	values, err := rawjson.Sequence(text)
	if err != nil {
		return nil, err
	}
	if len(values) == 0 {
		return nil, errors.New("it is empty")
	}
	r := &reader{open: map[string][]*entry{}, accounts: map[string]*rawjson.Value{}, rows: map[string]bool{}}
	for _, v := range values {
		r.known = r.known || v.Kind() == '[' && len(v.Items()) == 0
		r.value(v)
	}
	if r.err != nil {
		return nil, r.err
	}
	if !r.known {
		return nil, errFormat()
	}
	r.amend()
	slices.SortStableFunc(r.entries, func(a, b *entry) int { return cmp.Compare(a.began, b.began) })
	t := &Transcript{}
	for _, e := range r.entries {
		if e.answered {
			t.Calls = append(t.Calls, e.Call)
		} else {
			t.Unanswered++
		}
	}
	return t, nil
}

type entry struct {
	call.Call
	answered bool
	turn     *rawjson.Value // the message that made it, if that may make several
	began    uint64         // a trace lists its spans as they end
}

type reader struct {
	entries  []*entry
	open     map[string][]*entry       // the unanswered calls with each id
	accounts map[string]*rawjson.Value // a host's second account of each call
	rows     map[string]bool           // rows and spans met, which a file may repeat
	session  string
	known    bool
	host     *host.Host // whose own log this is, if it is one
	err      error
}

func (r *reader) fail(v *rawjson.Value, cause string) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s", v.Line(), cause)
	}
}

func (r *reader) value(v *rawjson.Value) {
	if row, from := host.ReadRow(v); from != nil {
		r.row(row, from)
		return
	}
	switch kind := v.Str("type"); {
	case v.Kind() == '[':
		for _, item := range v.Items() {
			r.value(item)
		}
	case v.First("resourceSpans", "resource_spans") != nil:
		r.trace(v)
	case v.Str("role") != "":
		r.message(v)
	case strings.HasSuffix(kind, "_call") || strings.HasSuffix(kind, "_call_output"):
		r.item(kind, v)
	case kind == "" || v.Get("messages") != nil:
		r.known = r.known || v.Get("messages").Kind() == '[' && len(v.Get("messages").Items()) == 0
		for _, key := range []string{"request", "messages", "input", "response", "output", "items", "data", "choices", "message"} {
			if inner := v.Get(key); inner != nil {
				r.value(inner)
			}
		}
	}
}

// again reports whether a row with this id has been read.
func (r *reader) again(id string) bool {
	met := r.rows[id]
	r.rows[id] = id != ""
	return met
}

// begin notes a call, whose result is yet to come.
func (r *reader) begin(at *rawjson.Value, id, tool string, args *rawjson.Value) *entry {
	r.known = true
	if tool == "" {
		r.fail(at, "a tool call has no name")
	}
	e := &entry{Call: call.Call{Session: r.session, ID: id, Tool: tool, Args: call.Args(args)}}
	r.entries, r.open[id] = append(r.entries, e), append(r.open[id], e)
	return e
}

// end gives a result to the latest unanswered call with its id. The call may have
// been trimmed from the history, and then the result stands alone.
func (r *reader) end(at *rawjson.Value, id, tool, result string, failed bool) *entry {
	if len(r.open[id]) == 0 {
		if id == "" && tool == "" {
			r.fail(at, "a tool result names no call")
		}
		r.begin(at, id, cmp.Or(tool, "unknown"), nil)
	}
	open := r.open[id]
	i := len(open) - 1
	for j, e := range open {
		if e.Tool == tool {
			i = j
		}
	}
	// Calls made together under one id are answered in order.
	for i > 0 && open[i-1].turn == open[i].turn && open[i].turn != nil && (tool == "" || open[i-1].Tool == tool) {
		i--
	}
	e := open[i]
	r.open[id] = slices.Delete(open, i, i+1)
	e.Result, e.Failed, e.answered = result, failed, true
	return e
}
