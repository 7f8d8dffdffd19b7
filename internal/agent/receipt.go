package agent

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// receipt is the line that tells a model what a call is recorded as, and how its
// parts are cited. It names the call, since a host may show several receipts
// together, and it is made from the record, so it holds no secret.
//
//	sayswho: inv_k3f9x2ab records query_logs `order-service`; citable as `$.logs[0]` to `$.logs[11]`.
func receipt(v gate.Invocation) string {
	line := result.ReceiptOpening + v.ID + " records " + brief(v.Tool)
	if args := gist(v.Arguments); args != "" {
		line += " `" + args + "`"
	}
	if v.Failed {
		line += " (failed)"
	}
	switch n := len(v.Refs); {
	case n == 0:
		return line + "; it has no text to cite."
	case n == 1 && v.Refs[0] == gate.Ref{RawPath: "$"}: // a host's "(no output)" is not the result's
		return line + "; it is empty, and citable as `$` with no quote."
	case v.Origin == gate.FromRun: // a model cannot tell which stream a line was on
		return line + "; citable as `$`, and its status as `$.exit_code`."
	case v.Refs[0].RawPath == "$" || n == 1:
		return line + "; citable as `" + brief(v.Refs[0].RawPath) + "`."
	default:
		return fmt.Sprintf("%s; citable as `%s` to `%s`.", line, brief(v.Refs[0].RawPath), brief(v.Refs[n-1].RawPath))
	}
}

// gist returns what tells a call from others of its tool.
func gist(arguments string) string {
	args, _ := rawjson.Parse([]byte(arguments))
	if main := args.First("command", "cmd", "pattern", "file_path").Str(); main != "" {
		return brief(main)
	}
	if arguments == "{}" {
		return ""
	}
	return brief(args.Text())
}

// brief returns the start of a text, on one line and fit to stand in backticks.
func brief(text string) string {
	const most = 80
	words := strings.FieldsFunc(text[:min(len(text), 8*most)], func(r rune) bool { return r == '`' || r == ' ' || !unicode.IsPrint(r) })
	return wording.Gist(strings.Join(words, " "), most)
}
