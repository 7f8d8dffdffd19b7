// Package settings adds sayswho to the project settings of a coding agent, and
// takes it out again. It works on text, and changes no byte that is not its own.
package settings

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// Add returns the text of one of the host's files with whatever it lacked added.
// program is how sayswho is started. What the user has adjusted is left so.
func Add(h *host.Host, file, text, program string) (string, error) {
	if path.Ext(file) == ".toml" {
		return addTOML(text, program)
	}
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	d, err := parse(h, text)
	if err != nil {
		return "", err
	}
	if file == h.Settings.Hooks {
		handler := `{"type":"command","command":` + rawjson.Quote(wording.ShellWord(program)+" hook") + `,"timeout":` + strconv.Itoa(h.Settings.Timeout) + `}`
		for _, event := range h.Events() {
			if d.handler(event, program) == nil {
				d.add([]string{"hooks", event}, '[', "", `{"hooks":[`+handler+`]}`)
			}
		}
		// Inspect does not ask for this one: without it, such an answer is still judged at the stop.
		event, tool := h.AnswerEvent()
		if event != "" && d.handler(event, program) == nil {
			d.add([]string{"hooks", event}, '[', "", `{"matcher":`+rawjson.Quote(tool)+`,"hooks":[`+handler+`]}`)
		}
	}
	switch server := d.root.Get(serversKey, serverName); {
	case file != h.Settings.Servers:
	case server == nil:
		d.add([]string{serversKey}, '{', serverName, `{"command":`+rawjson.Quote(program)+`,"args":`+serverArgs+`}`)
	case isOurs(server, program) && len(server.Get("args").Array()) == 1:
		d.apply(server.Get("args").Replace(serverArgs))
	}
	return string(d.text), d.err
}

// Remove returns the text without sayswho, or "" if nothing else is in it. A server
// that is not as Add writes it is somebody's own work, and stays.
func Remove(h *host.Host, file, text, program string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return text, nil
	}
	if path.Ext(file) == ".toml" {
		return removeTOML(text, program)
	}
	d, err := parse(h, text)
	if err != nil {
		return "", err
	}
	if file == h.Settings.Hooks {
		for _, event := range d.root.Get("hooks").Items() {
			for at := d.handler(event.Name, program); at != nil && d.err == nil; at = d.handler(event.Name, program) {
				d.remove(at)
			}
		}
	}
	if server := d.root.Get(serversKey, serverName); file == h.Settings.Servers && isOurs(server, program) {
		d.remove(place{d.root, d.root.Get(serversKey), server})
	}
	if left := string(d.text); left == text || strings.TrimSpace(left) != "{}" {
		return left, d.err
	}
	return "", d.err
}

// isOurs reports whether a server is just as Add writes it, or once did.
func isOurs(server *rawjson.Value, program string) bool {
	var args []string
	for _, arg := range server.Get("args").Array() {
		args = append(args, arg.Str())
	}
	return len(server.Items()) == 2 && isProgram(server.Str("command"), program) && areOurArgs(args)
}

// HasServer reports whether the text of the host's Servers file has a server with our name.
func HasServer(h *host.Host, text string) bool {
	if path.Ext(h.Settings.Servers) == ".toml" {
		_, server, _ := parseTOML(text)
		return server != nil
	}
	d, _ := parse(h, text)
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
func Inspect(h *host.Host, file, text, program string) (s State, err error) {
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
	d, err := parse(h, text)
	if err != nil {
		return s, err
	}
	if file == h.Settings.Hooks {
		for _, event := range h.Events() {
			var first string
			if at := d.handler(event, program); at != nil {
				first = words(at[len(at)-1].Str("command"))[0]
			}
			note("the "+event+" hook", first)
		}
		if isSet(d.root, h.Settings.Off) {
			s.Disabled = strings.Join(h.Settings.Off.Keys, ".")
		}
	}
	if file == h.Settings.Servers {
		note("the MCP server", d.root.Str(serversKey, serverName, "command"))
	}
	return s, nil
}

func isSet(settings *rawjson.Value, s host.Switch) bool {
	return s.Keys != nil && string(settings.Get(s.Keys...).Raw()) == strconv.FormatBool(s.Value)
}
