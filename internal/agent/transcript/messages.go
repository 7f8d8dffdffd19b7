package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// Message reads a message of OpenAI Chat Completions or Anthropic Messages.
func Message(b *Builder, m *rawjson.Value) bool {
	switch role := m.Str("role"); role {
	case "":
		return false
	case "tool", "function":
		toolMessage(b, m)
	case "user":
		userMessage(b, m)
	case "assistant":
		modelMessage(b, m)
	default:
		if !Calls(b, m) && strings.HasPrefix(role, "tool") {
			b.Skip(m, "a tool's message has a role that is not known")
		}
	}
	return true
}

func toolMessage(b *Builder, m *rawjson.Value) {
	id := m.First("tool_call_id", "toolCallId")
	if ids := m.Get("tool_call_ids").Array(); len(ids) > 0 {
		id = ids[0] // SWE-agent's
	}
	if id == nil && b.Waits(m.Str("id")) {
		id = m.Get("id")
	}
	failed := m.True("is_error") || m.True("error") || m.Str("status") == "error"
	c := b.End(m, id.Text(), m.Str("name"), call.Parts(m.Get("content")), failed)
	// An empty result would be evidence of absence.
	c.Uncaptured = m.Get("content") == nil
	b.retrieveAny(m, attached(b, m.Get("content")))
}

func userMessage(b *Builder, m *rawjson.Value) {
	if Calls(b, m) {
		b.Context(m, "", Words(m.Get("content")))
	} else {
		b.Prompt(m, Words(m.Get("content")))
	}
	b.retrieveAny(m, attached(b, m.Get("content")))
}

func modelMessage(b *Builder, m *rawjson.Value) {
	Calls(b, m)
	blocks, isLast := lastBlocks(m)
	text := cmp.Or(m.Str("content"), textOf(blocks))
	if isLast && strings.TrimSpace(text) != "" {
		b.Say(m, m.Str("id"), text)
		citeIn(b, m, blocks)
	}
}

// Calls reads only the calls and results of a message, and reports whether it has any.
func Calls(b *Builder, m *rawjson.Value) bool {
	calls := callsOf(m)
	if calls.Kind() != 0 && calls.Kind() != '[' {
		b.Skip(calls, "tool_calls is not a list")
	}
	// LangChain has a call both in this list and among the blocks.
	listed := map[string]bool{}
	for _, c := range calls.Array() {
		listed[c.Get("id").Text()] = true
		f := cmp.Or(c.First("function", "custom"), c)
		b.Begin(c, m, c.Get("id").Text(), f.Str("name"), f.First("arguments", "input", "args"))
	}
	if f := legacyCall(m); f != nil {
		b.Begin(f, nil, "", f.Str("name"), f.Get("arguments"))
	}
	found := callsTools(m)
	for _, block := range m.Get("content").Array() {
		kind := block.Str("type")
		found = found || isUse(kind) || isResult(kind)
		switch {
		case isUse(kind) && !listed[block.Str("id")]:
			b.Begin(block, m, block.Str("id"), block.Str("name"), block.First("input", "args"))
		case isResult(kind) && block.Str("status") != "running":
			content := block.First("content", "output")
			failed := block.True("is_error") || block.Str("status") == "failed" || block.Str("status") == "error" ||
				strings.HasSuffix(content.Str("type"), "_error") || call.Nonzero(content.Get("return_code"))
			b.End(block, block.First("tool_use_id", "tool_call_id").Str(), "", call.Parts(content), failed)
			b.retrieveAny(block, attached(b, content))
		}
	}
	return found
}

func callsTools(m *rawjson.Value) bool { return len(callsOf(m).Array()) > 0 || legacyCall(m) != nil }

// callsOf returns a message's list of calls. The JavaScript clients of Cohere and Mistral rename it.
func callsOf(m *rawjson.Value) *rawjson.Value { return m.First("tool_calls", "toolCalls") }

// legacyCall returns a message's one function call, or nil. Some servers send an empty one with every answer.
func legacyCall(m *rawjson.Value) *rawjson.Value {
	f := m.First("function_call")
	if f.Str("name") == "" && f.Get("arguments").Text() == "" {
		return nil
	}
	return f
}

func isUse(kind string) bool {
	return kind == "tool_use" || kind == "server_tool_call" || strings.HasSuffix(kind, "_tool_use")
}

func isResult(kind string) bool {
	return kind == "tool_result" || strings.HasSuffix(kind, "_tool_result")
}

// lastBlocks returns the blocks of a model's message that no call of its own follows.
// It reports false if the model is not done.
func lastBlocks(m *rawjson.Value) (blocks []*rawjson.Value, isLast bool) {
	stop := m.Str("stop_reason")
	if callsTools(m) || stop == "tool_use" || stop == "pause_turn" || m.Str("phase") == "commentary" {
		return nil, false
	}
	blocks = m.Get("content").Array()
	for i, block := range slices.Backward(blocks) {
		switch kind := block.Str("type"); {
		case isUse(kind):
			return nil, false
		case isResult(kind):
			return blocks[i+1:], true
		}
	}
	return blocks, true
}

// Words returns what is written in a message's content: a string, or a list of blocks.
func Words(content *rawjson.Value) string {
	return cmp.Or(content.Str(), textOf(content.Array()))
}

func textOf(blocks []*rawjson.Value) string {
	var texts []string
	joint := "\n"
	for _, block := range blocks {
		if text := block.Str("text"); text != "" && strings.HasSuffix(block.Str("type"), "text") {
			texts = append(texts, text)
		} else if block.Kind() == '"' {
			texts = append(texts, block.Str())
		}
		if len(block.Get("citations").Array()) > 0 {
			joint = "" // a sentence is cut where its citations change
		}
	}
	return strings.Join(texts, joint)
}
