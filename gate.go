package sayswho

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/store/sqlite"
)

// WithStore says where tool calls and verdicts are kept: the path of a SQLite
// file. The default is .sayswho/store.db under the root.
func WithStore(location string) Option {
	return func(o *opening) {
		if o.store = location; location != "" && !isURL(location) {
			o.store = config.Locate(o.dir, location)
		}
	}
}

func isURL(location string) bool { return strings.Contains(location, "://") }

// Store returns where the project keeps tool calls and verdicts.
func (p *Project) Store() string {
	if p.store != "" {
		return p.store
	}
	return filepath.Join(p.root, ".sayswho", "store.db")
}

// Gate opens the project's store, making it if need be. The caller closes the gate.
func (p *Project) Gate(ctx context.Context) (*gate.Gate, error) {
	location := p.Store()
	if isURL(location) {
		// Only the scheme is repeated, since the rest may hold a password.
		scheme, _, _ := strings.Cut(location, "://")
		return nil, &gate.StoreError{Doing: "open the store", Err: fmt.Errorf("%s:// stores are not supported; give the path of a SQLite file", scheme)}
	}
	var db *sqlite.Store
	var err error
	if p.store == "" {
		err = makeIgnored(filepath.Dir(location))
	}
	if err == nil {
		db, err = sqlite.Open(ctx, location)
	}
	if err != nil {
		return nil, &gate.StoreError{Doing: "open the store " + location, Err: err}
	}
	return gate.New(db, p.config, gateProject{p}), nil
}

// makeIgnored makes a folder that git does not see.
func makeIgnored(dir string) error {
	ignore := filepath.Join(dir, ".gitignore")
	if info, err := os.Lstat(ignore); err == nil && info.Size() > 0 {
		return nil
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return os.WriteFile(ignore, []byte("*\n"), 0o666)
}

// A gateProject is the project's files, as the gate asks about them.
type gateProject struct{ *Project }

func (p gateProject) CheckMarkdown(ctx context.Context, text string) ([]cite.Finding, error) {
	const name = "<answer>"
	report, err := p.Check(ctx, check.Options{Drafts: []check.Draft{{Name: name, Content: []byte(text)}}})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(report.Findings, func(f cite.Finding) bool { return f.File != name }), nil
}

func (p gateProject) Resolve(ctx context.Context, citations ...cite.Citation) (findings []cite.Finding, err error) {
	err = p.withWitness(func(w *witness) error {
		for _, c := range citations {
			f, _ := w.resolver.Resolve(ctx, c) // with an error, it is Unverified and says why
			findings = append(findings, f)
		}
		return nil
	})
	return findings, err
}

func (p gateProject) Elements(result string) cite.Source { return p.elementsOf(result) }
