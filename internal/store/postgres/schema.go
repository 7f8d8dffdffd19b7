package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// migrationLock, "says" in ASCII, is the advisory lock that a migration holds.
const migrationLock = 0x73617973

// migrations are applied in order, and sayswho_schema lists those that have been.
// One that has been released is never edited. JSON is kept as text, since jsonb
// would reorder keys and respell numbers.
var migrations = []string{`
CREATE TABLE invocations (
	seq               bigint GENERATED ALWAYS AS IDENTITY,
	id                text COLLATE "C" PRIMARY KEY,
	project           text COLLATE "C" NOT NULL,
	external_key      text COLLATE "C",
	session_id        text COLLATE "C" NOT NULL,
	kind              text NOT NULL,
	tool_name         text NOT NULL,
	origin            text NOT NULL,
	failed            boolean NOT NULL,
	created_at        timestamptz NOT NULL,
	format            text NOT NULL,
	arguments         text NOT NULL,
	result            text NOT NULL,
	retrieval_details text NOT NULL
);
CREATE INDEX invocations_in_order ON invocations (project, seq);
CREATE INDEX invocations_by_session ON invocations (session_id, (project || ''), seq);
CREATE UNIQUE INDEX invocations_by_key ON invocations (external_key, (project || ''), session_id) WHERE external_key IS NOT NULL;
CREATE INDEX invocations_by_time ON invocations (created_at);

CREATE TABLE evaluations (
	seq                 bigint GENERATED ALWAYS AS IDENTITY,
	id                  text COLLATE "C" PRIMARY KEY,
	project             text COLLATE "C" NOT NULL,
	external_key        text COLLATE "C",
	session_id          text COLLATE "C" NOT NULL,
	created_at          timestamptz NOT NULL,
	verdict             text NOT NULL,
	severity            text NOT NULL,
	codes               text[] NOT NULL,
	note                text NOT NULL,
	verifier_evaluation text NOT NULL,
	answer              text NOT NULL
);
CREATE INDEX evaluations_in_order ON evaluations (project, seq);
CREATE INDEX evaluations_by_session ON evaluations (session_id, (project || ''), seq);
CREATE UNIQUE INDEX evaluations_by_key ON evaluations (external_key, (project || '')) WHERE external_key IS NOT NULL;
CREATE INDEX evaluations_by_time ON evaluations (created_at);

CREATE TABLE tokens (
	id         text PRIMARY KEY,
	hash       text NOT NULL UNIQUE,
	project    text NOT NULL,
	scopes     text NOT NULL,
	name       text NOT NULL,
	created_at timestamptz NOT NULL,
	revoked    boolean NOT NULL
);
`}

const schemaVersion = "SELECT coalesce(max(version), 0) FROM sayswho_schema"

// applied reads how many of steps a database has had.
func applied(version pgx.Row, steps []string) (n int, err error) {
	if err = version.Scan(&n); err == nil && n > len(steps) {
		err = fmt.Errorf("it has schema version %d and this sayswho knows %d: upgrade sayswho", n, len(steps))
	}
	return n, err
}

// migrate brings a database up to date. If it is, nothing is written or locked.
func (s *Store) migrate(ctx context.Context, steps []string) error {
	n, err := applied(s.pool.QueryRow(ctx, schemaVersion), steps)
	if n == len(steps) || err != nil && codeOf(err) != undefinedTable {
		return err
	}
	// Each statement must see what the lock's last holder committed.
	return pgx.BeginTxFunc(ctx, s.pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1)", migrationLock); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "CREATE TABLE IF NOT EXISTS sayswho_schema (version integer PRIMARY KEY)"); err != nil {
			return err
		}
		n, err := applied(tx.QueryRow(ctx, schemaVersion), steps)
		for ; err == nil && n < len(steps); n++ {
			_, err = tx.Exec(ctx, fmt.Sprintf("%s; INSERT INTO sayswho_schema VALUES (%d)", steps[n], n+1))
		}
		return err
	})
}
