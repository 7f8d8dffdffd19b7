package observe

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/adapter"
	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/charsets"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// File returns what the saved output of a browser tool, or saved HTML,
// shows. A snapshot that it only links to is read if it is in the same folder or
// in the project.
func (o Observer) File(path string, opts Options) (evidence.Record, error) {
	raw, err := textfile.ReadPath(path, textfile.Document)
	if err != nil {
		return evidence.Record{}, fmt.Errorf("cannot read %s: %w", filepath.Base(path), err)
	}
	written := time.Now()
	if info, err := os.Stat(path); err == nil {
		written = info.ModTime()
	}
	return o.observeBytes(filepath.Base(path), raw, filepath.Dir(path), written, opts)
}

// Stream is File for a stream.
func (o Observer) Stream(r io.Reader, opts Options) (evidence.Record, error) {
	raw, err := textfile.Document.ReadAll(r, 0)
	if err != nil {
		return evidence.Record{}, fmt.Errorf("cannot read the input: %w", err)
	}
	return o.observeBytes("the input", raw, o.Root, time.Now(), opts)
}

func (o Observer) observeBytes(name string, raw []byte, dir string, written time.Time, opts Options) (evidence.Record, error) {
	allowed, css, err := o.prepare(opts)
	if err != nil {
		return evidence.Record{}, err
	}
	text, err := pageText(raw)
	var pg *page.Page
	if err == nil {
		pg, err = adapter.Read(text, adapter.Options{CSS: css, Linked: func(link string) (string, error) { return linkedSnapshot(link, dir, o.Root) }})
	}
	if err != nil {
		return evidence.Record{}, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return o.recordPage(pg, allowed, written, opts)
}

// pageText decodes saved HTML, or the output of a browser tool.
func pageText(raw []byte) (string, error) {
	if adapter.Detect(textfile.UTF8(raw)) == adapter.HTML {
		return charsets.HTML(raw, "")
	}
	return textfile.Decode(raw)
}

// linkedSnapshot reads a file that a response names. A page's text can get into
// a response, so the link may not leave dirs.
func linkedSnapshot(link string, dirs ...string) (string, error) {
	for _, dir := range dirs {
		name, err := filepath.Rel(dir, config.Locate(dir, link))
		if err != nil {
			continue
		}
		root, err := os.OpenRoot(dir)
		if err != nil {
			continue
		}
		raw, err := textfile.Read(root, name, textfile.Document)
		if root.Close(); err == nil {
			return textfile.Decode(raw)
		} else if errors.Is(err, textfile.ErrTooLarge) {
			return "", err
		}
	}
	return "", errors.New("it is neither beside the response nor in the project")
}
