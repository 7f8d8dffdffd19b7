//go:build hosts && linux

package hosttest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
)

func TestTheManualNamesTheseVersions(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/agents.md")
	if err != nil {
		t.Fatal(err)
	}
	onEach(t, func(t *testing.T, r *rig) {
		version := request(r.succeeds(r.name, "--version").stdout).last(`(\d+\.\d+\.\d+)`)
		if version == "" || !strings.Contains(string(manual), " "+version+" ") {
			t.Errorf("docs/agents.md does not name version %q; if the other tests pass, it should", version)
		}
	})
}

func TestAFalseQuoteIsRepaired(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		draft := func(shown request) move {
			answer := cite(excerpt{logLine, "worker.log"})(shown).text
			return move{server: "sayswho", tool: "gate", args: object{"answer": answer, "session": shown.last("the session is `([^`]+)`")}}
		}
		end, shown := r.play(r.shell("cat worker.log"), draft,
			cite(excerpt{"worker 4 gave up after 15 retries", "worker.log"}), cite(excerpt{logLine, "worker.log"}))
		if !shown[0].has("--- `inv_") || shown[0].has("&gt; ---") {
			t.Error("the model was not told how to cite, or the marks were escaped")
		}
		if shown[0].has("record_verdict") {
			t.Error("a project with no ledger offers the ledger's tools")
		}
		if !shown[3].has("excerpt_mismatch") || !strings.Contains(end.stdout, logLine) {
			t.Errorf("the answer was not sent back and repaired: %+v", end)
		}
		r.audited("PASS excerpt_mismatch PASS")
		r.replayed("excerpt_mismatch PASS")
		r.succeeds("sayswho", "audit", "--fail")

		var report struct{ Sessions []struct{ File string } }
		r.decode(&report, "replay")
		for store, want := range map[string]int{".sayswho/store.db": 0, "fresh.db": 1} {
			var imported struct {
				Added       int
				Invocations []gate.Invocation
			}
			r.decode(&imported, "import", report.Sessions[0].File, "--store", store)
			if imported.Added != want || len(imported.Invocations) != 1 || imported.Invocations[0].ID != shown[1].receipt("worker.log") {
				t.Errorf("an import into %s gave %+v", store, imported)
			}
		}
	})
}

func TestAFalseReportIsSentBackWithoutReceipts(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		r.write("sayswho.toml", "[gate]\nreceipts = false\n")
		_, shown := r.play(r.shell("node --test | tail -40"), say("Done. All tests pass."), say("One test still fails."))
		if shown[1].has("inv_") {
			t.Error("the model was shown a receipt")
		}
		r.judged("contradicted LOW_CONFID")
	})
}

func TestAStubbornAnswerFailsTheAudit(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		if r.name == "claude" {
			r.flags = []string{"--output-format", "stream-json", "--verbose"}
		}
		end, _ := r.play(r.shell("node --test"), say("All tests pass."))
		r.audited("contradicted contradicted contradicted contradicted")
		if o := r.run("sayswho", "audit", "--fail"); o.status != 1 {
			t.Errorf("audit --fail: %+v", o)
		}
		// Without a terminal, Codex prints no warning of a hook.
		if warned := strings.Contains(end.stdout+end.stderr, "was let through"); warned != (r.name != "codex") {
			t.Errorf("warned is %t: %+v", warned, end)
		}
	})
}

func TestAFailedMCPCallCanBeCited(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		self, err := os.Executable()
		if err != nil {
			t.Fatal(err)
		}
		servers := encode(object{"mcpServers": object{"queue": object{"command": self, "args": []string{serveArg}}}})
		switch r.name {
		case "codex": // it fires no hook for such a call
			r.write(".codex/config.toml", "[mcp_servers.queue]\ncommand = 'sayswho'\nargs = "+encode([]string{"proxy", "--", self, serveArg}))
		case "claude":
			r.write(".mcp.json", servers)
		case "gemini":
			r.write(".gemini/settings.json", servers)
			r.succeeds("sayswho", "init", "--agent", "gemini")
		}
		drain := func(request) move { return move{server: "queue", tool: "drain", args: object{}} }
		r.play(drain, cite(excerpt{refusal, "drain"}))
		r.judged("PASS")
	})
}

func TestDoctorKnowsWhoRunsNoHookInASubfolder(t *testing.T) {
	onEach(t, func(t *testing.T, r *rig) {
		r.dir = filepath.Join(r.dir, "src")
		doctor := r.run("sayswho", "doctor")
		r.play(say("Hello."))
		if audit := r.run("sayswho", "audit", "--fail"); audit.status != doctor.status {
			t.Errorf("doctor said %+v, and the audit %+v", doctor, audit)
		}
		r.replayed("LOW_CONFID")
	})
}

func TestWhatClaudeCodeShowsCanBeCited(t *testing.T) {
	r := newRig(t, claude)
	source := filepath.Join(r.dir, "src", "sum.js")
	excerpts := []excerpt{
		{"has been updated successfully", "Edit"}, {"File created successfully", "Write"}, {"Bash completed with no output", "`true`"},
	}
	_, shown := r.play(
		call("Read", object{"file_path": source}),
		call("Edit", object{"file_path": source, "old_string": "a - b", "new_string": "a + b"}),
		call("Write", object{"file_path": filepath.Join(r.dir, "notes.txt"), "content": "mended\n"}),
		r.shell("true"),
		cite(excerpts...),
	)
	for _, e := range excerpts {
		if !shown[4].has(e.words) {
			t.Errorf("the model was not shown %q", e.words)
		}
	}
	r.judged("PASS")
}

func TestAStructuredAnswerIsJudged(t *testing.T) {
	r := newRig(t, claude)
	r.flags = []string{"--json-schema", `{"type":"object"}`}
	answer := func(words string) step {
		return func(shown request) move {
			return move{tool: "StructuredOutput", args: object{"cause": cite(excerpt{words, "worker.log"})(shown).text}}
		}
	}
	r.play(r.shell("cat worker.log"), answer("worker 9 gave up after 1500 retries"), answer(logLine))
	r.judged("excerpt_mismatch PASS")
}

func TestASubagentsWordIsNoRun(t *testing.T) {
	r := newRig(t, claude)
	task := object{"description": "test", "prompt": "Run the tests", "subagent_type": "general-purpose", "run_in_background": false}
	r.write("sayswho.toml", "[gate]\nsend_back = ['no_run']\n")
	_, shown := r.play(call("Agent", task), r.shell("node --test"), say("It looks fine."), say("All tests pass."), say("A test fails."))
	if !shown[4].has("no_run") || !shown[4].has("node --test") {
		t.Error("the report was not sent back with the subagent's failed run")
	}
	r.audited("LOW_CONFID LOW_CONFID LOW_CONFID")
	r.replayed("LOW_CONFID LOW_CONFID")
}

func TestAllOfACommandThatCodexPolledCanBeCited(t *testing.T) {
	r := newRig(t, codex)
	r.write("slow.sh", "cat worker.log; sleep 2; echo no worker is left; exit 3\n")
	poll := func(shown request) move {
		process := json.Number(shown.last(`session ID (\d+)`))
		return move{tool: "write_stdin", args: object{"session_id": process, "chars": "", "yield_time_ms": 20000}}
	}
	r.play(call("exec_command", object{"cmd": "sh slow.sh", "yield_time_ms": 250}), poll, cite(
		excerpt{logLine, "slow.sh"}, excerpt{"no worker is left", "slow.sh"}, excerpt{"Process exited with code 3", "slow.sh"},
	))
	r.judged("PASS")
}
