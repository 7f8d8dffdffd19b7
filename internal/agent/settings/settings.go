// Package settings adds sayswho to the project settings of a coding agent, and
// takes it out again. It works on text, and changes no byte that is not its own.
package settings

import (
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A Host is a coding agent.
type Host struct {
	// Name is what the user types, and Title what the maker calls it.
	Name, Title string
	// Hooks and Servers are files under the project's root, perhaps the same.
	Hooks, Servers string
	// Next is what the user must still do.
	Next string

	events   []string
	timeout  string // in the host's own unit
	comments bool
}

// Hosts returns the agents that can be set up.
func Hosts() []Host {
	return []Host{{
		Name: "claude", Title: "Claude Code", Hooks: ".claude/settings.json", Servers: ".mcp.json", timeout: "60",
		events: []string{"SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop", "SubagentStop"},
		Next:   "start a new session, and approve the sayswho MCP server when asked",
	}, {
		Name: "codex", Title: "Codex", Hooks: ".codex/hooks.json", Servers: ".codex/config.toml", timeout: "60",
		events: []string{"SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"},
		Next:   "start a new session, and trust the hooks with /hooks: Codex skips them until then",
	}, {
		Name: "gemini", Title: "Gemini CLI", Hooks: ".gemini/settings.json", Servers: ".gemini/settings.json", timeout: "60000", comments: true,
		events: []string{"SessionStart", "AfterTool", "AfterAgent"},
		Next:   "start a new session in this folder, which Gemini CLI must trust",
	}}
}

// Files returns the files that hold the host's settings.
func (h Host) Files() []string { return slices.Compact([]string{h.Hooks, h.Servers}) }

// Add returns the text of one of the host's files with whatever it lacked added.
// program is how sayswho is started. What the user has adjusted is left so.
func (h Host) Add(file, text, program string) (string, error) {
	if path.Ext(file) == ".toml" {
		return addTOML(text, program)
	}
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	d, err := h.parse(text)
	if err != nil {
		return "", err
	}
	if file == h.Hooks {
		handler := `{"type":"command","command":` + rawjson.Quote(wording.ShellWord(program)+" hook") + `,"timeout":` + h.timeout + `}`
		for _, event := range h.events {
			if d.handler(event, program) == nil {
				d.add([]string{"hooks", event}, '[', "", `{"hooks":[`+handler+`]}`)
			}
		}
	}
	if file == h.Servers && d.root.Get(serversKey, serverName) == nil {
		d.add([]string{serversKey}, '{', serverName, `{"command":`+rawjson.Quote(program)+`,"args":["mcp"]}`)
	}
	return string(d.text), d.err
}

// Remove returns the text without sayswho, or "" if nothing else is in it. A server
// that is not as Add writes it is somebody's own work, and stays.
func (h Host) Remove(file, text, program string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return text, nil
	}
	if path.Ext(file) == ".toml" {
		return removeTOML(text, program)
	}
	d, err := h.parse(text)
	if err != nil {
		return "", err
	}
	if file == h.Hooks {
		for _, event := range d.root.Get("hooks").Items() {
			for at := d.handler(event.Name, program); at != nil && d.err == nil; at = d.handler(event.Name, program) {
				d.remove(at)
			}
		}
	}
	if server := d.root.Get(serversKey, serverName); file == h.Servers && len(server.Items()) == 2 && isProgram(server.Str("command"), program) &&
		len(server.Get("args").Array()) == 1 && server.Get("args").Array()[0].Str() == "mcp" {
		d.remove(place{d.root, d.root.Get(serversKey), server})
	}
	if left := string(d.text); left == text || strings.TrimSpace(left) != "{}" {
		return left, d.err
	}
	return "", d.err
}

// HasServer reports whether the text of the host's Servers file has a server with our name.
func (h Host) HasServer(text string) bool {
	if path.Ext(h.Servers) == ".toml" {
		_, server, _ := parseTOML(text)
		return server != nil
	}
	d, _ := h.parse(text)
	return d.root.Get(serversKey, serverName) != nil
}

// A State is how much of sayswho one file has.
type State struct {
	// Programs are what its hooks and its server start.
	Programs []string
	// Missing names the events that have no hook, and the server if that is absent.
	Missing []string
	// Disabled names a setting that turns hooks off.
	Disabled string
}

// Inspect reads one of the host's files.
func (h Host) Inspect(file, text, program string) (s State, err error) {
	note := func(what, program string) {
		if program == "" {
			s.Missing = append(s.Missing, what)
		} else if !slices.Contains(s.Programs, program) {
			s.Programs = append(s.Programs, program)
		}
	}
	if path.Ext(file) == ".toml" {
		_, server, err := parseTOML(text)
		command, _ := server["command"].(string)
		note("the MCP server", command)
		return s, err
	}
	if strings.TrimSpace(text) == "" {
		text = "{}"
	}
	d, err := h.parse(text)
	if err != nil {
		return s, err
	}
	if file == h.Hooks {
		for _, event := range h.events {
			var first string
			if at := d.handler(event, program); at != nil {
				first = words(at[len(at)-1].Str("command"))[0]
			}
			note("the "+event+" hook", first)
		}
		if d.root.True("disableAllHooks") {
			s.Disabled = "disableAllHooks"
		} else if d.root.Get("hooksConfig", "enabled").Kind() == 'f' {
			s.Disabled = "hooksConfig.enabled"
		}
	}
	if file == h.Servers {
		note("the MCP server", d.root.Str(serversKey, serverName, "command"))
	}
	return s, nil
}
