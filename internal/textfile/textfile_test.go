package textfile

import (
	"errors"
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
	for raw, want := range map[string]error{"a\x00b": ErrBinary, "a\x00b\x00": ErrBinary, "caf\xE9": ErrEncoding} {
		if _, err := Decode([]byte(raw)); !errors.Is(err, want) {
			t.Errorf("Decode(%q): %v, want %v", raw, err, want)
		}
	}
}

func TestPatchKeepsEveryOtherByte(t *testing.T) {
	edits := []Edit{{2, 3, "42"}}
	for raw, want := range map[string]string{
		"a\r\n1\n\xE9":                          "a\r\n42\n\xE9",
		"\uFEFFa\r\n1":                          "\uFEFFa\r\n42",
		"\xFF\xFEa\x00\r\x00\n\x001\x00":        "\xFF\xFEa\x00\r\x00\n\x004\x002\x00",
		"\xFE\xFF\x00a\x00\n\x001\xD8=\xDE\x00": "\xFE\xFF\x00a\x00\n\x004\x002\xD8=\xDE\x00",
	} {
		if got, err := Patch([]byte(raw), edits); string(got) != want || err != nil {
			t.Errorf("Patch(%q) = %q, %v; want %q", raw, got, err, want)
		}
	}
	for _, broken := range []string{"\xFF\xFEa\x00\n\x001\x00b", "\xFF\xFEa\x00\n\x001\x00=\xD8"} {
		if got, err := Patch([]byte(broken), edits); err == nil {
			t.Errorf("Patch(%q) = %q, want an error", broken, got)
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
		if same, err := Patch(raw, nil); err != nil {
			return
		} else if string(same) != string(raw) {
			t.Fatalf("no edits made %q of %q", same, raw)
		}
		edits := []Edit{{from, from + size, "42"}}
		patched, _ := Patch(raw, edits)
		if got, err := Decode(patched); err == nil && got != Apply(text, edits) {
			t.Fatalf("patched %q reads as %q, want %q", raw, got, Apply(text, edits))
		}
	})
}
