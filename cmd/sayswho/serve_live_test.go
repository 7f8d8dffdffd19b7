package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestServeFollowsItsSettings(t *testing.T) {
	l := newLoop(t)
	l.write("plans.md", "> not there\n> --- `plans.md:1`\n")
	r := l.serve()
	const answer = `{"session":"s","answer":"The root cause is known."}`
	r.expect(r.send("GET /documents", "", ""), 200, "plans.md")
	r.expect(r.send("POST /v1/gate", "", answer), 200, "!forbidden_claim")

	l.write("sayswho.toml", "exclude = ['plans.md']\n[gate]\nforbid = ['root cause']\n")
	r.expect(r.send("GET /documents", "", ""), 200, "!plans.md")
	r.expect(r.send("POST /v1/gate", "", answer), 200, "forbidden_claim")

	// Agents go on under the last good settings, and a reader is told.
	l.write("sayswho.toml", "exclude = [")
	r.expect(r.send("POST /v1/gate", "", answer), 200, "forbidden_claim")
	r.expect(r.send("GET /documents", "", ""), 500, "sayswho.toml")
	l.mentions(r.logged(), "the settings have changed", "the last good ones stay")
	l.write("sayswho.toml", "")
	r.expect(r.send("GET /documents", "", ""), 200, "plans.md")
}

func TestServeFollowsAReplacedStore(t *testing.T) {
	l := newLoop(t)
	store, other := filepath.Join(l.TempDir(), "store.db"), filepath.Join(l.TempDir(), "other.db")
	restored := firstID(l.via(other, "", "an old result", 0, "record", "--session", "s", "--tool", "t", "--json"))
	r := l.serve("--store", store)
	first := r.expect(r.send("POST /v1/record", "", poolCall), 200).ID

	// The server's log of its write is still beside the file, and is not the new one's.
	l.must(os.Rename(other, store))
	r.expect(r.send("GET /v1/invocations", "", ""), 200, restored, "!"+first)
	second := r.expect(r.send("POST /v1/record", "", poolCall), 200).ID
	for id, status := range map[string]int{restored: 0, second: 0, first: 2} {
		l.via(store, "", "", status, "audit", id)
	}

	l.must(os.RemoveAll(filepath.Dir(store)))
	r.expect(r.send("GET /v1/invocations", "", ""), 200, "!inv_")
	third := r.expect(r.send("POST /v1/record", "", poolCall), 200).ID
	l.via(store, "", "", 0, "audit", third)
}

func TestABrowserIsAskedAgainAfterTheWrongScope(t *testing.T) {
	l := newLoop(t)
	record, read := l.token("", "shop", "record").Secret, l.token("", "shop", "read").Secret
	r := l.serve()
	refused := r.expect(r.send("GET /", "", "", "Authorization", basic(record)), 401, "lacks the scope")
	if challenge := refused.header.Get("WWW-Authenticate"); !strings.HasPrefix(challenge, "Basic ") {
		t.Errorf("the challenge is %q", challenge)
	}
	r.expect(r.send("GET /", "", "", "Authorization", basic(read)), 200, "<span>shop</span>")
}
