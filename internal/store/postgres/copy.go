package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/sayswho-dev/sayswho/internal/store"
)

// A Source yields every row of every project, in the order of recording.
type Source interface {
	Export(ctx context.Context, call func(project string, v store.Invocation) error, run func(project string, e store.Evaluation) error) error
	Tokens(ctx context.Context) ([]store.Token, error)
}

// Copied counts the rows that Copy added, and those that were there already.
type Copied struct {
	Invocations int64 `json:"invocations"`
	Evaluations int64 `json:"evaluations"`
	Tokens      int64 `json:"tokens"`
	Present     int64 `json:"already_present"`
}

// Copy adds all that from has, or nothing. The rows of its default project go to
// the project named into. A row that was copied before is passed over, and any
// other clash of ids or keys is an error.
func (s *Store) Copy(ctx context.Context, from Source, into string) (Copied, error) {
	var c copier
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		c = copier{tx: tx}
		named := func(project string) string {
			if project == "" {
				return into
			}
			return project
		}
		err := from.Export(ctx, func(project string, v store.Invocation) error {
			return c.add(ctx, "invocations", insertInvocation, invocationValues(named(project), v), stamped(v.Time), len(v.Result)+len(v.Refs), &c.Invocations)
		}, func(project string, e store.Evaluation) error {
			return c.add(ctx, "evaluations", insertEvaluation, evaluationValues(named(project), e), stamped(e.Time), len(e.Answer)+len(e.Detail), &c.Evaluations)
		})
		if err != nil {
			return err
		}
		tokens, err := from.Tokens(ctx)
		for i := 0; i < len(tokens) && err == nil; i++ {
			t := tokens[i]
			err = c.add(ctx, "tokens", "INSERT INTO tokens (id, project, hash, scopes, name, created_at, revoked) VALUES ($1, $2, $3, $4, $5, $6, $7)",
				[]any{t.ID, named(t.Project), t.Hash, t.Scopes, t.Name, stamped(t.Time), t.Revoked}, stamped(t.Time), 0, &c.Tokens)
		}
		if err != nil {
			return err
		}
		return c.flush(ctx)
	})
	if err != nil {
		return Copied{}, err
	}
	return c.Copied, nil
}

// A copier sends rows some megabytes at a time.
type copier struct {
	Copied
	tx    pgx.Tx
	batch pgx.Batch
	size  int
}

// add queues an insert whose first two values are the id and the project.
func (c *copier) add(ctx context.Context, table, insert string, values []any, created time.Time, size int, count *int64) error {
	query := fmt.Sprintf(`WITH added AS (%s ON CONFLICT DO NOTHING RETURNING 1)
		SELECT EXISTS (SELECT FROM added), EXISTS (SELECT FROM %s WHERE id = $1 AND project = $2 AND created_at = $%d)`, insert, table, len(values)+1)
	c.batch.Queue(query, append(values, created)...).QueryRow(func(r pgx.Row) error {
		var added, present bool
		switch err := r.Scan(&added, &present); {
		case err != nil:
			return fmt.Errorf("%s: %w", values[0], err)
		case added:
			*count++
		case present:
			c.Present++
		default:
			return fmt.Errorf("another record there, perhaps in another project, has the id or the key of %s", values[0])
		}
		return nil
	})
	if c.size += size + 4<<10; c.size < 4<<20 {
		return nil
	}
	return c.flush(ctx)
}

func (c *copier) flush(ctx context.Context) error {
	err := c.tx.SendBatch(ctx, &c.batch).Close()
	c.batch, c.size = pgx.Batch{}, 0
	return err
}
