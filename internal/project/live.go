package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/cache"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/store/sqlite"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// ErrStoreIsServer is why a project cannot give its database.
var ErrStoreIsServer = errors.New("the store is a server, and this needs the database itself: give --store a SQLite file or a postgres:// URL")

// Database opens the project's store, which must not be a server. The caller closes it.
func (p *Project) Database(ctx context.Context) (store.Database, error) {
	g, err := p.Gate(ctx)
	if err != nil {
		return nil, err
	}
	db, ok := g.Store().(store.Database)
	if !ok {
		_ = g.Close() // nothing was asked of it
		return nil, ErrStoreIsServer
	}
	return db, nil
}

// An Opened project has its database.
type Opened struct {
	Project  *Project
	Database store.Database
	// Gate is over Database, with the project's settings.
	Gate *gatekeeper.Gate
	// BadSettings is why the settings on the disk are not in force. The last good ones are.
	BadSettings error
}

// A Live project is for a process that runs for long. It follows changes to the settings, and
// a store's file being replaced. It is safe for concurrent use, and must be closed.
type Live struct {
	mu       sync.Mutex
	now      *Opened
	settings string
	// file is that of the database, or nil if that is no file.
	file fs.FileInfo
}

// Live opens the project's database.
func (p *Project) Live(ctx context.Context) (*Live, error) {
	l := &Live{now: &Opened{Project: p}}
	l.readSettings(p.settingsState())
	if l.now.BadSettings != nil {
		return nil, l.now.BadSettings
	}
	return l, l.openDatabase(ctx)
}

// Now returns the project as it is on the disk. It is the same value until that changes.
func (l *Live) Now(ctx context.Context) (*Opened, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if state := l.now.Project.settingsState(); state != l.settings {
		l.readSettings(state)
	}
	if l.file == nil {
		return l.now, nil
	}
	if info, err := os.Stat(l.now.Project.Store()); err == nil && os.SameFile(info, l.file) {
		return l.now, nil
	}
	if file, ok := l.now.Database.(*sqlite.Store); ok {
		file.Abandon(ctx)
	}
	err := l.openDatabase(ctx)
	return l.now, err
}

// Close closes the database.
func (l *Live) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.now.Database.Close()
}

// settingsState differs once the settings may. It is asked with every request, so it reads
// them only while they are too new for their stamp to tell.
func (p *Project) settingsState() string {
	file := filepath.Join(p.root, config.Name)
	info, err := os.Stat(file)
	if err != nil {
		return err.Error()
	}
	if stamp := cache.Stamp(info); stamp != "" {
		return stamp
	}
	raw, err := textfile.ReadPath(file, textfile.Document)
	return fmt.Sprint(string(raw), err)
}

// readSettings takes their state as it was just before, so that no later change is missed.
func (l *Live) readSettings(state string) {
	l.settings = state
	p, err := l.now.Project.withSettings()
	if err != nil {
		p = l.now.Project
	}
	l.set(p, l.now.Database, err)
}

func (l *Live) openDatabase(ctx context.Context) error {
	p := l.now.Project
	db, err := p.Database(ctx)
	if err != nil {
		return err
	}
	if file, ok := db.(*sqlite.Store); ok {
		file.LetGoWhenIdle()
		info, err := os.Stat(p.Store())
		if err != nil {
			return errors.Join(err, db.Close())
		}
		l.file = info
	}
	l.set(p, db, l.now.BadSettings)
	return nil
}

func (l *Live) set(p *Project, db store.Database, badSettings error) {
	g, _ := p.gateOver(db, nil) // it fails only with the error that it is given
	l.now = &Opened{Project: p, Database: db, Gate: g, BadSettings: badSettings}
}
