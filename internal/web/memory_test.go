package web

import (
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
)

func (f *fixture) view(pages *Pages, path string) string {
	w := httptest.NewRecorder()
	pages.Serve(w, httptest.NewRequest("GET", path, nil), Site{Project: f.project, Gate: f.gate})
	return w.Body.String()
}

func TestAResultIsKeptUntilSomethingChanges(t *testing.T) {
	t.Parallel()
	f, pages := newFixture(t), NewPages()
	f.orders()
	f.view(pages, "/")
	first := pages.memory.known
	f.answer("another")
	f.view(pages, "/claims?state=open")
	f.view(pages, "/documents")
	if first.survey == nil || first.shelf == nil || pages.memory.known != first {
		t.Errorf("the project was checked again: %v, then %v", first, pages.memory.known)
	}
}

// Pages that keep results must say just what new ones do, whatever was done in between.
func TestAKeptPageIsNeverStale(t *testing.T) {
	t.Parallel()
	f, pages := newFixture(t), NewPages()
	f.write(".gitignore", "built/\n")
	f.write("built/limits.txt", "limit = 0\n")
	f.write("limits.md", "> limit = 0\n> --- `built/limits.txt:1`\n\n> size = 0\n> --- `built/later.txt:1`\n")
	f.orders()
	random := rand.New(rand.NewPCG(20, 1))
	// Each keeps the size of its file, and some set its time back.
	rewrite := func(name, format string) func(int) {
		return func(n int) {
			path := filepath.Join(f.dir, name)
			info, err := os.Stat(path)
			f.write(name, fmt.Sprintf(format, n%2))
			if err == nil && random.IntN(2) == 0 {
				must(0, os.Chtimes(path, info.ModTime(), info.ModTime()))
			}
		}
	}
	changes := []func(int){
		rewrite("built/limits.txt", "limit = %d\n"),
		rewrite("built/later.txt", "size = %d\n"),
		rewrite("pool.go", "package orders\n\nconst poolSize = 5%d\n\nconst acquireTimeout = 30 * time.Second\n"),
		func(n int) { f.write(fmt.Sprintf("new%d.md", n), "See `client.go:900`.\n") },
		func(n int) { f.claim(fmt.Sprint("Claim ", n)) },
		func(int) { f.git("commit", "-qam", "change", "--allow-empty") },
		func(int) { f.git("commit", "-qm", "amended", "--amend", "--allow-empty") },
		func(int) { _ = os.Remove(filepath.Join(f.dir, "built/later.txt")) },
	}
	for round := range 2 {
		for _, i := range random.Perm(len(changes)) {
			changes[i](round + 1)
			for _, path := range []string{"/", "/documents/limits.md"} {
				if kept, fresh := f.view(pages, path), f.view(NewPages(), path); kept != fresh {
					t.Fatalf("after change %d, %s is\n%s\nwant\n%s", i, path, kept, fresh)
				}
			}
		}
	}
}
