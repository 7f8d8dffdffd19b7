package host

import (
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
			Next: "start a new session, and trust the hooks with /hooks: Codex skips them until then " +
				"(in a headless job, pass --trust --dangerously-bypass-hook-trust)",
			Caveat: "Codex also needs the hooks trusted, with /hooks or --dangerously-bypass-hook-trust",
		},
		Transcripts: codexTranscripts(),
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
		exitLabel: codexExited,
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

// codexResult reads the output of a command, and the result of an MCP tool, which Codex
// hands over whole.
func codexResult(e *Event, _, response *rawjson.Value) bool {
	if e.Call.Tool == "Bash" && response.Kind() == '"' && e.Call.ID != "" && e.Transcript != "" {
		e.setResult(response.Str())
		e.Complete = codexComplete
		return true
	}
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
