package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sayswho-dev/sayswho/gate"
)

func (l loop) needShell() {
	if _, err := exec.LookPath("sh"); err != nil || runtime.GOOS == "windows" {
		l.Skip("no POSIX shell")
	}
}

// proxied returns the result of one call through the proxy.
func (l loop) proxied(client, result string) (got struct{ Content, StructuredContent json.RawMessage }) {
	l.write("reply.json", `{"id":1,"result":`+result+"}\n")
	out, _, _ := l.run(`{"id":1,"method":"tools/call","params":{"name":"find.logs","_meta":{"io.modelcontextprotocol/clientInfo":{"name":"`+client+`"}}}}`+"\n",
		"proxy", "--", "sh", "-c", "read call; cat reply.json")
	l.must(json.Unmarshal([]byte(out), &struct{ Result any }{&got}))
	return got
}

// connect returns a function that calls tools with the SDK's client, and gives the
// text blocks of their results.
func (l loop) connect(revision string, args ...string) func(*sdk.CallToolParams) []string {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(l.Context(),
		&sdk.CommandTransport{Command: l.command(args...)}, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	l.must(err)
	l.Cleanup(func() { l.must(session.Close()) })
	if got := session.InitializeResult().ProtocolVersion; got != revision {
		l.Fatalf("asked for revision %s, and got %s", revision, got)
	}
	return func(params *sdk.CallToolParams) (texts []string) {
		result, err := session.CallTool(l.Context(), params)
		l.must(err)
		for _, block := range result.Content {
			texts = append(texts, block.(*sdk.TextContent).Text)
		}
		return texts
	}
}

func TestProxySpeaksEveryRevision(t *testing.T) {
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			l := newLoop(t)
			l.write("app.log", poolLog)
			params := func() *sdk.CallToolParams {
				return &sdk.CallToolParams{Name: "quote", Arguments: map[string]string{"path": "app.log", "text": "pool full", "pin": "none"}}
			}
			direct := l.connect(revision, "mcp")(params())
			proxied := l.connect(revision, "proxy", "--session", "s", "--", "sayswho", "mcp")(params())
			if calls := l.calls("s"); len(proxied) != 2 || proxied[0] != direct[0] || len(calls) != 1 || calls[0].ID != idIn(proxied[1]) || calls[0].Failed {
				t.Errorf("got %q for %q, and recorded %+v", proxied, direct, calls)
			}
		})
	}
}

func TestGateToolChecksADraft(t *testing.T) {
	l := newLoop(t)
	id, use := l.shell("cat app.log", poolLog).id(), l.connect("2025-11-25", "mcp")
	claims := map[string]any{"claims": []any{map[string]any{"statement": "The pool was full.", "evidence": []any{
		map[string]string{"source_invocation_id": id, "raw_path": "$", "evidence_excerpt": "pool full after 30000ms"}}}}}
	for _, c := range []struct {
		args map[string]any
		meta sdk.Meta
		want string
	}{
		{map[string]any{"session": "s", "answer": quoting("pool full after 3000ms", id, "$")}, nil, `"repairs":"- line 4 [excerpt_mismatch]`},
		{map[string]any{"session": "s", "answer": claims}, nil, `"verdict":"PASS"`},
		{map[string]any{"session": "s", "answer": claims, "forbid": []string{"pool"}}, nil, "forbidden_claim"},
		{map[string]any{"answer": claims}, sdk.Meta{"sessionId": "t"}, "wrong_session"},
		{map[string]any{"answer": claims}, nil, `"session" is needed`},
	} {
		if got := use(&sdk.CallToolParams{Name: "gate", Arguments: c.args, Meta: c.meta}); !strings.Contains(got[0], c.want) {
			t.Errorf("%v got %s, want %s", c.args, got, c.want)
		}
	}
}

func TestHookAdoptsWhatTheProxyRecorded(t *testing.T) {
	l := newLoop(t)
	l.needShell()
	const both = `{"content":[{"type":"text","text":"one row was found"}],"structuredContent":{"logs":["pool full after 30000ms"]}}`
	got := l.proxied("claude-code", both)
	id := idIn(string(got.StructuredContent))
	if r := l.event("PostToolUse", "tool_name", "mcp__ops__find_logs", "tool_response", string(got.StructuredContent)); r.id() != id || len(l.calls("")) != 1 {
		t.Errorf("the hook said %+v of %s", r, id)
	}
	if verdict := l.passes(quoting("pool full after 30000ms", id, "$.logs[0]")); verdict != gate.Pass {
		t.Error(verdict)
	}
	// Another session cannot take it over.
	if r := l.event("PostToolUse", "session_id", "t", "tool_name", "mcp__ops__find_logs", "tool_response", string(got.StructuredContent)); r.id() == id || r.id() == "" {
		t.Errorf("another session got %+v", r)
	}

	// Gemini CLI shows its model the text, so that is what is recorded.
	got = l.proxied("gemini-cli-mcp-client", both)
	id = l.event("AfterTool", "tool_name", "mcp_ops_find.logs", "tool_response", map[string]any{"llmContent": got.Content}).id()
	if verdict := l.passes(quoting("one row was found", id, "$")); verdict != gate.Pass || id != idIn(string(got.Content)) {
		t.Error(verdict, id)
	}
}

func TestHookAdoptsARun(t *testing.T) {
	l := newLoop(t)
	l.needShell()
	l.write("test.sh", `printf '\033[32mok\033[0m all 7 tests passed\n'`)
	out, receipt, _ := l.run("", "run", "sh", "test.sh")
	id := idIn(receipt)
	if r := l.shell("sayswho run sh test.sh", out+receipt); r.id() != id || len(l.calls("s")) != 1 {
		t.Errorf("the hook said %+v of %s", r, id)
	}
	if verdict := l.passes(quoting("ok all 7 tests passed", id, "$") + "\n" + quoting("0", id, "$.exit_code")); verdict != gate.Pass {
		t.Error(verdict)
	}
	// Output besides the run's is not lost.
	if r := l.shell("sayswho run sh test.sh; df", out+receipt+"91% full\n"); r.id() == id || len(l.calls("s")) != 2 {
		t.Errorf("the hook said %+v", r)
	}
}

func TestRunPassesSignalsOn(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			l := newLoop(t)
			l.needShell()
			cmd := l.command("run", "--", "sh", "-c", `trap 'echo caught; exit 9' INT TERM; echo ready; while :; do sleep 0.1; done`)
			pipe, err := cmd.StdoutPipe()
			l.must(err)
			l.must(cmd.Start())
			out := bufio.NewReader(pipe)
			_, _ = out.ReadString('\n')
			l.must(cmd.Process.Signal(signal))
			rest, _ := io.ReadAll(out)
			_ = cmd.Wait()
			if calls := l.calls(""); string(rest) != "caught\n" || cmd.ProcessState.ExitCode() != 9 || len(calls) != 1 || !calls[0].Failed {
				t.Errorf("%s, printed %q, recorded %+v", cmd.ProcessState, rest, calls)
			}
		})
	}
}

func TestRunKeepsBothEndsOfLongOutput(t *testing.T) {
	l := newLoop(t)
	l.needShell()
	var text strings.Builder
	for i := range 70_000 {
		fmt.Fprintf(&text, "%-99d\n", i)
	}
	// What the command leaves running holds its output open, and must not hold us.
	out, receipt, _ := l.run(text.String(), "run", "sh", "-c", "cat; (while echo >&2; do sleep 0.2; done) &")
	v, err := l.gate().Invocation(t.Context(), idIn(receipt))
	l.must(err)
	if out != text.String() || !strings.Contains(v.Result, `"stdout":"0 `) || !strings.Contains(v.Result, `\n69999 `) || !strings.Contains(v.Result, " bytes not recorded]") {
		t.Errorf("passed %d of %d bytes, and recorded %d", len(out), text.Len(), len(v.Result))
	}
}

func TestEitherHalfOfAProxiedResultCanBeCited(t *testing.T) {
	l := newLoop(t)
	l.needShell()
	got := l.proxied("an-editor", `{"content":[{"type":"text","text":"one row was found"}],"structuredContent":{"logs":["pool full after 30000ms"]}}`)
	id := l.event("PostToolUse", "tool_name", "mcp__ops__find_logs", "tool_response", got.Content).id()
	if id != idIn(string(got.Content)) {
		t.Errorf("%s was not adopted", got.Content)
	}
	if verdict := l.passes(quoting("pool full after 30000ms", id, "$.logs[0]")); verdict != gate.Pass {
		t.Errorf("the structured content is %s", verdict)
	}
	l.passes(quoting("one row was found", id, "$"))
	l.passes(quoting("one row was found", id, "$.sayswho_notes"))
}
