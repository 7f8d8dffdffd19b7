package transcript

import (
	"cmp"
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
			failed = failed || nonzero(step.Get("outcome", "exit_code")) || step.Str("outcome", "type") == "timeout"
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

func nonzero(code *rawjson.Value) bool { return code.Kind() != 0 && code.Text() != "0" }

// codexRow reads a row of a Codex rollout.
func (r *reader) codexRow(kind string, payload *rawjson.Value) {
	switch kind {
	case "session_meta":
		r.known, r.session = true, payload.First("session_id", "id").Str()
	case "response_item":
		r.known = true
		r.item(payload.Str("type"), payload)
	case "event_msg":
		if item := payload.Get("item"); payload.Str("type") == "item_completed" && item.Str("id") != "" {
			r.repeats[item.Str("id")] = item
		}
	default:
		return
	}
	r.codex = true
}

// applyRepeats takes Codex's wrapping off results, and learns from its second
// account of each call whether that failed.
func (r *reader) applyRepeats() {
	if !r.codex {
		return
	}
	uses := map[string]int{}
	for _, e := range r.entries {
		uses[e.ID]++
	}
	for _, e := range r.entries {
		var failed bool
		e.Result, failed = codexOutput(e.Result)
		e.Failed = e.Failed || failed
		if item := r.repeats[e.ID]; item != nil && uses[e.ID] == 1 {
			e.Failed = e.Failed || item.Str("status") == "failed" || nonzero(item.Get("exit_code")) || item.True("result", "isError")
			if result := item.First("result", "aggregated_output"); result != nil && (!e.answered || result.Kind() == '{') {
				if e.Result, e.answered = result.Text(), true; result.Kind() == '{' {
					e.Result = call.MCP(result, true)
				}
			}
		}
	}
}

// codexOutput returns a result without the header of times and exit code. The
// header of a failed command stays, being all there is to cite of the failure.
func codexOutput(result string) (output string, failed bool) {
	if old, err := rawjson.Parse([]byte(result)); err == nil && old.Get("metadata", "exit_code") != nil && old.Get("output") != nil {
		return old.Str("output"), nonzero(old.Get("metadata", "exit_code"))
	}
	header, output, ok := strings.Cut(result, "\nOutput:\n")
	if !ok || len(header) > 400 || !strings.Contains(header, "Wall time") {
		return result, false
	}
	for line := range strings.SplitSeq(header, "\n") {
		for _, label := range []string{"Process exited with code ", "Exit code: "} {
			if code, ok := strings.CutPrefix(line, label); ok && cmp.Or(code, "0") != "0" {
				return line + "\n" + output, true
			}
		}
	}
	return output, false
}
