package transcript

import (
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

// Item reads an item of OpenAI Responses.
func Item(b *Builder, v *rawjson.Value) bool {
	kind := v.Str("type")
	id := v.First("call_id", "callId", "id").Str()
	failed := v.Str("status") == "failed"
	switch kind {
	case "function_call", "custom_tool_call":
		name := v.Str("name")
		if space := v.Str("namespace"); space != "" && name != "" {
			name = strings.TrimSuffix(space, "__") + "__" + name
		}
		b.Begin(v, nil, id, name, v.First("arguments", "input"))
	case "function_call_output", "custom_tool_call_output":
		if v.Str("call_id") == "" {
			id = b.latestWaiting(v.Str("name"))
		}
		b.End(v, id, v.Str("name"), call.Parts(v.Get("output")), failed)
	case "shell_call", "local_shell_call", "apply_patch_call":
		b.Begin(v, nil, id, strings.TrimSuffix(kind, "_call"), v.First("action", "operation"))
	case "shell_call_output", "local_shell_call_output", "apply_patch_call_output":
		result := v.Get("output").Str()
		for _, step := range v.Get("output").Array() {
			result = call.Lines(result, step.Str("stdout"), step.Str("stderr"))
			failed = failed || call.Nonzero(step.Get("outcome").First("exit_code", "exitCode")) || step.Str("outcome", "type") == "timeout"
		}
		b.End(v, id, strings.TrimSuffix(kind, "_call_output"), result, failed)
	case "mcp_call":
		b.Begin(v, nil, id, v.Str("name"), v.Get("arguments"))
		if result := v.First("error", "output"); result != nil {
			b.End(v, id, "", result.Text(), failed || result.Name == "error")
		} else if status := v.Str("status"); status != "in_progress" && status != "calling" {
			b.End(v, id, "", "", failed).Uncaptured = true // a history may leave it to the provider
		}
	case "program", "computer_call", "tool_search_call":
		b.Begin(v, nil, v.Str("call_id"), strings.TrimSuffix(kind, "_call"), v.First("code", "action", "actions", "arguments"))
	case "program_output":
		b.End(v, id, "program", v.Get("result").Text(), failed)
	case "computer_call_output":
		b.End(v, id, "computer", call.Media, failed)
	case "tool_search_output":
		b.End(v, v.Str("call_id"), "tool_search", v.Get("tools").Text(), failed)
	case "image_generation_call":
		b.End(v, id, "image_generation", call.Media, failed)
	case "x_search_call":
		b.unseen(v, "x_search", v.Get("arguments"))
	case "file_search_call", "web_search_call", "code_interpreter_call":
		b.Begin(v, nil, id, strings.TrimSuffix(kind, "_call"), v.First("queries", "action", "code"))
		results := v.First("results", "outputs")
		c := b.End(v, id, "", results.Text(), failed)
		if pages := pagesOf(v.Get("action")); results == nil && pages != nil {
			c.Result = retrieval.Result(pages)
		}
		c.Uncaptured = c.Result == ""
	default:
		return false
	}
	return true
}

// pagesOf returns the addresses that a search of the web went to, if the item tells.
func pagesOf(action *rawjson.Value) []gate.Source {
	if url := action.Str("url"); url != "" {
		return []gate.Source{{URL: url}}
	}
	return sourcesOf(action.Get("sources"))
}
