package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/need"
)

const harbourSources = `[{"id":"retries","text":"A sender retries twice. Its key is password=hunter2hunter2."}]`

func TestSourcesAndResponsesAtAServer(t *testing.T) {
	l := newLoop(t)
	both := l.token("served.db", "shop", "record,gate,read").Secret
	gateOnly := l.token("served.db", "shop", "gate").Secret
	r := l.serve("--store", "served.db")
	ask := func(token, body string, status int, words ...string) {
		t.Helper()
		r.expect(r.send("POST /v1/gate", token, body), status, words...)
	}
	response := l.load("testdata/sdks/citations/anthropic-char.json")
	ask(both, `{"sources":`+harbourSources+`,"answer":"It says \"A sender retries twice\" [1]."}`, 200, `"verdict":"PASS"`)
	ask(both, `{"response":`+response+`}`, 200, `"verdict":"PASS"`)
	ask(both, `{"response":`+l.altered(response, "250 ms", "900 ms")+`}`, 200, `"verdict":"REJECT"`)
	ask(gateOnly, `{"sources":`+harbourSources+`,"answer":"Twice [1]."}`, 403, "scope record")
	ask(gateOnly, `{"response":`+response+`}`, 403, "scope record")
	ask(both, `{"sources":"twice","answer":"Twice [1]."}`, 400, "must be an array")
	ask(both, `{"sources":[{"score":1}],"answer":"Twice [1]."}`, 400, "source 1")
	ask(both, `{"response":{"name":"x"}}`, 400, "Bedrock Converse")
	ask(both, `{"response":`+response+`,"answer":"Twice."}`, 400)

	client := l.elsewhere()
	client.write("sources.json", harbourSources)
	l.mentions(client.via(r.url, both, `It says "A sender retries twice" [1].`, 0, "gate", "--sources", "sources.json"), "PASS")
	l.mentions(client.via(r.url, both, "Twice [2].", 1, "gate", "--sources", "sources.json"), "REJECT", "never retrieved")
	l.mentions(client.via(r.url, both, response, 0, "gate", "--response", "-"), "PASS")
	l.mentions(client.via(r.url, both, "", 0, "audit", "--invocations", "--json"), "retrieval", "!hunter2")
}

// SAYSWHO_TEST_NPM names a folder in which npm has installed testdata/npm/package.json.
func npmModules(t *testing.T) string {
	need.Program(t, "node")
	modules := filepath.Join(os.Getenv("SAYSWHO_TEST_NPM"), "node_modules")
	_, err := os.Stat(modules)
	need.Found(t, "npm", err)
	return modules
}

func TestRetrievalExamples(t *testing.T) {
	try := func(l loop, program, file string, env ...string) {
		path, err := filepath.Abs("../../examples/retrieval/" + file)
		l.must(err)
		if n := strings.Count(l.load(path), "\n"); n >= 40 {
			l.Errorf("it has %d lines", n)
		}
		cmd := exec.Command(program, path)
		cmd.Dir = l.dir
		cmd.Env = slices.Concat(l.command().Env, env)
		out, err := cmd.CombinedOutput()
		if err != nil {
			l.Fatalf("%v: %s", err, out)
		}
		var got []string
		for line := range strings.Lines(string(out)) {
			got = append(got, strings.Fields(line)[:2]...)
		}
		l.equal(file, strings.Join(got, " "), "PASS verified REJECT excerpt_mismatch REJECT unknown_source")
	}
	t.Run("Python", func(t *testing.T) {
		need.Program(t, "python3")
		try(newLoop(t), "python3", "check.py")
	})
	t.Run("TypeScript", func(t *testing.T) {
		tsx := filepath.Join(npmModules(t), ".bin", "tsx")
		l := newLoop(t)
		try(l, tsx, "check.mts", "SAYSWHO_URL="+l.serve().url)
	})
}
