// Package textfile reads and rewrites text files as people really save them.
// Everything past this package sees UTF-8 with LF line ends and no BOM.
package textfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// The causes for which bytes are not text.
var (
	ErrBinary   = errors.New("it is binary, not text")
	ErrEncoding = errors.New("it is not UTF-8")
)

const bom = "\uFEFF"

// byteOrder returns the order of UTF-16 text with a BOM, or nil.
func byteOrder(raw []byte) interface {
	binary.ByteOrder
	binary.AppendByteOrder
} {
	switch {
	case bytes.HasPrefix(raw, []byte{0xFF, 0xFE}):
		return binary.LittleEndian
	case bytes.HasPrefix(raw, []byte{0xFE, 0xFF}):
		return binary.BigEndian
	}
	return nil
}

// Decode returns raw as text. The text may share memory with raw, which must
// not change afterwards. With ErrEncoding the text is returned too, its bad
// bytes as they were.
func Decode(raw []byte) (string, error) {
	text, err := toUTF8(raw)
	if err != nil {
		return "", err
	}
	text = strings.TrimPrefix(text, bom)
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	return text, Valid(text)
}

// Valid returns an ErrEncoding that places the first byte that is not UTF-8.
func Valid(text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	at := 0
	for r, size := utf8.DecodeRuneInString(text); r != utf8.RuneError || size != 1; r, size = utf8.DecodeRuneInString(text[at:]) {
		at += size
	}
	return fmt.Errorf("%w (byte 0x%02X on line %d)", ErrEncoding, text[at], 1+strings.Count(text[:at], "\n"))
}

// toUTF8 changes only the encoding: the BOM and line ends stay.
func toUTF8(raw []byte) (string, error) {
	text := unsafe.String(unsafe.SliceData(raw), len(raw))
	if order := byteOrder(raw); order != nil {
		if len(raw)%2 != 0 {
			return "", fmt.Errorf("%w (it starts like UTF-16 but ends in half a character)", ErrBinary)
		}
		out := make([]byte, 0, len(raw)/2+len(bom))
		for i := 0; i < len(raw); i += 2 {
			r := rune(order.Uint16(raw[i:]))
			if utf16.IsSurrogate(r) {
				if i += 2; i == len(raw) || utf16.DecodeRune(r, rune(order.Uint16(raw[i:]))) == utf8.RuneError {
					return "", fmt.Errorf("%w (it starts like UTF-16 but has a broken character)", ErrBinary)
				}
				r = utf16.DecodeRune(r, rune(order.Uint16(raw[i:])))
			}
			out = utf8.AppendRune(out, r)
		}
		text = unsafe.String(unsafe.SliceData(out), len(out))
	}
	// As in git, only a NUL near the start makes a file binary.
	if strings.IndexByte(text[:min(len(text), 8000)], 0) >= 0 {
		return "", fmt.Errorf("%w (it has NUL bytes; UTF-16 needs a byte order mark)", ErrBinary)
	}
	return text, nil
}

// An Edit replaces bytes [From, To) of a decoded text with text that has no
// line break.
type Edit struct {
	From, To int
	With     string
}

// Sorted returns edits in order, each once.
func Sorted(edits []Edit) []Edit {
	return slices.Compact(slices.SortedFunc(slices.Values(edits), func(a, b Edit) int { return cmp.Or(a.From-b.From, a.To-b.To) }))
}

// Apply makes edits, which are in order and do not overlap, to text.
func Apply(text string, edits []Edit) string {
	var b strings.Builder
	at := 0
	for _, e := range edits {
		b.WriteString(text[at:e.From])
		b.WriteString(e.With)
		at = e.To
	}
	b.WriteString(text[at:])
	return b.String()
}

// Patch makes edits of the decoded text in raw itself, so that the encoding,
// the BOM and each line's ending stay as they were.
func Patch(raw []byte, edits []Edit) ([]byte, error) {
	text, err := toUTF8(raw)
	if err != nil {
		return nil, err
	}
	at, decoded := len(text)-len(strings.TrimPrefix(text, bom)), 0
	seek := func(offset int) int {
		for ; decoded < offset; at, decoded = at+1, decoded+1 {
			if strings.HasPrefix(text[at:], "\r\n") {
				at++
			}
		}
		return at
	}
	moved := make([]Edit, len(edits))
	for i, e := range edits {
		moved[i] = Edit{seek(e.From), seek(e.To), e.With}
	}
	text = Apply(text, moved)
	order := byteOrder(raw)
	if order == nil {
		return []byte(text), nil
	}
	out := make([]byte, 0, len(raw))
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return out, nil
}
