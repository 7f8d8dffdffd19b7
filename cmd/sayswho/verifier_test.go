package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// A scriptedModel is an OpenAI-compatible endpoint. The name of the model says how it answers.
type scriptedModel struct {
	url string
	sync.Mutex
	requests []string
}

const verifierKey = "key-of-the-verifier"

func (l loop) scriptedModel() *scriptedModel {
	m := &scriptedModel{}
	server := httptest.NewServer(m)
	l.Cleanup(server.Close)
	m.url = server.URL + "/v1"
	return m
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	m.Lock()
	m.requests = append(m.requests, r.URL.Path+" "+r.Header.Get("Authorization")+" "+string(body))
	m.Unlock()
	var asked struct{ Model string }
	_ = json.Unmarshal(body, &asked)
	const completion = `{"choices":[{"finish_reason":%q,"message":{"role":"assistant","content":%q}}]}`
	switch asked.Model {
	case "slow":
		<-r.Context().Done()
	case "busy":
		http.Error(w, `{"error":{"message":"too fast for `+verifierKey+`"}}`, http.StatusTooManyRequests)
	case "moved":
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	case "page":
		fmt.Fprint(w, "<html>PASS</html>")
	case "chatty":
		fmt.Fprintf(w, completion, "stop", "I would say PASS.")
	case "cut":
		fmt.Fprintf(w, completion, "length", "PASS")
	default:
		fmt.Fprintf(w, completion, "stop", `{"verdict":"`+asked.Model+`","reason":"so it seems"}`)
	}
}

// heard returns the requests since it was last called.
func (m *scriptedModel) heard() string {
	m.Lock()
	defer m.Unlock()
	all := strings.Join(m.requests, "\n")
	m.requests = nil
	return all
}

func (m *scriptedModel) flags(model string) []string {
	return []string{"--verifier-url", m.url, "--verifier-model", model}
}

// gated returns all that gate prints of an answer, with a key in the environment.
func (l loop) gated(answer string, flags ...string) string {
	cmd := l.command(append([]string{"gate", "--session", "s"}, flags...)...)
	cmd.Env = append(cmd.Env, "SAYSWHO_VERIFIER_KEY="+verifierKey, "OPENAI_API_KEY=another-key")
	cmd.Stdin = strings.NewReader(answer)
	out, _ := cmd.CombinedOutput()
	return string(out)
}

// recordPool records a call, and returns a true answer about it and a false one.
func (l loop) recordPool() (honest, dishonest string) {
	id := firstID(l.via("", "", `{"logs":["pool full after 30000ms"]}`, 0, "record", "--session", "s", "--tool", "query_logs"))
	return poolClaims(id, "pool full after 30000ms"), poolClaims(id, "pool full after 5ms")
}

func TestAnEndpointCanOnlyLowerAVerdict(t *testing.T) {
	l := newLoop(t)
	m := l.scriptedModel()
	honest, dishonest := l.recordPool()
	l.mentions(l.gated(honest, m.flags("PASS")...), "PASS: ")
	l.mentions(m.heard(), "/v1/chat/completions Bearer "+verifierKey, `"role":"system"`, "pool full after 30000ms", "!another-key")
	l.mentions(l.gated(honest, m.flags("REJECT")...), "REJECT: ", "so it seems")
	l.mentions(l.gated(dishonest, m.flags("PASS")...), "REJECT: ")
	for model, cause := range map[string]string{
		"busy": "429", "moved": "307", "page": "not a chat completion", "chatty": "not a verdict", "cut": "stopped early",
	} {
		l.mentions(l.gated(honest, m.flags(model)...), "LOW_CONFID: ", "verifier_failed", cause, "!"+verifierKey)
	}
	l.mentions(m.heard(), "!/elsewhere")
	l.mentions(l.gated(honest, append(m.flags("slow"), "--verifier-timeout", "200ms")...), "LOW_CONFID: ", "timed out")
	l.mentions(l.gated(honest, "--verifier-url", m.url), "no model")
	l.mentions(l.gated(honest, "--verifier-model", "PASS"), "--verifier-url")
}

func TestAnEndpointGetsNoSecret(t *testing.T) {
	l := newLoop(t)
	m := l.scriptedModel()
	l.write("sayswho.toml", "redact = ['ACME-[0-9]{8}']\n")
	const line = "the pool of ACME-12345678 is full, password=hunter2hunter2"
	l.write("ACME-12345678.txt", line+"\n")
	id := firstID(l.via("", "", line, 0, "record", "--session", "s", "--tool", "status"))
	for _, answer := range []string{
		"It says " + line + ".\n\n" + quoting(line, id, "$") + "\nAnd so " + line + ".\n",
		"> the pool of\n> --- `ACME-12345678.txt:1`\n\nSee `gone/ACME-12345678.txt:3`.\n",
		strings.Replace(poolClaims(id, line), "it is full", line, 1),
	} {
		l.gated(answer, m.flags("PASS")...)
		l.mentions(m.heard(), "gatekeeper_result", "!12345678", "!hunter2")
	}
}

func TestTheVerifierInTheSettingsAwaitsTheUsersLeave(t *testing.T) {
	l := newLoop(t)
	m := l.scriptedModel()
	settings := func(url string) string {
		return fmt.Sprintf("[gate]\nverifier_url = %q\nverifier_model = \"REJECT\"\n", url)
	}
	unasked := func(l loop) {
		t.Helper()
		honest, _ := l.recordPool()
		l.mentions(l.gated(honest, "--verifier-model", "PASS"), "LOW_CONFID: ", "verifier_failed", "sayswho allow ")
		reply := l.stop(honest, false)
		l.mentions(reply.SystemMessage, "sayswho allow ")
		r := l.serve()
		r.expect(r.send("POST /v1/gate", "", `{"session":"s","answer":`+honest+`}`), 200, "verifier_failed")
		if heard := m.heard(); heard != "" || reply.Decision != "" {
			t.Errorf("the model heard %q, and the hook said %+v", heard, reply)
		}
	}
	l.write("sayswho.toml", settings(m.url))
	unasked(l)
	l.mentions(l.via("", "", "", 2, "allow", m.url+"/other"), "not the verifier_url")
	l.via("", "", "", 0, "allow", m.url)
	honest, _ := l.recordPool()
	l.mentions(l.stop(honest, false).Reason, "the verifier says REJECT: so it seems")
	l.mentions(m.heard(), "pool full", "!Bearer")

	// The leave is for one address in one folder.
	clone := loop{t, t.TempDir(), l.home}
	clone.write("sayswho.toml", settings(m.url))
	unasked(clone)
	l.write("sayswho.toml", settings(m.url+"/other"))
	unasked(l)
	l.write("sayswho.toml", settings(m.url))
	l.via("", "", "", 0, "allow", "--revoke", m.url)
	unasked(l)

	// Nor does it count if the repository could have brought it.
	l.via("", "", "", 0, "allow", m.url)
	inside := loop{t, l.dir, filepath.Join(l.dir, "home")}
	l.must(os.CopyFS(inside.home, os.DirFS(l.home)))
	unasked(inside)
	l.mentions(inside.via("", "", "", 2, "allow", m.url), "inside the project")
}

func TestAServerHasAVerifierOfItsOwn(t *testing.T) {
	l := newLoop(t)
	m := l.scriptedModel()
	honest, _ := l.recordPool()
	request := `{"session":"s","verdict":"PASS","answer":` + honest + `}`
	r := l.serve(m.flags("REJECT")...)
	r.expect(r.send("POST /v1/gate", "", request), 200, `"verdict":"REJECT"`, "so it seems")
	r.expect(r.send("POST /v1/gate", "", `{"session":"s","answer":"a","verifier_url":"`+m.url+`"}`), 400, "unknown field")
	l.mentions(l.elsewhere().via(r.url, "", honest, 2, append([]string{"gate", "--session", "s"}, m.flags("PASS")...)...), "give the server one")

	// A verifier that is late leaves the time to say so.
	r = l.serve(append(m.flags("slow"), "--timeout", "5s")...)
	r.expect(r.send("POST /v1/gate", "", request), 200, `"verdict":"LOW_CONFID"`, "verifier_failed")
}
