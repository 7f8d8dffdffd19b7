package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/need"
)

// needFaults ends the test unless strace can make a system call fail.
func (d ledgerDir) needFaults() {
	need.Program(d, "strace")
	if d.command("strace", "-o", os.DevNull, "-e", "inject=getpid:delay_exit=1", "true").Run() != nil {
		d.Skip("this system does not let strace inject faults")
	}
}

func TestAKilledFixLeavesNoTemporaryFileForGood(t *testing.T) {
	const before, after = "> const maxAttempts = 3\n> --- `client.go:3`\n", "> const maxAttempts = 3\n> --- `client.go:4`\n"
	for _, call := range []string{"fchmod", "fsync", "/^rename"} {
		t.Run(call, func(t *testing.T) {
			t.Parallel()
			d := newLedgerDir(t)
			d.needFaults()
			d.put("guide.md", before)
			d.must("git", "init", "-q")
			d.must("git", "add", ".")
			d.must("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-qm", "start")
			d.put("client.go", "// Package client retries.\npackage client\n\nconst maxAttempts = 3\n")
			d.must("sayswho", "check") // this fills the cache, so that the next write is the document's
			expect := func(text string, temporary int) {
				t.Helper()
				got, _ := os.ReadFile(filepath.Join(d.dir, "guide.md"))
				left, _ := filepath.Glob(filepath.Join(d.dir, ".*.tmp"))
				if string(got) != text || len(left) != temporary {
					t.Fatalf("the document is %q, beside %v", got, left)
				}
			}

			for range 2 {
				_ = d.command("strace", "-f", "-b", "execve", "-o", os.DevNull, "-e", "inject="+call+":signal=KILL", "sayswho", "check", "--fix").Run()
				expect(before, 1)
			}
			d.must("sayswho", "check", "--fix")
			expect(after, 0)
		})
	}
}
