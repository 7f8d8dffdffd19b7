package project

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/capture"
	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A Capture is a source that has been frozen into the project.
type Capture struct {
	// Path is from the root.
	Path string `json:"path"`
	// Digest is "sha256:" and the hash of the stored bytes.
	Digest string `json:"digest"`
	// Attribution is the line with which to cite it.
	Attribution string `json:"attribution"`
	// Format is what it was before it became text: "text", "html" or "pdf".
	Format string `json:"format"`
	Title  string `json:"title,omitzero"`
	URL    string `json:"url,omitzero"`
}

// Capture stores a file or an http or https URL as text that can be quoted.
// to is the path to store it at, from the root. If it is empty, the capture goes
// into the project's captures folder. Other bytes are never replaced.
func (p *Project) Capture(ctx context.Context, from, to string) (Capture, error) {
	get := capture.File
	if strings.Contains(from, "://") {
		get = func(ctx context.Context, address string) (capture.Result, error) {
			return capture.URL(ctx, address, p.config.Redactor)
		}
	}
	got, err := get(ctx, from)
	if err != nil {
		return Capture{}, err
	}
	c := Capture{Path: to, Digest: source.Digest(got.Text), Format: string(got.Format), Title: got.Title, URL: got.URL}
	return with(p, func(files *source.Project) (Capture, error) {
		if to == "" {
			c.Path = p.config.CaptureName(got.Name, c.Digest, captureExtension(from, got))
		}
		c.Attribution = cite.Location{Path: c.Path, Digest: c.Digest}.Attribution()
		if err := storeCapture(files.Root, c.Path, got.Text); err != nil {
			return Capture{}, fmt.Errorf("cannot store %s: %w", c.Path, err)
		}
		if to == "" && p.config.Captures != "." {
			// Without this, a checkout on Windows changes line ends, and so the digest.
			_ = storeCapture(files.Root, path.Join(p.config.Captures, ".gitattributes"), []byte("*-????????????.* -text\n"))
		}
		return c, nil
	})
}

// captureExtension keeps the extension of what was text already, since that
// decides whether it is matched as code or as prose.
func captureExtension(from string, got capture.Result) string {
	if u, err := url.Parse(got.URL); err == nil && got.URL != "" {
		from = u.Path
	}
	if from = strings.ReplaceAll(from, `\`, "/"); got.Format == capture.Text && filekind.IsUsual(from) && path.Ext(from) != "" {
		return strings.ToLower(path.Ext(from))
	}
	return ".txt"
}

func storeCapture(root *os.Root, name string, content []byte) error {
	if !source.Inside(name) {
		return errors.New("it is in git's own folder, or outside the project")
	}
	switch old, err := textfile.Read(root, name, textfile.Source); {
	case err == nil && bytes.Equal(old, content):
		return nil
	case err == nil:
		return errors.New("it exists with other content, which quotes may be pinned to")
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return durable.Create(root, name, content)
}
