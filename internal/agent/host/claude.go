package host

import (
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

func claude() *Host {
	return &Host{
		Name:  "claude",
		Title: "Claude Code",
		Settings: Settings{
			Hooks:      ".claude/settings.json",
			Servers:    ".mcp.json",
			Timeout:    60,
			Off:        Switch{Keys: []string{"disableAllHooks"}, Value: true},
			OnlyAtRoot: true,
			Next:       "start a new session, and approve the sayswho MCP server when asked",
		},
		RootVariable: "CLAUDE_PROJECT_DIR",
		Transcripts:  claudeTranscripts(),
		hooks: hooks{
			// PostToolBatch is left out: it repeats calls, cut shorter and with no sign of failure.
			events: []eventType{
				{name: "SessionStart", kind: Start},
				{name: "SubagentStart", kind: Start},
				{name: "UserPromptSubmit", kind: Prompt},
				{name: "PostToolUse", kind: Tool},
				{name: claudeFailure, kind: Tool},
				// After this tool, it ends the run whatever a hook says at the stop.
				{name: claudeBefore, kind: Stop, tool: "StructuredOutput"},
				{name: "Stop", kind: Stop},
				{name: "SubagentStop", kind: Stop},
			},
			keys:   usualKeys(),
			result: claudeResult,
			reply:  claudeReply,
		},
		exitLabel: "Exit code ",
		tools: []tool{
			{names: "Bash PowerShell", action: Shell, command: "command", background: "run_in_background"},
			{names: "Read", action: Read, path: "file_path", firstLine: "offset"},
			{names: "Grep Glob", action: Search, path: "path"},
			{names: "Edit MultiEdit Write", action: Edit, path: "file_path"},
			{names: "NotebookEdit", action: Edit, path: "notebook_path"},
			{names: "Agent Task", action: Subagent},
			{names: "BashOutput TaskOutput", action: Poll, process: "bash_id task_id"},
			{names: "StructuredOutput", action: Answer},
		},
	}
}

const (
	claudeBefore  = "PreToolUse"
	claudeFailure = "PostToolUseFailure"
)

// claudeReply sends an answer in a call back by refusing the call.
func claudeReply(r Reply, event string) string {
	if event != claudeBefore || r.SendBack == "" {
		return usualReply(r, event)
	}
	return `{"hookSpecificOutput":{"hookEventName":"` + claudeBefore + `","permissionDecision":"deny",` +
		`"permissionDecisionReason":` + rawjson.Quote(r.SendBack) + "}}\n"
}

func claudeResult(e *Event, payload, response *rawjson.Value) bool {
	if e.Name == claudeFailure {
		e.Call.Failed = true
		e.Call.Uncaptured = payload.First("error") == nil
		e.setResult(payload.Get("error").Text())
		return true
	}
	e.Call.Failed = response.True("interrupted")
	text, ok := claudeShown(e.Call.Tool, response)
	if ok {
		e.setResult(text)
	}
	return ok
}

// claudeShown returns what Claude Code shows the model of its own tools' results.
func claudeShown(tool string, v *rawjson.Value) (string, bool) {
	switch {
	case v.True("isImage"):
		return call.Media, true
	case (tool == "Bash" || tool == "PowerShell") && v.Get("stdout") != nil:
		return claudeShell(tool, v), true
	case (tool == "Edit" || tool == "MultiEdit" || tool == "Write") && v.Get("structuredPatch") != nil:
		return claudeEdit(v), true
	case (tool == "Agent" || tool == "Task") && v.Str("status") == "completed" && v.Get("content") != nil:
		return call.Content(v.Get("content")), true
	case tool == "Read" && v.Get("file", "content") != nil:
		return v.Str("file", "content"), true
	case tool == "Read" && v.Get("file", "base64") != nil:
		return call.Media, true
	case tool == "Grep" && v.Str("content") != "":
		return v.Str("content"), true
	case tool == "Grep" && v.Str("mode") == "content":
		return "No matches found", true
	case (tool == "Grep" || tool == "Glob") && v.Get("filenames").Kind() == '[':
		return fileList(v.Get("filenames").Array(), tool == "Grep"), true
	}
	return "", false
}

func claudeShell(tool string, v *rawjson.Value) string {
	output := call.Lines(v.Str("stdout"), v.Str("stderr"))
	if id := v.Str("backgroundTaskId"); id != "" {
		notice := "Command running in background with ID: " + id + "."
		if file := v.Str("backgroundOutputPath"); file != "" {
			notice += " Output is being written to: " + file + "."
		}
		return call.Lines(output, notice)
	}
	// The versions that have this key are known to say so.
	if output == "" && v.Get("noOutputExpected") != nil {
		return "(" + tool + " completed with no output)"
	}
	return output
}

// claudeEdit returns the one line that the model gets. The hook gets the old file too.
func claudeEdit(v *rawjson.Value) string {
	file := v.Str("filePath")
	line := "The file " + file + " has been updated successfully."
	switch {
	case v.Str("type") == "create":
		line = "File created successfully at: " + file
	case v.True("replaceAll"):
		line = "The file " + file + " has been updated. All occurrences were successfully replaced."
	}
	if v.True("userModified") {
		return line
	}
	return line + " (file state is current in your context — no need to Read it back)"
}

// fileList returns paths one to a line, so that several can be quoted together.
func fileList(paths []*rawjson.Value, counted bool) string {
	var lines []string
	switch {
	case len(paths) == 0:
		return "No files found"
	case counted && len(paths) == 1:
		lines = []string{"Found 1 file"}
	case counted:
		lines = []string{fmt.Sprintf("Found %d files", len(paths))}
	}
	for _, path := range paths {
		lines = append(lines, path.Text())
	}
	return strings.Join(lines, "\n")
}
