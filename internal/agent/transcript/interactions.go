package transcript

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

// interaction reads a response of Gemini's Interactions API.
func interaction(b *Builder, v *rawjson.Value) bool {
	if v.Str("object") != "interaction" && v.Get("continuation_ids") == nil {
		return false
	}
	for _, step := range v.Get("steps").Array() {
		if step.Str("type") == "file_search_call" { // OpenAI has an item of this name too
			b.unseen(step, "file_search", nil)
		} else {
			b.value(step)
		}
	}
	return true
}

// interactionStep reads one of its steps. A function's call is as an item of OpenAI Responses.
func interactionStep(b *Builder, step *rawjson.Value) bool {
	switch kind := step.Str("type"); kind {
	case "user_input":
		b.Prompt(step, Words(step.Get("content")))
	case "model_output":
		modelOutput(b, step)
	case "code_execution_call":
		b.Begin(step, nil, step.Str("id"), codeTool, step.Get("arguments"))
	case "mcp_server_tool_call":
		b.Begin(step, nil, step.Str("id"), step.Str("name"), step.Get("arguments"))
	case "function_result", "code_execution_result", "mcp_server_tool_result":
		b.End(step, step.Str("call_id"), step.Str("name"), call.Content(step.Get("result")), step.True("is_error"))
	case "google_search_call", "google_maps_call", "url_context_call", "retrieval_call":
		b.unseen(step, strings.TrimSuffix(kind, "_call"), step.Get("arguments"))
	default:
		return false
	}
	return true
}

func modelOutput(b *Builder, step *rawjson.Value) {
	b.Say(step, "", Words(step.Get("content")))
	for _, block := range step.Get("content").Array() {
		text := block.Str("text")
		for _, a := range block.Get("annotations").Array() {
			// The offsets count bytes, and span the claim.
			to := min(number(a.Get("end_index")), len(text))
			claim := text[min(number(a.Get("start_index")), to):to]
			if name := a.First("url", "document_uri", "file_name").Str(); name != "" {
				b.cite(claim, retrieval.Citation{Names: []string{name}, Unsure: true})
			}
		}
	}
}
