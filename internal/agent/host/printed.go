package host

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
	"github.com/sayswho-dev/sayswho/internal/shell"
)

// This file reads the events that hosts print when they are run by a script.

// codexEvent reads a line of "codex exec --json".
func codexEvent(b *transcript.Builder, event *rawjson.Value) bool {
	switch event.Str("type") {
	case "thread.started":
		b.Enter(event.Str("thread_id"))
	case "item.completed":
		codexItem(b, event.Get("item"))
	case "turn.completed":
		b.EndTurn()
	case "turn.failed":
		b.Unsay()
	default:
		return false
	}
	return true
}

func codexItem(b *transcript.Builder, item *rawjson.Value) {
	id := item.Str("id")
	failed := item.Str("status") == "failed" || item.Str("status") == "declined"
	switch item.First("type", "item_type").Str() {
	case "agent_message", "assistant_message":
		b.Say(item, "", item.Str("text"))
	case "command_execution":
		code := item.First("exit_code")
		output := item.Str("aggregated_output")
		if code != nil {
			output = codexStatus(code.Text(), output)
		}
		c := b.End(item, id, "exec_command", output, failed || call.Nonzero(code))
		c.Args = `{"cmd":` + rawjson.Quote(innerCommand(item.Str("command"))) + `}`
	case "file_change":
		for _, change := range item.Get("changes").Array() {
			c := b.End(item, id, "apply_patch", "", failed)
			c.Args = call.Args(change)
			c.Uncaptured = true
		}
	case "mcp_tool_call":
		result := call.Parts(item.Get("result", "content"))
		if structured := item.Get("result").First("structured_content"); structured != nil {
			result = structured.Text()
		}
		result = call.Lines(result, item.Str("error", "message"))
		c := b.End(item, id, "mcp__"+item.Str("server")+"__"+item.Str("tool"), result, failed)
		c.Args = call.Args(item.Get("arguments"))
		c.Uncaptured = item.First("result", "error") == nil
	case "web_search":
		c := b.End(item, id, "web_search", "", false)
		c.Args = `{"query":` + rawjson.Quote(item.Str("query")) + `}`
		c.Uncaptured = true
	}
}

// innerCommand returns what the model wrote of a line such as: /bin/bash -lc 'make test'.
func innerCommand(line string) string {
	parsed, _ := shell.Parse(line)
	if len(parsed.Steps) != 1 || len(parsed.Steps[0].Commands) != 1 {
		return line
	}
	c := parsed.Steps[0].Commands[0]
	if inner, ok := shellScript(append([]string{c.Program}, c.Args...)); ok && !strings.Contains(inner, shell.Unknown) {
		return inner
	}
	return line
}

// geminiEvent reads what Gemini CLI prints with --output-format json or stream-json.
func geminiEvent(b *transcript.Builder, event *rawjson.Value) bool {
	// Its events are too plain to be known but by the first.
	const stream = "stream of Gemini CLI"
	kind := event.Str("type")
	id := event.Str("tool_id")
	switch {
	case event.Get("stats", "models") != nil && event.Get("response").Kind() == '"':
		b.Enter(event.Str("session_id"))
		b.Say(event, "", event.Str("response"))
		b.EndTurn()
	case kind == "init" && event.Get("session_id") != nil:
		b.Enter(event.Str("session_id"))
		b.Again(stream)
	case !b.Met(stream):
		return false
	case kind == "message" && event.Str("role") == "user":
		b.Prompt(event, event.Str("content"))
	case kind == "message":
		b.SayMore(event, event.Str("content"))
	case kind == "tool_use":
		b.Begin(event, nil, id, event.Str("tool_name"), event.Get("parameters"))
	case kind == "tool_result":
		c := b.End(event, id, "", event.Str("output"), event.Str("status") == "error")
		// The stream has what the user is shown. For the host's own tools, that is a summary.
		isWhole := c.Tool == "run_shell_command" || strings.HasPrefix(c.Tool, "mcp_")
		c.Uncaptured = !isWhole && !c.Failed
	case kind == "result" && event.Str("status") == "error":
		b.Unsay()
	case kind == "result":
		b.EndTurn()
	default:
		return false
	}
	return true
}
