package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// applicationID, "says" in ASCII, marks a database as ours.
const applicationID = 0x73617973

// migrations are applied in order, and user_version counts those that have been.
// One that has been released is never edited. Large columns come last, so that
// listing rows does not read them.
var migrations = []string{`
CREATE TABLE invocations (
	seq               INTEGER PRIMARY KEY,
	id                TEXT NOT NULL UNIQUE,
	project           TEXT NOT NULL DEFAULT '',
	external_key      TEXT,
	session_id        TEXT NOT NULL,
	kind              TEXT NOT NULL,
	tool_name         TEXT NOT NULL,
	origin            TEXT NOT NULL,
	failed            INTEGER NOT NULL,
	created_at        TEXT NOT NULL,
	format            TEXT NOT NULL,
	arguments         TEXT NOT NULL,
	result            TEXT NOT NULL,
	retrieval_details TEXT NOT NULL
);
CREATE INDEX invocations_by_session ON invocations (project, session_id);
CREATE UNIQUE INDEX invocations_by_key ON invocations (project, external_key, session_id) WHERE external_key IS NOT NULL;

CREATE TABLE evaluations (
	seq                 INTEGER PRIMARY KEY,
	id                  TEXT NOT NULL UNIQUE,
	project             TEXT NOT NULL DEFAULT '',
	external_key        TEXT,
	session_id          TEXT NOT NULL,
	created_at          TEXT NOT NULL,
	verdict             TEXT NOT NULL,
	severity            TEXT NOT NULL,
	note                TEXT NOT NULL,
	verifier_evaluation TEXT NOT NULL,
	answer              TEXT NOT NULL
);
CREATE INDEX evaluations_by_session ON evaluations (project, session_id);
CREATE UNIQUE INDEX evaluations_by_key ON evaluations (project, external_key) WHERE external_key IS NOT NULL;

CREATE TABLE tokens (
	id         TEXT NOT NULL UNIQUE,
	hash       TEXT NOT NULL UNIQUE,
	project    TEXT NOT NULL,
	scopes     TEXT NOT NULL,
	name       TEXT NOT NULL,
	created_at TEXT NOT NULL,
	revoked    INTEGER NOT NULL
);
`}

// version returns how many of steps a database has had.
func version(ctx context.Context, db querier, steps []string) (int, error) {
	var owner, applied, tables int
	err := db.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&owner, &applied, &tables)
	switch {
	case err != nil:
		return 0, err
	case owner != applicationID && (owner != 0 || applied != 0 || tables > 0):
		return 0, errors.New("it is some other program's database")
	case applied > len(steps):
		return 0, fmt.Errorf("it has schema version %d and this sayswho knows %d: upgrade sayswho", applied, len(steps))
	}
	return applied, nil
}

// migrate brings a database up to date. If it is, nothing is written or locked.
func (s *Store) migrate(ctx context.Context, steps []string) error {
	applied := 0
	err := patiently(ctx, func() (err error) {
		if applied, err = version(ctx, s.db, steps); err == nil && applied == 0 {
			_, err = s.db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		}
		return err
	})
	if err != nil || applied == len(steps) {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		// Another process may have got here first.
		applied, err := version(ctx, tx, steps)
		if err != nil {
			return err
		}
		for _, step := range steps[applied:] {
			if _, err := tx.ExecContext(ctx, step); err != nil {
				return err
			}
		}
		_, err = tx.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(steps)))
		return err
	})
}
