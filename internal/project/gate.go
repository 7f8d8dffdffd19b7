package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/remote"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/store/postgres"
	"github.com/sayswho-dev/sayswho/internal/store/sqlite"
)

func isURL(location string) bool { return strings.Contains(location, "://") }

// Store returns where the project keeps tool calls and verdicts.
func (p *Project) Store() string {
	return cmp.Or(p.store, p.LocalStore())
}

// LocalStore is Store if that is a file, and else where the file would be by default.
func (p *Project) LocalStore() string {
	if p.store != "" && !isURL(p.store) {
		return p.store
	}
	return filepath.Join(p.root, source.LocalFolder, "store.db")
}

// MakeLocalFolder makes the folder of LocalStore, if it is the project's own.
func (p *Project) MakeLocalFolder() error {
	if p.LocalStore() == p.store {
		return nil
	}
	return makeIgnored(filepath.Dir(p.LocalStore()))
}

// GivesReceipts reports whether a model is told what its calls are recorded as.
func (p *Project) GivesReceipts() bool { return p.config.Gate.GivesReceipts() }

// HasStore reports whether there may be a store, so that a reader need not make one.
func (p *Project) HasStore() bool {
	_, err := os.Stat(p.Store())
	return isURL(p.Store()) || !errors.Is(err, fs.ErrNotExist)
}

// Gate opens the project's store, making it if need be. The caller closes the gate.
func (p *Project) Gate(ctx context.Context) (*gatekeeper.Gate, error) {
	return p.gateOver(p.openStore(ctx))
}

// GateToRead is Gate for a caller that only reads, so the store may be read-only.
func (p *Project) GateToRead(ctx context.Context) (*gatekeeper.Gate, error) {
	if isURL(p.Store()) || !p.HasStore() {
		return p.Gate(ctx)
	}
	return p.gateOver(sqlite.OpenToRead(ctx, p.Store()))
}

// gateOver takes the result of opening the store.
func (p *Project) gateOver(db store.Store, err error) (*gatekeeper.Gate, error) {
	if err != nil {
		doing := "open the store"
		if !isURL(p.Store()) { // a URL may hold a password
			doing += " " + p.Store()
		}
		return nil, &store.Error{Doing: doing, Err: err}
	}
	g := gatekeeper.New(db, p.config, p.Observer().Elements, p.withJudge)
	g.Root = p.Root()
	g.Verifier = p.verifierOver(db)
	return g, nil
}

// GateForSaved returns a gate for one saved run, which opens no store.
func (p *Project) GateForSaved() *gatekeeper.Saved {
	return gatekeeper.NewSaved(p.config, p.Observer().Elements)
}

func (p *Project) openStore(ctx context.Context) (store.Store, error) {
	location := p.Store()
	switch scheme, _, _ := strings.Cut(location, "://"); {
	case postgres.IsURL(location):
		return postgres.Open(ctx, location)
	case scheme == "https", scheme == "http":
		return remote.Open(location, os.Getenv("SAYSWHO_TOKEN"))
	case isURL(location):
		return nil, fmt.Errorf("%s:// stores are not supported; give the path of a SQLite file, a postgres:// URL or a server's https:// URL", scheme)
	}
	if err := p.MakeLocalFolder(); err != nil {
		return nil, err
	}
	return sqlite.Open(ctx, location)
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
	return durable.WriteFile(ignore, []byte("*\n"))
}

// withJudge lends a judge over the project's files as they are now.
func (p *Project) withJudge(work func(*judge.Judge) error) error {
	_, err := with(p, func(files *source.Project) (struct{}, error) { return struct{}{}, work(judge.New(files)) })
	return err
}
