package cache

import (
	"bytes"
	"os"
	"testing"
)

// What is saved is read back, and a damaged file gives no answer at all.
func FuzzFile(f *testing.F) {
	f.Add("1700000000 3f2a9c1", "written", uint16(40), []byte{0xFF})
	f.Add("", "a\x00b", uint16(0), bytes.Repeat([]byte{0xFF}, 24))
	f.Fuzz(func(t *testing.T, value, name string, at uint16, damage []byte) {
		for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
			t.Setenv(variable, t.TempDir())
		}
		c := Open("repository", "state")
		c.Put(value, "first", name)
		c.Put(name, "second")
		c.Save()
		if got, ok := Open("repository", "state").Get("first", name); got != value || !ok {
			t.Fatalf("saved %q, and read %q, %v", value, got, ok)
		}
		if got, ok := Open("repository", "other state").Get("second"); ok {
			t.Fatalf("read %q under another state", got)
		}

		saved, err := os.ReadFile(c.path)
		if err != nil {
			t.Fatal(err)
		}
		entries := func(file []byte) int {
			if err := os.WriteFile(c.path, file, 0o600); err != nil {
				t.Fatal(err)
			}
			return len(Open("repository", "state").entries)
		}
		overwritten := bytes.Clone(saved)
		copy(overwritten[int(at)%len(saved):], damage)
		for _, file := range [][]byte{overwritten, saved[:int(at)%len(saved)], append(bytes.Clone(saved), damage...)} {
			if !bytes.Equal(file, saved) && entries(file) > 0 {
				t.Fatalf("entries were read from %x", file)
			}
		}
		// Past the checksum, no length is trusted either.
		if n := entries(append(c.sum(damage), damage...)); n > len(damage)/len(key{}) {
			t.Fatalf("%d entries in %x", n, damage)
		}
	})
}
