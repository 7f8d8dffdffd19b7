package main

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/store/postgres"
	"github.com/sayswho-dev/sayswho/internal/store/postgres/pgtest"
)

func TestReplicasLoseAndRepeatNothing(t *testing.T) {
	l := newLoop(t)
	cluster := pgtest.Private(t)
	token := l.token(cluster.URL, "default", "record,gate").Secret
	replicas := []*replica{l.serve("--store", cluster.URL), l.serve("--store", cluster.URL)}

	var acknowledged sync.Map
	var count, retries atomic.Int64
	var stop atomic.Bool
	// insist sends a request to each replica in turn, until one acknowledges it.
	insist := func(turn int, request, body, key string) served {
		for ; t.Context().Err() == nil; turn++ {
			s := replicas[turn%2].send(request, token, body, "Idempotency-Key", key)
			if s.status == 200 {
				acknowledged.Store(s.ID, true)
				count.Add(1)
				return s
			}
			if retries.Add(1); s.status != 0 && s.status != 503 {
				t.Errorf("%s: %d %s", request, s.status, s.body)
				break
			}
			time.Sleep(5 * time.Millisecond)
		}
		return served{}
	}
	var load sync.WaitGroup
	t.Cleanup(load.Wait)
	for worker := range 8 {
		load.Go(func() {
			for i := 0; !stop.Load() && t.Context().Err() == nil; i++ {
				key, session := fmt.Sprint(worker, ".", i), strings.NewReplacer(`"s"`, fmt.Sprintf(`"s%d"`, worker))
				id := insist(i, "POST /v1/record", session.Replace(poolCall), key).ID
				if s := insist(i+1, "POST /v1/gate", session.Replace(poolAnswer(id, "pool full after 30000ms")), key); s.Verdict != "PASS" {
					t.Errorf("an answer that cites %s got %s", id, s.body)
					return
				}
			}
		})
	}
	progress := func() {
		goal := count.Load() + 200
		l.eventually("acknowledgements", func() bool { return count.Load() >= goal || t.Failed() })
	}
	progress()
	replicas[0].kill()
	progress()
	l.must(cluster.Crash())
	left := replicas[1]
	left.expect(left.send("POST /v1/gate", token, poolAnswer("inv_aaaa1111", "pool full")), 503, "store_unavailable", "!PASS", "!127.0.0.1")
	left.expect(left.send("POST /v1/record", token, poolCall), 503)
	left.expect(left.send("GET /healthz", "", ""), 503)
	left.expect(left.send("GET /", token, ""), 503)
	l.must(cluster.Start())
	progress()
	stop.Store(true)
	load.Wait()
	l.eventually("health", func() bool { return left.send("GET /healthz", "", "").status == 200 })

	db, err := postgres.Open(context.Background(), cluster.URL)
	l.must(err)
	defer db.Close()
	calls, err := db.Invocations(t.Context(), store.Filter{})
	l.must(err)
	runs, err := db.Evaluations(t.Context(), store.Filter{})
	l.must(err)
	for _, v := range calls {
		acknowledged.Delete(v.ID)
	}
	for _, e := range runs {
		acknowledged.Delete(e.ID)
	}
	for id := range acknowledged.Range {
		t.Errorf("%s was acknowledged, and is lost", id)
	}
	if stored := len(calls) + len(runs); int64(stored) != count.Load() || len(calls) != len(runs) {
		t.Errorf("%d were acknowledged, and %d are stored", count.Load(), stored)
	}
	t.Logf("%d acknowledged, %d retries", count.Load(), retries.Load())
}

func TestCopyKeepsIDs(t *testing.T) {
	l := newLoop(t)
	to := pgtest.Fresh(t, pgtest.Server(t))
	l.mentions(l.via("", "", "", 2, "copy", to), "there is no store")
	const result = `{"logs":["pool full after 30000ms", "a\u0000b"]}`
	id := firstID(l.via("", "", result, 0, "record", "--session", "s", "--tool", "t", "--key", "k"))
	l.via("", "", poolClaims(id, "pool full after 5ms\x00"), 1, "gate", "--session", "s")
	l.token("", "other", "read")
	l.mentions(l.via("", "", "", 0, "copy", to), "copied 1 invocation, 1 evaluation and 1 token")
	l.via("", "", "a\x00\xff", 0, "record", "--tool", "later")
	l.mentions(l.via("", "", "", 2, "copy", to, "--project", "shop"), "nothing was copied", id)
	l.mentions(l.via("", "", "", 0, "copy", ".sayswho/store.db", to), "copied 1 invocation, 0 evaluations and 0 tokens; 3 already there")
	for _, args := range [][]string{{"audit"}, {"audit", "--invocations"}, {"audit", id}, {"token", "list"}} {
		if got, want := l.via(to, "", "", 0, append(args, "--json")...), l.via("", "", "", 0, append(args, "--json")...); got != want {
			t.Errorf("%v: got %s, want %s", args, got, want)
		}
	}
	l.via(to, "", poolClaims(id, "pool full after 30000ms"), 0, "gate", "--session", "s")
	l.mentions(l.via(to, "", result, 0, "record", "--session", "s", "--tool", "t", "--key", "k"), id)
}
