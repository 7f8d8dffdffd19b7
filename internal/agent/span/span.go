// Package span reads the spans of OTLP JSON: which are calls of tools or retrievers, and whose. It knows the
// GenAI conventions of OpenTelemetry, those of OpenInference, and the Vercel AI SDK's.
package span

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

// A Head is what is known of a span without reading its call.
type Head struct {
	Link
	Trace  string
	Began  uint64
	IsCall bool
}

// ReadHead reads the place of a span in its trace.
func ReadHead(span *rawjson.Value) (Head, error) {
	if span.Kind() != '{' {
		return Head{}, errors.New("a span is not an object")
	}
	a := attributesOf(span)
	tool, isCall := toolOf(span, a)
	h := Head{
		Link:  Link{ID: idOf(span, "spanId", "span_id"), Parent: idOf(span, "parentSpanId", "parent_span_id"), Session: a.session()},
		Trace: idOf(span, "traceId", "trace_id"), IsCall: isCall,
	}
	h.Root = h.Parent == "" && !isCall
	h.Began, _ = strconv.ParseUint(span.First("startTimeUnixNano", "start_time_unix_nano").Text(), 10, 64)
	if isCall && tool == "" {
		h.IsCall = false
		return h, errors.New("a tool span has no name")
	}
	return h, nil
}

// idOf reads an id. Hex may be in either case, and one of all zeros is none.
func idOf(span *rawjson.Value, keys ...string) string {
	id := span.First(keys...).Str()
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return strings.ToLower(id)
}

func toolOf(span *rawjson.Value, a attributes) (tool string, isCall bool) {
	if a.isRetriever() {
		return retrieval.Tool, true
	}
	name := span.Str("name")
	if name == "ai.toolCall" || a.text("ai.operationId") == "ai.toolCall" {
		return a.text("gen_ai.tool.name", "tool.name", "ai.toolCall.name"), true
	}
	if name == "execute_tool" {
		return cmp.Or(a.text("gen_ai.tool.name", "tool.name"), result.UnknownTool), true
	}
	name, named := strings.CutPrefix(name, "execute_tool ")
	isCall = named || a.text("gen_ai.operation.name") == "execute_tool" || a.text("openinference.span.kind") == "TOOL"
	return cmp.Or(a.text("gen_ai.tool.name", "tool.name"), name), isCall
}

// ReadCall reads a span whose head says that it is a call. The call has no session yet.
func ReadCall(span *rawjson.Value) call.Call {
	a := attributesOf(span)
	var c call.Call
	if a.isRetriever() {
		c = a.retrieved()
	} else {
		result := a.first("gen_ai.tool.call.result", "output.value", "ai.toolCall.result")
		c.Args = call.Args(a.first("gen_ai.tool.call.arguments", "input.value", "ai.toolCall.args"))
		c.Result = result.Text()
		c.Uncaptured = result == nil
	}
	c.ID = span.Str("spanId") + a.text("gen_ai.tool.call.id", "tool.id")
	c.Tool, _ = toolOf(span, a)
	code := span.Get("status", "code").Text()
	c.Failed = a.text("error.type") != "" || code == "2" || code == "STATUS_CODE_ERROR"
	if message := span.Str("status", "message"); c.Failed && c.Uncaptured && message != "" {
		c.Result = message
		c.Uncaptured = false
	}
	return c
}

// SessionOf returns the session that a resource names, or "".
func SessionOf(resource *rawjson.Value) string { return attributesOf(resource).session() }
