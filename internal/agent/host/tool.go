package host

import (
	"slices"
	"strings"
	"sync"
)

// An Action is what a tool does.
type Action uint8

// The actions.
const (
	Unknown  Action = iota
	Shell           // runs a command
	Read            // shows the text of one file
	Search          // finds files, or lines in them
	Edit            // changes, writes or moves files
	Subagent        // returns what another model wrote
	Poll            // shows more of the output of a command that an earlier call began
	Answer          // gives the final answer, as its arguments
)

// A tool says what calls of a name do, and which of their arguments holds what.
// Each string lists names, parted by spaces.
type tool struct {
	names  string
	action Action
	// verbs limits the row to these values of the argument "command".
	verbs string

	command, dir, background string // of a Shell
	process                  string // of a Poll
	path                     string
	patch                    string // holds a patch, which names the files that it edits

	// firstLine is where a Read begins, counted from 1 unless fromZero is set. In
	// a range, it is the first number.
	firstLine string
	fromZero  bool
	// fromEnd makes a Read begin at a line that the call does not tell.
	fromEnd string
	// notice is the first and the last words of what a Read may put before the text.
	notice [2]string
	// others are the remaining arguments of a Read whose name many programs use.
	// With any further one, such as a repository or a page, it is another tool.
	others string
}

// commonTools are those of no one host: of well-known MCP servers, of the
// makers' APIs, and of sayswho run.
func commonTools() []tool {
	const editor = "str_replace_editor str_replace_based_edit_tool"
	return []tool{
		{names: "run shell bash", action: Shell, command: "command commands cmd", dir: "workdir cwd"},
		{names: "local_shell", action: Shell, command: "command", dir: "working_directory"},

		// The MCP filesystem server.
		{names: "read_file read_text_file", action: Read, path: "path", fromEnd: "tail", others: "head"},
		{names: "search_files list_directory directory_tree", action: Search, path: "path dir_path"},
		{names: "write_file edit_file", action: Edit, path: "path"},
		{names: "move_file", action: Edit, path: "source destination"},

		{names: editor, verbs: "view", action: Read, path: "path", firstLine: "view_range"},
		{names: editor, verbs: "create str_replace insert undo_edit", action: Edit, path: "path"},

		// As the authors of agents most often write it.
		{names: "read_file", action: Read, path: "path file_path", firstLine: "start_line", others: "end_line limit"},
	}
}

var toolsByName = sync.OnceValue(func() map[string][]tool {
	tools := commonTools()
	for _, h := range All() {
		tools = append(tools, h.tools...)
	}
	byName := map[string][]tool{}
	for _, t := range tools {
		for name := range strings.FieldsSeq(t.names) {
			byName[name] = append(byName[name], t)
		}
	}
	return byName
})

// splitName takes off a tool's name what a host or an API put before it. Gemini
// CLI parts the server from the tool by one underscore, so there a server's name
// is taken to have none.
func splitName(name string) (server, tool string) {
	name = strings.TrimPrefix(name, "functions.")
	for _, joint := range []string{"__", "_"} {
		if rest, ok := strings.CutPrefix(name, "mcp"+joint); ok {
			if server, tool, ok = strings.Cut(rest, joint); ok {
				return server, tool
			}
		}
	}
	return "", name
}

// SameTool reports whether two names may be one tool's. A host may show its model
// one name and report another.
func SameTool(a, b string) bool {
	return a == b || isLongFor(a, b) || isLongFor(b, a)
}

func isLongFor(long, short string) bool {
	if _, tool := splitName(long); tool == short {
		return true
	}
	if strings.HasPrefix(long, "mcp__") && strings.HasSuffix(long, "__"+short) {
		return true
	}
	return short != "" && slices.ContainsFunc(All(), func(h *Host) bool { return h.aliases[long] == short })
}

func listed(names, name string) bool { return slices.Contains(strings.Fields(names), name) }
