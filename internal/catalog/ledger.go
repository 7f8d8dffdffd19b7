// Package catalog keeps claims.json: what a team claims about its software, the
// evidence, and the verdicts.
//
// A [Ledger] is the file. Its methods that write apply the rules, take a lock,
// and replace the file in one step or not at all. [Ledger.Read] gives a
// [Catalog], which answers questions.
//
// Evidence that cites something is checked when it is recorded, and again
// whenever it is read. Drift is never stored, and never changes a verdict.
//
// Every record is sealed under a public key. Seals stop hand edits and careless
// merges, not forgers: against those, [Catalog.Verify] compares with history.
// The format is described in docs/catalog.md.
package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

var sizeLimit = textfile.Limit{What: "catalog", Bytes: textfile.Source.Bytes}

// A Ledger is a catalog file. It holds nothing open, and any number of
// goroutines and processes may use the same file at once.
type Ledger struct {
	// Named means that somebody gave the path, so it is wrong if nothing is there.
	Named bool

	path, name string
	look       Look
}

// New returns the ledger at path, which messages call name. The first write
// creates the file.
func New(path, name string, look Look) *Ledger { return &Ledger{path: path, name: name, look: look} }

// Path returns where the file is.
func (l *Ledger) Path() string { return l.path }

// Name returns what messages call the file.
func (l *Ledger) Name() string { return l.name }

// Read returns the catalog as it is now, which is empty if there is no file and
// none was named. It succeeds when seals are broken: see [Catalog.Err].
func (l *Ledger) Read() (*Catalog, error) {
	if l.Named {
		return l.ReadExisting()
	}
	return l.read()
}

func (l *Ledger) read() (*Catalog, error) {
	content, err := l.content()
	if err != nil {
		return nil, err
	}
	if content == nil {
		c := emptyCatalog(l.name)
		c.look, c.absent = l.look, true
		return c, nil
	}
	return Parse(l.name, content, l.look)
}

// ReadExisting is Read, but for it a missing file is an error. A check that
// passed on a mistyped path would be worthless.
func (l *Ledger) ReadExisting() (*Catalog, error) {
	c, err := l.read()
	if err == nil && c.absent {
		return nil, l.missing()
	}
	return c, err
}

func (l *Ledger) missing() error {
	return &Error{CodeNoCatalog, "there is no catalog at " + l.name, `"sayswho init" starts one`}
}

// content returns nil if there is no file.
func (l *Ledger) content() ([]byte, error) {
	content, err := textfile.ReadPath(l.path, sizeLimit)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, &Error{Code: codeBadCatalog, Message: fmt.Sprintf("cannot read %s: %v", l.name, err)}
	}
	return content, nil
}

// replace writes the catalog that next returns, if any, and keeps other writers
// out from before next is called.
func (l *Ledger) replace(ctx context.Context, next func() (*Catalog, error)) error {
	failed := func(err error) error { return fmt.Errorf("cannot write %s, which is unchanged: %w", l.name, err) }
	if err := os.MkdirAll(filepath.Dir(l.path), 0o777); err != nil {
		return failed(err)
	}
	file, err := durable.Lock(ctx, l.path)
	if err != nil {
		return failed(err)
	}
	defer file.Unlock()
	c, err := next()
	if err = cmp.Or(err, ctx.Err()); err != nil || c == nil {
		return err
	}
	if err := file.Replace(c.write); err != nil {
		return failed(err)
	}
	return nil
}

// change is the way of every ordinary write.
func change[T any](ctx context.Context, l *Ledger, work func(*edit) (T, error)) (result T, err error) {
	err = l.replace(ctx, func() (*Catalog, error) {
		c, err := l.read()
		if err == nil {
			err = c.Err()
		}
		if err != nil {
			return nil, err
		}
		ed := &edit{Catalog: c, now: now()}
		err = l.look.with(func(w Witness) (err error) {
			ed.redact = w.Redact
			ed.record = func(request Citation) (*Citation, error) {
				if request.Capture == "" && path.Clean(w.Path(request.Path)) == l.name {
					return nil, refuse("%s cannot be its own evidence, since recording that changes it", l.name).hint("derive the claim from another instead")
				}
				return record(ctx, w, request)
			}
			result, err = work(ed)
			return err
		})
		if err != nil || !ed.changed {
			return nil, err
		}
		return c, nil
	})
	if err != nil {
		var none T
		return none, err
	}
	return result, nil
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }

// changeEntry is change for a request that answers with one entry.
func (l *Ledger) changeEntry(ctx context.Context, work func(*edit) (*Entry, error)) (*Detail, error) {
	var children map[ID][]*Entry
	e, err := change(ctx, l, func(ed *edit) (*Entry, error) {
		children = ed.children()
		return work(ed)
	})
	if err != nil {
		return nil, err
	}
	// Only now does its new evidence have seals to show.
	return newDetail(e, children), nil
}

// Init creates an empty catalog, unless there is one.
func (l *Ledger) Init(ctx context.Context) (created bool, err error) {
	err = l.replace(ctx, func() (*Catalog, error) {
		c, err := l.read()
		if created = err == nil && c.absent; !created {
			return nil, err
		}
		return c, nil
	})
	return created, err
}

// Adopt seals the records that have no seal, as they stand, and returns how many
// there were. That is how a version 1 catalog becomes writable. With foreign,
// it also takes over a catalog that another program sealed. It never mends a
// broken seal of sayswho's own.
func (l *Ledger) Adopt(ctx context.Context, foreign bool) (adopted int, err error) {
	err = l.replace(ctx, func() (*Catalog, error) {
		c, err := l.ReadExisting()
		if err != nil || c.Err() == nil {
			return nil, err
		}
		adopted, err = c.adopt(foreign)
		return c, err
	})
	return adopted, err
}
