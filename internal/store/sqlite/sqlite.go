// Package sqlite is the store in one file, which many processes may share.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/sayswho-dev/sayswho/internal/store"
)

// patience is how long a call waits for another process's lock.
const patience = 30 * time.Second

// A Store is a store.Store.
type Store struct {
	db      *sql.DB
	project string
}

type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// Open opens the database at an absolute path, making it if need be.
func Open(ctx context.Context, path string) (*Store, error) { return open(ctx, path, migrations) }

func open(ctx context.Context, path string, steps []string) (*Store, error) {
	if err := create(path); err != nil {
		return nil, err
	}
	return connect(ctx, path, "_txlock=immediate&_pragma=synchronous(FULL)", steps)
}

// OpenToRead opens a database that is there. If the file or its folder is read-only, it
// writes to neither.
func OpenToRead(ctx context.Context, path string) (*Store, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Mode()&0o222 != 0 {
		s, err := Open(ctx, path)
		if code := codeOf(err) & 0xFF; code != codes.SQLITE_READONLY && code != codes.SQLITE_CANTOPEN {
			return s, err
		}
	}
	// SQLite reads through a log and an index of that log, and would make whichever is missing.
	exists := func(suffix string) bool {
		_, err := os.Stat(path + suffix)
		return err == nil
	}
	options := "mode=ro"
	switch {
	case !exists("-wal"):
		options += "&immutable=1"
	case !exists("-shm"):
		options += "&vfs=" + unlocked() + "&_pragma=locking_mode(EXCLUSIVE)" // so the index is kept in memory
	}
	return connect(ctx, path, options, migrations)
}

// unlocked names SQLite's way to open files without locking them.
func unlocked() string {
	if runtime.GOOS == "windows" {
		return "win32-none"
	}
	return "unix-none"
}

func connect(ctx context.Context, path, options string, steps []string) (*Store, error) {
	name := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_pragma=busy_timeout(50)&" + options,
	}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	s := &Store{db: db}
	if err := s.migrate(ctx, steps); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// create makes the file itself, since SQLite would let everyone read it and
// would not say why it could not.
func create(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// Exclusive, since closing a file that this process has open drops its locks.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return f.Close()
}

// Project returns a view of another project.
func (s *Store) Project(name string) store.Store { return &Store{s.db, name} }

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// LetGoWhenIdle closes the file after a second without work, and opens it again when there is
// some. SQLite then leaves no log beside it, which would damage a file that is put in its place.
func (s *Store) LetGoWhenIdle() { s.db.SetConnMaxIdleTime(time.Second) }

// Abandon closes a database whose file has been replaced or removed. It first empties its log,
// which SQLite would leave behind and then apply to the new file.
func (s *Store) Abandon(ctx context.Context) {
	if s.db.Stats().OpenConnections > 0 {
		_, _ = s.db.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)") // nothing else can be done for it
	}
	_ = s.db.Close()
}

// patiently repeats work while the database is locked. SQLite's own wait cannot
// be cancelled, and it skips some locks.
func patiently(ctx context.Context, work func() error) error {
	for start := time.Now(); ; {
		err := work()
		if code := codeOf(err) & 0xFF; code != codes.SQLITE_BUSY && code != codes.SQLITE_PROTOCOL {
			return err
		}
		if time.Since(start) > patience {
			return fmt.Errorf("another process has kept it locked for %v", patience)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("another process has it locked: %w", ctx.Err())
		case <-time.After(rand.N(5 * time.Millisecond)):
		}
	}
}

func codeOf(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code()
	}
	return 0
}

// write runs work in one transaction, perhaps more than once.
func (s *Store) write(ctx context.Context, work func(*sql.Tx) error) error {
	err := patiently(ctx, func() error {
		tx, err := s.db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // does nothing after a commit
		if err := work(tx); err != nil {
			return err
		}
		return tx.Commit()
	})
	// Keys are looked up before they are inserted, so this can only be an id.
	if codeOf(err) == codes.SQLITE_CONSTRAINT_UNIQUE {
		return store.ErrDuplicateID
	}
	return err
}

// Ready takes the lock that a write needs, and gives it back.
func (s *Store) Ready(ctx context.Context) error {
	return s.write(ctx, func(*sql.Tx) error { return nil })
}

// Prune deletes old rows.
func (s *Store) Prune(ctx context.Context, before time.Time, dryRun bool) (store.Pruned, error) {
	var n store.Pruned
	err := s.write(ctx, func(tx *sql.Tx) error {
		for table, count := range map[string]*int64{"invocations": &n.Invocations, "evaluations": &n.Evaluations} {
			old := " FROM " + table + " WHERE +project = ? AND created_at < ?"
			err := tx.QueryRowContext(ctx, "SELECT count(*)"+old, s.project, stamp(before)).Scan(count)
			if err == nil && !dryRun {
				_, err = tx.ExecContext(ctx, "DELETE"+old, s.project, stamp(before))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return n, err
}
