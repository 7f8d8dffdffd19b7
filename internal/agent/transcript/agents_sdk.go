package transcript

import (
	"cmp"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// agentsSDK reads what the OpenAI Agents SDK has beyond the items of Responses: a run's
// state, its items, the spans of its own traces, and the items as JavaScript spells them.
func agentsSDK(b *Builder, v *rawjson.Value) bool {
	if state := v.Get("state"); state.Get("generatedItems") != nil {
		v = state // this is how a run's whole result is written
	}
	if items := v.First("generatedItems", "generated_items"); items != nil {
		b.EndRun()
		b.Prompt(v, v.First("originalInput", "original_input").Str())
		b.envelope(v, "originalInput original_input "+items.Name)
		return true
	}
	if item := v.First("rawItem", "raw_item"); item != nil {
		b.value(item)
		return true
	}
	switch kind := v.Str("type"); {
	case kind == "function_call" && v.Get("callId") != nil:
		return Item(b, v)
	case kind == "function_call_result":
		agentsResult(b, v)
	case kind == "hosted_tool_call":
		hostedCall(b, v)
	case v.Str("object") == "trace.span":
		agentsSpan(b, v)
	default:
		return false
	}
	return true
}

func agentsResult(b *Builder, v *rawjson.Value) {
	output := v.Get("output")
	result := call.Parts(output)
	switch output.Str("type") {
	case "text":
		result = output.Str("text")
	case "image", "file":
		result = call.Media
	}
	// The SDK tells of an exception only in these words.
	failed := strings.HasPrefix(result, "An error occurred while running the tool.")
	b.End(v, v.Str("callId"), v.Str("name"), result, failed)
}

// hostedCall reads a call that the provider ran. The SDK keeps the item of Responses
// inside, less its output.
func hostedCall(b *Builder, v *rawjson.Value) {
	item := v.Get("providerData")
	output := v.First("output")
	if output == nil {
		Item(b, item)
		return
	}
	tool := cmp.Or(item.Str("name"), strings.TrimSuffix(v.Str("name"), "_call"))
	b.Begin(v, nil, v.Str("id"), tool, cmp.Or(v.First("arguments"), item.First("arguments", "code")))
	b.End(v, v.Str("id"), tool, output.Text(), v.Str("status") == "failed" || item.First("error") != nil)
}

func agentsSpan(b *Builder, span *rawjson.Value) {
	data := span.Get("span_data")
	if data.Str("type") != "function" {
		return
	}
	b.Enter(span.Str("trace_id"))
	id := span.Str("id")
	b.Begin(span, nil, id, data.Str("name"), data.Get("input"))
	output := data.Get("output").Text()
	// A trace may leave results out, and then has an empty one.
	b.End(span, id, "", output, span.First("error") != nil).Uncaptured = output == ""
}
