package agent

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// receipt is the line that tells a model what a call is recorded as, and how its
// parts are cited. It names the call, since a host may show several receipts
// together, and it is made from the record, so it holds no secret.
//
//	sayswho: inv_k3f9x2ab records query_logs `order-service`; citable as `$.logs[0]` to `$.logs[11]`.
func receipt(v gate.Invocation) string {
	line := "sayswho: " + v.ID + " records " + brief(v.Tool)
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
	if runes := []rune(strings.Join(words, " ")); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return strings.Join(words, " ")
}

var receiptPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`sayswho: (inv_[0-9a-z]+) records .*`) })

// receiptIDs returns the ids of the last receipts in a text, each once.
func receiptIDs(text string) (ids []string) {
	const opening, most = "sayswho: inv_", 64
	for len(ids) < most {
		at := strings.LastIndex(text, opening)
		if at < 0 {
			break
		}
		if m := receiptPattern().FindStringSubmatch(text[at:min(len(text), at+64)]); m != nil && !slices.Contains(ids, m[1]) {
			ids = append(ids, m[1])
		}
		text = text[:at]
	}
	slices.Reverse(ids)
	return ids
}

// adopt gives a session the calls whose receipts are in a result, as the proxy and
// run leave them, and returns those that it then has.
func adopt(ctx context.Context, g *gatekeeper.Gate, session, shown string) (adopted []gate.Invocation, err error) {
	for _, id := range receiptIDs(shown) {
		ours, err := g.Adopt(ctx, id, session)
		if err != nil {
			return nil, err
		}
		if !ours {
			continue
		}
		v, err := g.Invocation(ctx, id)
		if err != nil {
			return nil, err
		}
		if v.Origin == gate.FromProxy || v.Origin == gate.FromRun {
			adopted = append(adopted, v)
		}
	}
	return adopted, nil
}

// covers reports whether adopted calls are all there is to a result. They are not
// if a command did more than run them, or if it only printed an old receipt.
func covers(adopted []gate.Invocation, tool, shown string) bool {
	if len(adopted) == 0 {
		return false
	}
	last := adopted[len(adopted)-1]
	if last.Origin == gate.FromProxy && strings.HasSuffix(plainName(tool), "_"+plainName(last.Tool)) && time.Since(last.Time) < time.Minute {
		return true
	}
	recorded := map[string]bool{"": true}
	for _, v := range adopted {
		texts := v.Result
		if v.Origin == gate.FromRun {
			run, _ := rawjson.Parse([]byte(v.Result))
			code := run.Get("exit_code").Text()
			texts = strings.Join([]string{run.Str("stdout"), run.Str("stderr"), "Exit code " + code, "Exit Code: " + code}, "\n")
		}
		for line := range strings.Lines(texts) {
			recorded[strings.TrimSpace(line)] = true
		}
	}
	for line := range strings.Lines(receiptPattern().ReplaceAllString(result.Printable(shown), "")) {
		if !recorded[strings.TrimSpace(line)] {
			return false
		}
	}
	return true
}

// plainName is a tool's name as a host may respell it.
func plainName(tool string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, tool)
}
