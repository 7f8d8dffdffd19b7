package main

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/store/postgres/pgtest"
)

var freeze = flag.String("freeze", "", "store a project with this build, as testdata/compat/`VERSION`")

// TestFreeze makes the frozen project of a release that changes a stored format.
func TestFreeze(t *testing.T) {
	if *freeze == "" {
		t.Skip("it runs only with -freeze")
	}
	l, dir := newLoop(t), filepath.Join("testdata/compat", *freeze)
	l.must(os.Mkdir(dir, 0o777)) // never over an earlier one
	calls := l.fillStore()
	l.fillProject(calls[0])
	was := frozen{Token: l.token("store.db", "default", "record,gate,read").Secret}
	save := func(name, text string) { l.must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666)) }

	save("history.txt", l.git("", "fast-export", "main"))
	l.must(os.CopyFS(filepath.Join(dir, "files"), os.DirFS(l.dir)))
	for _, name := range []string{".git", ".gitattributes", "captures/.gitattributes"} {
		l.must(os.RemoveAll(filepath.Join(dir, "files", name)))
	}
	cluster := pgtest.Private(t)
	l.via("", "", "", 0, "copy", "store.db", cluster.URL)
	dump, err := exec.Command(filepath.Join(cluster.Bin, "pg_dump"), "--inserts", "--no-owner", "--no-privileges", cluster.URL).Output()
	l.must(err)
	save("postgres.sql", regexp.MustCompile(`(?m)^(\\(un)?restrict .*|--.*|)\n`).ReplaceAllString(string(dump), ""))

	read := func(input, command string) reading {
		args := append(strings.Fields(command), "--json")
		cmd := l.command(args...)
		cmd.Env, cmd.Stdin = append(cmd.Env, "SAYSWHO_STORE=store.db"), strings.NewReader(input)
		out, _ := cmd.Output()
		if strings.Contains(string(out), `"error": {`) {
			t.Fatalf("%s: %s", command, out)
		}
		return reading{args, input, cmd.ProcessState.ExitCode(), out}
	}
	for _, command := range []string{
		"check", "verify", "verify --base HEAD~1", "verify-evidence", "list --include-retired", "list --terms", "next", "report",
		"show CLM-0001", "show CLM-0002", "show CLM-0003", "show CLM-0004", "show CLM-0005", "show retry-budget", "why CLM-0002", "trace CLM-0001",
		"observe review page.json", "refs client.py", "locate client.py:3 --from HEAD~2",
	} {
		was.Files = append(was.Files, read("", command))
	}
	for _, command := range []string{"audit", "audit --invocations", "audit " + calls[0], "audit " + calls[1], "audit " + calls[2], "token list"} {
		was.Store = append(was.Store, read("", command))
	}
	// A retry under an old key finds its call.
	was.Store = append(was.Store, read(frozenLogs, "record --session s --tool query_logs --key first"))
	server := l.serve("--store", "store.db")
	for _, request := range []string{"GET /v1/audit", "GET /v1/verdicts?session=s", "GET /v1/invocations", "GET /v1/invocations/" + calls[0]} {
		reply := server.expect(server.send(request, was.Token, ""), 200)
		was.Requests = append(was.Requests, reading{Args: []string{request}, Status: 200, Output: []byte(reply.body)})
	}
	text, err := json.MarshalIndent(was, "", "\t")
	l.must(err)
	save("readings.json", string(text)+"\n")
}

const frozenLogs = `{"logs": ["pool full after 30000ms", {"active": 50, "ratio": 1.10, "city": "Zürich", "password": "hunter2-hunter2"}]}`

// fillStore records each kind of call and verdict, and returns the ids of the calls.
func (l loop) fillStore() (ids []string) {
	for _, call := range [][]string{
		{frozenLogs, "--session", "s", "--tool", "query_logs", "--key", "first"},
		{"no such host\n", "--session", "s", "--tool", "shell", "--args", `{"command":"ping db"}`, "--failed", "--origin", "run"},
		{"", "--tool", "unowned", "--no-result"},
	} {
		var recorded served
		l.must(json.Unmarshal([]byte(l.via("store.db", "", call[0], 0, append([]string{"record", "--json"}, call[1:]...)...)), &recorded))
		ids = append(ids, recorded.ID)
	}
	l.via("store.db", "", `{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "Why is the pool full?"}`, 0, "hook")
	quoting := func(words string) string { return "> " + words + "\n> --- `" + ids[0] + "` `$.logs[0]`\n" }
	l.via("store.db", "", quoting("pool full after 30000ms"), 0, "gate", "--session", "s", "--verdict", "PASS")
	l.via("store.db", "", quoting("pool full after 3000ms"), 1, "gate", "--session", "s")
	l.via("store.db", "", `{"claims": [{"statement": "It cites nothing", "evidence": []}]}`, 1, "gate", "--session", "s")
	return ids
}

// fillProject makes three commits, with each kind of record and of citation.
func (l loop) fillProject(call string) {
	const client = "import time\n\nMAX_RETRIES = 3\nPAUSE_MS = 250\n\ndef send(message):\n    time.sleep(PAUSE_MS / 1000)\n"
	run := func(lines string) {
		for line := range strings.Lines(strings.TrimSpace(lines)) {
			l.via("store.db", "", "", 0, strings.Split(strings.TrimSpace(line), "|")...)
		}
	}
	commit := func(message string) {
		l.git("", "add", "-A", "--", ".", ":!store.db*")
		l.git("", "commit", "-qm", message)
	}
	l.git("", "init", "-q", "-b", "main")
	l.git("", "config", "user.name", "audit")
	l.write("sayswho.toml", "exclude = [\"drafts\"]\n\n[levels]\nmoved = \"info\"\n\n[gate]\nforbid = [\"root cause\"]\n")
	l.write("client.py", client)
	l.write("spec.md", "# Retries\n\nA sender MUST NOT retry more than three times — ever.\n")
	l.write("notes.md", "The limit is at `client.py:3`, and the pause at `client.py:4`. See CLM-0001.\n")
	l.write("page.html", `<!-- saved from url=(0029)https://shop.example/checkout -->
<script type="application/ld+json">{"offers": {"price": 19.90}}</script>
<button>Pay</button> <button>Remove</button> <button>Remove</button> <output aria-label="Total">$20</output>
`)
	commit("Start")
	run(`
		capture|spec.md|-o|captures/spec.txt
		observe|page.html|--origin|https://shop.example|--want|sum|--at|2026-01-02T03:04:05Z|-o|page.json
		observe|decide|page.json|--role|button|--name|Remove|--rationale|both remove the kettle
		observe|bind|page.json|sum|--role|status|--name|Total
		define|retry-budget|The attempts that one message may use|--file|client.py:3
		ground|A message is retried three times|--file|client.py:3|--source-file|spec.md#Retries|--term|retry-budget|--tag|area:client|--integrity-level|3
		ground|A sender pauses for 250 ms|--file|client.py:4|--derived-from|CLM-0001|--artifact|client.py|--note|in <b>ms</b>
		evidence|add|CLM-0001|--file|client.py#send|--kind|analysis|--stance|neutral
		evidence|add|CLM-0001|--search|eval\(|--hits|0
		evidence|add|CLM-0001|--capture|captures/spec.txt|--excerpt|more than three times
		evidence|add|CLM-0001|--uri|https://example.org/spec|--summary|The published text
		evidence|add|CLM-0001|--locator|a load test|--summary|Four tries were seen|--kind|test|--stance|refutes
		ground|The pool ran out|--invocation|` + call + `|--raw-path|$.logs[0]
		claim|update|CLM-0003|The pool was full
		ground|Items can be removed|--observation|page.json|--role|button|--name|Remove
		evidence|add|CLM-0004|--observation|page.json|--output|sum
		claim|add|Messages are signed|--kind|security
		verdict|CLM-0005|not_enough_info|--rationale|Nothing was found. Fix: ask
		claim|retire|CLM-0005|--reason|Out of scope`)
	l.write("quotes.md", l.via("", "", "", 0, "quote", "client.py:3")+"\n"+l.via("", "", "", 0, "quote", "captures/spec.txt", "--text", "MUST NOT retry"))
	commit("Audit")
	l.write("client.py", "# A client.\n"+strings.Replace(client, "250", "500", 1))
	run(`
		reground|CLM-0002|--rationale|The pause is longer
		check|--accept|notes.md:1`)
	commit("Pause for longer")
}
