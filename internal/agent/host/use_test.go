package host

import (
	"reflect"
	"testing"
)

func read(name string, first int) Use {
	return Use{Action: Read, Paths: []string{name}, FirstLine: first}
}

var uses = []struct {
	tool, arguments string
	want            Use
}{
	{"Bash", `{"command":"make","run_in_background":true}`, Use{Action: Shell, Command: "make", Background: true}},
	{"exec_command", `{"cmd":"ls","workdir":"/p/src"}`, Use{Action: Shell, Command: "ls", Dir: "/p/src"}},
	{"run_shell_command", `{"command":"ls","dir_path":"src"}`, Use{Action: Shell, Command: "ls", Dir: "src"}},
	{"functions.shell", `{"command":["/bin/bash","-lc","cat a | wc"]}`, Use{Action: Shell, Command: "cat a | wc"}},
	{"local_shell", `{"command":["cat","a | wc"]}`, Use{Action: Shell, Command: "cat 'a | wc'"}},
	{"shell", `{"commands":["cd a","ls"]}`, Use{Action: Shell, Command: "cd a\nls"}},
	{"run", `{"command":"go test"}`, Use{Action: Shell, Command: "go test"}},
	{"run", `{"query":"select 1"}`, Use{}},
	{"mcp__ssh__bash", `{"command":"ls"}`, Use{Action: Shell, Server: "ssh", Command: "ls"}},

	{"Read", `{"file_path":"a.go"}`, read("a.go", 1)},
	{"Read", `{"file_path":"a.go","offset":40,"allow_large":true}`, read("a.go", 40)},
	{"Read", `{"file_path":"a.go","offset":-5}`, read("a.go", 0)},
	{"Read", `not JSON`, Use{}},
	{"read_file", `{"file_path":"a.go","start_line":7,"end_line":9}`, read("a.go", 7)},
	{"read_file", `{"absolute_path":"/a.go","offset":7}`, read("/a.go", 8)},
	{"read_file", `{"file_path":"a.go","offset":7}`, read("a.go", 0)}, // 7 to Codex and 8 to Gemini CLI
	{"read_file", `{"path":"a.go","head":3,"tail":null}`, read("a.go", 1)},
	{"read_text_file", `{"path":"a.go","tail":3}`, read("a.go", 0)},
	{"read_file", `{"path":"a.go","repo":"other/project"}`, Use{}},
	{"mcp_fs_read_text_file", `{"path":"a"}`, Use{Action: Read, Server: "fs", Paths: []string{"a"}, FirstLine: 1}},
	{"str_replace_editor", `{"command":"view","path":"a.go","view_range":[5,-1]}`, read("a.go", 5)},
	{"read_logs", `{"path":"a.go"}`, Use{}},

	{"str_replace_editor", `{"command":"create","path":"a.go"}`, Use{Action: Edit, Paths: []string{"a.go"}}},
	{"write_file", `{"file_path":"a.go"}`, Use{Action: Edit, Paths: []string{"a.go"}}},
	{"apply_patch", `"*** Update File: a\n*** Move to: b\n+*** Add File: c\n"`, Use{Action: Edit, Paths: []string{"a", "b"}}},
	{"apply_patch", `{"command":"*** Delete File: a b\r\n"}`, Use{Action: Edit, Paths: []string{"a b"}}},

	{"Grep", `{"pattern":"x","path":"src"}`, Use{Action: Search, Paths: []string{"src"}}},
	{"Agent", `{"prompt":"Run the tests"}`, Use{Action: Subagent}},
	{"write_stdin", `{"session_id":812,"chars":""}`, Use{Action: Poll, Process: "812"}},
}

func TestUseOf(t *testing.T) {
	for _, c := range uses {
		got := UseOf(c.tool, c.arguments)
		got.notice = [2]string{}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s %s:\n got %+v\nwant %+v", c.tool, c.arguments, got, c.want)
		}
	}
}

func TestFileTextLeavesOutANotice(t *testing.T) {
	const text = "seven\n--- FILE CONTENT (truncated) ---\nnine\n"
	const notice = "\nIMPORTANT: The file content has been truncated.\nStatus: …\n\n--- FILE CONTENT (truncated) ---\n"
	use := UseOf("read_file", `{"file_path":"a.go","start_line":7}`)
	for _, result := range []string{text, notice + text} {
		if got := use.FileText(result); got != text {
			t.Errorf("FileText(%q) = %q", result, got)
		}
	}
}

func TestSameTool(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"exec_command", "Bash", true},
		{"functions.find", "find", true},
		{"mcp__ops__find_all", "find_all", true},
		{"mcp_ops_find_all", "find_all", true},
		{"mcp_ops_find_all", "all", false},
		{"mcp__ops__find", "mcp__db__find", false},
		{"Read", "", false},
	} {
		if SameTool(c.a, c.b) != c.want || SameTool(c.b, c.a) != c.want {
			t.Errorf("SameTool(%q, %q) is not %v both ways", c.a, c.b, c.want)
		}
	}
}

func FuzzUseOf(f *testing.F) {
	for _, c := range uses {
		f.Add(c.tool, c.arguments)
	}
	f.Fuzz(func(t *testing.T, tool, arguments string) {
		use := UseOf(tool, arguments)
		if use.FirstLine < 0 || use.Action == Read && len(use.Paths) != 1 {
			t.Errorf("%+v", use)
		}
	})
}
