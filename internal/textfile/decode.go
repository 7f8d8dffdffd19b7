// Package textfile reads and rewrites text files as people really save them.
// Everything past this package sees UTF-8 with LF line ends and no BOM.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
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
	// This is what >> leaves in Windows PowerShell. Its words would go unseen.
	if at := strings.IndexByte(text, 0); at >= 0 && strings.Contains(text[at:], "\r\x00\n\x00") {
		return text, fmt.Errorf("%w (UTF-16 was appended to it on line %d)", ErrEncoding, lineAt(text, at))
	}
	return text, Valid(text)
}

func lineAt(text string, at int) int { return 1 + strings.Count(text[:at], "\n") }

// Valid returns an ErrEncoding that places the first byte that is not UTF-8.
func Valid(text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	at := 0
	for r, size := utf8.DecodeRuneInString(text); r != utf8.RuneError || size != 1; r, size = utf8.DecodeRuneInString(text[at:]) {
		at += size
	}
	return fmt.Errorf("%w (byte 0x%02X on line %d)", ErrEncoding, text[at], lineAt(text, at))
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
	if at := strings.IndexByte(text[:min(len(text), 8000)], 0); at >= 0 {
		return "", fmt.Errorf("%w (it has a NUL byte on line %d; UTF-16 needs a byte order mark)", ErrBinary, lineAt(text, at))
	}
	return text, nil
}
