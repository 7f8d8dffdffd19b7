package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/sayswho-dev/sayswho/internal/store"
)

const tokenColumns = "id, hash, project, scopes, name, created_at, revoked"

func scanToken(r pgx.Row) (t store.Token, err error) {
	err = r.Scan(&t.ID, &t.Hash, &t.Project, &t.Scopes, &t.Name, &t.Time, &t.Revoked)
	t.Time = t.Time.UTC()
	return t, translated(err)
}

// AddToken stores a token.
func (s *Store) AddToken(ctx context.Context, t store.Token) error {
	_, err := s.pool.Exec(ctx, "INSERT INTO tokens ("+tokenColumns+") VALUES ($1, $2, $3, $4, $5, $6, $7)",
		t.ID, t.Hash, t.Project, t.Scopes, t.Name, stamped(t.Time), t.Revoked)
	return translated(err)
}

// Token returns the token with a hash.
func (s *Store) Token(ctx context.Context, hash string) (store.Token, error) {
	return scanToken(s.pool.QueryRow(ctx, "SELECT "+tokenColumns+" FROM tokens WHERE hash = $1", hash))
}

// Tokens lists all tokens.
func (s *Store) Tokens(ctx context.Context) ([]store.Token, error) {
	return collect(ctx, s, scanToken, "SELECT "+tokenColumns+" FROM tokens ORDER BY created_at, id")
}

// Revoke ends a token.
func (s *Store) Revoke(ctx context.Context, id string) error {
	return translated(s.pool.QueryRow(ctx, "UPDATE tokens SET revoked = true WHERE id = $1 RETURNING id", id).Scan(&id))
}
