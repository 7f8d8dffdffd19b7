package gatekeeper_test

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/verifier"
)

func replying(reply string) gate.Verifier {
	return func(context.Context, []byte) ([]byte, error) { return []byte(reply), nil }
}

func (w world) verdict(req gate.Request, answer string) gate.Verdict {
	w.Helper()
	req.Session, req.Answer = "s", []byte(answer)
	e, err := w.Check(w.Context(), req)
	w.must(err)
	if audit, err := w.Audit(w.Context(), gatekeeper.Filter{Limit: 1}); err != nil || marshal(audit[0]) != marshal(e) {
		w.Errorf("the audit has %s, %v; want %s", marshal(audit), err, marshal(e))
	}
	return e.Verdict
}

func TestTheWorseVerdictStands(t *testing.T) {
	w := newWorld(t)
	id := w.record("query_logs", "", logs)
	verdicts := []gate.Verdict{gate.Pass, gate.LowConfid, gate.Reject}
	for i, answer := range []string{citing(id, "", "$.total", "3"), citing(id, "", "", "timed out"), citing(id, "", "$.total", "4")} {
		for j, said := range verdicts {
			for _, req := range []gate.Request{{Verdict: said}, {Verifier: replying(string(said))}, {Verdict: said, Verifier: replying("PASS")}} {
				if got, want := w.verdict(req, answer), verdicts[max(i, j)]; got != want {
					t.Errorf("gatekeeper %s, verifier %s: got %s", verdicts[i], said, got)
				}
			}
		}
	}
}

func TestOnlyAPlainVerdictCounts(t *testing.T) {
	w := newWorld(t)
	answer := citing(w.record("query_logs", "", logs), "", "$.total", "3")
	for want, replies := range map[gate.Verdict][]string{
		gate.Pass: {"pass\r\n", `{"verdict": "PASS", "reason": "fine"}`, "```json\n{\"verdict\":\"PASS\"}\n```"},
		gate.LowConfid: {"", "I cannot PASS this", "PASS\nREJECT", "PASSABLE", `{"verdict":"REJECT","verdict":"PASS"}`, `{"verdict":true}`,
			`{"verdict":"PASS"} {"verdict":"REJECT"}`, `{"result":{"verdict":"PASS"}}`},
	} {
		for _, reply := range replies {
			if got := w.verdict(gate.Request{Verifier: replying(reply)}, answer); got != want {
				t.Errorf("%q: got %s", reply, got)
			}
		}
	}
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the rest needs a shell")
	}
	for command, limit := range map[string]time.Duration{"echo PASS; exit 3": time.Minute, "yes PASS": time.Minute, "echo PASS; sleep 600 & wait": 200 * time.Millisecond} {
		if got := w.verdict(gate.Request{Verifier: verifier.Command(command, w.dir), VerifierTimeout: limit}, answer); got != gate.LowConfid {
			t.Errorf("%s: got %s", command, got)
		}
	}
}

func TestTheVerifierSeesOnlyVerifiedExcerpts(t *testing.T) {
	w := newWorld(t)
	id := w.record("query_logs", "", logs)
	var input string
	w.verdict(gate.Request{Verifier: func(_ context.Context, in []byte) ([]byte, error) {
		input = string(in)
		return nil, errors.New("out of credit")
	}}, stating("it waited", id, "", "$.logs[0]", "request timed out")+stating("it broke", "inv_made_up", "", "$", "the disk is full"))
	for _, want := range []string{`"severity":"reject"`, `"evidence_excerpt":"request timed out"`, `{"statement":"it broke","verified_excerpts":[]}`} {
		if !strings.Contains(input, want) || strings.Contains(input, "disk is full") {
			t.Errorf("want %s and no false excerpt in %s", want, input)
		}
	}
}
