package transcript

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// A trace reads the tool spans of OTLP JSON, by the GenAI conventions of OpenTelemetry
// or by those of OpenInference. Spans are listed as they end, so it holds them all.
type trace struct {
	spans []toolSpan
	// met has the spans that were read, since an exporter that retries sends one twice.
	met map[string]bool
}

type toolSpan struct {
	call.Call
	line  int
	began uint64
}

func (t *trace) Read(b *Builder, v *rawjson.Value) bool {
	resources := v.First("resourceSpans", "resource_spans")
	if resources == nil {
		return false
	}
	if resources.Kind() != '[' {
		b.Skip(resources, resources.Name+" is not a list")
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
		t.span(b, span, sessions[span.Str("traceId")])
	}
	return true
}

func (t *trace) span(b *Builder, span *rawjson.Value, session string) {
	a := attributesOf(span)
	name, named := strings.CutPrefix(span.Str("name"), "execute_tool ")
	if !named && a.text("gen_ai.operation.name") != "execute_tool" && a.text("openinference.span.kind") != "TOOL" {
		return
	}
	c := call.Call{
		Session:    cmp.Or(a.session(), session),
		ID:         span.Str("spanId") + a.text("gen_ai.tool.call.id", "tool.id"),
		Tool:       cmp.Or(a.text("gen_ai.tool.name", "tool.name"), name),
		Args:       call.Args(a.first("gen_ai.tool.call.arguments", "input.value")),
		Result:     a.text("gen_ai.tool.call.result", "output.value"),
		Uncaptured: a.first("gen_ai.tool.call.result", "output.value") == nil,
	}
	if c.Tool == "" {
		b.Skip(span, "a tool span has no name")
		return
	}
	code := span.Get("status", "code").Text()
	c.Failed = a.text("error.type") != "" || code == "2" || code == "STATUS_CODE_ERROR"
	if message := span.Str("status", "message"); c.Failed && c.Uncaptured && message != "" {
		c.Result, c.Uncaptured = message, false
	}
	if span.Str("spanId") != "" && t.met[string(span.Raw())] {
		return
	}
	t.met[string(span.Raw())] = true
	began, _ := strconv.ParseUint(span.First("startTimeUnixNano", "start_time_unix_nano").Text(), 10, 64)
	t.spans = append(t.spans, toolSpan{c, b.file.values.lineOf(span), began})
}

// finish makes a run of each session.
func (t *trace) finish(b *Builder) {
	slices.SortStableFunc(t.spans, func(p, q toolSpan) int { return cmp.Compare(p.began, q.began) })
	var sessions []string
	spansOf := map[string][]toolSpan{}
	for _, span := range t.spans {
		if spansOf[span.Session] == nil {
			sessions = append(sessions, span.Session)
		}
		spansOf[span.Session] = append(spansOf[span.Session], span)
	}
	for _, session := range sessions {
		b.EndRun()
		b.run.Session = session
		for _, span := range spansOf[session] {
			e := b.newEntry(Call, span.line, "")
			e.Call = span.Call
			b.entries = append(b.entries, e)
		}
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
