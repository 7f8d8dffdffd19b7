package transcript

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// item reads an item of OpenAI Responses.
func (r *reader) item(kind string, v *rawjson.Value) {
	id, failed := v.First("call_id", "id").Str(), v.Str("status") == "failed"
	switch kind {
	case "function_call", "custom_tool_call":
		name := v.Str("name")
		if space := v.Str("namespace"); space != "" && name != "" {
			name = strings.TrimSuffix(space, "__") + "__" + name
		}
		r.begin(v, id, name, v.First("arguments", "input"))
	case "function_call_output", "custom_tool_call_output":
		if id = v.Str("call_id"); id == "" {
			id = r.latestOpen(v.Str("name"))
		}
		r.end(v, id, v.Str("name"), call.Content(v.Get("output")), failed)
	case "shell_call", "local_shell_call", "apply_patch_call":
		r.begin(v, id, strings.TrimSuffix(kind, "_call"), v.First("action", "operation"))
	case "shell_call_output", "local_shell_call_output", "apply_patch_call_output":
		result := v.Get("output").Str()
		for _, step := range v.Get("output").Array() {
			result = call.Lines(result, step.Str("stdout"), step.Str("stderr"))
			failed = failed || call.Nonzero(step.Get("outcome", "exit_code")) || step.Str("outcome", "type") == "timeout"
		}
		r.end(v, id, strings.TrimSuffix(kind, "_call_output"), result, failed)
	case "mcp_call":
		r.begin(v, id, v.Str("name"), v.Get("arguments"))
		if result := v.First("error", "output"); result != nil {
			r.end(v, id, "", result.Text(), failed || result.Name == "error")
		}
	case "file_search_call", "web_search_call", "code_interpreter_call":
		r.begin(v, id, strings.TrimSuffix(kind, "_call"), v.First("queries", "action", "code"))
		results := v.First("results", "outputs")
		r.end(v, id, "", results.Text(), failed).Uncaptured = results == nil
	}
}

// latestOpen returns the id of the latest unanswered call, of a tool if one is named.
func (r *reader) latestOpen(tool string) string {
	for i := len(r.entries) - 1; i >= 0; i-- {
		if e := r.entries[i]; !e.answered && (tool == "" || e.Tool == tool) {
			return e.ID
		}
	}
	return ""
}
