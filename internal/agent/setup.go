package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/settings"
	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/redact"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// Program returns how settings should start sayswho: by name, which holds on every
// machine that shares them, or else by its path.
func Program() string {
	if _, err := exec.LookPath("sayswho"); err != nil {
		if self, err := os.Executable(); err == nil {
			return filepath.ToSlash(self)
		}
	}
	return "sayswho"
}

// SetupCommand returns the command that sets up a host, with the choice of them.
func SetupCommand() string { return "sayswho init --agent " + strings.Join(host.Names(), "|") }

// An Action is what becomes of a file.
type Action string

// The actions.
const (
	Create    Action = "create"
	Update    Action = "update"
	Delete    Action = "delete"
	Unchanged Action = "unchanged"
)

// A Change is one settings file, before and after.
type Change struct {
	File   string `json:"file"`
	Action Action `json:"action"`

	Before, After []byte `json:"-"`
	// Kept says that a removal left a server with our name, which is not ours.
	Kept bool `json:"-"`
}

// Diff returns the lines of a unified diff. Settings often hold keys, which are masked.
func (c Change) Diff() []string {
	clean := func(raw []byte) []byte {
		text, _ := textfile.Decode(raw)
		return []byte(new(redact.Redactor).Text(text))
	}
	_, patch, _ := strings.Cut(string(diff.Diff("a/"+c.File, clean(c.Before), "b/"+c.File, clean(c.After))), "\n")
	return strings.Split(strings.TrimSuffix(patch, "\n"), "\n")
}

// A SettingsError is a file that cannot be edited safely.
type SettingsError struct {
	File string
	Err  error
}

func (e *SettingsError) Error() string { return "cannot edit " + e.File + ": " + e.Err.Error() }
func (e *SettingsError) Unwrap() error { return e.Err }

// Plan works out how to add sayswho to the settings of hosts, or to remove it. It
// writes nothing, so one bad file leaves all of them as they were.
func Plan(root string, hosts []*host.Host, remove bool) (changes []Change, err error) {
	program := Program()
	for _, h := range hosts {
		edit := settings.Add
		if remove {
			edit = settings.Remove
		}
		for _, file := range h.Settings.Files() {
			c, err := plan(root, file, func(text string) (string, error) { return edit(h, file, text, program) })
			if err != nil {
				return nil, &SettingsError{file, err}
			}
			if remove && file == h.Settings.Servers {
				after, _ := textfile.Decode(c.After)
				c.Kept = settings.HasServer(h, after)
			}
			changes = append(changes, c)
		}
	}
	return changes, nil
}

func plan(root, file string, edit func(string) (string, error)) (Change, error) {
	path := filepath.Join(root, file)
	raw, before, err := readSettings(path)
	if err != nil {
		return Change{}, err
	}
	after, err := edit(before)
	c := Change{File: file, Action: Update, Before: raw}
	switch info, absent := os.Lstat(path); {
	case after == before:
		c.Action = Unchanged
	case absent != nil:
		c.Action = Create
	case after == "" && info.Mode().IsRegular():
		c.Action = Delete
	case after == "" && filepath.Ext(file) == ".json":
		after = "{}\n" // a link stays
	}
	if 2*bytes.Count(raw, []byte("\r\n")) > bytes.Count(raw, []byte("\n")) {
		after = strings.ReplaceAll(after, "\n", "\r\n")
	}
	if bytes.HasPrefix(raw, []byte("\uFEFF")) && after != "" {
		after = "\uFEFF" + after
	}
	c.After = []byte(after)
	return c, err
}

// readSettings takes a file that is absent for an empty one.
func readSettings(path string) (raw []byte, text string, err error) {
	if raw, err = textfile.ReadPath(path, textfile.Document); err == nil {
		text, err = textfile.Decode(raw)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return raw, text, err
}

// Apply makes a change in one step, if the file is still as it was.
func (c Change) Apply(ctx context.Context, root string) error {
	if c.Action == Unchanged {
		return nil
	}
	path := filepath.Join(root, c.File)
	if err := c.write(ctx, path); err != nil {
		return fmt.Errorf("cannot write %s: %w", c.File, err)
	}
	if dir := filepath.Dir(path); c.Action == Delete && dir != root {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // only if that was all it had
		}
	}
	return nil
}

func (c Change) write(ctx context.Context, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := durable.Lock(ctx, path)
	if err != nil {
		return err
	}
	defer file.Unlock()
	switch now, _, _ := readSettings(path); {
	case c.Action != Delete && bytes.Equal(now, c.After):
		return nil
	case !bytes.Equal(now, c.Before):
		return durable.ErrChanged
	case c.Action == Delete:
		return os.Remove(path)
	}
	return file.Replace(func(w io.Writer) error {
		_, err := w.Write(c.After)
		return err
	})
}
