package host

func codex() *Host {
	return &Host{
		Name:  "codex",
		Title: "Codex",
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
