package gatekeeper_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
)

func TestFileCitations(t *testing.T) {
	for _, inGit := range []bool{false, true} {
		w := newWorld(t, "net/client.go", "package net\n\nconst maxAttempts = 5\n", "a/util.go", "x\n", "b/util.go", "y\n")
		for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false", "commit", "-m", "start"}} {
			if inGit {
				w.must(exec.Command("git", append([]string{"-C", w.dir}, args...)...).Run())
			}
		}
		const wrong = "REJECT file_mismatch"
		for answer, want := range map[string]string{
			"> const maxAttempts = 5\n> --- `net/client.go:3`":              passes,
			"It says \"maxAttempts = 5\" (client.go:3), on localhost:8080.": passes,
			"See `client.go:3`.": passes,
			"> const maxAttempts = 3\n> --- `net/client.go:3`":  wrong,
			"> const maxAttempts = 5\n> --- `net/client.go:1`":  wrong,
			"```3:3:net/client.go\nconst maxAttempts = 50\n```": wrong,
			"See net/client.go:30.":                             wrong,
			"See net/ghost.go:3. <!-- sayswho:ignore -->":       wrong,
			"> root\n> --- `../outside.txt:1`":                  wrong,
			"See client.go:3, ghost.go:1 and phantom.go:2.":     "REJECT verified file_mismatch file_mismatch",
			"See util.go:1.": "LOW_CONFID file_unverified",
			"> words of a page\n> --- https://example.org/page":               "LOW_CONFID file_unverified",
			"---\nsource: {kind: git}\n---\n> made up\n> --- `net/client.go`": wrong,
		} {
			w.expect(answer, want)
		}
	}
}

func TestFilesAsTheAgentSawThem(t *testing.T) {
	const quote = "> const maxAttempts = 3\n> --- `net/client.go:12`"
	for name, c := range map[string]struct{ tool, arguments, result, want string }{
		"prefixes":      {"Read", `{"file_path":"/home/dev/proj/net/client.go"}`, "    11\t// Retries.\n    12\tconst maxAttempts = 3\n", passes},
		"arrows":        {"Read", `{"file_path":"net/client.go"}`, "12→const maxAttempts = 3\n", passes},
		"hook's Read":   {"Read", `{}`, `{"type":"text","file":{"filePath":"/p/net/client.go","content":"// Retries.\nconst maxAttempts = 3","startLine":11}}`, passes},
		"grep":          {"Bash", `{"command":"grep -rn max ."}`, `{"stdout":"./net/client.go:12:const maxAttempts = 3\nother.go:1:max"}`, passes},
		"grep one file": {"Bash", `{"command":"grep -n max net/client.go"}`, "12:const maxAttempts = 3", passes},
		"sed":           {"Bash", `{"command":"sed -n '11,20p' net/client.go"}`, "// Retries.\nconst maxAttempts = 3", passes},
		"no numbers":    {"Bash", `{"command":"tail -1 net/client.go"}`, "const maxAttempts = 3", "LOW_CONFID file_unverified"},
		"other line":    {"Read", `{"file_path":"net/client.go"}`, "11\tconst maxAttempts = 3\n12\t\n", "REJECT file_mismatch"},
		"other value":   {"Read", `{"file_path":"net/client.go"}`, "12\tconst maxAttempts = 30\n", "REJECT file_mismatch"},
		"other file":    {"Read", `{"file_path":"web/client.go"}`, "12\tconst maxAttempts = 3\n", "REJECT file_mismatch"},
		"its own echo":  {"Bash", `{"command":"echo 'net/client.go:12:const maxAttempts = 3'"}`, "net/client.go:12:const maxAttempts = 3", "REJECT file_mismatch"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "net/client.go", "const maxAttempts = 5\n")
			w.record(c.tool, c.arguments, c.result)
			w.expect(quote, c.want)
		})
	}

	w := newWorld(t)
	w.record("Bash", `{"command":"pytest"}`, "Traceback:\n  File \"/usr/lib/python3/json/decoder.py\", line 337, in decode")
	w.record("Bash", `{"command":"ls old"}`, "old/gone.go")
	w.record("Bash", `{"command":"cat lib/ghost.go"}`, "cat: lib/ghost.go: No such file or directory")
	w.add(gate.Call{Session: "other", Tool: "Bash", Result: []byte("lib/theirs.go:4: boom")})
	w.must(w.RecordPrompt(t.Context(), "s", "why does prod/main.go:88 crash?", gate.FromHook))
	w.expect("It fails in /usr/lib/python3/json/decoder.py:337, called from prod/main.go:88.", "PASS verified verified")
	w.expect("I deleted old/gone.go:4.", "LOW_CONFID file_unverified")
	w.expect("See lib/ghost.go:1 and lib/theirs.go:4.", "REJECT file_mismatch file_mismatch")
}

func TestFilesInJSONStatements(t *testing.T) {
	w := newWorld(t, "net/client.go", "package net\n\nconst maxAttempts = 5\n")
	id := w.record("query_logs", "", `{"logs": [{"message": "the pool is full", "stack": "at a.Pool.take(Pool.java:42)",
		"source": {"file": "/srv/cart/order.go", "line": 17}, "caller": "cart/db.go:9"}]}`)
	const wrong = "REJECT verified file_mismatch"
	for statement, want := range map[string]string{
		"See net/client.go:3.":                             "PASS verified verified",
		"It says \"maxAttempts = 5\" (client.go:3).":       "PASS verified verified",
		"It is thrown at Pool.java:42, from order.go:17.":  "PASS verified verified verified",
		"It logs \"the pool is full\" (cart/db.go:9).":     "PASS verified verified",
		"It logs \"the pool is empty\" (net/client.go:3).": wrong,
		"See net/client.go:30.":                            wrong,
		"    See ghost.go:3. <!-- sayswho:ignore -->":      wrong,
		"It says \"maxAttempts\u00a0= x\" (client.go:3).":  wrong,
		"It is thrown at order.go:18.":                     "LOW_CONFID verified file_unverified",
	} {
		w.expect(stating(statement, id, "", "$.logs[0]", "the pool is full"), want)
	}
	for _, statement := range []string{"db.example.org:5432 is full", "redis:7 on 10.0.0.1:6379 at 09:30", "cart-2.prod:8080 and http://cart/a.js:80", "node.js:20 is old"} {
		if e := w.judge(stating(statement, id, "", "$.logs[0]", "the pool is full")); e.Verdict != gate.Pass {
			t.Errorf("%s: %s", statement, e.Repairs())
		}
	}

	evidence := `, "evidence": {"source_invocation_id": "` + id + `", "raw_path": "$.logs[0]", "evidence_excerpt": "the pool is full"}}`
	e := w.expect(`{"summary": "See phantom.go:1 and client.go:1.", "claims": [{"statement": "See client.go:3.\n`+"```\""+evidence+
		`, {"statement": "It is\nin client.go:1."`+evidence+`, {"statement": "See ghost.go:1."`+evidence+`]}`,
		"REJECT verified verified verified verified verified file_mismatch file_mismatch")
	for i, want := range []int{0, 0, 1, 1, 2, 2, gate.WholeAnswer} {
		if got := e.Verifier.Gatekeeper.Bindings[i].Claim; got != want {
			t.Errorf("binding %d is of claim %d, want %d", i, got, want)
		}
	}
}

func TestLineEndsAndByteOrderMarksHideNoCitation(t *testing.T) {
	w := newWorld(t, "client.go", "package net\n")
	id := w.record("shell", "", "fetched 10%\rfetched 100%\nthe request timed out")
	held := "> the request timed out\n> --- `" + id + "` `$`\n\n"
	for _, cited := range []string{"See `client.go:99`.", "> made up words\n> --- `client.go:1`"} {
		answer := strings.ReplaceAll(held+cited, "\n", "\r")
		w.expect(answer, "REJECT verified file_mismatch")
		w.expect(answer+"\n", "REJECT verified file_mismatch")
		for _, statement := range []string{"\uFEFF" + cited, "So:\r\r" + strings.ReplaceAll(cited, "\n", "\r")} {
			w.expect(stating(statement, id, "", "$", "the request timed out"), "REJECT verified file_mismatch")
		}
		w.expect("\uFEFF\uFEFF"+cited+"\n\n"+held, "REJECT file_mismatch verified")
	}
	w.expect(strings.ReplaceAll(held, "\n", "\r"), passes)
	w.expect("> fetched 10%\rfetched 100%\n> --- `"+id+"` `$`", passes)
}

func TestOneFilesTextIsNotAnothers(t *testing.T) {
	const other, wrong = "package c\n\nconst retries = 600\n", "REJECT file_mismatch"
	for name, c := range map[string]struct{ tool, arguments, result, place, want string }{
		"a namesake":          {"Read", `{"file_path":"/home/dev/proj/other/c.go"}`, other, "c.go:3", wrong},
		"a namesake, by cat":  {"Bash", `{"command":"cat other/c.go"}`, other, "c.go:3", wrong},
		"a namesake, by grep": {"Bash", `{"command":"grep -rn const ."}`, "./other/c.go:3:const retries = 600", "c.go:3", wrong},
		"itself, before":      {"Read", `{"file_path":"/home/dev/proj/c.go"}`, other, "c.go:3", passes},
		"itself, by head":     {"Bash", `{"command":"cat c.go 2>/dev/null | head -n 20"}`, other, "c.go:3", passes},
		"two files":           {"Bash", `{"command":"cat c.go b.txt"}`, other, "c.go:3", "LOW_CONFID file_unverified"},
		"two files, no line":  {"Bash", `{"command":"cat c.go; cat b.txt"}`, other, "c.go", "LOW_CONFID file_unverified"},
		"its tail":            {"Bash", `{"command":"cat c.go | tail -3"}`, other, "c.go:3", "LOW_CONFID file_unverified"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "c.go", "package c\n\nconst retries = 2\n", "other/c.go", other)
			w.record(c.tool, c.arguments, c.result)
			w.expect("> const retries = 600\n> --- `"+c.place+"`", c.want)
		})
	}
}

func TestWordsShownBesideAReference(t *testing.T) {
	w := newWorld(t, "c.go", "package c\n\nconst retries = 2\n")
	const wrong, unsure = "REJECT verified file_mismatch +unrecorded_quote", "LOW_CONFID verified file_unverified"
	for form, want := range map[string]string{
		"`c.go:3` says \"WORDS\".":                     wrong,
		"From `c.go:3`:\n\n> WORDS":                    wrong,
		"> WORDS\n> Source: `c.go:3`":                  wrong,
		"In `c.go:3`:\n\n```go\nWORDS\n```":            unsure,
		"The bug is at c.go:3:\n```go\nWORDS\n```":     unsure,
		"`c.go:3` reads `WORDS`.":                      unsure,
		"Change `c.go:3` to:\n\n```go\nWORDS\n```":     passes,
		"I suggest this at c.go:3:\n```go\nWORDS\n```": passes,
		"In `c.go:3`:\n\n```diff\n+WORDS\n```":         passes,
		"See `c.go:3`. You asked for \"WORDS\".":       passes + " +unrecorded_quote",
	} {
		w.expect(strings.ReplaceAll(form, "WORDS", "const retries = 99"), want)
		if e := w.judge(strings.ReplaceAll(form, "WORDS", "const retries = 2")); e.Verdict != gate.Pass {
			t.Errorf("%s: %s", form, e.Repairs())
		}
	}
}
