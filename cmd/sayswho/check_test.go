package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// Whatever happens to the sources, a check says the same with its cache as without.
func TestTheCacheChangesNoFinding(t *testing.T) {
	l, random := newLoop(t), rand.New(rand.NewPCG(1, 2))
	row := func() string { return fmt.Sprintf("value_%x = compute(%d)\n", random.Uint64(), random.Uint32()) }
	files, names := map[string][]string{}, []string{"a.py", "b.py", "ignored.py"}
	var doc strings.Builder
	for _, name := range names {
		for i := range 30 {
			if files[name] = append(files[name], row()); i%5 == 0 {
				fmt.Fprintf(&doc, "See `%s:%d-%d`.\n", name, i+1, i+3)
			}
		}
		l.write(name, strings.Join(files[name], ""))
	}
	l.write("doc.md", doc.String())
	l.git("", "init", "-q")
	commit := func() { l.git("", "add", "-A"); l.git("", "commit", "-qm", "change", "--allow-empty") }
	commit()
	l.git("", "update-index", "--assume-unchanged", "ignored.py")

	seen := ""
	for step := range 30 {
		name, other := names[random.IntN(len(names))], names[random.IntN(2)]
		switch at := random.IntN(len(files[name]) - 6); random.IntN(4) {
		case 0:
			files[name] = slices.Insert(files[name], at, row())
		case 1:
			files[name][at] = "# " + files[name][at]
		case 2:
			block := slices.Clone(files[name][at : at+6])
			files[name] = append(slices.Delete(files[name], at, at+6), row(), row(), row(), row())
			files[other] = append(files[other], block...)
		case 3:
			commit()
		}
		for _, name := range names {
			l.write(name, strings.Join(files[name], ""))
		}
		fresh := loop{t, l.dir, t.TempDir()}
		want, _, _ := fresh.run("", "check", "--json")
		for range 2 {
			if got, _, _ := l.run("", "check", "--json"); got != want {
				t.Fatalf("at step %d the cache gives:\n%s\nand not:\n%s", step, got, want)
			}
		}
		seen += want
	}
	l.mentions(seen, `"status": "current"`, `"status": "moved"`, `"status": "changed"`)
}
