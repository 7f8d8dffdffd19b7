package main

import (
	"bytes"
	"compress/gzip"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

func basic(password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte("me:"+password))
}

func firstID(output string) string { return regexp.MustCompile(`inv_[0-9a-z]+`).FindString(output) }

// elsewhere is another machine's project.
func (l loop) elsewhere() loop { return loop{l.T, l.TempDir(), l.TempDir()} }

func TestCommandsUseAServer(t *testing.T) {
	l := newLoop(t)
	record, judge, read := l.token("", "shop", "record").Secret, l.token("", "shop", "gate").Secret, l.token("", "shop", "read").Secret
	at, agent := l.serve().url, l.elsewhere()
	agent.write("sayswho.toml", "redact = ['ACME-[0-9]+']\n[gate]\nforbid = ['root cause']\n")

	const result = `{"logs":["pool full after 30000ms for ACME-4471"],"n":9007199254740993}`
	id := firstID(agent.via(at, record, result, 0, "record", "--session", "s", "--tool", "query_logs", "--key", "k", "--json"))
	agent.mentions(agent.via(at, record, result, 0, "record", "--session", "s", "--tool", "query_logs", "--key", "k", "--json"), id, `"repeat": true`)
	agent.mentions(agent.via(at, read, "", 0, "audit", id, "--json"), "9007199254740993", "!ACME-4471")
	agent.mentions(agent.via(at, judge, poolClaims(id, "after 30000ms for ACME-4471"), 1, "gate", "--session", "s", "--json"), "masked_excerpt", "!ACME-4471")
	agent.mentions(agent.via(at, judge, poolClaims(id, "pool full after 5ms"), 1, "gate", "--session", "s"), "excerpt_mismatch")
	agent.mentions(agent.via(at, judge, "The root cause is known.", 1, "gate", "--session", "s"), "forbidden_claim")
	agent.mentions(agent.via(at, read, "", 0, "audit", "--verdict", "REJECT", "--since", "1d", "--json"), "excerpt_mismatch", "!PASS")
	agent.mentions(agent.via(at, judge, result, 2, "record", "--tool", "t", "--json"), `"forbidden"`)
	agent.mentions(agent.via(at, judge, "", 2, "audit", "--json"), `"forbidden"`)
	agent.mentions(agent.via(at, "", "a", 2, "gate", "--session", "s"), "SAYSWHO_TOKEN")
	agent.mentions(agent.via(at, read, "", 2, "prune", "--older-than", "1h"), "deletes nothing")
	l.mentions(l.via("", "", "", 0, "prune", "--older-than", "0s", "--dry-run", "--project", "shop"), "1 invocation and 3 evaluations")
	l.mentions(l.via("", "", "", 0, "audit", "--project", "shop"), "3 evaluations")
	l.mentions(l.via("", "", "", 0, "audit"), "0 evaluations")
	agent.mentions(agent.via(at, read, "", 2, "audit", "--project", "other"), "the token chooses the project")

	agent.via("", "", "", 0, "init", "--agent", "claude")
	agent.mentions(agent.via(at, record, "", 0, "doctor"), "the server takes the token")
	agent.mentions(agent.via(at, "sayswho_wrong", "", 1, "doctor"), "401")

	hook := func(token, event, key string, value any) string {
		payload, _ := json.Marshal(map[string]any{"session_id": "h", "hook_event_name": event, "tool_name": "Bash", "tool_input": map[string]string{"command": "make"}, key: value})
		return agent.via(at, token, string(payload), 0, "hook")
	}
	ran := agent.via(at, record, "", 0, "run", "--", "git", "--version")
	hook(record, "PostToolUse", "tool_response", map[string]string{"stdout": ran})
	agent.mentions(agent.via(at, read, "", 0, "audit", "--invocations", "--session", "h"), firstID(ran))
	id = firstID(hook(record, "PostToolUse", "tool_response", map[string]string{"stdout": poolLog}))
	agent.mentions(hook(judge, "Stop", "last_assistant_message", quoting("pool full after 3ms", id, "$")), `"block"`, "retry 1 of")
	agent.mentions(hook(judge, "Stop", "last_assistant_message", quoting("pool full after 3ms", id, "$")), "retry 2 of")
	agent.mentions(hook(judge, "Stop", "last_assistant_message", quoting("pool full after 30000ms", id, "$")), "!sayswho")
	hook(judge, "Stop", "last_assistant_message", nil)
	agent.mentions(agent.via(at, read, "", 1, "audit", "--session", "h", "--fail"), "unchecked_answer")

	const script = `read line; echo '{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"nine tests passed"}]}}'`
	id = firstID(agent.via(at, record, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"test"}}`+"\n", 0, "proxy", "--", "sh", "-c", script))
	agent.mentions(agent.via(at, read, "", 0, "audit", id, "--json"), "nine tests passed")
}

func TestAClientRetriesOnceOnlyAndPages(t *testing.T) {
	r := newLoop(t).serve()
	target, _ := url.Parse(r.url)
	var requests atomic.Int32
	// Every other reply is lost after the server has done the work.
	lossy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if requests.Add(1)%2 == 1 {
			defer w.WriteHeader(http.StatusBadGateway)
			w = httptest.NewRecorder()
		}
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, req)
	}))
	defer lossy.Close()
	agent := r.elsewhere()
	out := agent.via(lossy.URL, "", `{"logs":["pool full after 30000ms"]}`, 0, "record", "--session", "s", "--tool", "t", "--json")
	agent.mentions(out, "!repeat")
	agent.via(lossy.URL, "", poolClaims(firstID(out), "pool full after 30000ms"), 0, "gate", "--session", "s")
	if calls, runs := len(r.calls("")), strings.Count(r.send("GET /v1/audit", "", "").body, "eval_"); calls != 1 || runs != 1 || requests.Load() != 4 {
		t.Errorf("%d requests left %d calls and %d verdicts", requests.Load(), calls, runs)
	}
	r.expect(r.send("POST /v1/record", "", `{"calls":[`+strings.Repeat(poolCall+",", 1100)+poolCall+`]}`), 200)
	for _, limit := range []string{"0", "1050"} {
		if got, want := agent.via(r.url, "", "", 0, "audit", "--invocations", "--limit", limit), r.via("", "", "", 0, "audit", "--invocations", "--limit", limit); got != want {
			t.Errorf("with --limit %s the server lists %d bytes and the store %d", limit, len(got), len(want))
		}
	}
	r.kill()
	agent.mentions(agent.via(r.url, "", "a", 2, "gate", "--session", "s", "--json"), "store_unavailable", "!PASS")
}

// certify writes cert.pem and key.pem, for loopback.
func (l loop) certify() {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(nil, template, template, public, private)
	l.must(err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	l.must(err)
	l.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	l.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
}

func TestServeWithTLS(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the client takes SSL_CERT_FILE only on Linux")
	}
	l := newLoop(t)
	l.certify()
	r := l.serve("--tls-cert", "cert.pem", "--tls-key", "key.pem")
	l.mentions(r.url+l.via(r.url, "", "up", 0, "record", "--tool", "t"), "https://", "inv_")
	l.mentions(l.elsewhere().via(r.url, "", "up", 2, "record", "--tool", "t"), "certificate", "SSL_CERT_FILE")
}

func TestServeFinishesARequestBeforeItStops(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no SIGTERM")
	}
	r := newLoop(t).serve()
	conn, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
	r.must(err)
	defer conn.Close()
	fmt.Fprintf(conn, "POST /v1/record HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(poolCall))
	_, err = io.ReadFull(conn, make([]byte, len("HTTP/1.1 100 Continue\r\n\r\n")))
	r.must(err)
	r.must(r.cmd.Process.Signal(syscall.SIGTERM))
	r.eventually("the shutdown", func() bool { return strings.Contains(r.logged(), "shutting down") })
	fmt.Fprint(conn, poolCall)
	reply, _ := io.ReadAll(conn)
	r.must(r.cmd.Wait())
	r.mentions(string(reply), "200 OK", r.calls("s")[0].ID)
}

func TestServeGivesUpOnASlowBody(t *testing.T) {
	r := newLoop(t).serve("--timeout", "2s")
	conn, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
	r.must(err)
	defer conn.Close()
	fmt.Fprint(conn, "POST /v1/record HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{")
	reply, _ := io.ReadAll(conn)
	r.mentions(string(reply), "408", "did not arrive")
}

func (l loop) eventually(what string, done func() bool) {
	l.Helper()
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			l.Fatal("gave up waiting for ", what)
		}
	}
}
