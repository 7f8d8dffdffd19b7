package host

import (
	"cmp"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

func codex() *Host {
	return &Host{
		Name:  "codex",
		Title: "Codex",
		Settings: Settings{
			Hooks:   ".codex/hooks.json",
			Servers: ".codex/config.toml",
			Timeout: 60,
			Next:    "start a new session, and trust the hooks with /hooks: Codex skips them until then",
			Caveat:  "Codex also needs the hooks trusted, with /hooks",
		},
		Transcripts: Transcripts{Where: "~/.codex/sessions/*/*/*/rollout-*.jsonl", Row: codexRow, Amend: codexAmend},
		hooks: hooks{
			events: []eventType{
				{name: "SessionStart", kind: Start},
				{name: "UserPromptSubmit", kind: Prompt},
				{name: "PostToolUse", kind: Tool},
				{name: "Stop", kind: Stop},
				{name: "SubagentStop", kind: Stop, optional: true},
			},
			keys:   usualKeys(),
			result: codexResult,
			reply:  usualReply,
		},
		tools: []tool{
			{names: "exec_command shell_command", action: Shell, command: "cmd command", dir: "workdir"},
			{names: "write_stdin", action: Poll, process: "session_id"},
			{names: "read_file", action: Read, path: "file_path", firstLine: "offset", others: "limit"},
			{names: "grep_files list_dir", action: Search, path: "path dir_path"},
			{names: "apply_patch", action: Edit, path: "path", patch: "command input"},
			{names: "spawn_agent wait_agent", action: Subagent},
		},
		aliases: map[string]string{"exec_command": "Bash"},
	}
}

// codexResult reads the result of an MCP tool, which Codex hands over whole.
func codexResult(e *Event, _, response *rawjson.Value) bool {
	structured := response.Get("structuredContent")
	if !strings.HasPrefix(e.Call.Tool, "mcp__") || response.Get("content").Kind() != '[' && structured == nil {
		return false
	}
	texts, _ := call.Blocks(response.Get("content"))
	e.Call.Result = call.MCP(response, true)
	e.Call.Failed = response.True("isError")
	e.Shown = call.Lines(append(texts, structured.Text())...)
	return true
}

func codexRow(line *rawjson.Value) (Row, bool) {
	payload := line.Get("payload")
	if line.Str("type") == "" || payload.Kind() != '{' {
		return Row{}, false
	}
	switch line.Str("type") {
	case "session_meta":
		return Row{Known: true, Session: payload.First("session_id", "id").Str()}, true
	case "response_item":
		row := Row{Known: true, Item: payload}
		if payload.Str("role") == "user" {
			row.Prompt = payload
		}
		return row, true
	case "event_msg":
		if payload.Str("type") == "item_completed" {
			return Row{Account: payload.Get("item"), AccountOf: payload.Str("item", "id")}, true
		}
	}
	return Row{}, true
}

// codexAmend takes Codex's wrapping off a result, and learns from its second
// account of the call whether that failed.
func codexAmend(c *call.Call, answered bool, account *rawjson.Value) bool {
	output, failed := codexOutput(c.Result)
	c.Result = output
	c.Failed = c.Failed || failed || account.Str("status") == "failed" ||
		call.Nonzero(account.Get("exit_code")) || account.True("result", "isError")

	result := account.First("result", "aggregated_output")
	switch {
	case result.Kind() == '{':
		c.Result = call.MCP(result, true)
	case result != nil && !answered:
		c.Result = result.Text()
	}
	return answered || result != nil
}

// codexOutput returns a result without the header of times and exit code. The
// header of a failed command stays, being all there is to cite of the failure.
func codexOutput(result string) (output string, failed bool) {
	if old, err := rawjson.Parse([]byte(result)); err == nil && old.Get("metadata", "exit_code") != nil && old.Get("output") != nil {
		return old.Str("output"), call.Nonzero(old.Get("metadata", "exit_code"))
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
