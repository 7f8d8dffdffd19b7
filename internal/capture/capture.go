// Package capture turns a file or a URL into frozen, quotable text.
//
// A PDF is known by its content and read by the pdftotext program. HTML is
// known by its media type or file extension, or, where neither says anything,
// by a leading doctype or html tag; it becomes the plain text that a reader
// would see. Anything else must be text already, and is kept byte for byte
// unless the server declared a legacy charset, which is converted to UTF-8.
//
// Text in an unknown encoding is refused, and so is input that holds no
// text, since a quote could never be checked against the result.
package capture

import (
	"context"
	"fmt"
	"mime"
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/capture/label"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A Format is what a source was before it became text.
type Format string

// The formats that can be captured.
const (
	Text Format = "text"
	HTML Format = "html"
	PDF  Format = "pdf"
)

// A Result is a captured source.
type Result struct {
	Text   []byte
	Format Format
	Title  string // an HTML page's title, on one line; may be empty
	Name   string // a short file-name stem of a-z, 0-9 and hyphens; never empty
	URL    string // after redirects, without credentials or fragment; empty for files
}

// File captures the regular file at path.
func File(ctx context.Context, path string) (Result, error) {
	data, err := textfile.ReadPath(path, textfile.Source)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", path, err)
	}
	r, err := convert(ctx, input{data: data, ext: filepath.Ext(path)})
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", path, err)
	}
	r.Name = label.OfFile(filepath.Base(path))
	return r, nil
}

// An input is a source's bytes and what its origin says about them.
type input struct {
	data      []byte
	ext       string // of the file name or URL path, with its dot
	mediaType string // from the server, in lower case
	charset   string // from the server
}

func (in *input) setContentType(header string) {
	// A malformed parameter still leaves the media type usable.
	mediaType, params, _ := mime.ParseMediaType(header)
	in.mediaType, in.charset = mediaType, params["charset"]
}

func convert(ctx context.Context, in input) (Result, error) {
	r := Result{Format: in.format()}
	var err error
	switch r.Format {
	case PDF:
		r.Text, err = pdfText(ctx, in.data)
	case HTML:
		r.Text, r.Title, err = htmlText(in.data, in.charset)
	case Text:
		r.Text, err = plainText(in.data, in.charset)
	}
	return r, err
}

func (in *input) format() Format {
	head := strings.TrimSpace(textfile.UTF8(in.data[:min(len(in.data), 1024)]))
	ext := strings.ToLower(in.ext)
	// Readers allow junk before the PDF header, but text may merely mention it.
	at := strings.Index(head, "%PDF-")
	if at == 0 || at > 0 && (ext == ".pdf" || in.mediaType == "application/pdf") {
		return PDF
	}
	switch in.mediaType {
	case "text/html", "application/xhtml+xml":
		return HTML
	case "", "application/octet-stream":
		if filekind.Of(ext).Markup == filekind.HTML {
			return HTML
		}
		// A template or Markdown file may well open with a doctype.
		head = strings.ToLower(head)
		if ext == "" && (strings.HasPrefix(head, "<!doctype html") || strings.HasPrefix(head, "<html")) {
			return HTML
		}
	}
	return Text
}
