package lfs

import (
	"path"
	"strings"
	"testing"
)

const (
	oid     = "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824" // of "hello"
	pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:" + oid + "\nsize 5\n"
)

func TestParse(t *testing.T) {
	for _, text := range []string{pointer, "\uFEFF" + strings.ReplaceAll(pointer, "\n", "\r\n"), strings.TrimSpace(pointer)} {
		p, ok := Parse(text)
		if !ok || !p.Names(strings.NewReader("hello")) || p.Names(strings.NewReader("hello!")) {
			t.Errorf("%q is read as %v, %v", text, p, ok)
		}
	}
	for _, text := range []string{"", "A pointer:\n" + pointer, pointer + "is a pointer.\n", strings.Replace(pointer, oid, "../x", 1),
		strings.Replace(pointer, "size 5", "size five", 1)} {
		if _, ok := Parse(text); ok {
			t.Errorf("%q is taken for a pointer", text)
		}
	}
}

// The id of a pointer becomes the name of a file.
func FuzzParse(f *testing.F) {
	f.Add(pointer)
	f.Fuzz(func(t *testing.T, text string) {
		if p, ok := Parse(text); ok && (len(p.OID) != len(oid) || path.Base(p.OID) != p.OID || p.Size < 0) {
			t.Errorf("%q is read as %v", text, p)
		}
	})
}
