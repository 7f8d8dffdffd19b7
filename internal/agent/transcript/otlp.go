package transcript

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// trace reads the tool spans of OTLP JSON, by the GenAI conventions of
// OpenTelemetry or by those of OpenInference.
func (r *reader) trace(v *rawjson.Value) {
	r.known = true
	resources := v.First("resourceSpans", "resource_spans")
	if resources.Kind() != '[' {
		r.fail(resources, resources.Name+" is not a list")
	}
	var spans []*rawjson.Value
	sessions := map[string]string{} // often only the root span of a trace names it
	for _, resource := range resources.Array() {
		shared := attributesOf(resource.Get("resource")).session()
		for _, scope := range resource.First("scopeSpans", "scope_spans").Array() {
			for _, span := range scope.Get("spans").Array() {
				spans = append(spans, span)
				sessions[span.Str("traceId")] = cmp.Or(sessions[span.Str("traceId")], attributesOf(span).session(), shared)
			}
		}
	}
	for _, span := range spans {
		r.span(span, sessions[span.Str("traceId")])
	}
}

func (r *reader) span(span *rawjson.Value, session string) {
	a := attributesOf(span)
	name, named := strings.CutPrefix(span.Str("name"), "execute_tool ")
	if !named && a.text("gen_ai.operation.name") != "execute_tool" && a.text("openinference.span.kind") != "TOOL" {
		return
	}
	e := &entry{answered: true, Call: call.Call{
		Session:    cmp.Or(a.session(), session),
		ID:         span.Str("spanId") + a.text("gen_ai.tool.call.id", "tool.id"),
		Tool:       cmp.Or(a.text("gen_ai.tool.name", "tool.name"), name),
		Args:       call.Args(a.first("gen_ai.tool.call.arguments", "input.value")),
		Result:     a.text("gen_ai.tool.call.result", "output.value"),
		Uncaptured: a.first("gen_ai.tool.call.result", "output.value") == nil,
	}}
	if e.Tool == "" {
		r.fail(span, "a tool span has no name")
	}
	code := span.Get("status", "code").Text()
	e.Failed = a.text("error.type") != "" || code == "2" || code == "STATUS_CODE_ERROR"
	if message := span.Str("status", "message"); e.Failed && e.Uncaptured && message != "" {
		e.Result, e.Uncaptured = message, false
	}
	e.began, _ = strconv.ParseUint(span.First("startTimeUnixNano", "start_time_unix_nano").Text(), 10, 64)
	// An exporter that retries sends a span twice.
	if span.Str("spanId") == "" || !r.again(string(span.Raw())) {
		r.entries = append(r.entries, e)
	}
}

// attributes holds the AnyValue under each key.
type attributes map[string]*rawjson.Value

func attributesOf(v *rawjson.Value) attributes {
	a := attributes{}
	for _, pair := range v.Get("attributes").Array() {
		a[pair.Str("key")] = pair.Get("value")
	}
	return a
}

func (a attributes) session() string { return a.text("gen_ai.conversation.id", "session.id") }

func (a attributes) text(keys ...string) string { return a.first(keys...).Text() }

// first returns the first of these attributes that is there, as plain JSON.
func (a attributes) first(keys ...string) *rawjson.Value {
	for _, key := range keys {
		if v, err := rawjson.Parse([]byte(plain(a[key]))); err == nil && v.Kind() != 0 {
			return v
		}
	}
	return nil
}

// plain returns the JSON that an AnyValue stands for.
func plain(v *rawjson.Value) string {
	if v.Kind() != '{' || len(v.Items()) == 0 {
		return "null"
	}
	var parts []string
	switch inner := v.Items()[0]; inner.Name {
	case "kvlistValue", "kvlist_value":
		for _, pair := range inner.Get("values").Array() {
			parts = append(parts, rawjson.Quote(pair.Str("key"))+":"+plain(pair.Get("value")))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case "arrayValue", "array_value":
		for _, element := range inner.Get("values").Array() {
			parts = append(parts, plain(element))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case "intValue", "int_value":
		if n, err := strconv.ParseInt(inner.Text(), 10, 64); err == nil {
			return strconv.FormatInt(n, 10)
		}
	}
	return string(v.Items()[0].Raw())
}
