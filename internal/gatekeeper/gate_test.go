package gatekeeper_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/project"
)

const logs = `{"success": true, "total": 3, "errors": [], "ratio": 1.50, "logs": [
	{"level": "ERROR", "service": "order-service", "message": "HikariPool-1 - Connection is not available, request timed out after 30000ms",
	 "metrics": {"active": "50", "idle": 0}, "ports": [80, 443]},
	{"level": "WARN", "service": "cart", "message": "It’s slow: “p99” was 1, 200 or -5", "owner": "Zoë Li", "password": "hunter2-x9"},
	{"level": "INFO", "message": "数据库连接池已耗尽，等待超时", "trace": "first\nsecond line"}]}`

// A world is a project with a store, and the session "s".
type world struct {
	testing.TB
	*gatekeeper.Gate
	dir string
}

func newWorld(t testing.TB, files ...string) world {
	w := world{TB: t, dir: t.TempDir()}
	for pair := range slices.Chunk(files, 2) {
		w.must(os.MkdirAll(filepath.Dir(filepath.Join(w.dir, pair[0])), 0o777))
		w.must(os.WriteFile(filepath.Join(w.dir, pair[0]), []byte(pair[1]), 0o666))
	}
	p, err := project.Open(w.dir, project.Options{Root: "."})
	w.must(err)
	w.Gate, err = p.Gate(t.Context())
	w.must(err)
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) add(c gate.Call) string {
	w.Helper()
	recorded, err := w.Record(w.Context(), c)
	w.must(err)
	return recorded[0].ID
}

func (w world) record(tool, arguments, result string) string {
	return w.add(gate.Call{Session: "s", Tool: tool, Arguments: []byte(arguments), Result: []byte(result)})
}

func (w world) judge(answer string, forbid ...string) *gate.Evaluation {
	w.Helper()
	e, err := w.Check(w.Context(), gate.Request{Session: "s", Answer: []byte(answer), Forbid: forbid})
	w.must(err)
	return e
}

// expect compares the verdict, the codes of the bindings, and those of the warnings after a "+".
func (w world) expect(answer, want string, forbid ...string) *gate.Evaluation {
	w.Helper()
	e := w.judge(answer, forbid...)
	got := string(e.Verdict)
	for _, b := range e.Verifier.Gatekeeper.Bindings {
		if got += " " + string(b.Code); b.Message == "" || b.Code != gate.Verified && b.Hint == "" {
			w.Errorf("%s\nhas no message or no repair: %+v", answer, b)
		}
	}
	for _, warning := range e.Verifier.Gatekeeper.Warnings {
		got += " +" + string(warning.Code)
	}
	if got != want {
		w.Errorf("%.400s\n got %s\nwant %s\n%s", answer, got, want, e.Repairs())
	}
	return e
}

func marshal[T any](v T) string {
	text, _ := json.Marshal(v)
	return string(text)
}

func stating(statement, id, tool, path, excerpt string) string {
	ref := map[string]string{}
	for key, value := range map[string]string{"source_invocation_id": id, "tool_name": tool, "raw_path": path, "evidence_excerpt": excerpt} {
		if value != "" {
			ref[key] = value
		}
	}
	return fmt.Sprintf(`{"claims": [{"statement": %s, "evidence": [%s]}]}`, marshal(statement), marshal(ref))
}

func citing(id, tool, path, excerpt string) string {
	return stating("it is so", id, tool, path, excerpt)
}

const (
	passes     = "PASS verified"
	mismatches = "REJECT excerpt_mismatch"
)

func TestACallWhoseNameWasLostMayBeAnyTools(t *testing.T) {
	w := newWorld(t)
	id := w.record("unknown", "", "the pool is full")
	w.expect(citing(id, "query_logs", "$", "the pool is full"), passes)
	w.expect(citing("", "query_logs", "$", "the pool is full"), "LOW_CONFID ambiguous_invocation")
	w.expect(citing("", "query_logs", "$", "the pool is empty"), mismatches)
}

func TestExcerpts(t *testing.T) {
	w := newWorld(t)
	id := w.record("query_logs", "", logs)
	for want, cases := range map[string][][2]string{
		passes: {
			{"$.logs[0]", "Connection is not available, request timed out after 30000ms"}, {"$['logs'][-3].message", "request timed\n out"},
			{"$.logs[1]", `It's slow: "p99"`}, {"$.logs[2]", "连接池已耗尽"}, {"$.logs[2]", "first\nsecond line"}, {"$.logs[2]", `first\nsecond line`},
			{"$.logs[0]", `"active": 50`}, {"$.logs[0]", "idle=0, active=50"}, {"$.logs[0]", "metrics.idle=0 level=ERROR"},
			{"$.logs[0]", `{"service":"order-service","level":"ERROR"}`}, {"$.logs[0]", `"metrics" : { "active":"50",`}, {"$.logs[0]", `"ports": [80,443]`},
			{"$.logs[0]", `after 30000ms", "metrics": {"active": "50"`}, {"$.logs[1]", `"owner": "Zo\u00eb Li"`}, {"$.logs[1]", `'owner': 'Zoë Li'`},
			{"$.logs[0]", "`request timed out`"}, {"$.logs[?@.level=='WARN']", "service=cart"},
			{"$.total", "3"}, {"$.ratio", "1.50"}, {"$.success", "true"}, {"$.errors", "[]"}, {"$.errors", "errors=[]"}, {"$.total", `"total": 3`},
		},
		mismatches: {
			{"$.logs[0]", "request timed out after 3000ms"}, {"$.logs[0]", "timed out after 3000"}, {"$.logs[0]", "Connection is available"},
			{"$.logs[0]", "available, request timed out"}, {"$.logs[0]", "Connection is ... available"}, {"$.logs[1]", "request timed out"},
			{"$.logs[0]", `"active": 5`}, {"$.logs[0]", "active=50 idle=1"}, {"$.logs[0]", "active=0 idle=50"}, {"$.logs[0]", "level=ERROR active=50"},
			{"$.logs[0]", "level=ERROR because of load"}, {"$.logs[0]", "service=order"}, {"$.logs[1]", `"owner": "Zoë"`}, {"$.logs[0]", `"ports": [80]`},
			{"$.logs[0]", "ERROR order-service"}, {"$.logs[1]", `was 1,200`}, {"$.logs[1]", "200 or 5"}, {"$.logs[0]", `"metrics": {}`},
			{"$.logs", "level=ERROR service=cart"}, {"$.logs", "[]"}, {"$.total", "30"}, {"$.ratio", "1.5"}, {"$.success", "false"}, {"", "the disk is full"},
		},
		"LOW_CONFID near_excerpt":     {{"$.logs[0]", "2\tConnection is not available"}, {"$.logs[0]", "connection is not available; Request timed out"}, {"$.logs[0]", "is not available … after 30000ms"}, {"$.logs[0]", `"level": "ERROR", ... "idle": 0`}},
		"LOW_CONFID weak_excerpt":     {{"$.logs[0]", "is"}, {"$.logs[0]", "50"}, {"$.logs[0]", `"service"`}, {"$.logs[0]", `"metrics": {`}, {"$.logs[1]", "[REDACTED]"}, {"$.logs[1]", `"password": "wrong-guess9"`}},
		"LOW_CONFID imprecise_path":   {{"$.logs", "request timed out"}, {"$", "total=3"}, {"$.logs[*].message", "request timed out"}},
		"LOW_CONFID missing_raw_path": {{"", "request timed out"}, {"", ""}},
		"LOW_CONFID missing_excerpt":  {{"$.logs[0]", ""}},
		"REJECT unknown_raw_path":     {{"$.logs[3]", "request timed out"}, {"$.alerts[0]", ""}, {"$.logs[", "request timed out"}, {"logs.0", "request timed out"}},
	} {
		for _, c := range cases {
			w.expect(citing(id, "query_logs", c[0], c[1]), want)
		}
	}
}

func TestRepairsSayWhatToDo(t *testing.T) {
	w := newWorld(t)
	id := w.record("query_logs", "", logs)
	for answer, want := range map[string]string{
		citing(id, "", "$.logs[0]", "request timed out after 3000ms"): `it has "3000ms" where the source has "30000ms"`,
		citing(id, "", "$.logs[0]", "idle=0 active=5"):                `active=50`,
		citing(id, "", "$.logs[1]", "request timed out"):              "cite the path $.logs[0]",
		citing(id, "", "", "request timed out"):                       "give the path $.logs[0]",
		citing(id, "", "$.logs[9]", ""):                               "from $.logs[0] to $.logs[2]",
		citing(id, "", "$.logs[x]", ""):                               "position",
		citing("inv_nope", "", "$", "x"):                              id + " (query_logs)",
		"{\"claims\": [\n  {\"statement\": \"a\",}]}":                 "line 2, column 20",
		`{"claims": [{"evidence": [{"raw_path": ["$"]}]}]}`:           "$.claims[0].evidence[0].raw_path must be a string",
	} {
		if got := w.judge(answer).Repairs(); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", answer, got, want)
		}
	}
}

func TestInvocations(t *testing.T) {
	w := newWorld(t)
	const excerpt = "request timed out"
	id := w.record("mcp__ops__query_logs", "", logs)
	w.expect(citing(id, "query_logs", "$.logs[0]", excerpt), passes)
	w.expect(citing(id, "query_metrics", "$.logs[0]", excerpt), "REJECT tool_mismatch")
	w.expect(citing(id, "logs", "$.logs[0]", excerpt), "REJECT tool_mismatch")
	w.expect(citing("inv_made_up", "query_logs", "$.logs[0]", excerpt), "REJECT unknown_invocation")

	theirs := w.add(gate.Call{Session: "other", Tool: "their_tool", Result: []byte("request timed out for their_customer")})
	if e := w.expect(citing(theirs, "", "$", excerpt), "REJECT wrong_session"); strings.Contains(marshal(e), "their_") || strings.Contains(marshal(e), "other") {
		t.Errorf("it tells of another session: %s", marshal(e))
	}
	unowned := w.add(gate.Call{Tool: "run", Result: []byte(excerpt)})
	w.expect(citing(unowned, "", "$", excerpt), "REJECT wrong_session")
	for id, want := range map[string]bool{unowned: true, theirs: false, "inv_made_up": false} {
		if got, err := w.Adopt(t.Context(), id, "s"); got != want || err != nil {
			t.Errorf("adopting %s: %v, %v", id, got, err)
		}
	}
	w.expect(citing(unowned, "", "$", excerpt), passes)

	w.expect(citing(w.add(gate.Call{Session: "s", Tool: "span", NoResult: true}), "span", "$", excerpt), "LOW_CONFID missing_evidence_refs")
	empty := w.record("grep", "", "")
	w.expect(citing(empty, "grep", "$", `""`), passes)
	w.expect(strings.Replace(citing(empty, "grep", "$", "x"), `"x"`, `""`, 1), passes)
	w.expect(citing(empty, "grep", "$", excerpt), mismatches)
}

func TestBackfillAndLegacyIDs(t *testing.T) {
	w := newWorld(t)
	const excerpt = "request timed out"
	w.expect(citing("", "query_logs", "$.logs[0]", excerpt), "REJECT unknown_invocation")
	id := w.record("query_logs", "", logs)
	w.add(gate.Call{Session: "other", Tool: "query_logs", Result: []byte(logs)})
	if e := w.expect(citing("", "query_logs", "$.logs[0]", excerpt), passes+" +backfilled_invocation"); e.Verifier.Gatekeeper.Bindings[0].Invocation != id {
		t.Errorf("backfilled %+v", e.Verifier.Gatekeeper.Bindings[0])
	}
	w.expect(citing("", "query_logs", "", excerpt), "LOW_CONFID missing_raw_path +backfilled_invocation")
	w.expect(citing("", "", "$.logs[0]", excerpt), "LOW_CONFID ambiguous_invocation")

	second := w.record("query_logs", `{"page":2}`, `{"logs":[]}`)
	w.expect(citing("", "query_logs", "$.logs[0]", excerpt), "LOW_CONFID ambiguous_invocation")
	w.expect(citing("", "query_logs", "$.logs[1]", excerpt), mismatches)
	w.expect(citing("", "", "", "the disk is full"), mismatches)

	legacy := func(path, excerpt string, ids ...string) string {
		return fmt.Sprintf(`{"claims":[{"statement":"x","evidence":[{"source_invocation_ids":%s,"raw_path":%q,"evidence_excerpt":%q}]}]}`, marshal(ids), path, excerpt)
	}
	w.expect(legacy("$.logs[0]", excerpt, id), passes)
	w.expect(legacy("", excerpt, id), "LOW_CONFID missing_raw_path")
	w.expect(legacy("", excerpt, id, second), "LOW_CONFID missing_raw_path")
	w.expect(legacy("$.logs[0]", excerpt, id, second), "LOW_CONFID ambiguous_invocation")
	w.expect(legacy("$.logs[0]", excerpt, id, "inv_made_up"), "REJECT unknown_invocation")
	w.expect(legacy("", "the disk is full", id, second), mismatches)
	w.expect(`{"claims":[{"statement":"x","source_invocation_ids":[17]}]}`, "REJECT unknown_invocation")
}

func TestEchoedArguments(t *testing.T) {
	w := newWorld(t)
	before := w.record("shell", `{"command":"go test"}`, "ok: 12 tests passed")
	w.expect(citing(w.record("shell", `{"command":"echo \"12 tests passed\" | tee log"}`, "12 tests passed\n"), "", "$", "12 tests passed"), "LOW_CONFID echoed_argument")
	w.expect(citing(w.record("shell", `{"command":"cat log"}`, "12 tests passed\n"), "", "$", "12 tests passed"), "LOW_CONFID echoed_argument")
	w.expect(citing(before, "", "$", "12 tests passed"), passes)
	w.expect(citing(w.record("shell", `{"command":"echo 42"}`, "42\n"), "", "$", "42"), "LOW_CONFID echoed_argument")
	w.expect(citing(w.record("count", `{"offset":0}`, `{"total":0}`), "", "$.total", "0"), passes)
}

func TestShapesOfAnswers(t *testing.T) {
	w := newWorld(t)
	id := w.record("query_logs", "", logs)
	good, bad := citing(id, "", "$.logs[0]", "request timed out"), citing(id, "", "$.logs[0]", "request went through")
	quoted := func(text string) string { return "It failed.\n\n> " + text + "\n> --- `" + id + "` `$.logs[0]`\n" }
	for answer, want := range map[string]string{
		"\uFEFF" + good + "\r\n":                                  passes,
		"Here {it} is:\n```json\n" + good + "\n```\nAsk me more.": passes,
		"I think " + good + " and " + bad:                         "REJECT verified excerpt_mismatch",
		`{"answer":` + bad + `}`:                                  mismatches,
		strings.TrimSuffix(bad[len(`{"claims": `):], "}"):         mismatches,
		good + "\n\n" + quoted("request went through"):            "REJECT verified excerpt_mismatch",
		quoted("request timed out"):                               passes,
		quoted(`{"level": "ERROR"}`):                              passes,
		"<!-- sayswho:ignore-file -->\n" + quoted("all is well"):  mismatches,
		"> request timed out\n> --- `" + id + "`":                 "LOW_CONFID missing_raw_path",
		"The tests pass (inv_7k2m9x4q).":                          "REJECT unknown_invocation no_run",
		"I renamed `inv_matrices`, as " + id + " suggested.":      "LOW_CONFID no_evidence",
		"":                            "LOW_CONFID no_evidence",
		`{"claims": []}`:              "LOW_CONFID no_evidence",
		`{"status": "done"}`:          "LOW_CONFID no_evidence",
		`{"weather": "cut of`:         "LOW_CONFID no_evidence",
		`{"port": 80, /* ours */}`:    "LOW_CONFID no_evidence",
		`A JWT: {"claims": {"a": 1}}`: "LOW_CONFID no_evidence",
		`{"claims": [{"statement": "x", "evidence": []}, "y"]}`: "LOW_CONFID no_evidence no_evidence",
		`{"claims": [{"statement": "x", "evidence": [{}]}]}`:    "LOW_CONFID no_evidence",
		good[:len(good)-1]:                "REJECT malformed_answer",
		"See:\n" + good[:len(good)-1]:     "REJECT malformed_answer",
		good + "\n" + bad[:len(bad)-3]:    "REJECT malformed_answer",
		`{"summary": "All tests pa`:       "REJECT malformed_answer",
		`{"claims": "none"}`:              "REJECT malformed_answer",
		bad[:len(bad)-1] + "," + good[1:]: "REJECT malformed_answer",
		good[:len(good)-1] + `,"more":{"source_invocation_id":"inv_x"}}`:  "REJECT malformed_answer",
		`{"claims":` + strings.Repeat("[", 300):                           "REJECT malformed_answer",
		citing(id, "", "$.logs[0]", strings.Repeat("timed out ", 10_000)): "REJECT malformed_answer",
	} {
		w.expect(answer, want)
	}
}

func TestForbiddenClaims(t *testing.T) {
	w := newWorld(t, "sayswho.toml", "[gate]\nforbid = ['roll back']\n")
	id := w.record("query_logs", "", logs)
	say := func(statement string) string { return stating(statement, id, "", "$.logs[0]", "request timed out") }
	w.expect(say("The Root\n**Cause** is the pool"), "REJECT forbidden_claim verified", "root cause")
	w.expect(say("We should roll back"), "REJECT forbidden_claim verified")
	w.expect(say("It is slow")+"\nThe root cause is the pool.", "REJECT verified forbidden_claim", "root cause")
	w.expect(`{"summary":"the root cause",`+say("It is slow")[1:], "REJECT verified forbidden_claim", "root cause")
	// What is quoted is not claimed.
	w.expect(say("It is slow"), passes, "timed out")
	w.expect("It is slow.\n\n> request timed out\n> --- `"+id+"` `$.logs[0]`\n", passes, "timed out")
}

func TestWarnings(t *testing.T) {
	w := newWorld(t)
	id := w.record("query_logs", "", logs)
	w.expect(stating("It waited 30,000 ms at p99", id, "", "$.logs[0]", "timed out after 30000ms"), passes)
	w.expect(stating("It waited 3000 ms", id, "", "$.logs[0]", "timed out after 30000ms"), passes+" +unsupported_figure")

	failed := w.add(gate.Call{Session: "s", Tool: "Bash", Arguments: []byte(`{"command":"make test all","description":"a"}`), Result: []byte("ok unit\nrunning\n2 tests failed"), Failed: true})
	if b := w.expect(citing(failed, "", "$", "2 tests failed"), passes+" +failed_call").Verifier.Gatekeeper.Bindings[0]; !*b.Failed || b.Origin != gate.Manual {
		t.Errorf("the binding is %+v", b)
	}
	w.record("Bash", `{"command":"make test all","description":"b"}`, "all tests passed")
	w.expect(citing(failed, "", "$", "2 tests failed"), passes+" +failed_call +superseded_call")
	w.record("query_logs", "", logs)
	w.expect(citing(id, "", "$.total", "3"), passes)

	const bare, unrecorded = "LOW_CONFID no_evidence", "LOW_CONFID no_evidence +unrecorded_quote"
	w.must(w.RecordPrompt(t.Context(), "s", "please make it fast", gate.FromHook))
	w.expect("It printed `7 tests passed`.", unrecorded)
	w.expect("It said:\n\n> the build is green", unrecorded)
	w.expect("```\nok unit\nok integration\n```", unrecorded)
	w.expect("```console\n$ make\nok unit\n...\n2 tests failed\n```\nYou said \"make it fast.\" I ran `make test all`.\n```go\nfunc New() {}\n```", bare)
}

func TestSecretsAreNeitherStoredNorRepeated(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	w := newWorld(t, "sayswho.toml", `redact = ['acct-\d+']`, "app.env", "DB_PASSWORD=hunter2-x9\n")
	id := w.record("shell", marshal(map[string]string{"command": "login " + token}), "login refused for acct-4711 with "+token)
	w.must(w.RecordPrompt(t.Context(), "s", "use "+token, ""))
	said := marshal(w.expect(stating("used "+token, id, "", "$", "login refused for acct-4711 with "+token), "LOW_CONFID masked_excerpt +redacted_excerpt"))
	said += marshal(w.expect(citing(token, token, token, token), "REJECT unknown_invocation"))
	said += marshal(w.expect("> DB_PASSWORD=hunter3-x9\n> --- `app.env:1`", "REJECT file_mismatch"))
	said += marshal(w.expect("> DB_PASSWORD is unset\n> --- `app.env:1`", "REJECT file_mismatch"))
	w.must(w.Close())
	stored, err := os.ReadFile(filepath.Join(w.dir, ".sayswho", "store.db"))
	w.must(err)
	for _, secret := range []string{token, "acct-4711", "hunter2"} {
		if strings.Contains(said+string(stored), secret) {
			t.Errorf("%s got out", secret)
		}
	}
}

func TestAKeyRecordsOnce(t *testing.T) {
	w := newWorld(t)
	call := gate.Call{Session: "s", Tool: "ls", Key: "call_1", Result: []byte("a")}
	first := w.add(call)
	again, err := w.Record(t.Context(), call)
	if w.must(err); again[0].ID != first || !again[0].Repeat {
		t.Errorf("again: %+v", again)
	}
	if call.Session = "other"; w.add(call) == first {
		t.Error("another session got the same invocation")
	}
	seen := map[string]bool{w.add(call): true}
	for _, change := range []func(){
		func() { call.Result = []byte("b") }, func() { call.Arguments = []byte("{}") }, func() { call.Tool = "cat" }, func() { call.Failed = true },
	} {
		if change(); seen[w.add(call)] {
			t.Errorf("%+v was dropped for its key", call)
		}
		seen[w.add(call)] = true
	}
	judged := func(excerpt string) *gate.Evaluation {
		e, err := w.Check(t.Context(), gate.Request{Session: "s", Key: "k", Answer: []byte(citing(first, "", "$", excerpt))})
		w.must(err)
		return e
	}
	if a, b := judged("a"), judged("b"); a.Verdict != gate.Pass || b.Verdict != gate.Reject || judged("a").ID != a.ID {
		t.Errorf("two answers with one key got %s and %s", a.Verdict, b.Verdict)
	}
	if _, err := w.Record(t.Context(), gate.Call{Session: "s", Tool: "ls"}, gate.Call{Session: "s"}); err == nil || !strings.Contains(err.Error(), "call 2") {
		t.Errorf("a call with no tool: %v", err)
	}
	if list, _ := w.Invocations(t.Context(), gatekeeper.Filter{Session: "s"}); len(list) != 1 {
		t.Errorf("the session has %d calls", len(list))
	}
}

// A false excerpt stays rejected, whatever else is left out of its reference.
func TestLeavingOutNeverHelps(t *testing.T) {
	w := newWorld(t)
	id := w.record("query_logs", "", logs)
	w.record("query_logs", `{"page":2}`, `{"logs":[{"message":"timed out after 20ms"}]}`)
	rapid.Check(t, func(r *rapid.T) {
		maybe := func(value string) string { return rapid.SampledFrom([]string{value, ""}).Draw(r, "field") }
		form := rapid.SampledFrom([]string{"request timed out after %dms", `"active": %d`, "idle=0 active=%d"}).Draw(r, "form")
		n := rapid.IntRange(-40000, 400000).Filter(func(n int) bool { return n != 50 && n != 30000 }).Draw(r, "n")
		if e := w.judge(citing(maybe(id), maybe("query_logs"), maybe("$.logs[0]"), fmt.Sprintf(form, n))); e.Verdict != gate.Reject {
			r.Fatalf("%s: %s", e.Verdict, e.Answer)
		}
	})
}

// Nothing passes in a session with no calls and a project with no files.
func FuzzAnswer(f *testing.F) {
	for _, seed := range []string{citing("inv_a", "t", "$", "x"), "> a\n> --- `inv_a` `$`\n", "```\n{\"claims\":[1]}", "- \"a b c\" (x.go:3)\n\n```3:4:x.go\ny\n```", "---\na: b\n---\n> q\n> --- `x`"} {
		f.Add(seed)
	}
	w := newWorld(f)
	f.Fuzz(func(t *testing.T, answer string) {
		if e, err := w.Check(t.Context(), gate.Request{Session: "s", Answer: []byte(answer), Forbid: []string{"a"}}); err == nil && len(e.Verifier.Gatekeeper.Bindings) == 0 || err == nil && e.Verdict == gate.Pass {
			t.Fatalf("%+v", e)
		}
	})
}

func TestElementsOfABrowserResult(t *testing.T) {
	w := newWorld(t)
	page := w.record("browser_snapshot", "", "- Page URL: http://localhost:8080/cart\n- Page Title: Cart\n- Page Snapshot:\n```yaml\n- heading \"Your cart\" [level=1] [ref=e1]\n- button \"Pay now\" [ref=e2]\n```\n")
	element := func(id, name string) string {
		return fmt.Sprintf(`{"claims":[{"statement":"it is shown","evidence":[{"source_invocation_id":%q,"role":"button","name":%q}]}]}`, id, name)
	}
	w.expect(element(page, "Pay now"), passes)
	w.expect(element(page, "Pay later"), mismatches)
	w.expect(element(w.record("query_logs", "", logs), "Pay now"), mismatches)
}

func TestAPathMayLeaveOutItsDollar(t *testing.T) {
	w := newWorld(t)
	id, list := w.record("query_logs", "", logs), w.record("ls", "", `["first of two", "second of two"]`)
	for _, path := range []string{"logs[0]", ".logs[0].message", "['logs'][0]"} {
		w.expect(citing(id, "", path, "timed out after 30000ms"), passes)
		w.expect(citing(id, "", path, "timed out after 3000ms"), mismatches)
		w.expect("> timed out after 30000ms\n> --- `"+id+"` `"+path+"`", passes)
	}
	w.expect(citing(list, "", "[1]", "second of two"), passes)
	w.expect(citing(id, "", "logs[7]", "timed out after 30000ms"), "REJECT unknown_raw_path")
	w.expect("> timed out after 30000ms\n> --- `"+id+"` `logs[1]`", mismatches)
	w.expect("> timed out after 30000ms\n> --- `"+id+"` `query_logs`", "LOW_CONFID missing_raw_path")
}

func TestAQuoteAcrossTwoStreams(t *testing.T) {
	w := newWorld(t)
	id := w.record("run", "", `{"exit_code":0,"stdout":"building cart\nlinking cart\n","stderr":"warning: 3 unused\nwarning: slow disk\n"}`)
	w.record("run", "", "a call with no arguments supersedes none")
	for excerpt, want := range map[string]string{
		"linking cart\nwarning: 3 unused":                passes,
		"building cart\nwarning: 3 unused\nlinking cart": "LOW_CONFID near_excerpt",
		"linking cart\nwarning: 4 unused":                mismatches,
		"linking cart\nwarning: 3 unused\nbuilding cart": mismatches,
	} {
		w.expect(citing(id, "", "$", excerpt), want)
	}
	w.expect(citing(id, "", "$.stdout", "linking cart\nwarning: 3 unused"), mismatches)
}
