package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A replica is a running "sayswho serve".
type replica struct {
	loop
	url, log string
	cmd      *exec.Cmd
	client   *http.Client
}

func (l loop) serve(args ...string) *replica {
	l.Helper()
	r := &replica{loop: l, log: filepath.Join(l.TempDir(), "log"), client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16, ExpectContinueTimeout: time.Minute}}}
	r.cmd = l.command(append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	log, err := os.Create(r.log)
	l.must(err)
	defer log.Close()
	r.cmd.Stderr = log
	out, err := r.cmd.StdoutPipe()
	l.must(err)
	l.must(r.cmd.Start())
	l.Cleanup(r.kill)
	line, _ := bufio.NewReader(out).ReadString('\n')
	if r.url = strings.TrimSpace(strings.TrimPrefix(line, "serving on ")); r.url == "" {
		l.Fatal("the server did not start: ", r.logged())
	}
	return r
}

func (r *replica) kill() {
	_ = r.cmd.Process.Kill()
	_ = r.cmd.Wait()
}

func (r *replica) logged() string {
	log, _ := os.ReadFile(r.log)
	return string(log)
}

// A served is a reply, whose status is 0 if there was none.
type served struct {
	status int
	header http.Header
	body   string

	ID, Verdict string
	Repeat      bool
}

// send makes a request such as "POST /v1/gate". The headers are names and values.
func (r *replica) send(request, token, body string, headers ...string) (s served) {
	method, path, _ := strings.Cut(request, " ")
	req, err := http.NewRequestWithContext(r.Context(), method, r.url+path, strings.NewReader(body))
	if err != nil {
		return served{body: err.Error()}
	}
	if req.Header.Set("Content-Type", "application/json"); token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	for ; len(headers) > 0; headers = headers[2:] {
		req.Header.Set(headers[0], headers[1])
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	resp, err := r.client.Do(req)
	if err != nil {
		return served{body: err.Error()}
	}
	defer resp.Body.Close()
	content, err := io.ReadAll(resp.Body)
	if err != nil {
		return served{body: err.Error()}
	}
	_ = json.Unmarshal(content, &s) // not every reply is JSON
	s.status, s.header, s.body = resp.StatusCode, resp.Header, string(content)
	return s
}

// expect fails unless a reply has a status and some words.
func (r *replica) expect(s served, status int, words ...string) served {
	if r.Helper(); s.status != status {
		r.Errorf("status %d, want %d: %.500s", s.status, status, s.body)
	}
	for _, word := range words {
		if absent, not := strings.CutPrefix(word, "!"); strings.Contains(s.body, absent) == not {
			r.Errorf("want %q in: %.1000s", word, s.body)
		}
	}
	return s
}

// via runs the program with a store and a token, and returns all that it printed.
func (l loop) via(store, token, input string, status int, args ...string) string {
	l.Helper()
	var out bytes.Buffer
	cmd := l.command(args...)
	cmd.Env = append(cmd.Env, "SAYSWHO_STORE="+store, "SAYSWHO_TOKEN="+token, "SSL_CERT_FILE="+filepath.Join(l.dir, "cert.pem"))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &out
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != status {
		l.Fatalf("%v: %v, want %d: %s", args, cmd.ProcessState, status, &out)
	}
	return out.String()
}

func (l loop) token(store, project, scopes string) (t token) {
	l.must(json.Unmarshal([]byte(l.via(store, "", "", 0, "token", "create", "--project", project, "--scope", scopes, "--json")), &t))
	return t
}

func (l loop) mentions(output string, words ...string) {
	l.Helper()
	(&replica{loop: l}).expect(served{body: output}, 0, words...)
}

const poolCall = `{"session":"s","tool":"query_logs","result":{"logs":["pool full after 30000ms"]}}`

func poolClaims(id, excerpt string) string {
	return fmt.Sprintf(`{"claims":[{"statement":"it is full","evidence":[{"source_invocation_id":%q,"raw_path":"$.logs[0]","evidence_excerpt":%q}]}]}`, id, excerpt)
}

func poolAnswer(id, excerpt string) string {
	return `{"session":"s","answer":` + poolClaims(id, excerpt) + `}`
}

func TestServeRecordsGatesAndAudits(t *testing.T) {
	r := newLoop(t).serve()
	const key = "Idempotency-Key"
	first := r.expect(r.send("POST /v1/record", "", poolCall, key, "k"), 200, `"raw_path":"$.logs[0]"`)
	if again := r.send("POST /v1/record", "", poolCall, key, "k"); again.ID != first.ID || !again.Repeat {
		t.Errorf("a retry of %s got %s", first.ID, again.body)
	}
	for range 2 {
		r.expect(r.send("POST /v1/record", "", `{"calls":[`+poolCall+","+poolCall+`]}`, key, "batch"), 200)
	}
	if n := len(r.calls("s")); n != 3 {
		t.Errorf("%d calls are recorded, want 3", n)
	}
	pass := r.expect(r.send("POST /v1/gate", "", poolAnswer(first.ID, "pool full after 30000ms"), key, "k"), 200, `"verdict":"PASS"`)
	r.expect(r.send("POST /v1/gate", "", poolAnswer(first.ID, "pool full after 30000ms"), key, "k"), 200, pass.ID)
	lie := r.expect(r.send("POST /v1/gate", "", poolAnswer(first.ID, "pool full after 5ms"), key, "k"), 200, `"verdict":"REJECT"`, "excerpt_mismatch")
	r.expect(r.send("GET /v1/audit?session=s&limit=1", "", ""), 200, lie.ID, "!"+pass.ID, `"earlier":2`)
	r.expect(r.send("GET /v1/audit?before=2", "", ""), 200, pass.ID, "!"+lie.ID, "!earlier")
	r.expect(r.send("GET /v1/audit?code=excerpt_mismatch", "", ""), 200, lie.ID, "!"+pass.ID)
	r.expect(r.send("GET /v1/audit?code=nope", "", ""), 400, "must be one of verified")
	r.expect(r.send("GET /healthz", "", ""), 200)
	r.expect(r.send("GET /metrics", "", ""), 200, "sayswho_invocations_recorded_total 3\n", `sayswho_http_requests_total{route="/v1/gate",status="200"} 3`)
	if page := r.expect(r.send("GET /", "", ""), 200, "<html"); !strings.HasPrefix(page.header.Get("Content-Security-Policy"), "default-src 'none'") {
		t.Errorf("the page's headers are %v", page.header)
	}
	for line := range strings.Lines(r.logged()) {
		if !json.Valid([]byte(line)) || strings.Contains(line, "pool full") {
			t.Errorf("the log has %s", line)
		}
	}
}

func TestServeReadsNoFileForACaller(t *testing.T) {
	l := newLoop(t)
	l.write("notes.txt", "the launch is on the ninth\n")
	r := l.serve()
	var replies []string
	for _, cited := range []string{"notes.txt", "other.txt"} {
		body, _ := json.Marshal(map[string]string{"session": "s", "answer": "> the launch is on the\n> --- `" + cited + ":1`\n"})
		_, judged, _ := strings.Cut(r.expect(r.send("POST /v1/gate", "", string(body)), 200, "LOW_CONFID", "file_unverified", "!ninth").body, "verdict")
		replies = append(replies, strings.ReplaceAll(judged, cited, ""))
	}
	if replies[0] != replies[1] {
		t.Errorf("a file that is there can be told from one that is not: %q", replies)
	}
	r.expect(r.send("POST /v1/gate", "", `{"session":"s","answer":"a","verifier":"true"}`), 400, `unknown field, \"verifier\"`)
}

func TestServeNamesTheCause(t *testing.T) {
	r := newLoop(t).serve("--max-body", "1", "--allow-host", "gate.example")
	large := `{"tool":"t","result":"` + strings.Repeat("a ", 1<<19) + `"}`
	for _, c := range []struct {
		request, body string
		status        int
		cause         string
		headers       []string
	}{
		{"POST /v1/record", `{"tool":`, 400, "not JSON", nil},
		{"POST /v1/record", ``, 400, "not JSON", nil},
		{"POST /v1/record", `{"tool":7}`, 400, "/tool is of the wrong JSON type", nil},
		{"POST /v1/record", `{"result":1}`, 400, "names no tool", nil},
		{"POST /v1/record", `{"tool":"t","session":"a\u0000"}`, 400, "not printable", nil},
		{"POST /v1/record", `{"tool":"t","calls":[]}`, 400, "no other field", nil},
		{"POST /v1/record", `{"calls":[` + poolCall + `,{}]}`, 400, "call 2", nil},
		{"POST /v1/record", `{"tool":"t","result":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + `}`, 400, "256", nil},
		{"POST /v1/record", large, 413, "1 MiB", []string{"Expect", "100-continue"}},
		{"POST /v1/record", strings.Repeat(large, 12), 413, "1 MiB", nil},
		{"POST /v1/record", gzipped(large), 413, "1 MiB", []string{"Content-Encoding", "gzip"}},
		{"POST /v1/record", poolCall, 400, "gzip", []string{"Content-Encoding", "gzip"}},
		{"POST /v1/record", poolCall, 415, "text/plain", []string{"Content-Type", "text/plain"}},
		{"POST /v1/record", poolCall, 403, "bad_origin", []string{"Origin", "https://other.example"}},
		{"POST /v1/record", poolCall, 403, "bad_origin", []string{"Origin", "null"}},
		{"GET /v1/audit", "", 403, "bad_origin", []string{"Sec-Fetch-Site", "cross-site"}},
		{"GET /", "", 403, "bad_host", []string{"Host", "localhost.other.example"}},
		{"GET /v1/audit", "", 200, "[]", []string{"Host", "Gate.example:443", "Origin", "https://gate.example:443"}},
		{"GET /v1/record", "", 405, "takes POST", nil},
		{"GET /v1/nothing", "", 404, "not_found", nil},
		{"GET /v1/audit?limit=few", "", 400, "limit", nil},
		{"GET /v1/audit?sesion=s", "", 400, "sesion", nil},
		{"POST /v1/gate", `{"answer":"a"}`, 400, "no session", nil},
		{"POST /v1/gate", `{"session":"s"}`, 400, "answer", nil},
		{"POST /v1/gate", `{"session":"s","answer":"a","verdict":"FINE"}`, 400, "not a verdict", nil},
		{"POST /v1/traces", `[{"role":"user"}]`, 400, "resourceSpans", nil},
		{"POST /v1/traces", "\x0a\x7f", 400, "cut short", []string{"Content-Type", "application/x-protobuf"}},
	} {
		r.expect(r.send(c.request, "", c.body, c.headers...), c.status, c.cause)
	}
	if left := r.calls(""); len(left) > 0 {
		t.Errorf("refused requests recorded %v", left)
	}
}

func TestServeHoldsTokensToTheirScopeAndProject(t *testing.T) {
	l := newLoop(t)
	l.write("plans.md", "> not there\n> --- `plans.md:1`\n")
	l.mentions(l.via("", "", "", 2, "serve", "--listen", "0.0.0.0:0", "--json"), "no_tokens")
	l.mentions(l.via("", "", "", 2, "token", "create", "--scope", "admin"), "not a scope")
	r := l.serve()
	r.expect(r.send("GET /v1/audit", "", ""), 200)
	tokens := map[string]token{}
	for _, scope := range []string{"record", "gate", "read"} {
		tokens[scope] = l.token("", "default", scope)
	}
	other := l.token("", "other", "record,gate,read").Secret
	id := r.expect(r.send("POST /v1/record", tokens["record"].Secret, poolCall), 200).ID
	answer := poolAnswer(id, "pool full after 30000ms")
	for _, c := range []struct{ request, body, scope string }{
		{"POST /v1/record", poolCall, "record"}, {"POST /v1/traces", "{}", "record"},
		{"POST /v1/prompts", `{"session":"s","text":"hi"}`, "record"}, {"POST /v1/adopt", `{"session":"s","id":"` + id + `"}`, "record"},
		{"POST /v1/gate", answer, "gate"}, {"GET /v1/verdicts?session=s", "", "gate"},
		{"GET /v1/audit", "", "read"}, {"GET /v1/invocations", "", "read"}, {"GET /v1/invocations/" + id, "", "read"}, {"GET /", "", "read"},
	} {
		r.expect(r.send(c.request, "", c.body), 401)
		r.expect(r.send(c.request, "sayswho_wrong", c.body), 401)
		for scope, t := range tokens {
			r.expect(r.send(c.request, t.Secret, c.body), map[bool]int{true: 200, false: 403}[scope == c.scope])
		}
	}
	r.expect(r.send("POST /v1/adopt", tokens["record"].Secret, `{"session":"s","id":"`+id+`"}`), 200, "$.logs[0]", "!pool full")
	r.expect(r.send("GET /v1/verdicts?session=s", tokens["gate"].Secret, ""), 200, "PASS", "!pool full")

	r.expect(r.send("GET /v1/audit", other, ""), 200, "!eval_")
	r.expect(r.send("GET /v1/invocations", other, ""), 200, "!inv_")
	r.expect(r.send("GET /v1/invocations/"+id, other, ""), 404)
	r.expect(r.send("POST /v1/adopt", other, `{"session":"s","id":"`+id+`"}`), 200, `"adopted":false`)
	r.expect(r.send("POST /v1/gate", other, answer), 200, "unknown_invocation")
	ours := r.send("POST /v1/gate", tokens["gate"].Secret, answer).ID
	for page, private := range map[string]string{"/answers": ours, "/answers/" + ours: "pool full", "/documents": "plans.md"} {
		r.expect(r.send("GET "+page, "", "", "Authorization", basic(tokens["read"].Secret)), 200, private)
		if s := r.send("GET "+page, "", "", "Authorization", basic(other)); s.status >= 500 || s.status == 401 || strings.Contains(s.body, private) {
			t.Errorf("%s for another project: %d %s", page, s.status, s.body)
		}
	}

	for _, t := range tokens {
		l.via("", "", "", 0, "token", "revoke", t.ID)
		r.expect(r.send("GET /v1/audit", t.Secret, ""), 401, "revoked")
	}
	stored, _ := filepath.Glob(filepath.Join(l.dir, ".sayswho", "store.db*"))
	for _, name := range append(stored, r.log) {
		content, _ := os.ReadFile(name)
		l.mentions(string(content), "!"+other)
	}
	l.mentions(l.via("", "", "", 0, "token", "list"), "revoked", "other", "!"+other)
}
