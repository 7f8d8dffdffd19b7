package host

import (
	"encoding/json"
	"testing"
)

var results = []struct {
	event, tool, response, want string
	failed                      bool
}{
	{"PostToolUse", "Bash", `{"stdout":"out","stderr":"err","interrupted":false}`, "out\nerr", false},
	{"PostToolUse", "Bash", `"out\n"`, "out\n", false},
	{"PostToolUse", "Bash", `{"stdout":"","noOutputExpected":true}`, "(Bash completed with no output)", false},
	{"PostToolUse", "Bash", `{"stdout":"","backgroundTaskId":"b1"}`, "Command running in background with ID: b1.", false},
	{"PostToolUse", "Edit", `{"filePath":"a","originalFile":"old","structuredPatch":[],"userModified":true}`, "The file a has been updated successfully.", false},
	{"PostToolUse", "Agent", `{"status":"completed","prompt":"p","content":[{"type":"text","text":"A report."}]}`, "A report.", false},
	{"PostToolUse", "Read", `{"type":"text","file":{"content":"a\nb\n","startLine":1}}`, "a\nb\n", false},
	{"PostToolUse", "Read", `{"type":"image","file":{"base64":"AAAA"}}`, "[media]", false},
	{"PostToolUse", "Other", `{"filenames":["a"],"n":1.50}`, `{"filenames":["a"],"n":1.50}`, false},
	{"PostToolUse", "Glob", `{"filenames":["a","b"],"numFiles":2}`, "a\nb", false},
	{"PostToolUse", "Glob", `{"filenames":[],"numFiles":0}`, "No files found", false},
	{"PostToolUse", "Grep", `{"mode":"files_with_matches","filenames":["a","b"]}`, "Found 2 files\na\nb", false},
	{"PostToolUse", "Grep", `{"mode":"files_with_matches","filenames":["a"]}`, "Found 1 file\na", false},
	{"PostToolUse", "Grep", `{"mode":"content","filenames":[],"content":""}`, "No matches found", false},
	{"PostToolUse", "mcp__a__b", `[{"type":"text","text":"[1]"}]`, "[1]", false},
	{"PostToolUse", "mcp__a__b", `[{"type":"text","text":"[1]","mimeType":"application/json"}]`, "[1]", false},
	{"PostToolUse", "mcp__a__b", `[{"type":"image","name":"a row"}]`, `[{"type":"image","name":"a row"}]`, false},
	{"PostToolUse", "mcp__a__b", `{"content":[],"isError":true}`, "", true},
	{"PostToolUseFailure", "Bash", `null,"error":"Exit code 3\nboom"`, "Exit code 3\nboom", true},
	{"AfterTool", "mcp_a_b", `{"llmContent":[{"text":"<untrusted_context>\n[1]\n</untrusted_context>"}]}`, "[1]", false},
	{"AfterTool", "mcp_a_b", `{"llmContent":"down","error":{"message":"down"}}`, "down", true},
	{"AfterTool", "run_shell_command", `{"llmContent":"<untrusted_context>\nOutput: [1]\nProcess Group PGID: 7\n</untrusted_context>"}`, "[1]", false},
	{"AfterTool", "run_shell_command", `{"llmContent":"Output: no\nExit Code: 3\nProcess Group PGID: 7"}`, "no\nExit Code: 3", true},
}

func payload(event, tool, response string) []byte {
	return []byte(`{"hook_event_name":"` + event + `","tool_name":"` + tool + `","tool_response":` + response + `}`)
}

func TestResultsAreWhatTheModelSaw(t *testing.T) {
	for _, c := range results {
		e, err := ParseEvent(payload(c.event, c.tool, c.response))
		if err != nil || e.Kind != Tool || e.Call.Result != c.want || e.Call.Failed != c.failed {
			t.Errorf("%s: %+v, %v; want %q", c.response, e.Call, err, c.want)
		}
	}
}

func FuzzParseEvent(f *testing.F) {
	for _, c := range results {
		f.Add(payload(c.event, c.tool, c.response))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		e, _ := ParseEvent(payload)
		if line := (Reply{Context: e.Shown, SendBack: e.Answer, Warning: "w"}).Encode(e.Name); !json.Valid([]byte(line)) {
			t.Fatalf("the reply is not JSON: %s", line)
		}
	})
}
