package transcript

import (
	"cmp"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// message reads a message of OpenAI Chat Completions or Anthropic Messages.
func (r *reader) message(m *rawjson.Value) {
	r.known = true
	if role := m.Str("role"); role == "tool" || role == "function" {
		r.end(m, m.Get("tool_call_id").Text(), m.Str("name"), call.Content(m.Get("content")), m.True("is_error") || m.Str("status") == "error")
		return
	}
	calls := m.Get("tool_calls")
	if calls.Kind() != 0 && calls.Kind() != '[' {
		r.fail(calls, "tool_calls is not a list")
	}
	for _, c := range calls.Array() {
		f := cmp.Or(c.First("function", "custom"), c)
		r.begin(c, c.Get("id").Text(), f.Str("name"), f.First("arguments", "input", "args")).turn = m
	}
	if f := m.First("function_call"); f != nil {
		r.begin(f, "", f.Str("name"), f.Get("arguments"))
	}
	for _, block := range m.Get("content").Array() {
		switch kind := block.Str("type"); {
		case kind == "tool_use" || strings.HasSuffix(kind, "_tool_use"):
			r.begin(block, block.Str("id"), block.Str("name"), block.Get("input")).turn = m
		case block.Str("status") == "running":
		case kind == "tool_result" || strings.HasSuffix(kind, "_tool_result"):
			failed := block.True("is_error") || block.Str("status") == "failed" || strings.HasSuffix(block.Str("content", "type"), "_error")
			r.end(block, block.Str("tool_use_id"), "", call.Content(block.Get("content")), failed)
		}
	}
}
