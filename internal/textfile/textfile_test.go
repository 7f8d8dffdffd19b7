package textfile

import (
	"errors"
	"os"
	"testing"
)

func TestDecode(t *testing.T) {
	for raw, want := range map[string]string{
		"\uFEFFa\r\nb\rc\n":             "a\nb\rc\n",
		"\xFF\xFEa\x00\r\x00\n\x00":     "a\n",
		"\xFE\xFF\x00\xE9\xD8=\xDE\x00": "é😀",
	} {
		if got, err := Decode([]byte(raw)); got != want || err != nil {
			t.Errorf("Decode(%q) = %q, %v; want %q", raw, got, err, want)
		}
	}
	for raw, want := range map[string]error{"a\x00b": ErrBinary, "\xFF\xFEa": ErrBinary, "\xFF\xFE=\xD8": ErrBinary, "caf\xE9": ErrEncoding} {
		if _, err := Decode([]byte(raw)); !errors.Is(err, want) {
			t.Errorf("Decode(%q): %v, want %v", raw, err, want)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add([]byte("\uFEFFa\r\nb:1\nc\r\n"), 4, 1)
	f.Add([]byte("\xFF\xFEa\x00\r\x00\n\x001\x00"), 2, 1)
	f.Fuzz(func(t *testing.T, raw []byte, from, size int) {
		text, err := Decode(raw)
		if err != nil || from < 0 || size < 1 || from > len(text)-size || Valid(text[:from]) != nil || Valid(text[from+size:]) != nil {
			t.Skip()
		}
		if same, _ := Patch(raw, nil); string(same) != string(raw) {
			t.Fatalf("no edits made %q of %q", same, raw)
		}
		edits := []Edit{{from, from + size, "42"}}
		patched, _ := Patch(raw, edits)
		if got, err := Decode(patched); err == nil && got != Apply(text, edits) {
			t.Fatalf("patched %q reads as %q, want %q", raw, got, Apply(text, edits))
		}
	})
}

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
