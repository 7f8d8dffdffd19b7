package durable

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestReplaceLeavesAnotherWritersFileAlone(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	if err := root.WriteFile("a.md", []byte("theirs"), 0o640); err != nil {
		t.Fatal(err)
	}
	before, _ := root.Stat("a.md")
	for _, read := range []string{"mine", "THEIRS", "theirs and more"} {
		if err := Replace(root, "a.md", []byte(read), []byte("fixed")); !errors.Is(err, ErrChanged) {
			t.Errorf("after reading %q: %v, want ErrChanged", read, err)
		}
	}
	if err := Replace(root, "a.md", []byte("theirs"), []byte("fixed")); err != nil {
		t.Fatal(err)
	}
	got, _ := root.ReadFile("a.md")
	after, _ := root.Stat("a.md")
	if left, _ := os.ReadDir(root.Name()); string(got) != "fixed" || after.Mode() != before.Mode() || len(left) != 1 {
		t.Errorf("got %q with mode %v among %v", got, after.Mode(), left)
	}
}

func TestWritersAtOnceAllSucceed(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.md")
	var all sync.WaitGroup
	for _, letter := range "abcdefgh" {
		all.Go(func() {
			if err := WriteFile(path, []byte(strings.Repeat(string(letter), 1<<17))); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	got, _ := os.ReadFile(path)
	left, _ := os.ReadDir(dir)
	if len(got) != 1<<17 || strings.Trim(string(got), string(got[0])) != "" || len(left) != 1 {
		t.Errorf("got %d bytes among %v", len(got), left)
	}
}

func TestOnlyOldLeftoversOfOtherFilesAreSwept(t *testing.T) {
	dir := t.TempDir()
	files := []struct {
		name string
		age  time.Duration
		kept bool
	}{
		{".sayswho-OLD.tmp", 2 * abandonedAfter, false},
		{".sayswho-BUSY.tmp", 0, true},
		{"notes.tmp", 2 * abandonedAfter, true},
	}
	for _, f := range files {
		path := filepath.Join(dir, f.name)
		if err := errors.Join(os.WriteFile(path, nil, 0o666), os.Chtimes(path, time.Time{}, time.Now().Add(-f.age))); err != nil {
			t.Fatal(err)
		}
	}
	if err := WriteFile(filepath.Join(dir, "a.md"), nil); err != nil {
		t.Fatal(err)
	}
	for _, f := range files {
		if _, err := os.Stat(filepath.Join(dir, f.name)); (err == nil) != f.kept {
			t.Errorf("%s: %v; kept should be %v", f.name, err, f.kept)
		}
	}
}
