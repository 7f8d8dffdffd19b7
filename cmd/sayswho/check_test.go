package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A document that cited nothing is not read again, so no edit may go unseen: not
// even one that keeps its size and puts its time back.
func TestAnEditToASilentDocumentIsSeen(t *testing.T) {
	t.Parallel()
	dir, cache := t.TempDir(), t.TempDir()
	const silent, lying = "It has no citation at all.\n", "> false words\n> --- `a.md`\n"
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	must(exec.Command("git", "init", "-q", dir).Run())
	must(os.WriteFile(filepath.Join(dir, "a.md"), []byte(silent), 0o666))
	for i := range 60 {
		must(os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".md")), []byte(silent), 0o666))
	}
	check := func(want string) {
		t.Helper()
		cmd := exec.Command("sayswho", "-C", dir, "check")
		cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+cache, "HOME="+cache)
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Fatalf("want %q in:\n%s", want, out)
		}
	}
	time.Sleep(3100 * time.Millisecond) // newer files are not remembered
	check("No citations found in 61 documents")
	check("No citations found in 61 documents")

	doc := filepath.Join(dir, "7.md")
	before, err := os.Stat(doc)
	must(err)
	must(os.WriteFile(doc, []byte(lying), 0o666))
	must(os.Chtimes(doc, before.ModTime(), before.ModTime()))
	if len(silent) != len(lying) {
		t.Fatal("the edit must keep the size")
	}
	time.Sleep(3100 * time.Millisecond)
	check("1 mismatch")
}
