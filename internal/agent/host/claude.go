package host

func claude() *Host {
	return &Host{
		Name:  "claude",
		Title: "Claude Code",
		tools: []tool{
			{names: "Bash PowerShell", action: Shell, command: "command", background: "run_in_background"},
			{names: "Read", action: Read, path: "file_path", firstLine: "offset"},
			{names: "Grep Glob", action: Search, path: "path"},
			{names: "Edit MultiEdit Write", action: Edit, path: "file_path"},
			{names: "NotebookEdit", action: Edit, path: "notebook_path"},
			{names: "Agent Task", action: Subagent},
			{names: "BashOutput TaskOutput", action: Poll, process: "bash_id task_id"},
		},
	}
}
