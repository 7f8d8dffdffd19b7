package settings

import (
	"path"
	"slices"
	"strings"
)

// serverArgs is the same in JSON and in TOML.
const serverArgs = `["mcp", "--tools", "needed"]`

// areOurArgs also knows those of v0.1.0, which offer every tool.
func areOurArgs(args []string) bool {
	return slices.Equal(args, []string{"mcp"}) || slices.Equal(args, []string{"mcp", "--tools", "needed"})
}

// isHook reports whether a shell command runs our hook, and nothing else.
func isHook(command, program string) bool {
	w := words(command)
	if len(w) < 2 || !slices.Contains(w[1:], "hook") || strings.ContainsAny(strings.Join(w[1:], ""), ";&|") {
		return false
	}
	return isProgram(w[0], program)
}

func isProgram(name, program string) bool {
	return name == program || strings.TrimSuffix(path.Base(strings.ReplaceAll(name, `\`, "/")), ".exe") == "sayswho"
}

// words splits a command at spaces outside quotation marks.
func words(command string) []string {
	var all []string
	var word strings.Builder
	var open rune
	for _, c := range command + " " {
		switch {
		case c == open:
			open = 0
		case open == 0 && (c == '"' || c == '\''):
			open = c
		case open != 0 || c != ' ':
			word.WriteRune(c)
		case word.Len() > 0:
			all = append(all, word.String())
			word.Reset()
		}
	}
	return all
}
