package web

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/project"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A fixture is a real project, served on loopback.
type fixture struct {
	*testing.T
	dir     string
	project *project.Project
	ledger  *catalog.Ledger
	gate    *gatekeeper.Gate
	url     string
}

const policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func TestMain(m *testing.M) {
	cache := must(os.MkdirTemp("", "sayswho-"))
	defer os.RemoveAll(cache)
	for name, value := range map[string]string{"XDG_CACHE_HOME": cache, "CLAIMS_CATALOG": "", "GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1"} {
		_ = os.Setenv(name, value) // the names are valid
	}
	m.Run()
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, dir: filepath.Join(t.TempDir(), "orders")}
	f.write("sayswho.toml", "")
	f.git("init", "-q")
	f.project = must(project.Open(f.dir, project.Options{}))
	f.ledger, f.gate = f.project.Ledger(""), must(f.project.Gate(t.Context()))
	t.Cleanup(func() { f.gate.Close() })
	f.serve(Site{Project: f.project, Gate: f.gate}, policy)
	return f
}

func (f *fixture) serve(site Site, policy string) {
	pages := NewPages()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		pages.Serve(w, r, site)
	}))
	f.Cleanup(server.Close)
	f.url = server.URL
}

func (f *fixture) write(name, content string) {
	path := filepath.Join(f.dir, name)
	must(0, os.MkdirAll(filepath.Dir(path), 0o777))
	must(0, os.WriteFile(path, []byte(content), 0o666))
}

func (f *fixture) edit(name, old, replacement string) {
	f.write(name, strings.Replace(string(must(os.ReadFile(filepath.Join(f.dir, name)))), old, replacement, 1))
}

func (f *fixture) git(args ...string) {
	must(exec.Command("git", append([]string{"-C", f.dir, "-c", "user.name=Test", "-c", "user.email=test@example.org"}, args...)...).Output())
}

func (f *fixture) commit() {
	f.git("add", "-A")
	f.git("commit", "-qm", "change")
}

func (f *fixture) ground(statement, path, lines string, parents ...string) {
	must(f.ledger.Ground(f.Context(), catalog.Fields{Statement: &statement, DerivedFrom: parents, Tags: []string{"area:" + strings.TrimSuffix(path, ".go")}},
		catalog.Grounds{Auditor: "review-bot", Rationale: "The cited lines say so.", Citation: catalog.Citation{Path: path, Lines: must(catalog.ParseLines(lines))}}))
}

func (f *fixture) claim(statement string, parents ...string) {
	must(f.ledger.AddClaims(f.Context(), catalog.Fields{Statement: &statement, DerivedFrom: parents}.WithDefaults()))
}

func (f *fixture) judge(ref string, verdict catalog.Judgement, rationale string, evidence ...catalog.ID) {
	must(f.ledger.Judge(f.Context(), ref, catalog.Verdict{Verdict: verdict, Rationale: rationale, Auditor: "release-audit", EvidenceIDs: evidence}))
}

func (f *fixture) record(session, tool, result string) string {
	return must(f.gate.Record(f.Context(), gate.Call{Session: session, Tool: tool, Arguments: []byte(`{"service":"orders"}`), Result: []byte(result)}))[0].ID
}

// answer gates claims, each a statement, an invocation, a path and an excerpt.
func (f *fixture) answer(session string, claims ...[4]string) string {
	var items []string
	for _, c := range claims {
		items = append(items, fmt.Sprintf(`{"statement":%q,"evidence":[{"source_invocation_id":%q,"raw_path":%q,"evidence_excerpt":%q}]}`, c[0], c[1], c[2], c[3]))
	}
	return must(f.gate.Check(f.Context(), gate.Request{Session: session, Answer: []byte(`{"claims":[` + strings.Join(items, ",") + `]}`)})).ID
}

// get returns a page, which must have a status and each of some texts, and none
// of those that start with "!".
func (f *fixture) get(path string, status int, texts ...string) string {
	f.Helper()
	response, err := http.Get(f.url + path)
	if err != nil {
		f.Fatal(err)
	}
	defer response.Body.Close()
	body := string(must(io.ReadAll(response.Body)))
	if response.StatusCode != status {
		f.Fatalf("%s: status %d, want %d\n%s", path, response.StatusCode, status, body)
	}
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(body, text) == absent {
			f.Errorf("%s: has %q: %v\n%s", path, text, absent, body[:min(len(body), 9000)])
		}
	}
	return body
}

// coding records a session that edits, tests and reports, once truly and once not. It returns the
// id of the false answer.
func (f *fixture) coding() string {
	const session = "fix-retries"
	call := func(tool, arguments, output string) {
		must(f.gate.Record(f.Context(), gate.Call{Session: session, Tool: tool, Arguments: []byte(arguments), Result: []byte(output)}))
		time.Sleep(2 * time.Millisecond) // times are kept to the millisecond
	}
	say := func(text string) string {
		defer time.Sleep(2 * time.Millisecond)
		return must(f.gate.Check(f.Context(), gate.Request{Session: session, Answer: []byte(text)})).ID
	}
	call("Edit", `{"file_path":"client.go"}`, "ok")
	call("Bash", `{"command":"go test ./..."}`, "ok  \torders\t0.012s\n")
	say("I raised the limit. All tests pass.")
	call("Edit", `{"file_path":"pool.go"}`, "ok")
	call("Edit", `{"file_path":"pool_test.go"}`, "ok")
	call("Bash", `{"command":"go vet ./..."}`, "")
	call("Bash", `{"command":"go test ./... | tail"}`, "--- FAIL: TestPool (0.00s)\n    pool_test.go:14: got 50, want 64\nFAIL\nFAIL\torders\t0.011s\n")
	return say("The pool is larger now.\n\n- `go vet` is clean.\n- All tests pass.\n\nThat is the last of it.")
}

// inOrder fails unless a page has some texts, one after another.
func (f *fixture) inOrder(path string, texts ...string) {
	f.Helper()
	rest := f.get(path, 200)
	for _, text := range texts {
		_, after, found := strings.Cut(rest, text)
		if !found {
			f.Errorf("%s lacks %q in its place among %q:\n%s", path, text, texts, rest)
			return
		}
		rest = after
	}
}

const clientSource = `package orders

// retry sends a request until it succeeds.
func (c *Client) retry(req *Request) error {
	const maxAttempts = 3
	for attempt := range maxAttempts {
		time.Sleep(backoff(attempt, 200*time.Millisecond))
	}
	return ErrGaveUp
}

func backoff(attempt int, base time.Duration) time.Duration {
	return base<<attempt + jitter(base)
}

func (c *Client) sign(req *Request) {
	req.Header.Set("Idempotency-Key", req.OrderID)
}
`

// orders fills a project with something in every state, and returns the ids of
// a call and of an answer that was rejected.
func (f *fixture) orders() (call, rejected string) {
	f.write("client.go", clientSource)
	f.write("pool.go", "package orders\n\nconst poolSize = 50\n\nconst acquireTimeout = 30 * time.Second\n")
	f.write("docs/retry.md", "# Retries\n\n> const maxAttempts = 3\n> --- `client.go:5`\n\n> retry sends a request until it fails.\n> --- `client.go:3`\n\nThe delay is set at `client.go:7`.\n")
	f.write("docs/pool.md", "# The pool\n\n> const poolSize = 50\n> --- `pool.go:3`\n\nIt waits (`pool.go:5`), as does `vendor/driver.go:12`.\n")
	f.write("README.md", "Requests are signed at `client.go:17`.\n")
	f.commit()
	f.claim("An outage of the payment service never charges an order twice")
	f.ground("A failed request is tried at most three times", "client.go", "4-10", "CLM-0001")
	f.ground("Every request carries an idempotency key", "client.go", "16-18", "CLM-0001")
	f.ground("The delay doubles with each attempt", "client.go", "12-14", "CLM-0002")
	f.ground("The pool never runs out of connections", "pool.go", "3")
	f.ground("Retries are spread out by jitter", "client.go", "13", "CLM-0002")
	f.claim("The gateway drops repeated keys for a day", "CLM-0003")
	for _, e := range [][3]string{{"CLM-0005", "refutes", "load test, 400 clients"}, {"CLM-0007", "supports", "the gateway's manual"}} {
		must(f.ledger.AddEvidence(f.Context(), e[0], catalog.Evidence{Kind: catalog.EvidenceKind("").Values()[0], Stance: catalog.Stance(e[1]), Locator: e[2], Summary: "Seen once, by hand"}))
	}
	f.judge("CLM-0005", catalog.Refuted, "It ran out after 40 seconds.", "EVD-0006")
	f.judge("CLM-0007", catalog.Supported, "The manual says so.", "EVD-0007")
	f.judge("CLM-0002", catalog.Supported, "The loop is bounded by a constant, and nothing else calls it.", "EVD-0001")
	must(f.ledger.Define(f.Context(), "retry-budget", "The attempts that one request may use", nil))
	f.commit()
	f.edit("client.go", "maxAttempts = 3", "maxAttempts = 5")
	f.edit("client.go", "200*time", "50*time")
	f.commit()

	call = f.record("incident-42", "query_logs", `{"logs":[{"level":"ERROR","service":"order-service","message":"pool-1 - Connection is not available, request timed out after 30000ms"},{"level":"INFO","message":"health check passed"}]}`)
	metrics := f.record("incident-42", "query_metrics", `{"pools":[{"name":"pool-1","active":50,"idle":0,"waiting":212}]}`)
	ranOut := [4]string{"order-service ran out of connections", call, "$.logs[0]", "Connection is not available, request timed out"}
	full := [4]string{"Every connection was in use", metrics, "$.pools[0]", "active=50 idle=0"}
	rejected = f.answer("incident-42", ranOut, full, [4]string{"Requests waited for a minute", call, "$.logs[0]", "request timed out after 60000ms"})
	f.answer("incident-42", [4]string{"The pool was exhausted", call, "", "Connection is not available"})
	f.answer("incident-42", ranOut, full)
	return call, rejected
}
