package transcript

import (
	"cmp"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// Message reads a message of OpenAI Chat Completions or Anthropic Messages.
func Message(b *Builder, m *rawjson.Value) bool {
	switch m.Str("role") {
	case "":
		return false
	case "tool", "function":
		failed := m.True("is_error") || m.Str("status") == "error"
		b.End(m, m.Get("tool_call_id").Text(), m.Str("name"), call.Content(m.Get("content")), failed)
	case "user":
		if Calls(b, m) {
			b.Context(m, "", Words(m.Get("content")))
		} else {
			b.Prompt(m, Words(m.Get("content")))
		}
	case "assistant":
		Calls(b, m)
		b.Say(m, m.Str("id"), lastWords(m))
	default:
		Calls(b, m)
	}
	return true
}

// Calls reads only the calls and results of a message, and reports whether it has any.
func Calls(b *Builder, m *rawjson.Value) bool {
	calls := m.Get("tool_calls")
	if calls.Kind() != 0 && calls.Kind() != '[' {
		b.Skip(calls, "tool_calls is not a list")
	}
	for _, c := range calls.Array() {
		f := cmp.Or(c.First("function", "custom"), c)
		b.Begin(c, m, c.Get("id").Text(), f.Str("name"), f.First("arguments", "input", "args"))
	}
	if f := m.First("function_call"); f != nil {
		b.Begin(f, nil, "", f.Str("name"), f.Get("arguments"))
	}
	found := callsTools(m)
	for _, block := range m.Get("content").Array() {
		kind := block.Str("type")
		found = found || isUse(kind) || isResult(kind)
		switch {
		case isUse(kind):
			b.Begin(block, m, block.Str("id"), block.Str("name"), block.Get("input"))
		case isResult(kind) && block.Str("status") != "running":
			failed := block.True("is_error") || block.Str("status") == "failed" ||
				strings.HasSuffix(block.Str("content", "type"), "_error")
			b.End(block, block.Str("tool_use_id"), "", call.Content(block.Get("content")), failed)
		}
	}
	return found
}

func callsTools(m *rawjson.Value) bool {
	return len(m.Get("tool_calls").Array()) > 0 || m.First("function_call") != nil
}

func isUse(kind string) bool { return kind == "tool_use" || strings.HasSuffix(kind, "_tool_use") }
func isResult(kind string) bool {
	return kind == "tool_result" || strings.HasSuffix(kind, "_tool_result")
}

// lastWords returns the text of a model's message that no call of its own follows.
func lastWords(m *rawjson.Value) string {
	content := m.Get("content")
	if callsTools(m) || m.Str("stop_reason") == "tool_use" || m.Str("phase") == "commentary" {
		return ""
	}
	blocks := content.Array()
	for i := len(blocks) - 1; i >= 0; i-- {
		switch kind := blocks[i].Str("type"); {
		case isUse(kind):
			return ""
		case isResult(kind):
			return textOf(blocks[i+1:])
		}
	}
	return Words(content)
}

// Words returns what is written in a message's content: a string, or a list of blocks.
func Words(content *rawjson.Value) string {
	return cmp.Or(content.Str(), textOf(content.Array()))
}

func textOf(blocks []*rawjson.Value) string {
	var texts []string
	for _, block := range blocks {
		if text := block.Str("text"); text != "" && strings.HasSuffix(block.Str("type"), "text") {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}
