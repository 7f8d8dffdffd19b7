package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
)

// fields is a JSON object, whose keys and values alternate.
type fields []any

func (f fields) MarshalJSON() ([]byte, error) {
	object := map[string]any{}
	for i := 0; i < len(f); i += 2 {
		object[f[i].(string)] = f[i+1]
	}
	return json.Marshal(object)
}

func jsonLines(rows ...fields) string {
	var text strings.Builder
	for _, row := range rows {
		_ = json.NewEncoder(&text).Encode(row)
	}
	return text.String()
}

func claudeSays(role string, block fields) fields {
	return fields{"type", role, "sessionId", "s", "message", fields{"role", role, "content", []fields{block}}}
}

func claudeRuns(id, command, output string) []fields {
	return []fields{
		claudeSays("assistant", fields{"type", "tool_use", "id", id, "name", "Bash", "input", fields{"command", command}}),
		claudeSays("user", fields{"type", "tool_result", "tool_use_id", id, "content", output}),
	}
}

func codexRow(kind string, payload ...any) fields {
	return fields{"type", kind, "payload", fields(payload)}
}

func TestImportKnowsWhatTheHookRecorded(t *testing.T) {
	for _, receipts := range []bool{true, false} {
		t.Run(fmt.Sprint("receipts ", receipts), func(t *testing.T) {
			l := newLoop(t)
			l.write("sayswho.toml", fmt.Sprintf("[gate]\nreceipts = %t\n", receipts))
			var rows []fields
			for _, id := range []string{"a", "b"} {
				r := l.event("PostToolUse", "tool_name", "Bash", "tool_use_id", id, "tool_input", fields{"command", "cat app.log"},
					"tool_response", fields{"stdout", poolLog})
				if (r != hookReply{}) != receipts {
					t.Errorf("a call got %+v", r)
				}
				rows = append(rows, claudeRuns(id, "cat app.log", strings.TrimSpace(poolLog))...)
				rows = append(rows, fields{"type", "attachment", "sessionId", "s", "attachment",
					fields{"type", "hook_additional_context", "toolUseID", id, "content", []string{r.HookSpecificOutput.AdditionalContext}}})
			}
			if start := l.event("SessionStart").HookSpecificOutput.AdditionalContext; strings.Contains(start, "inv_") != receipts {
				t.Errorf("the start has %q", start)
			}
			l.write("log.jsonl", jsonLines(append(rows, claudeRuns("c", "ls", "app.log")...)...))
			if _, said, _ := l.run("", "import", "log.jsonl"); !strings.Contains(said, "3 calls, 1 new") {
				t.Errorf("into the hook's store: %s", said)
			}
			l.run("", "import", "log.jsonl", "--store", "fresh.db")
			answer := quoting("pool full after 30000ms", l.calls("s")[1].ID, "$")
			if out, _, status := l.run(answer, "gate", "--session", "s", "--store", "fresh.db"); (status == 0) != receipts {
				t.Errorf("in a fresh store: %s", out)
			}
		})
	}
}

func TestCodexsLogCompletesACommand(t *testing.T) {
	l := newLoop(t)
	l.write("rollout.jsonl", jsonLines(
		codexRow("response_item", "type", "function_call_output", "call_id", "slow", "output", "Process running with session ID 7\nOutput:\nwarming up the pool\n"),
		codexRow("event_msg", "type", "item_completed", "item", fields{"id", "slow", "exit_code", 3, "aggregated_output", "warming up the pool\ngave up\n"}),
		codexRow("event_msg", "type", "item_completed", "item", fields{"id", "cat", "exit_code", 0}),
		codexRow("event_msg", "type", "item_completed", "item", fields{"id", "json", "exit_code", 0}),
	))
	call := func(id, command, output string) string {
		return l.event("PostToolUse", "tool_name", "Bash", "tool_use_id", id, "tool_input", fields{"command", command},
			"tool_response", output, "transcript_path", filepath.Join(l.dir, "rollout.jsonl")).id()
	}
	slow := call("slow", "./warm", "gave up\n")
	cat := call("cat", "cat gone.go", "package gone\n\nconst maxAttempts = 3\n")
	for _, answer := range []string{
		quoting("warming up the pool", slow, "$"),
		quoting("Process exited with code 3", slow, "$"),
		quoting("Process exited with code 0", cat, "$"),
		"> const maxAttempts = 3\n> --- `gone.go:3`\n",
		quoting("pool is full", call("json", "./state", `{"logs":["pool is full"]}`), "$.logs[0]"),
		quoting("not in the log yet", call("late", "./late", "not in the log yet"), "$"),
	} {
		if got := l.passes(answer); got != gate.Pass {
			t.Errorf("%q is %s", answer, got)
		}
	}
	if !l.calls("s")[0].Failed {
		t.Error("the command that exited 3 is not marked as failed")
	}
}

func TestAStructuredAnswerIsJudged(t *testing.T) {
	l := newLoop(t)
	id := l.shell("cat app.log", poolLog).id()
	for i, figure := range []string{"3000ms", "30000ms"} {
		l.event("PostToolUse", "tool_name", "StructuredOutput", "tool_response", "Provided",
			"tool_input", fields{"findings", []string{quoting("pool full after "+figure, id, "$")}})
		if r := l.event("Stop", "stop_hook_active", i > 0); (r.Decision == "block") != (i == 0) || r.SystemMessage != "" {
			t.Errorf("%s got %+v", figure, r)
		}
	}
}

func TestAStructuredAnswerIsSentBackBeforeItsCall(t *testing.T) {
	l := newLoop(t)
	before := func(tool string, input fields) string {
		payload := fields{"hook_event_name", "PreToolUse", "session_id", "s", "cwd", l.dir, "tool_name", tool, "tool_input", input}
		reply, _, _ := l.run(jsonLines(payload), "hook")
		return reply
	}
	var input fields
	for i := range 4 {
		input = fields{"cause", quoting(fmt.Sprint("made up ", i), "inv_aaaa1111", "$")}
		if reply := before("Bash", input); reply != "" {
			t.Errorf("another tool got %s", reply)
		}
		if reply := before("StructuredOutput", input); strings.Contains(reply, `"permissionDecision":"deny"`) != (i < 3) {
			t.Errorf("try %d got %s", i, reply)
		}
	}
	l.event("PostToolUse", "tool_name", "StructuredOutput", "tool_input", input, "tool_response", "Provided")
	if r := l.event("Stop"); r != (hookReply{}) || len(l.verdicts()) != 4 {
		t.Errorf("the stop got %+v, and the audit has %v", r, l.verdicts())
	}
}

func TestGeminiIsToldInWaysThatReachItsModel(t *testing.T) {
	l := newLoop(t)
	if start := l.event("SessionStart", "timestamp", "now").HookSpecificOutput.AdditionalContext; strings.ContainsAny(start, "<>") {
		t.Errorf("the start has marks that would be escaped: %s", start)
	}
	r := l.event("AfterTool", "tool_name", "mcp_ops_restart", "tool_response",
		fields{"llmContent", "no", "error", fields{"type", "mcp_tool_error", "message", "restart refused for now"}})
	if !strings.HasPrefix(r.Reason, "restart refused for now\n") || idIn(r.Reason) == "" {
		t.Errorf("a failed call got %+v", r)
	}
	l.passes(quoting("restart refused for now", idIn(r.Reason), "$"))
}

func TestAnEarlierPassDoesNotCoverAnAnswerThatMetAFullStore(t *testing.T) {
	l := newLoop(t)
	good := quoting("pool full after 30000ms", l.shell("cat app.log", poolLog).id(), "$")
	db, err := sql.Open("sqlite", filepath.Join(l.dir, ".sayswho", "store.db"))
	l.must(err)
	defer db.Close()
	for way, submit := range map[string]func(){
		"the hook": func() { l.stop(good, false) },
		"gate":     func() { l.run(good, "gate", "--session", "s") },
	} {
		for _, turn := range []struct {
			change string
			status int
		}{
			{"SELECT 1", 0},
			{"CREATE TRIGGER full BEFORE INSERT ON evaluations BEGIN SELECT RAISE(FAIL, 'disk is full'); END", 1},
			{"DROP TRIGGER full", 0},
		} {
			_, err = db.Exec(turn.change)
			l.must(err)
			submit()
			if _, said, status := l.run("", "audit", "--fail"); status != turn.status {
				t.Errorf("through %s, after %s, audit --fail exited %d: %s", way, turn.change, status, said)
			}
		}
	}
}

func TestAnEarlierPassDoesNotCoverAnAnswerThatMetALockedStore(t *testing.T) {
	l := newLoop(t)
	good := quoting("pool full after 30000ms", l.shell("cat app.log", poolLog).id(), "$")
	l.passes(good)
	db, err := sql.Open("sqlite", filepath.Join(l.dir, ".sayswho", "store.db")+"?_txlock=immediate")
	l.must(err)
	defer db.Close()
	tx, err := db.Begin()
	l.must(err)
	l.stop(quoting("made up", "inv_aaaa1111", "$"), false)
	l.must(tx.Rollback())
	l.stop(" ", false)

	for _, args := range [][]string{{"audit", "--fail"}, {"audit", "--fail", "--session", "s"}} {
		if _, said, status := l.run("", args...); status != 1 || !strings.Contains(said, "was not checked") {
			t.Errorf("%v exited %d: %s", args, status, said)
		}
	}
	l.passes(good)
	if _, said, status := l.run("", "audit", "--fail"); status != 0 {
		t.Errorf("after a later answer, audit --fail exited %d: %s", status, said)
	}
}
