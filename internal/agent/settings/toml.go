package settings

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

const (
	serversTable = "mcp_servers"
	serverTable  = serversTable + "." + serverName
)

type table = map[string]any

// parseTOML returns our server, and a form of all else that can be compared.
func parseTOML(text string) (others string, server table, err error) {
	all := table{}
	if err := toml.Unmarshal([]byte(text), &all); err != nil {
		if e, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := e.Position()
			err = fmt.Errorf("line %d, column %d: %w", line, column, err)
		}
		return "", nil, err
	}
	if servers, ok := all[serversTable].(table); ok {
		server, _ = servers[serverName].(table)
		if delete(servers, serverName); len(servers) == 0 {
			delete(all, serversTable)
		}
	}
	return fmt.Sprintf("%#v", all), server, nil
}

func addTOML(text, program string) (string, error) {
	others, server, err := parseTOML(text)
	if args, ours := ourTable(server, program); ours && len(args) == 1 {
		return withOurArgs(text, others), nil
	}
	if err != nil || server != nil {
		return text, err
	}
	ours := "[" + serverTable + "]\ncommand = " + rawjson.Quote(program) + "\nargs = " + serverArgs
	switch {
	case text == "":
		text = ours + "\n"
	case strings.HasSuffix(text, "\n"):
		text += "\n" + ours + "\n"
	default: // the file ends as it did, so that removal can restore it
		text += "\n\n" + ours
	}
	if after, server, _ := parseTOML(text); after != others || server == nil {
		return "", errors.New(serversTable + " is written inline, where no table can be added to it")
	}
	return text, nil
}

// ourTable returns a server's arguments, and whether it is just as Add writes it, or once did.
func ourTable(server table, program string) (args []string, ours bool) {
	command, _ := server["command"].(string)
	list, _ := server["args"].([]any)
	for _, arg := range list {
		args = append(args, fmt.Sprint(arg))
	}
	return args, len(server) == 2 && isProgram(command, program) && areOurArgs(args)
}

// withOurArgs brings the arguments that v0.1.0 wrote up to date, if they stand as it left them.
func withOurArgs(text, others string) string {
	before, ours, _ := strings.Cut(text, "["+serverTable+"]")
	updated := before + "[" + serverTable + "]" + strings.Replace(ours, `args = ["mcp"]`, "args = "+serverArgs, 1)
	if after, _, err := parseTOML(updated); err != nil || after != others {
		return text
	}
	return updated
}

func removeTOML(text, program string) (string, error) {
	others, server, err := parseTOML(text)
	if _, ours := ourTable(server, program); !ours {
		return text, err
	}
	var kept, held string // held is blank lines and comments, which belong to what follows
	ours := false
	for line := range strings.Lines(text) {
		bare := strings.NewReplacer(" ", "", "\t", "", "\n", "", `"`, "", "'", "").Replace(line)
		if bare == "" || bare[0] == '#' {
			held += line
			continue
		}
		if bare[0] == '[' {
			if ours = strings.HasPrefix(bare, "["+serverTable+"]"); ours {
				if held == "\n" || strings.HasSuffix(held, "\n\n") {
					held = held[:len(held)-1]
				}
				kept += held
			}
		}
		if !ours {
			kept += held + line
		}
		held = ""
	}
	if kept += held; !strings.HasSuffix(text, "\n") {
		kept = strings.TrimSuffix(kept, "\n")
	}
	if after, server, err := parseTOML(kept); err != nil || after != others || server != nil {
		return "", errors.New(serverTable + " is not a table of its own, so it must be removed by hand")
	}
	return kept, nil
}
