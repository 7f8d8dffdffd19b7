package settings

import (
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
)

const theirs = `{
    "model": "<big> é", "n": 1.50,
    "hooks": {
        "Stop": [
            {"hooks": [{"type": "command", "command": "notify-send sayswho hook"}]}
        ]
    },
    "mcpServers": {"ops": {"command": "ops"}}
}
`

var samples = map[bool][]string{
	false: {"", theirs, "{\n\t\"a\": 9007199254740993\n}", `{"a":[]}`, `{"hooks":{"Stop":[{"hooks":[{"command":"x"}]}]}}`, "{ \"a\": 1 }\n",
		"{\n  \"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"x\"}]}]},\n  \"b\": {\"c\": 1}\n}\n",
		`{"mcpServers":{"sayswho":{"command":"/opt/my tools/it's","args":["mcp","--catalog","c.json"]}}}`},
	true: {"", "# mine\nmodel = 'm'\n\n[mcp_servers.ops]\ncommand = \"ops\" # theirs\n", "model = 'm'", "a = 1\n\n", "# only a comment"},
}

func TestAddThenRemoveRestoresEveryByte(t *testing.T) {
	for _, h := range host.All() {
		for _, file := range h.Settings.Files() {
			texts := samples[strings.HasSuffix(file, ".toml")]
			if h.Settings.Comments {
				texts = append(texts, "// top\n{\n  \"url\": \"http://x\" // why\n}\n")
			}
			for _, before := range texts {
				const program = "/opt/my tools/it's"
				added, err := Add(h, file, before, program)
				if err != nil {
					t.Fatalf("%s: %q: %v", file, before, err)
				}
				if s, _ := Inspect(h, file, added, program); s.Missing != nil || len(s.Programs) != 1 || s.Programs[0] != program {
					t.Errorf("%s has %+v:\n%s", file, s, added)
				}
				if again, _ := Add(h, file, added, program); again != added {
					t.Errorf("%s changed a second time:\n%s", file, again)
				}
				if after, err := Remove(h, file, added, program); after != before || err != nil {
					t.Errorf("%s was %q, and is %q: %v", file, before, after, err)
				}
			}
		}
	}
}

func TestRemoveSparesNeighbours(t *testing.T) {
	claude, codex := host.Named("claude"), host.Named("codex")
	const (
		ownTOML = "[mcp_servers.sayswho]\ncommand = 'sayswho'\nargs = ['mcp']\n[mcp_servers.sayswho.env]\nA = 'b'\n"
		ownJSON = `{"mcpServers":{"sayswho":{"command":"node","args":["mcp"]}}}`
	)
	for _, c := range []struct {
		host               *host.Host
		file, before, want string
	}{
		{claude, claude.Settings.Hooks, `{"hooks":{"Stop":[{"hooks":[{"command":"/bin/sayswho hook"},{"command":"sayswho hook && say done"}]}]}}`,
			`{"hooks":{"Stop":[{"hooks":[{"command":"sayswho hook && say done"}]}]}}`},
		{claude, claude.Settings.Hooks, `{"hooks":{"Stop":[{"matcher":"*","hooks":[{"command":"sayswho hook"}]}]},"a":1}`, `{"a":1}`},
		{codex, codex.Settings.Servers, "[mcp_servers.sayswho]\ncommand = 'sayswho'\nargs = ['mcp']\n\n# next\n[x]\n", "\n# next\n[x]\n"},
		{codex, codex.Settings.Servers, ownTOML, ownTOML},
		{claude, claude.Settings.Servers, ownJSON, ownJSON},
	} {
		if got, err := Remove(c.host, c.file, c.before, "sayswho"); got != c.want || err != nil {
			t.Errorf("removing from %s gave %q, %v", c.before, got, err)
		}
	}
}

func TestOddSettingsAreRefused(t *testing.T) {
	codex := host.Named("codex")
	for _, c := range [][3]string{
		{codex.Settings.Hooks, "{\n\"a\": 1,\n}", "line 3"},
		{codex.Settings.Hooks, "[]", "not a JSON object"},
		{codex.Settings.Hooks, `{"hooks": []}`, "hooks is not an object"},
		{codex.Settings.Hooks, `{"hooks": {"Stop": {}}}`, "hooks.Stop is not a list"},
		{codex.Settings.Servers, "a = 1\nb = ", "line 2"},
		{codex.Settings.Servers, "mcp_servers = {ops = {command = 'x'}}", "inline"},
	} {
		if _, err := Add(codex, c[0], c[1], "sayswho"); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: %v, want %s", c[1], err, c[2])
		}
	}
}

func FuzzAdd(f *testing.F) {
	for isTOML, texts := range samples {
		for _, text := range texts {
			f.Add(text, isTOML)
		}
	}
	f.Fuzz(func(t *testing.T, text string, isTOML bool) {
		h, file := host.Named("gemini"), host.Named("gemini").Settings.Hooks
		if isTOML {
			h, file = host.Named("codex"), host.Named("codex").Settings.Servers
		}
		added, err := Add(h, file, text, "sayswho")
		if err != nil {
			return
		}
		if again, err := Add(h, file, added, "sayswho"); again != added || err != nil {
			t.Fatalf("%q became %q, then %q: %v", text, added, again, err)
		}
		if _, err := Remove(h, file, added, "sayswho"); err != nil && !isTOML {
			t.Fatalf("removing from %q: %v", added, err)
		}
	})
}
