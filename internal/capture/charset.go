package capture

import (
	"bytes"
	"errors"
	"fmt"
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

const utf8BOM = "\xef\xbb\xbf"

var (
	errBinary  = errors.New("is binary data, not text, HTML or PDF")
	errNotUTF8 = errors.New("is not valid UTF-8 and declares no other encoding; convert it first, for example with iconv")
	errEmpty   = errors.New("holds no text")
)

// plainText checks that data is text. It converts only what has no other way
// to be read later: text whose charset was known from the server alone.
func plainText(data []byte, label string) ([]byte, error) {
	text, err := toUTF8(data, label)
	switch {
	case err != nil:
		return nil, err
	case !utf8.Valid(text):
		return nil, errNotUTF8
	case len(bytes.TrimSpace(text)) == 0:
		return nil, errEmpty
	}
	if bom, _ := cutBOM(data); bom != "" {
		return data, nil
	}
	return text, nil
}

// decodeHTML returns a page as UTF-8. As in a browser, a stray byte in a page
// that declares UTF-8 becomes U+FFFD.
func decodeHTML(data []byte, label string) ([]byte, error) {
	if bom, _ := cutBOM(data); bom != "" {
		label = bom
	} else if enc, _ := charset.Lookup(label); enc == nil {
		label = metaCharset(data)
	}
	text, err := toUTF8(data, label)
	switch {
	case err != nil || utf8.Valid(text):
		return text, err
	case label == "":
		return nil, errNotUTF8
	}
	return bytes.ToValidUTF8(text, []byte("\uFFFD")), nil
}

// toUTF8 decodes data by its BOM, else by label. Data that is taken to be
// UTF-8 already is returned without its BOM and is not validated.
func toUTF8(data []byte, label string) ([]byte, error) {
	if bom, rest := cutBOM(data); bom != "" {
		label, data = bom, rest
	}
	enc, name := charset.Lookup(label)
	switch {
	case enc == nil || name == "utf-8":
	case name == "windows-1252" && utf8.Valid(data):
		// Many servers label everything Latin-1, and real Latin-1 with
		// accents is almost never valid UTF-8.
	case name == "replacement":
		return nil, fmt.Errorf("is in the unsupported encoding %q", label)
	case strings.HasPrefix(name, "utf-16") && len(data)%2 != 0:
		return nil, errors.New("is cut off in the middle of a UTF-16 character")
	default:
		var err error
		if data, err = enc.NewDecoder().Bytes(data); err != nil {
			return nil, fmt.Errorf("decoding %s: %w", name, err)
		}
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errBinary
	}
	if enc == nil && label != "" && !utf8.Valid(data) {
		return nil, fmt.Errorf("is in the unsupported encoding %q", label)
	}
	return data, nil
}

// cutBOM returns the encoding that a byte order mark names, and what follows it.
func cutBOM(data []byte) (label string, rest []byte) {
	switch {
	case bytes.HasPrefix(data, []byte(utf8BOM)):
		return "utf-8", data[3:]
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return "utf-16le", data[2:]
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return "utf-16be", data[2:]
	}
	return "", data
}

// metaCharset returns the charset that a page's meta element declares.
// charset.DetermineEncoding cannot serve: it reads only 1024 bytes, and does not
// tell a declaration from its own guess of Windows-1252.
func metaCharset(data []byte) string {
	z := html.NewTokenizer(bytes.NewReader(data[:min(len(data), 1<<20)]))
	for z.Next() != html.ErrorToken {
		tag := z.Token()
		if tag.Data != "meta" {
			continue
		}
		n := &html.Node{Attr: tag.Attr}
		label := attr(n, "charset")
		if label == "" && strings.EqualFold(attr(n, "http-equiv"), "content-type") {
			_, params, _ := mime.ParseMediaType(attr(n, "content"))
			label = params["charset"]
		}
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return "utf-8" // the tag could not have been read otherwise
		}
		if label != "" {
			return label
		}
	}
	return ""
}
