package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
	"unicode/utf8"
)

func TestALogWithAHoleIsText(t *testing.T) {
	text, err := Decode([]byte(strings.Repeat("a\n", 5000) + "\x00\x00b\r\n"))
	if err != nil || !strings.HasSuffix(text, "b\n") {
		t.Errorf("got %d bytes, %v", len(text), err)
	}
}

func TestReadAllStopsAtTheLimit(t *testing.T) {
	const size = 5000
	text := strings.Repeat("0123456789", size/10)
	for _, wrap := range []func(io.Reader) io.Reader{iotest.HalfReader, iotest.OneByteReader, iotest.DataErrReader} {
		if got, err := (Limit{"file", size}).ReadAll(wrap(strings.NewReader(text)), 0); string(got) != text || err != nil {
			t.Errorf("at the limit: %d bytes, %v", len(got), err)
		}
		if _, err := (Limit{"file", size - 1}).ReadAll(wrap(strings.NewReader(text)), 0); !errors.Is(err, ErrTooLarge) {
			t.Errorf("over the limit: %v", err)
		}
	}
}

// Any text reads the same in every form in which it may be saved.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\nb\n", "\uFEFFé😀\r\n", "\xFF\xFEa\x00=\xD8", "\xFE\xFF\x00\xE9", "caf\xE9\r", "a\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		text, err := Decode(bytes.Clone(raw))
		switch {
		case errors.Is(err, ErrBinary) && text == "", errors.Is(err, ErrEncoding) && !utf8.ValidString(text):
			return
		case err != nil || !utf8.ValidString(text):
			t.Fatalf("%q reads as %q, %v", raw, text, err)
		case strings.ContainsAny(text, "\r\x00"):
			return
		}
		windows := bom + strings.ReplaceAll(text, "\n", "\r\n")
		forms := [][]byte{[]byte(bom + text), []byte(windows)}
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			form, _ := binary.Append(nil, order, utf16.Encode([]rune(windows)))
			forms = append(forms, form)
		}
		for _, form := range forms {
			if got, err := Decode(form); got != text || err != nil {
				t.Fatalf("%q reads as %q, %v; want %q", form, got, err, text)
			}
		}
	})
}
