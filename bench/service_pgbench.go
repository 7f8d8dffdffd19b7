package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
)

// The scripts are the statements that a replica sends for one request, prepared
// and pipelined as it sends them. They follow internal/store/postgres.
const (
	tokenStatement = `\set n random(1, 9000000000000000000)
SELECT id, hash, project, scopes, name, created_at, revoked FROM tokens WHERE hash = :hash;
`
	invocationColumns = "SELECT seq, id, coalesce(external_key, ''), session_id, kind, tool_name, origin, failed, created_at, format, arguments"

	recordScript = tokenStatement + `\startpipeline
UPDATE invocations SET session_id = 'load' WHERE project || '' = '' AND external_key = :n AND session_id || '' = ''
	AND NOT EXISTS (SELECT FROM invocations WHERE project || '' = '' AND external_key = :n AND session_id || '' = 'load');
INSERT INTO invocations (id, project, external_key, session_id, kind, tool_name, origin, failed, created_at, format, arguments, result, retrieval_details)
	VALUES (:n, '', nullif(:n, ''), 'load', 'tool', 'query_logs', 'manual', false, now(), 'json', :arguments, :result, :refs)
	ON CONFLICT (external_key, (project || ''), session_id) WHERE external_key IS NOT NULL DO NOTHING RETURNING seq;
` + invocationColumns + `, result, retrieval_details FROM invocations WHERE project || '' = '' AND external_key = :n AND session_id || '' = 'load' AND id <> :n;
\endpipeline
`
	gateScript = tokenStatement + invocationColumns + `, result, retrieval_details FROM invocations WHERE project || '' = '' AND id = :id;
` + invocationColumns + `, '', '' FROM invocations WHERE project || '' = '' AND session_id = 'gated' ORDER BY seq DESC;
SELECT seq, id, coalesce(external_key, ''), session_id, created_at, verdict, severity, note, verifier_evaluation, answer FROM evaluations
	WHERE project || '' = '' AND session_id = 'gated' ORDER BY seq DESC LIMIT 1;
INSERT INTO evaluations (id, project, external_key, session_id, created_at, verdict, severity, codes, note, verifier_evaluation, answer)
	VALUES (:n, '', nullif(:n, ''), 'gated', now(), 'PASS', 'pass', '{verified}', '', :detail, :answer)
	ON CONFLICT (external_key, (project || '')) WHERE external_key IS NOT NULL DO NOTHING RETURNING seq;
`
)

func (s *service) query(ctx context.Context, query string, args []any, into ...any) error {
	conn, err := pgx.Connect(ctx, s.URL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return conn.QueryRow(ctx, query, args...).Scan(into...)
}

// variables returns flags that give pgbench the values which a replica stored.
func (s *service) variables(ctx context.Context, id string) (flags []string, err error) {
	err = s.query(ctx, `SELECT ARRAY['-Did=' || i.id, '-Dhash=' || hash, '-Darguments=' || arguments, '-Dresult=' || result,
		'-Drefs=' || retrieval_details, '-Ddetail=' || verifier_evaluation, '-Danswer=' || answer]
		FROM invocations i, evaluations, tokens WHERE i.id = $1`, []any{id}, &flags)
	return flags, err
}

// pgbench returns how often a second the database alone runs a script.
func (s *service) pgbench(b *bench, dir, script string, variables []string) (rate float64, err error) {
	file := filepath.Join(dir, "script.sql")
	if err := os.WriteFile(file, []byte(script), 0o644); err != nil {
		return 0, err
	}
	out, err := b.output(command{Dir: dir, Args: append(append([]string{
		filepath.Join(s.Bin, "pgbench"), "--no-vacuum", "--protocol=prepared", "--random-seed=rand", "--jobs=2", "--file=" + file,
		fmt.Sprint("--client=", serviceClients), fmt.Sprint("--time=", serviceRound.Seconds()),
	}, variables...), s.URL)})
	if err == nil {
		_, tail, _ := strings.Cut(string(out), "\ntps = ")
		_, err = fmt.Sscan(tail, &rate)
	}
	return rate, err
}

func (s *service) describeRows(ctx context.Context, b *bench) error {
	for _, table := range []string{"invocations", "evaluations"} {
		var rows, total, indexes int64
		if err := s.query(ctx, "SELECT count(*), pg_total_relation_size($1), pg_indexes_size($1) FROM "+table, []any{table}, &rows, &total, &indexes); err != nil {
			return err
		}
		b.info("bytes a row of "+table+", and in its indexes", fmt.Sprintf("%d, %d (%d rows)", total/rows, indexes/rows, rows))
	}
	return nil
}
