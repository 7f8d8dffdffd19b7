package sqlite

import (
	"context"
	"database/sql"
	"errors"

	"github.com/sayswho-dev/sayswho/internal/store"
)

const tokenColumns = "id, hash, project, scopes, name, created_at, revoked"

func scanToken(r row) (t store.Token, err error) {
	var at string
	err = r.Scan(&t.ID, &t.Hash, &t.Project, &t.Scopes, &t.Name, &at, &t.Revoked)
	return t, scanned(err, at, &t.Time)
}

// AddToken stores a token.
func (s *Store) AddToken(ctx context.Context, t store.Token) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO tokens ("+tokenColumns+") VALUES (?, ?, ?, ?, ?, ?, ?)",
			t.ID, t.Hash, t.Project, t.Scopes, t.Name, stamp(t.Time), t.Revoked)
		return err
	})
}

// Token returns the token with a hash.
func (s *Store) Token(ctx context.Context, hash string) (t store.Token, err error) {
	err = patiently(ctx, func() error {
		t, err = scanToken(s.db.QueryRowContext(ctx, "SELECT "+tokenColumns+" FROM tokens WHERE hash = ?", hash))
		return err
	})
	return t, err
}

// Tokens lists all tokens.
func (s *Store) Tokens(ctx context.Context) (found []store.Token, err error) {
	err = patiently(ctx, func() error {
		found = nil
		return s.each(ctx, "SELECT "+tokenColumns+" FROM tokens ORDER BY created_at, id", func(r row) error {
			t, err := scanToken(r)
			found = append(found, t)
			return err
		})
	})
	return found, err
}

// Revoke ends a token.
func (s *Store) Revoke(ctx context.Context, id string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, "UPDATE tokens SET revoked = 1 WHERE id = ? RETURNING id", id).Scan(&id)
		if errors.Is(err, sql.ErrNoRows) {
			return store.ErrNotFound
		}
		return err
	})
}

func (s *Store) each(ctx context.Context, query string, take func(row) error) error {
	rows, err := s.db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := take(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
