package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestLedger(t *testing.T) { runScripts(t, "testdata/ledger") }

// A ledgerDir is a project that real processes work in.
type ledgerDir struct {
	*testing.T
	dir string
}

func newLedgerDir(t *testing.T) ledgerDir {
	d := ledgerDir{t, t.TempDir()}
	d.put("client.go", "package client\n\nconst maxAttempts = 3\n")
	d.must("sayswho", "init")
	return d
}

func (d ledgerDir) put(name, content string) {
	d.Helper()
	if err := os.WriteFile(filepath.Join(d.dir, name), []byte(content), 0o666); err != nil {
		d.Fatal(err)
	}
}

func (d ledgerDir) catalog() []byte {
	d.Helper()
	content, err := os.ReadFile(filepath.Join(d.dir, "claims.json"))
	if err != nil {
		d.Fatal(err)
	}
	return content
}

func (d ledgerDir) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	home := filepath.Join(filepath.Dir(d.dir), "home")
	cmd.Dir, cmd.Env = d.dir, append(os.Environ(), "GORACE=atexit_sleep_ms=0", "CLAIMS_CATALOG=", "HOME="+home, "XDG_CACHE_HOME="+home, "GIT_CONFIG_NOSYSTEM=1")
	return cmd
}

func (d ledgerDir) must(args ...string) string {
	d.Helper()
	out, err := d.command(args...).CombinedOutput()
	if err != nil {
		d.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (d ledgerDir) leavesNoLitter() {
	d.Helper()
	if litter, _ := filepath.Glob(filepath.Join(d.dir, ".claims*")); litter != nil {
		d.Errorf("left behind: %v", litter)
	}
}

func TestLedgerWritersAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	const writers, each = 8, 5
	d := newLedgerDir(t)
	told := sync.Map{} // the id that each writer was given, by statement
	var group sync.WaitGroup
	for w := range writers {
		group.Go(func() {
			for i := range each {
				statement := fmt.Sprint("claim ", i, " of writer ", w)
				out, err := d.command("sayswho", "ground", statement, "--file", "client.go:3", "--json").Output()
				var claim struct{ ID string }
				if err != nil || json.Unmarshal(out, &claim) != nil {
					t.Errorf("%s: %v\n%s", statement, err, out)
				}
				told.Store(statement, claim.ID)
			}
		})
	}
	for range each {
		group.Go(func() {
			if out, err := d.command("sayswho", "verify").CombinedOutput(); err != nil {
				t.Errorf("a reader saw a half-made catalog: %s", out)
			}
		})
	}
	group.Wait()

	var rows []struct{ ID, Statement string }
	if err := json.Unmarshal([]byte(d.must("sayswho", "list", "--json")), &rows); err != nil || len(rows) != writers*each {
		t.Fatalf("%d claims, want %d: %v", len(rows), writers*each, err)
	}
	for _, row := range rows {
		if id, _ := told.LoadAndDelete(row.Statement); id != row.ID {
			t.Errorf("%s is %q, whose writer was told %v", row.ID, row.Statement, id)
		}
	}
	d.must("sayswho", "verify")
	d.leavesNoLitter()
}

// At each system call on the catalog's files, a writer is killed, or is told that
// the disk is full.
func TestLedgerSurvivesAFaultAtEveryStep(t *testing.T) {
	t.Parallel()
	d := newLedgerDir(t)
	d.needFaults()
	old, outcomes := d.catalog(), map[string]int{}
	// strace counts calls for each thread, so only a file's first call of a kind is
	// sure to be struck. Removing the lock is such a call, and follows the rename.
	steps := [][2]string{{".claims.json.lock", "unlinkat"}, {".claims.json.lock", "flock"}}
	for _, name := range []string{"claims.json", ".claims.json.tmp", ".claims.json.lock"} {
		steps = append(steps, [2]string{name, "openat"}, [2]string{name, "close"})
	}
	for _, call := range []string{"unlinkat", "fchmod", "write", "fsync", "/^rename"} {
		steps = append(steps, [2]string{".claims.json.tmp", call})
	}
	for _, fault := range []string{"signal=KILL", "error=ENOSPC"} {
		for _, step := range steps {
			name, call := step[0], step[1]
			for n := 1; ; n++ {
				d.put("claims.json", string(old))
				trace := filepath.Join(filepath.Dir(d.dir), "trace")
				args := []string{"strace", "-f", "-o", trace, "-e", fmt.Sprintf("inject=%s:%s:when=%d", call, fault, n), "-P", filepath.Join(d.dir, name), "-P", name}
				out, err := d.command(append(args, "sayswho", "claim", "add", "New")...).CombinedOutput()
				if log, _ := os.ReadFile(trace); !bytes.Contains(log, []byte("INJECTED")) && !bytes.Contains(log, []byte("killed by SIGKILL")) {
					if err != nil || n == 1 {
						t.Fatalf("with no fault at %s %d of %s: %v\n%s", call, n, name, err, out)
					}
					break
				}
				outcome := "old"
				if !bytes.Equal(d.catalog(), old) {
					if outcome = "new"; !strings.Contains(d.must("sayswho", "verify"), "3 records") {
						t.Fatalf("%s at %s %d left neither catalog:\n%s", fault, call, n, d.catalog())
					}
				}
				if fault == "error=ENOSPC" && (err == nil) != (outcome == "new") {
					t.Errorf("%s at %s %d: the catalog is %s, but the command said %v\n%s", fault, call, n, outcome, err, out)
				}
				outcomes[fault+" "+outcome]++
			}
		}
	}
	if t.Log(outcomes); len(outcomes) != 4 {
		t.Errorf("each fault should have struck both before and after the rename")
	}
	d.leavesNoLitter()
}

func TestLedgerSurvivesAWriteCutShort(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("there is no ulimit")
	}
	d := newLedgerDir(t)
	old := d.catalog()
	out, err := d.command("sh", "-c", `ulimit -f 1; exec sayswho claim add "$0"`, strings.Repeat("long ", 1000)).CombinedOutput()
	if err == nil || !bytes.Contains(out, []byte("cannot write claims.json, which is unchanged")) || !bytes.Equal(d.catalog(), old) {
		t.Errorf("%v: %s\n%s", err, out, d.catalog())
	}
	d.leavesNoLitter()
}
