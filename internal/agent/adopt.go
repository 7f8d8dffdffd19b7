package agent

import (
	"context"
	"strings"
	"time"
	"unicode"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// adopt gives a session the calls whose receipts are in a result, as the proxy and
// run leave them, and returns those that it then has.
func adopt(ctx context.Context, g *gatekeeper.Gate, session, shown string) (adopted []gate.Invocation, err error) {
	for _, id := range result.ReceiptIDs(shown) {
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
			texts = run.Str("stdout") + "\n" + run.Str("stderr")
			for _, label := range host.ExitLabels() {
				recorded[label+run.Get("exit_code").Text()] = true
			}
		}
		for line := range strings.Lines(texts) {
			recorded[strings.TrimSpace(line)] = true
		}
	}
	for line := range strings.Lines(result.WithoutReceipts(result.Printable(shown))) {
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
