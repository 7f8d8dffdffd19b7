// Package charsets reads the encodings of the web. It stands apart from
// textfile so that the public packages do not carry their tables.
package charsets

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// HTML returns a page as text, read as a browser reads it. The label is the
// charset that its server gave, or is empty.
func HTML(raw []byte, label string) (string, error) {
	if len(raw) == 0 {
		return "", nil
	}
	// The library looks at 1024 bytes only, and would garble a saved page whose
	// first accent comes later.
	if label == "" && utf8.Valid(raw) {
		label = "utf-8"
	}
	page, err := charset.NewReader(bytes.NewReader(raw), fmt.Sprintf("text/html; charset=%q", label))
	if err != nil {
		return "", err
	}
	converted, err := io.ReadAll(page)
	if err != nil {
		return "", err
	}
	return textfile.Decode(bytes.ToValidUTF8(converted, []byte("\uFFFD")))
}

// Text converts plain text from the charset that its server gave. With no
// label, or one for UTF-8, the bytes stay as they are.
func Text(raw []byte, label string) ([]byte, error) {
	encoding, name := charset.Lookup(label)
	if encoding == nil || name == "utf-8" {
		return raw, nil
	}
	converted, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), raw)
	return converted, err
}
