package host

import (
	"cmp"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

func gemini() *Host {
	cut := [2]string{"IMPORTANT: The file content has been truncated.", "--- FILE CONTENT (truncated) ---\n"}
	keys := usualKeys()
	keys.answer = "prompt_response"
	return &Host{
		Name:  "gemini",
		Title: "Gemini CLI",
		Settings: Settings{
			Hooks:      ".gemini/settings.json",
			Servers:    ".gemini/settings.json",
			Comments:   true,
			Timeout:    60_000,
			Off:        Switch{Keys: []string{"hooksConfig", "enabled"}, Value: false},
			OnlyAtRoot: true,
			Next:       "start a new session in this folder, which Gemini CLI must trust",
		},
		RootVariable: "GEMINI_PROJECT_DIR",
		Transcripts:  geminiTranscripts(),
		hooks: hooks{
			events: []eventType{
				{name: "SessionStart", kind: Start},
				{name: "BeforeAgent", kind: Prompt, optional: true},
				{name: "AfterTool", kind: Tool},
				{name: "AfterAgent", kind: Stop, cumulative: true},
			},
			keys:     keys,
			escaping: "timestamp",
			result:   geminiResult,
			reply:    usualReply,
		},
		exitLabel:      geminiExit,
		textOnlyClient: "gemini",
		tools: []tool{
			{names: "run_shell_command", action: Shell, command: "command", dir: "dir_path directory", background: "is_background"},
			{names: "read_background_output", action: Poll, process: "pid"},
			{names: "read_file", action: Read, path: "file_path", firstLine: "start_line", others: "end_line", notice: cut},
			// Its earlier versions.
			{
				names: "read_file", action: Read, path: "file_path absolute_path",
				firstLine: "offset", fromZero: true, others: "limit", notice: cut,
			},
			{names: "grep_search search_file_content glob", action: Search, path: "dir_path path"},
			{names: "replace write_file", action: Edit, path: "file_path"},
			{names: "invoke_agent", action: Subagent},
		},
	}
}

const geminiExit = "Exit Code: "

func geminiResult(e *Event, _, response *rawjson.Value) bool {
	content := response.Get("llmContent")
	if content == nil {
		return false
	}
	parts := content.Array()
	if content.Kind() != '[' {
		parts = append(parts, content)
	}
	var texts []string
	for _, part := range parts {
		text := cmp.Or(part.Get("text"), part).Text()
		if part.First("inlineData", "fileData") != nil {
			text = call.Media
		}
		text, failed := geminiShown(e.Call.Tool, text)
		texts = append(texts, text)
		e.Call.Failed = e.Call.Failed || failed
	}
	if fault := response.First("error"); fault != nil {
		e.Call.Failed = true
		// Of a call that failed, the model is shown the error's message and nothing else.
		message := fault.Str("message")
		if message != "" && !strings.Contains(call.Lines(texts...), message) {
			texts = []string{message}
		}
		if fault.Str("type") == "mcp_tool_error" {
			e.reword = func(context string) string { return message + "\n\n" + geminiContext[0] + context + geminiContext[1] }
		}
	}
	e.setResult(texts...)
	return true
}

// geminiShown takes Gemini CLI's wrapping off one text of a result.
func geminiShown(tool, text string) (shown string, failed bool) {
	if inner, ok := strings.CutPrefix(text, "<untrusted_context>"); ok {
		inner = strings.TrimSuffix(strings.TrimRight(inner, "\n"), "</untrusted_context>")
		text = strings.TrimSuffix(strings.TrimPrefix(inner, "\n"), "\n")
	}
	if tool == "run_shell_command" {
		return geminiShell(text)
	}
	return text, false
}

// geminiShell takes the label and the process ids off a command's output. What
// tells of a failure stays, so that it can be cited.
func geminiShell(text string) (output string, failed bool) {
	output = strings.TrimPrefix(text, "Output: ")
	last := func(label string) (at int, value string, ok bool) {
		at = strings.LastIndexByte(output, '\n')
		value, ok = strings.CutPrefix(output[at+1:], label)
		return at, value, ok && at >= 0
	}
	for _, label := range []string{"Process Group PGID: ", "Background PIDs: "} {
		if at, _, ok := last(label); ok {
			output = output[:at]
		}
	}
	_, code, exited := last(geminiExit)
	_, _, killed := last("Signal: ")
	return output, killed || exited && code != "0"
}
