package hook

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

func (e *Event) readCall(v *rawjson.Value) error {
	c, response := &e.Call, v.Get("tool_response")
	*c = call.Call{Session: e.Session, ID: v.First("tool_use_id", "timestamp").Text(), Tool: v.Str("tool_name"), Args: call.Args(v.Get("tool_input"))}
	texts, blocks := call.Blocks(response)
	switch {
	case c.Tool == "":
		return errors.New("it has no tool_name")
	case e.Name == "PostToolUseFailure":
		c.Failed, c.Uncaptured, texts = true, v.First("error") == nil, []string{v.Get("error").Text()}
	case response.Kind() == 0:
		c.Uncaptured = true
		return nil
	case e.Name == "AfterTool" && response.Get("llmContent") != nil:
		texts, c.Failed = geminiResult(c.Tool, response)
	case blocks:
	case strings.HasPrefix(c.Tool, "mcp__") && (response.Get("content").Kind() == '[' || response.Get("structuredContent") != nil):
		c.Result, c.Failed = call.MCP(response, true), response.True("isError")
		texts, _ = call.Blocks(response.Get("content"))
		e.Shown = call.Lines(append(texts, response.Get("structuredContent").Text())...)
		return nil
	default:
		texts, c.Failed = []string{builtIn(c.Tool, response)}, response.True("interrupted")
	}
	c.Result, e.Shown = call.Join(texts), call.Lines(texts...)
	return nil
}

// builtIn returns what Claude Code shows the model of its own tools' results.
func builtIn(tool string, v *rawjson.Value) string {
	switch {
	case v.True("isImage"):
		return call.Media
	case (tool == "Bash" || tool == "PowerShell") && v.Get("stdout") != nil:
		return call.Lines(v.Str("stdout"), v.Str("stderr"))
	case tool == "Read" && v.Get("file", "content") != nil:
		return v.Str("file", "content")
	case tool == "Read" && v.Get("file", "base64") != nil:
		return call.Media
	case tool == "Grep" && v.Str("content") != "":
		return v.Str("content")
	case tool == "Grep" && v.Str("mode") == "content":
		return "No matches found"
	case (tool == "Grep" || tool == "Glob") && v.Get("filenames").Kind() == '[':
		return fileList(v.Get("filenames").Array(), tool == "Grep")
	}
	return v.Text()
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

func geminiResult(tool string, response *rawjson.Value) (texts []string, failed bool) {
	content := response.Get("llmContent")
	parts := content.Array()
	if content.Kind() != '[' {
		parts = append(parts, content)
	}
	for _, part := range parts {
		text := cmp.Or(part.Get("text"), part).Text()
		if part.First("inlineData", "fileData") != nil {
			text = call.Media
		}
		if inner, ok := strings.CutPrefix(text, "<untrusted_context>"); ok {
			inner = strings.TrimSuffix(strings.TrimRight(inner, "\n"), "</untrusted_context>")
			text = strings.TrimSuffix(strings.TrimPrefix(inner, "\n"), "\n")
		}
		texts = append(texts, text)
	}
	if tool == "run_shell_command" && len(texts) == 1 {
		texts[0], failed = geminiShell(texts[0])
	}
	return texts, failed || response.First("error") != nil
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
	_, code, exited := last("Exit Code: ")
	_, _, killed := last("Signal: ")
	return output, killed || exited && code != "0"
}
