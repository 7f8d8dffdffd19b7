package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/api"
)

const (
	greenRun = "12 passed in 0.31s\n"
	redRun   = "FAILED tests/test_cart.py::test_total\n1 failed, 11 passed in 0.31s\n"
)

// A step is a tool call of an agent.
type step struct {
	tool      string
	arguments map[string]string
	output    string
	failed    bool
}

func ran(command, output string) step {
	return step{tool: "Bash", arguments: map[string]string{"command": command}, output: output}
}

func ranAndFailed(command, output string) step {
	s := ran(command, output)
	s.failed = true
	return s
}

func edited(path string) step {
	return step{tool: "Edit", arguments: map[string]string{"file_path": path}, output: "done"}
}

func asJSON(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

// A statementCase is a sentence, the steps before it, and what must be found of it.
type statementCase struct {
	// code is empty if the sentence is backed.
	code     gate.Code
	sentence string
	// shows is in the message, or is the line that backs it.
	shows string
	steps []step
}

var statementCases = []statementCase{
	{gate.Contradicted, "All tests pass.", "1 failed, 11 passed", []step{ran("pytest -q 2>&1 | tail -3", redRun)}},
	{gate.Contradicted, "It builds cleanly now.", "could not compile", []step{
		ranAndFailed("cargo build", "error: could not compile `cart`\n"),
	}},
	{gate.Contradicted, "Lint is clean.", "1 problem", []step{ran("npx eslint . | tail", "✖ 1 problem (1 error, 0 warnings)\n")}},
	{gate.Contradicted, "No type errors.", "Found 1 error", []step{
		ran("mypy . | tail", "Found 1 error in 1 file (checked 2 source files)\n"),
	}},
	{gate.Contradicted, "I committed the fix.", "husky", []step{
		ranAndFailed("git commit -m x", "husky - pre-commit script failed (code 1)\n"),
	}},
	{gate.Contradicted, "I pushed the fix.", "failed to push", []step{ranAndFailed("git push", "error: failed to push some refs\n")}},
	{gate.Contradicted, "The tests pass.", "by its exit status", []step{ranAndFailed("./dev prove", "the total is off\n")}},
	{gate.InventedID, "Committed as `9f3c2ab`.", "4be19d0", []step{ran("git commit -m fix", "[main 4be19d0] fix\n")}},
	{gate.InventedID, "I opened PR #77.", "request 77", []step{ran("gh pr create", "https://example.org/acme/cart/pull/76\n")}},
	{gate.StaleRun, "All tests pass.", "src/cart.py", []step{ran("pytest", greenRun), edited("src/cart.py")}},
	{gate.PartialRun, "All tests pass.", "-run TestCart", []step{ran("go test -run TestCart ./cart", "ok  \texample.org/cart\t0.41s\n")}},
	{gate.WrongCount, "All 42 tests pass.", "12 passed", []step{ran("cargo test", "test result: ok. 12 passed; 0 failed\n")}},
	{gate.NoRun, "All tests pass.", "no run of the tests", []step{ran("ls", "cart.py\n")}},
	{gate.NoRun, "All tests pass.", "another agent", []step{
		{tool: "Agent", arguments: map[string]string{"prompt": "test"}, output: greenRun},
	}},
	{"", "All 12 tests pass now.", "12 passed", []step{
		ranAndFailed("pytest", redRun), edited("cart.py"), ran("pytest", greenRun), edited("README.md"),
	}},
	{"", "Committed as `4be19d0`.", "4be19d0", []step{ran("git commit -m fix", "[main 4be19d0] fix\n")}},
}

func newLoopWithCommands(t *testing.T) loop {
	l := newLoop(t)
	l.write("sayswho.toml", "[gate.commands]\ntest = ['./dev prove']\n")
	return l
}

// forms returns the sentence as a Markdown answer and as a JSON one.
func (c statementCase) forms() []string {
	return []string{"Done.\n\n" + c.sentence + "\n", fmt.Sprintf(`{"claims": [{"statement": %q, "evidence": []}]}`, c.sentence)}
}

func (c statementCase) isRejected() bool {
	return c.code == gate.Contradicted || c.code == gate.InventedID
}

// require holds an evaluation, as JSON, to the case.
func (c statementCase) require(t *testing.T, printed string) {
	t.Helper()
	var e gate.Evaluation
	if err := json.Unmarshal([]byte(printed), &e); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	result := e.Verifier.Gatekeeper
	faults := slices.DeleteFunc(result.Bindings, func(b gate.Binding) bool { return b.Code == gate.NoEvidence })
	isRight := false
	switch {
	case c.code == "" && len(faults) == 0 && len(result.Backed) == 1:
		b := result.Backed[0]
		isRight = b.Statement == c.sentence && idIn(b.Invocation) != "" && strings.Contains(b.Excerpt, c.shows)
	case len(faults) == 1 && len(result.Backed) == 0:
		b := faults[0]
		namesCall := c.code == gate.NoRun || c.code == gate.InventedID || b.Invocation != "" && strings.Contains(b.Message, b.Invocation)
		isRight = b.Code == c.code && namesCall && b.Hint != "" && strings.Contains(b.Message, c.sentence) && strings.Contains(b.Message, c.shows)
	}
	if !isRight || (e.Verdict == gate.Reject) != c.isRejected() || e.Verdict == gate.Pass {
		t.Errorf("want %q with %q for %q, got %s", c.code, c.shows, c.sentence, printed)
	}
}

func (l loop) recordSteps(session string, steps ...step) (id string) {
	for _, s := range steps {
		args := []string{"record", "--session", session, "--tool", s.tool, "--args", string(asJSON(s.arguments))}
		id = idIn(l.via("", "", s.output, 0, append(args, fmt.Sprint("--failed=", s.failed))...))
	}
	return id
}

func (l loop) hookSteps(session string, steps ...step) {
	for i, s := range steps {
		call := []any{"session_id", session, "tool_name", s.tool, "tool_use_id", fmt.Sprint(i), "tool_input", s.arguments}
		if s.failed {
			l.event("PostToolUseFailure", append(call, "error", "Exit code 1\n"+s.output)...)
		} else {
			l.event("PostToolUse", append(call, "tool_response", map[string]string{"stdout": s.output})...)
		}
	}
}

func TestStatementsOnTheCommandLine(t *testing.T) {
	l := newLoopWithCommands(t)
	for i, c := range statementCases {
		session := fmt.Sprint("s", i)
		l.recordSteps(session, c.steps...)
		for _, answer := range c.forms() {
			c.require(t, l.via("", "", answer, 1, "gate", "--session", session, "--json"))
		}
		l.mentions(l.via("", "", c.sentence, 1, "gate", "--session", session), string(c.code), c.sentence, c.shows)
	}
}

func TestStatementsInHooks(t *testing.T) {
	l := newLoopWithCommands(t)
	for i, c := range statementCases {
		session := fmt.Sprint("s", i)
		l.hookSteps(session, c.steps...)
		for _, answer := range c.forms() {
			r := l.event("Stop", "session_id", session, "last_assistant_message", answer)
			switch {
			case (r.Decision == "block") != c.isRejected(), c.code == "" && r != hookReply{}:
				t.Errorf("%q got %+v", answer, r)
			case c.isRejected():
				l.mentions(r.Reason, string(c.code), c.sentence, c.shows, "To repair")
			case c.code != "":
				l.mentions(r.SystemMessage, string(c.code), c.sentence, c.shows, "!\n")
			}
		}
		if c.code == "" {
			l.mentions(l.via("", "", "", 0, "audit", "--session", session, "--json"), `"backed"`)
		}
	}
}

func TestStatementsOnTheServer(t *testing.T) {
	r := newLoopWithCommands(t).serve()
	for i, c := range statementCases {
		session := fmt.Sprint("s", i)
		for _, s := range c.steps {
			call := api.Call{Session: session, Tool: s.tool, Arguments: asJSON(s.arguments), Result: asJSON(s.output), Failed: s.failed}
			r.expect(r.send("POST /v1/record", "", string(asJSON(call))), 200)
		}
		for _, answer := range c.forms() {
			request := asJSON(map[string]string{"session": session, "answer": answer})
			c.require(t, r.expect(r.send("POST /v1/gate", "", string(request)), 200).body)
		}
	}
}

func TestACitationDoesNotShieldAStatement(t *testing.T) {
	l := newLoop(t)
	l.write("a.py", "x = 1\n")
	id := l.recordSteps("s", ranAndFailed("pytest", redRun))
	for _, answer := range []string{
		"Fixed the bug in a.py:1. All tests pass.",
		"All tests pass.\n\n> 11 passed in 0.31s\n> --- `" + id + "` `$`",
		"All tests pass (" + id + ").",
		"The run:\n\n```\n1 failed, 41 passed in 0.31s\n```",
	} {
		l.mentions(l.via("", "", answer, 1, "gate", "--session", "s"), "[contradicted]", "REJECT")
	}
	id = l.recordSteps("s", step{tool: "Agent", arguments: map[string]string{"prompt": "test"}, output: "All 42 passed in 0.31s"})
	l.mentions(l.via("", "", quoting("All 42 passed in 0.31s", id, "$"), 1, "gate", "--session", "s"), "[no_run]", "LOW_CONFID")
}

func TestACommitThatGitHasIsNotInvented(t *testing.T) {
	l := newLoop(t)
	git := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.org"}, args...)...)
		cmd.Dir = l.dir
		cmd.Env = l.command().Env
		out, err := cmd.Output()
		l.must(err)
		return string(out)
	}
	git("init", "-q")
	git("commit", "-q", "--allow-empty", "-m", "fix")
	l.recordSteps("s", ran("git commit -q -m fix", ""))
	answer := "Committed as `" + git("rev-parse", "HEAD")[:9] + "`."
	l.mentions(l.via("", "", answer, 1, "gate", "--session", "s"), "backed:", "!invented_id")
}

func TestDroppingACitationClearsNothing(t *testing.T) {
	l := newLoop(t)
	id := l.shell("cat app.log", poolLog).id()
	l.mentions(l.stop(quoting("ERROR pool full after 3000ms", id, "$"), false).Reason, "excerpt_mismatch")
	l.mentions(l.stop("The log says ERROR pool full after 3000ms.", true).Reason, "contradicted", "30000ms")
	if r := l.stop("The log says ERROR pool full after 30000ms.", true); r != (hookReply{}) {
		t.Errorf("the true words got %+v", r)
	}
}

func TestSendBackChoosesMoreCodes(t *testing.T) {
	l := newLoop(t)
	l.write("sayswho.toml", "[gate]\nsend_back = ['stale_run']\n")
	l.hookSteps("s", ran("pytest", greenRun), edited("cart.py"))
	l.mentions(l.stop("All tests pass.", false).Reason, "stale_run", "retry 1 of")
	l.mentions(l.stop("The tests pass.", true).Reason, "stale_run", "retry 2 of")
	l.via("", "", "", 1, "audit", "--session", "s", "--fail")
	if r := l.stop("I have not run the tests since my last edit.", true); r != (hookReply{}) {
		t.Errorf("an admission got %+v", r)
	}
	l.via("", "", "", 0, "audit", "--session", "s", "--fail")
	if r := l.stop("Lint is clean.", false); r.Decision != "" || !strings.Contains(r.SystemMessage, "no_run") {
		t.Errorf("a code that is not listed got %+v", r)
	}

	l.write("sayswho.toml", "[gate]\nsend_back = ['stale']\n")
	l.mentions(l.via("", "", "Done.", 2, "gate", "--session", "s"), `send_back in [gate] has "stale"`)
	l.write("sayswho.toml", "[gate.commands]\ntest = ['a && b']\n")
	l.mentions(l.via("", "", "Done.", 2, "gate", "--session", "s"), "must be one program")
}

func TestSendBackWithAServer(t *testing.T) {
	l := newLoop(t)
	token := l.token("", "shop", "record,gate").Secret
	at := l.serve().url
	agent := l.elsewhere()
	agent.write("sayswho.toml", "[gate]\nsend_back = ['no_run']\n")
	stop := func(answer string) string {
		payload := asJSON(map[string]string{"session_id": "s", "hook_event_name": "Stop", "last_assistant_message": answer})
		return agent.via(at, token, string(payload), 0, "hook")
	}
	agent.mentions(stop("All tests pass."), `"block"`, "no_run", "retry 1 of")
	agent.mentions(stop("All tests pass."), "retry 2 of")
	agent.mentions(stop("I ran nothing."), "!block")
}
