package host

func gemini() *Host {
	cut := [2]string{"IMPORTANT: The file content has been truncated.", "--- FILE CONTENT (truncated) ---\n"}
	return &Host{
		Name:  "gemini",
		Title: "Gemini CLI",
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
