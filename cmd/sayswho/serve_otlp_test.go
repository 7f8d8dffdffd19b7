package main

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/store/postgres"
	"github.com/sayswho-dev/sayswho/internal/store/postgres/pgtest"
)

func TestRealExportersLoseAndMisplaceNoCall(t *testing.T) {
	modules := npmModules(t)
	l := newLoop(t)
	url := pgtest.Private(t).Pooled(t)(t)
	first, second := l.serve("--store", url), l.serve("--store", url)
	agents := exec.Command("node", "testdata/npm/agents.cjs", first.url, second.url)
	agents.Env = []string{"NODE_PATH=" + modules, "HOME=" + l.home}
	out, err := agents.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}

	db, err := postgres.Open(t.Context(), url)
	l.must(err)
	defer db.Close()
	calls, err := db.Invocations(t.Context(), store.Filter{Kind: store.Tool, Results: true})
	l.must(err)
	if strings.TrimSpace(string(out)) != fmt.Sprint(len(calls)) || len(calls) == 0 {
		t.Fatalf("%d calls are recorded, and the agents printed %s", len(calls), out)
	}
	results := map[string]string{"query_logs": `{"logs":["pool is full"]}`, "restart": "not permitted"}
	for _, v := range calls {
		if v.Arguments != fmt.Sprintf(`{"session":%q}`, v.Session) || v.Result != results[v.Tool] || v.Failed != (v.Tool == "restart") {
			t.Errorf("recorded %+v", v)
		}
		if v.Tool == "query_logs" {
			answer := fmt.Sprintf(`{"session":%q,"answer":%s}`, v.Session, poolClaims(v.ID, "pool is full"))
			second.expect(second.send("POST /v1/gate", "", answer), 200, `"verdict":"PASS"`)
		}
	}
	t.Logf("%d calls", len(calls))
	first.expect(first.send("GET /v1/invocations", "", ""), 200, "!spans_")
}
