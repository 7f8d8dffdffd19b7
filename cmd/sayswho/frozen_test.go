package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/sayswho-dev/sayswho/internal/store/postgres/pgtest"
)

// A frozen project is what one release stored, and what it then read back. Its
// folder is never edited, and holds:
//
//	history.txt   its commits, as git fast-export writes them
//	files/        its working tree, with the catalog, the store and the observations
//	postgres.sql  the same store, dumped from PostgreSQL
//	readings.json what the release printed
type frozen struct {
	// Token is one that the store knows, and that guards nothing else.
	Token    string    `json:"token"`
	Files    []reading `json:"files"`
	Store    []reading `json:"store"`
	Requests []reading `json:"requests"`
}

// A reading is a command or a request, and its answer.
type reading struct {
	Args   []string        `json:"args"`
	Input  string          `json:"input,omitempty"`
	Status int             `json:"status"`
	Output json.RawMessage `json:"output"`
}

// TestFrozenProjectsOpenWhole reads what each release stored, and then adds to it.
func TestFrozenProjectsOpenWhole(t *testing.T) {
	releases, _ := filepath.Glob("testdata/compat/v*")
	if len(releases) == 0 {
		t.Fatal("there is no frozen project")
	}
	for _, dir := range releases {
		t.Run(filepath.Base(dir)+"/files", func(t *testing.T) {
			l, was := thaw(t, dir)
			l.reread("store.db", was.Files)
			l.via("store.db", "", "", 0, "ground", "The client imports time", "--file", "client.py", "--excerpt", "import time", "--auditor", "later")
			l.via("store.db", "", "", 0, "verdict", "CLM-0001", "not_enough_info", "--rationale", "Looked at again", "--auditor", "later")
			l.via("store.db", "", "", 0, "verify", "--base", "HEAD")
		})
		t.Run(filepath.Base(dir)+"/sqlite", func(t *testing.T) {
			l, was := thaw(t, dir)
			l.rereadStore("store.db", was)
		})
		t.Run(filepath.Base(dir)+"/postgres", func(t *testing.T) {
			l, was := thaw(t, dir)
			url := pgtest.Private(t).URL
			db, err := pgx.Connect(t.Context(), url)
			l.must(err)
			defer db.Close(t.Context())
			_, err = db.Exec(t.Context(), l.load(filepath.Join(dir, "postgres.sql")))
			l.must(err)
			l.rereadStore(url, was)
		})
	}
}

func thaw(t *testing.T, dir string) (l loop, was frozen) {
	l = newLoop(t)
	l.git("", "init", "-q", "-b", "main")
	l.git(l.load(filepath.Join(dir, "history.txt")), "fast-import", "--quiet")
	l.git("", "reset", "-q")
	l.must(os.CopyFS(l.dir, os.DirFS(filepath.Join(dir, "files"))))
	l.must(json.Unmarshal([]byte(l.load(filepath.Join(dir, "readings.json"))), &was))
	return l, was
}

func (l loop) load(path string) string {
	text, err := os.ReadFile(path)
	l.must(err)
	return string(text)
}

func (l loop) git(input string, args ...string) string {
	l.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.org"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = l.dir, l.command().Env, strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if err != nil {
		l.Fatalf("git %v: %v: %s", args, err, out)
	}
	return string(out)
}

func (l loop) reread(store string, readings []reading) {
	for _, r := range readings {
		l.keeps(r, l.via(store, "", r.Input, r.Status, r.Args...))
	}
}

func (l loop) rereadStore(store string, was frozen) {
	server := l.serve("--store", store)
	for _, r := range was.Requests {
		l.keeps(r, server.expect(server.send(r.Args[0], was.Token, r.Input), r.Status).body)
	}
	for _, page := range []string{"/", "/search?q=pool", "/claims", "/claims/CLM-0001", "/documents", "/documents/notes.md", "/answers"} {
		server.expect(server.send("GET "+page, was.Token, ""), 200, "<html")
	}
	l.reread(store, was.Store)
	l.via(store, "", "a later result", 0, "record", "--session", "s", "--tool", "later")
}

// keeps fails unless an output has all that the frozen one had.
func (l loop) keeps(r reading, output string) {
	var was, now any
	l.must(cmp.Or(json.Unmarshal(r.Output, &was), json.Unmarshal([]byte(output), &now)))
	for _, loss := range losses("$", was, now) {
		l.Errorf("%q: %s", r.Args, loss)
	}
}

// losses lets an object gain keys, and advice be reworded.
func losses(path string, was, now any) (list []string) {
	switch was := was.(type) {
	case map[string]any:
		object, _ := now.(map[string]any)
		for key, value := range was {
			if _, kept := object[key]; !kept {
				list = append(list, path+"."+key+" is gone")
			} else if !slices.Contains([]string{"message", "hint", "detail", "next_step"}, key) {
				list = append(list, losses(path+"."+key, value, object[key])...)
			}
		}
		return list
	case []any:
		if items, ok := now.([]any); ok && len(items) == len(was) {
			for i := range was {
				list = append(list, losses(fmt.Sprintf("%s[%d]", path, i), was[i], items[i])...)
			}
			return list
		}
	default:
		if was == now {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s was %v, and is %v", path, was, now)}
}
