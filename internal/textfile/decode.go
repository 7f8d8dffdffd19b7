// Package textfile reads and edits text files as people really save them.
// Everything past this package sees UTF-8 with LF line ends and no BOM.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The causes for which bytes are not text.
var (
	ErrBinary   = errors.New("it is binary, not text")
	ErrEncoding = errors.New("it is not UTF-8")
)

// UTF8 returns raw in UTF-8 and without its byte order mark, which alone can
// name another encoding. Nothing else is changed or checked. The text may share
// memory with raw, which must not change afterwards.
func UTF8(raw []byte) string {
	shared := unsafe.String(unsafe.SliceData(raw), len(raw))
	// There is no error: what is broken in UTF-16 becomes U+FFFD.
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), shared)
	return text
}

// UTF8Reader is UTF8 for a stream.
func UTF8Reader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode returns raw as text, which may share its memory. With ErrEncoding the
// text is returned too, its bad bytes as they were.
func Decode(raw []byte) (string, error) {
	text, err := DecodeSource(raw)
	if err != nil {
		return "", err
	}
	return text, Valid(text)
}

// DecodeSource is Decode for a file that is cited. Its lines can be counted and
// followed in any encoding, so it is refused only if git would call it binary.
func DecodeSource(raw []byte) (string, error) {
	const gitLooksAt = 8000
	text := UTF8(raw)
	if err := NoNUL(text[:min(len(text), gitLooksAt)]); err != nil {
		return "", fmt.Errorf("%w (%w)", ErrBinary, err)
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), nil
}

// NoNUL returns an error that places the first NUL byte of text.
func NoNUL(text string) error {
	at := strings.IndexByte(text, 0)
	if at < 0 {
		return nil
	}
	return fmt.Errorf("it has a NUL byte on line %d; UTF-16 needs a byte order mark", lineAt(text, at))
}

// Valid returns an ErrEncoding that places the first byte that is not UTF-8.
func Valid(text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			return fmt.Errorf("%w (byte 0x%02X on line %d)", ErrEncoding, text[at], lineAt(text, at))
		}
		at += size
	}
}

func lineAt(text string, at int) int { return 1 + strings.Count(text[:at], "\n") }
