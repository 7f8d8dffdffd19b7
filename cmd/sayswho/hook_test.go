package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/recorder"
)

const poolLog = "INFO up\nERROR pool full after 30000ms\n"

func TestHookLoop(t *testing.T) {
	l := newLoop(t)
	if r := l.event("SessionStart"); !strings.Contains(r.HookSpecificOutput.AdditionalContext, "> --- `inv_") {
		t.Errorf("at the start: %+v", r)
	}
	const command = "API_TOKEN=q8Zr4Lm2Vx9Tb7Kp cat app.log\necho `date`"
	r := l.shell(command, poolLog)
	if want := "sayswho: " + r.id() + " records Bash `API_TOKEN=[REDACTED] cat app.log echo date`; citable as `$`."; r.HookSpecificOutput.AdditionalContext != want {
		t.Errorf("after a call: %+v", r)
	}
	if again := l.shell(command, poolLog); again != r {
		t.Errorf("a second delivery got %+v", again)
	}
	back := l.stop(quoting("pool full after 3000ms", r.id(), "$"), false)
	if back.Decision != "block" || !strings.Contains(back.Reason, "30000ms") || !strings.Contains(back.Reason, "excerpt_mismatch") {
		t.Errorf("a false quote got %+v", back)
	}
	l.passes(quoting("pool full after 30000ms", r.id(), "$"))
	l.passes("Nothing to cite.")
	if got := l.verdicts(); !slices.Equal(got, []gate.Verdict{gate.Reject, gate.Pass, gate.LowConfid}) {
		t.Errorf("the audit has %v", got)
	}
	l.write("sayswho.toml", "[gate]\nrequire_pass = true\n")
	if r := l.stop("Nothing to cite.", false); !strings.Contains(r.Reason, "no_evidence") {
		t.Errorf("where PASS is demanded: %+v", r)
	}
}

func TestHookLetsGoAtItsCap(t *testing.T) {
	l := newLoop(t)
	var got string
	send := func(r hookReply) {
		got += map[bool]string{true: "B", false: "-"}[r.Decision == "block"]
		if r.Decision == "" && !strings.Contains(r.SystemMessage, "still REJECT") {
			t.Errorf("let through with no warning: %+v", r)
		}
	}
	lie := func(n int) string { return quoting(fmt.Sprint("all ", n, " tests passed"), "inv_aaaa1111", "$") }
	for i := range 5 {
		send(l.stop(lie(i), i > 0))
		if i == 1 { // a subagent has a count of its own
			send(l.event("SubagentStop", "agent_id", "a", "last_assistant_message", lie(9)))
		}
	}
	for range 4 { // the next turn, from a host that never says that it retries
		send(l.stop(lie(0), false))
	}
	if got != "BBBB--BBB-" {
		t.Errorf("blocked %s", got)
	}
	if _, _, status := l.run("", "audit", "--session", "s", "--fail"); status != 1 {
		t.Errorf("audit --fail exited %d", status)
	}
}

func TestHookJudgesOnlyTheNewPartOfGeminisAnswer(t *testing.T) {
	l := newLoop(t)
	id := l.event("AfterTool", "tool_name", "mcp_ops_logs", "tool_response",
		map[string]string{"llmContent": "<untrusted_context>\n{\"logs\":[\"pool full after 30000ms\"]}\n</untrusted_context>"}).id()
	var answers []string
	for i, figure := range []string{"3000ms", "300ms", "30000ms"} {
		answers = append(answers, quoting("pool full after "+figure, id, "$.logs[0]"))
		r := l.event("AfterAgent", "prompt", "why", "prompt_response", strings.Join(answers, "\n"), "stop_hook_active", i > 0)
		if (r.Decision == "block") != (i < 2) {
			t.Errorf("answer %d got %+v", i, r)
		}
	}
}

func TestHookKnowsWhatTheAgentSaw(t *testing.T) {
	l := newLoop(t)
	for _, name := range []string{"edited.go", "deleted.go"} {
		l.event("PostToolUse", "tool_name", "Read", "tool_input", map[string]string{"file_path": filepath.Join(l.dir, name)},
			"tool_response", map[string]any{"type": "text", "file": map[string]any{"content": "package a\n\nconst maxAttempts = 3\n", "startLine": 1}})
	}
	l.write("edited.go", "package a\n")
	l.shell("pytest", "Traceback (most recent call last):\n  File \"/usr/lib/python3/json/decoder.py\", line 355, in raw_decode\n")
	l.event("UserPromptSubmit", "prompt", "Why does billing/invoice.go:88 panic?")
	l.write("log.jsonl", `{"type":"user","message":{"role":"user","content":"And tax/rate.go:7?"}}`+"\n"+
		`{"type":"user","isMeta":true,"message":{"role":"user","content":"made/up.go:9"}}`+"\n"+`{"type":"user","mess`)
	l.event("Stop", "last_assistant_message", "Done.", "transcript_path", filepath.Join(l.dir, "log.jsonl"))

	l.passes("> const maxAttempts = 3\n> --- `edited.go:3`\n")
	l.passes("> const maxAttempts = 3\n> --- `deleted.go:3`\n")
	l.passes("It fails in `json/decoder.py:355`.")
	l.passes("See `billing/invoice.go:88` and `tax/rate.go:7`.")

	// Neither our own repairs nor the verdict on a draft make an invention seen.
	back := l.stop("See `made/up.go:9`.", false)
	l.event("UserPromptSubmit", "prompt", back.Reason)
	l.event("PostToolUse", "tool_name", "mcp__sayswho__gate", "tool_response", back.Reason)
	for _, answer := range []string{"See `made/up.go:9`.", "> const maxAttempts = 5\n> --- `deleted.go:3`\n"} {
		if r := l.stop(answer, false); !strings.Contains(r.Reason, "file_mismatch") {
			t.Errorf("%q got %+v", answer, r)
		}
	}
}

func TestAVerdictInAShellMakesNothingSeen(t *testing.T) {
	l := newLoop(t)
	const draft = "See `made/up.go:9`."
	for _, args := range [][]string{{"gate", "--session", "s"}, {"--json", "gate", "--session", "s"}} {
		verdict, _, _ := l.run(draft, args...)
		l.shell("cat draft.md | sayswho "+strings.Join(args, " "), verdict)
	}
	if r := l.stop(draft, false); !strings.Contains(r.Reason, "file_mismatch") {
		t.Errorf("the draft got %+v", r)
	}
	if l.shell("sayswho gate --help", "Usage").id() == "" || l.shell("grep -A9 'sayswho gate ' log", "REJECT: 0 of 1").id() == "" {
		t.Error("a call that is no verdict was not recorded")
	}
}

func TestAStrayByteDoesNotExcuseAnAnswer(t *testing.T) {
	l := newLoop(t)
	if r := l.stop("\x00"+quoting("made up", "inv_aaaa1111", "$"), false); r.Decision != "block" {
		t.Errorf("got %+v", r)
	}
}

func TestTheReceiptOfAnEmptyResultSaysHowToCiteIt(t *testing.T) {
	l := newLoop(t)
	r := l.shell("grep ERROR app.log", "")
	if !strings.Contains(r.HookSpecificOutput.AdditionalContext, "with no quote") {
		t.Errorf("got %+v", r)
	}
	l.passes("Nothing was found (`" + r.id() + "` `$`).")
}

func TestOnlyAnAnswerClearsARejectedOne(t *testing.T) {
	l := newLoop(t)
	audit := func(after string, want int) {
		if _, _, status := l.run("", "audit", "--session", "s", "--fail"); status != want {
			t.Errorf("after %s, audit --fail exited %d", after, status)
		}
	}
	audit("no answer", 1)
	l.stop("Done.", false)
	audit("a good answer", 0)
	l.event("Stop")
	audit("an answer that was not checked", 1)
	if out, _, _ := l.run("", "audit", "--code", "unchecked_answer", "--json"); !strings.Contains(out, "does not have its text") {
		t.Errorf("the audit has %s", out)
	}
	l.stop(quoting("made up", "inv_aaaa1111", "$"), false)
	l.event("SubagentStop", "agent_id", "a", "last_assistant_message", "Done.")
	audit("a subagent's report", 1)
	_, err := l.gate().Check(l.Context(), gate.Request{Session: "s", Answer: []byte("Done."), Note: "draft"})
	l.must(err)
	audit("a draft", 1)
	l.event("Stop")
	audit("a retry that was not checked", 1)
	l.stop("Done.", true)
	audit("a repaired answer", 0)
}

func TestHookTakesBinaryAndHugeResults(t *testing.T) {
	l := newLoop(t)
	r := l.replay(`{"session_id":"s","hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":"\u0000\ud800` + "\xff" + ` magic number seven"}`)
	if got := l.passes(quoting("magic number seven", r.id(), "$")); got != gate.Pass {
		t.Errorf("text among bytes is %s", got)
	}
	if testing.Short() {
		return
	}
	r = l.replay(`{"session_id":"s","hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":"` + strings.Repeat("x", recorder.MaxResult+1) + `"}`)
	if r.id() != "" || !strings.Contains(r.SystemMessage, "64 MiB") {
		t.Errorf("a result over the limit got %+v", r)
	}
}

func TestALockedStoreHoldsNobodyUp(t *testing.T) {
	l := newLoop(t)
	l.shell("true", "")
	db, err := sql.Open("sqlite", filepath.Join(l.dir, ".sayswho", "store.db")+"?_txlock=immediate")
	l.must(err)
	defer db.Close()
	tx, err := db.Begin()
	l.must(err)
	defer func() { _ = tx.Rollback() }()

	var all sync.WaitGroup
	for _, send := range []func() hookReply{
		func() hookReply { return l.shell("cat app.log", poolLog) },
		func() hookReply { return l.stop(quoting("made up", "inv_aaaa1111", "$"), true) },
	} {
		all.Go(func() {
			if r := send(); r.Decision != "" || r.id() != "" || !strings.Contains(r.SystemMessage, "is locked") {
				t.Errorf("got %+v", r)
			}
		})
	}
	if out, diagnostics, status := l.run("", "run", "sayswho", "--version"); out == "" || status != 0 || !strings.Contains(diagnostics, "could not record") {
		t.Errorf("run exited %d: %s%s", status, out, diagnostics)
	}
	all.Wait()
}

func TestEachHostsPayloadsReplay(t *testing.T) {
	for host, want := range map[string][2]int{"claude": {7, 2}, "codex": {4, 0}, "gemini": {5, 2}} {
		for _, order := range []string{"in order", "shuffled, twice and at once"} {
			t.Run(host+" "+order, func(t *testing.T) {
				l := newLoop(t)
				payloads := slices.Collect(strings.Lines(l.load("testdata/payloads/" + host + ".jsonl")))
				var all sync.WaitGroup
				do := func(f func()) { f() }
				if order != "in order" {
					payloads, do = append(payloads, payloads...), all.Go
					rand.New(rand.NewPCG(1, 2)).Shuffle(len(payloads), func(i, j int) { payloads[i], payloads[j] = payloads[j], payloads[i] })
				}
				l.gate() // a loaded machine may be slow to make it
				for _, payload := range payloads {
					do(func() { l.checkReply(payload) })
				}
				all.Wait()
				calls := l.calls("")
				if failed := slices.DeleteFunc(slices.Clone(calls), func(v gate.Invocation) bool { return !v.Failed }); len(calls) != want[0] || len(failed) != want[1] {
					t.Errorf("%d calls, of which %d failed; want %v", len(calls), len(failed), want)
				}
				for _, v := range calls {
					var answer string
					if strings.Contains(v.Arguments, "cat app.log") {
						answer = quoting("ERROR pool full after 30000ms", v.ID, "$")
					} else if strings.HasSuffix(v.Tool, "textonly") {
						answer = quoting("pool full", v.ID, "$.logs[0]")
					}
					if answer != "" {
						r := l.event("Stop", "session_id", v.Session, "last_assistant_message", answer)
						if verdicts := l.verdicts(); r != (hookReply{}) || verdicts[len(verdicts)-1] != gate.Pass {
							t.Errorf("a true quote got %+v, %v", r, verdicts)
						}
					}
				}
			})
		}
	}
}

func (l loop) checkReply(payload string) {
	var e struct {
		Name string `json:"hook_event_name"`
		Tool string `json:"tool_name"`
	}
	_ = json.Unmarshal([]byte(payload), &e)
	r := l.replay(payload)
	context, speaks := r.HookSpecificOutput.AdditionalContext, e.Tool != "" || e.Name == "SessionStart"
	if r.Decision+r.SystemMessage != "" || speaks != (r.HookSpecificOutput.HookEventName == e.Name) ||
		e.Tool != "" && (r.id() == "" || !strings.Contains(context, e.Tool) || strings.Contains(context, "\n")) {
		l.Errorf("%s %s got %+v", e.Name, e.Tool, r)
	}
}
