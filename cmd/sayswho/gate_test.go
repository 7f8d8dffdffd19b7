package main

import (
	"bufio"
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/project"
)

func TestGate(t *testing.T) { runScripts(t, "testdata/gate") }

// A storeDir is a project that the real program records in.
type storeDir struct {
	*testing.T
	dir string
}

func newStoreDir(t *testing.T) storeDir { return storeDir{t, t.TempDir()} }

func (d storeDir) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d storeDir) command(input string, args ...string) *exec.Cmd {
	cmd := exec.Command("sayswho", append(args, "--root", d.dir)...)
	cmd.Stdin, cmd.Env = strings.NewReader(input), append(os.Environ(), "SAYSWHO_STORE=", "SAYSWHO_SESSION=", "GORACE=atexit_sleep_ms=0")
	return cmd
}

func (d storeDir) recorder(result string) *exec.Cmd {
	return d.command(result, "record", "--session", "s", "--tool", "t")
}

func (d storeDir) sql() *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(d.dir, ".sayswho", "store.db"))
	d.must(err)
	d.Cleanup(func() { _ = db.Close() })
	return db
}

// holds checks that the store is sound, and has each id with its result.
func (d storeDir) holds(results map[string]string) {
	db, got := d.sql(), ""
	if err := db.QueryRow("PRAGMA integrity_check").Scan(&got); got != "ok" {
		d.Fatalf("the store is damaged: %s, %v", got, err)
	}
	for id, want := range results {
		if err := db.QueryRow("SELECT result FROM invocations WHERE id = ?", id).Scan(&got); err != nil || got != want {
			d.Errorf("%s has %.40q, %v; want %.40q", id, got, err, want)
		}
	}
}

func TestRecordersAtOnceLoseNothing(t *testing.T) {
	const processes, each = 16, 3
	d, results := newStoreDir(t), map[string]string{}
	var mu sync.Mutex
	var all sync.WaitGroup
	for p := range processes {
		all.Go(func() {
			for i := range each {
				result := fmt.Sprintf("result %d of process %d", i, p)
				out, err := d.recorder(result).CombinedOutput()
				if err != nil {
					t.Errorf("%v: %s", err, out)
				}
				id, _, _ := strings.Cut(string(out), "\n")
				mu.Lock()
				results[id] = result
				mu.Unlock()
			}
		})
	}
	all.Wait()
	if d.holds(results); len(results) != processes*each {
		t.Errorf("%d ids were given", len(results))
	}
}

// Every other recorder is killed as it gives its id, and the rest at some point on the way.
func TestAnAcknowledgedRecordSurvivesAKill(t *testing.T) {
	d, results := newStoreDir(t), map[string]string{}
	var took time.Duration
	for i := range 20 {
		result := strings.Repeat(fmt.Sprintln("line of result", i), 5000)
		cmd := d.recorder(result)
		stdout, err := cmd.StdoutPipe()
		d.must(err)
		d.must(cmd.Start())
		start := time.Now()
		if i%2 == 1 {
			time.Sleep(took * time.Duration(i+10) / 30)
			_ = cmd.Process.Kill()
		}
		id, err := bufio.NewReader(stdout).ReadString('\n')
		_ = cmd.Process.Kill()
		if err == nil {
			results[strings.TrimSpace(id)] = result
		}
		if _ = cmd.Wait(); i%2 == 0 {
			d.must(err)
			took = time.Since(start)
		}
	}
	d.holds(results)
}

func TestNoPassWithoutAnAuditRow(t *testing.T) {
	d := newStoreDir(t)
	out, err := d.recorder("all 12 tests passed").Output()
	d.must(err)
	answer := fmt.Sprintf("> 12 tests passed\n> --- `%s` `$`\n", bytes.Fields(out)[0])
	d.must(d.command(answer, "gate", "--session", "s").Run())
	_, err = d.sql().Exec("CREATE TRIGGER full BEFORE INSERT ON evaluations BEGIN SELECT RAISE(FAIL, 'disk is full'); END")
	d.must(err)
	cmd := d.command(answer, "gate", "--session", "s", "--json")
	if out, _ = cmd.Output(); cmd.ProcessState.ExitCode() != 2 || bytes.Contains(out, []byte("PASS")) || !bytes.Contains(out, []byte("disk is full")) {
		t.Errorf("%s: %s", cmd.ProcessState, out)
	}
}

// A generatedReference is one reference of a JSON answer.
type generatedReference struct {
	ID      string `json:"source_invocation_id"`
	Tool    string `json:"tool_name"`
	Path    string `json:"raw_path"`
	Excerpt string `json:"evidence_excerpt"`

	// value is what the excerpt shows, and want the code that it must get.
	value string
	want  gate.Code
}

// generate makes a true reference for each value in a result, and false ones from it.
func generate(r generatedReference, value any) (list []generatedReference) {
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			inner := r
			inner.Path += "['" + key + "']"
			list = append(list, generate(inner, member)...)
		}
		return list
	case []any:
		rows := make([]string, len(v))
		for i, element := range v {
			inner := r
			inner.Path += fmt.Sprintf("[%d]", i)
			list = append(list, generate(inner, element)...)
			text, _ := json.Marshal(element)
			rows[i] = string(text)
		}
		for i, row := range rows {
			r := r
			r.Path, r.Excerpt, r.value, r.want = fmt.Sprintf("%s[%d]", r.Path, i), row, row, gate.Verified
			list = append(list, r)
			if r.Excerpt, r.want = rows[(i+1)%len(rows)], gate.ExcerptMismatch; r.Excerpt != row {
				list = append(list, r)
			}
		}
		if len(v) > 0 {
			return list
		}
	}
	r.value, r.want = fmt.Sprint(value), gate.Verified
	if r.Excerpt = r.value; value == nil {
		r.Excerpt = "null"
	}
	altered, id, tool := r, r, r
	altered.Excerpt, altered.want = r.Excerpt+"7", gate.ExcerptMismatch
	if i := strings.IndexAny(r.Excerpt, "012345678"); i >= 0 {
		altered.Excerpt = r.Excerpt[:i] + string(r.Excerpt[i]+1) + r.Excerpt[i+1:]
	}
	id.ID, id.want = r.ID+"0", gate.UnknownInvocation
	tool.Tool, tool.want = r.Tool+"s", gate.ToolMismatch
	return append(list, r, altered, id, tool)
}

// affordable keeps only a few references under the race detector.
func affordable(refs []generatedReference) []generatedReference {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return refs[:min(len(refs), 8)]
	}
	return refs
}

func TestReferencesToEveryValueOfARun(t *testing.T) {
	d, results, counts := newStoreDir(t), 0, map[gate.Code]int{}
	p, err := project.Open(d.dir, project.Options{Root: d.dir})
	d.must(err)
	g, err := p.Gate(t.Context())
	d.must(err)
	defer g.Close()
	judge := func(session string, refs []generatedReference) []gate.Binding {
		answer, _ := json.Marshal(map[string]any{"claims": []any{map[string]any{"statement": "so", "evidence": refs}}})
		e, err := g.Check(t.Context(), gate.Request{Session: session, Answer: answer})
		d.must(err)
		return e.Verifier.Gatekeeper.Bindings
	}
	for n, line := range strings.Split(strings.TrimSpace(sampleRuns()), "\n") {
		var messages []struct{ Role, Content string }
		var imported struct{ Invocations []struct{ ID, Tool string } }
		session := fmt.Sprint("run", n)
		out, err := d.command(line, "import", "-", "--session", session, "--json").Output()
		d.must(err)
		d.must(json.Unmarshal(out, &imported))
		d.must(json.Unmarshal([]byte(line), &messages))
		calls := imported.Invocations
		for _, m := range messages {
			if m.Role != "tool" {
				continue
			}
			var value any = m.Content
			if decoder := json.NewDecoder(strings.NewReader(m.Content)); json.Valid([]byte(m.Content)) {
				decoder.UseNumber()
				d.must(decoder.Decode(&value))
			}
			refs := affordable(generate(generatedReference{ID: calls[0].ID, Tool: calls[0].Tool, Path: "$"}, value))
			calls, results = calls[1:], results+1
			for i, b := range judge(session, refs) {
				counts[b.Code]++
				if b.Code != refs[i].want {
					t.Errorf("%+v: %s: %s", refs[i], b.Code, b.Message)
				}
			}
			if b := judge("another", refs[:1])[0]; b.Code != gate.WrongSession {
				t.Errorf("in another session: %+v", b)
			}
		}
	}
	if t.Log(counts); results != sampleResults {
		t.Errorf("%d results were imported", results)
	}
}
