// Package postgres is the store in PostgreSQL, which many servers may share.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sayswho-dev/sayswho/internal/store"
)

// A Store is a store.Database.
type Store struct {
	pool    *pgxpool.Pool
	project string
}

// IsURL reports whether a store's location is a PostgreSQL database.
func IsURL(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Open connects to the database at a URL, and brings its tables up to date.
func Open(ctx context.Context, url string) (*Store, error) { return open(ctx, url, migrations) }

func open(ctx context.Context, url string, steps []string) (*Store, error) {
	pool, err := connect(ctx, url)
	if err != nil {
		return nil, explained(err)
	}
	s := &Store{pool: pool}
	if err := s.migrate(ctx, steps); err != nil {
		pool.Close()
		return nil, explained(err)
	}
	return s, nil
}

// explained says on one line why a database cannot be opened.
func explained(err error) error {
	if codeOf(err) == noSchema {
		return errors.New("the database has no schema of the name in search_path that this user may use; make it with CREATE SCHEMA")
	}
	if strings.Contains(err.Error(), "unsupported startup parameter") {
		return fmt.Errorf("the pooler refuses a parameter of the URL; give it to the role instead, with ALTER ROLE … SET: %w", lastAttempt(err))
	}
	return lastAttempt(err)
}

func lastAttempt(err error) error {
	// The driver gives a line to each attempt, and the last is the one that counts.
	if head, attempts, ok := strings.Cut(err.Error(), "\n\t"); ok {
		return errors.New(head + " " + attempts[strings.LastIndex(attempts, "\t")+1:])
	}
	return err
}

// Project returns a view of another project.
func (s *Store) Project(name string) store.Store { return &Store{s.pool, name} }

// Close closes the connections.
func (s *Store) Close() error {
	s.pool.Close()
	return nil
}

// The SQLSTATE codes that have a meaning here.
const (
	uniqueViolation = "23505"
	deadlock        = "40P01"
	undefinedTable  = "42P01"
	noSchema        = "3F000"
)

func codeOf(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

// translated puts an error in the contract's words.
func translated(err error) error {
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return store.ErrNotFound
	case codeOf(err) == uniqueViolation: // a taken key is no error, so this is an id
		return store.ErrDuplicateID
	}
	return err
}

// storable reports whether a text column can hold s. If not, no row has it.
func storable(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }

// send runs the statements that queue adds as one transaction, in one round trip.
func (s *Store) send(ctx context.Context, queue func(*pgx.Batch)) (err error) {
	// Two writers deadlock if they have the same keys in a different order.
	for range 5 {
		var b pgx.Batch
		queue(&b)
		if err = s.pool.SendBatch(ctx, &b).Close(); codeOf(err) != deadlock {
			break
		}
	}
	return translated(err)
}

// Ready asks whether the database answers.
func (s *Store) Ready(ctx context.Context) error { return s.pool.Ping(ctx) }

// Prune deletes old rows.
func (s *Store) Prune(ctx context.Context, before time.Time, dryRun bool) (n store.Pruned, err error) {
	err = s.send(ctx, func(b *pgx.Batch) {
		queue := func(table string, count *int64) {
			old := " FROM " + table + " WHERE project = $1 AND created_at < $2"
			query := "WITH gone AS (DELETE" + old + " RETURNING 1) SELECT count(*) FROM gone"
			if dryRun {
				query = "SELECT count(*)" + old
			}
			b.Queue(query, s.project, before).QueryRow(func(r pgx.Row) error { return r.Scan(count) })
		}
		queue("invocations", &n.Invocations)
		queue("evaluations", &n.Evaluations)
	})
	return n, err
}
