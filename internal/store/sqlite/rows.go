package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/internal/store"
)

const (
	// timeLayout has a fixed width, so that times sort as text.
	timeLayout = "2006-01-02T15:04:05.000Z"

	invocationHead = "SELECT seq, id, coalesce(external_key, ''), session_id, kind, tool_name, origin, failed, created_at, format, arguments"
	invocationRow  = invocationHead + ", result, retrieval_details FROM invocations"
	evaluationRow  = "SELECT seq, id, coalesce(external_key, ''), session_id, created_at, verdict, severity, note, verifier_evaluation, answer FROM evaluations"
	byKey          = " WHERE project = ? AND external_key = ?"
	repeated       = byKey + " AND session_id IN (?, '') ORDER BY session_id DESC LIMIT 1"
	byID           = " WHERE +project = ? AND id = ?"
)

func stamp(t time.Time) string { return t.UTC().Format(timeLayout) }

func stamped(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }

type row interface{ Scan(dest ...any) error }

func scanInvocation(r row) (v store.Invocation, err error) {
	var at string
	err = r.Scan(&v.Seq, &v.ID, &v.Key, &v.Session, &v.Kind, &v.Tool, &v.Origin, &v.Failed, &at, &v.Format, &v.Arguments, &v.Result, &v.Refs)
	return v, scanned(err, at, &v.Time)
}

func scanEvaluation(r row) (e store.Evaluation, err error) {
	var at string
	err = r.Scan(&e.Seq, &e.ID, &e.Key, &e.Session, &at, &e.Verdict, &e.Severity, &e.Note, &e.Detail, &e.Answer)
	return e, scanned(err, at, &e.Time)
}

func scanned(err error, at string, t *time.Time) error {
	if errors.Is(err, sql.ErrNoRows) {
		return store.ErrNotFound
	}
	if err == nil {
		*t, err = time.Parse(time.RFC3339, at)
	}
	return err
}

// AddInvocations stores all of list or none.
func (s *Store) AddInvocations(ctx context.Context, list []store.Invocation) ([]store.Invocation, error) {
	stored := make([]store.Invocation, len(list))
	err := s.write(ctx, func(tx *sql.Tx) error {
		insert, err := tx.PrepareContext(ctx, `INSERT INTO invocations
			(id, project, external_key, session_id, kind, tool_name, origin, failed, created_at, format, arguments, result, retrieval_details)
			VALUES (?, ?, nullif(?, ''), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
		if err != nil {
			return err
		}
		defer insert.Close()
		for i, v := range list {
			if stored[i], err = s.repeat(ctx, tx, v); errors.Is(err, store.ErrNotFound) {
				v.Time = stamped(v.Time)
				v.Seq, err = inserted(insert.ExecContext(ctx, v.ID, s.project, v.Key, v.Session, v.Kind, v.Tool, v.Origin, v.Failed,
					stamp(v.Time), v.Format, v.Arguments, v.Result, v.Refs))
				stored[i] = v
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return stored, nil
}

func inserted(result sql.Result, err error) (seq int64, _ error) {
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// repeat returns the row that has the key of v, in v's session or else unowned.
// That session then has it.
func (s *Store) repeat(ctx context.Context, tx *sql.Tx, v store.Invocation) (store.Invocation, error) {
	if v.Key == "" {
		return v, store.ErrNotFound
	}
	old, err := scanInvocation(tx.QueryRowContext(ctx, invocationRow+repeated, s.project, v.Key, v.Session))
	if err == nil && old.Session != v.Session {
		old.Session = v.Session
		_, err = tx.ExecContext(ctx, "UPDATE invocations SET session_id = ? WHERE seq = ?", v.Session, old.Seq)
	}
	return old, err
}

// Invocation returns one row.
func (s *Store) Invocation(ctx context.Context, id string) (v store.Invocation, err error) {
	err = patiently(ctx, func() error {
		v, err = scanInvocation(s.db.QueryRowContext(ctx, invocationRow+byID, s.project, id))
		return err
	})
	return v, err
}

// Adopt gives an unowned invocation to a session.
func (s *Store) Adopt(ctx context.Context, id, session string) (owner string, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, "SELECT session_id FROM invocations"+byID, s.project, id).Scan(&owner)
		if errors.Is(err, sql.ErrNoRows) {
			return store.ErrNotFound
		}
		if err == nil && owner == "" {
			owner = session
			_, err = tx.ExecContext(ctx, "UPDATE invocations SET session_id = ?, external_key = NULL"+byID, session, s.project, id)
		}
		return err
	})
	return owner, err
}

// Move gives invocations to a session.
func (s *Store) Move(ctx context.Context, ids, from []string, session string) error {
	// OR IGNORE leaves a row whose key the session has.
	const move = "UPDATE OR IGNORE invocations SET session_id = ? WHERE +project = ? AND id" + inList + " AND +session_id" + inList
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, move, session, s.project, asList(ids), asList(from))
		return err
	})
}

// Taken returns the ids that are in use.
func (s *Store) Taken(ctx context.Context, ids []string) (taken []string, err error) {
	var found string
	err = patiently(ctx, func() error {
		return s.db.QueryRowContext(ctx, "SELECT json_group_array(id) FROM invocations WHERE id"+inList, asList(ids)).Scan(&found)
	})
	if err == nil {
		err = json.Unmarshal([]byte(found), &taken)
	}
	return taken, err
}

// inList takes any number of values as one parameter, which asList makes.
const inList = " IN (SELECT value FROM json_each(?))"

func asList(values []string) string {
	list, _ := json.Marshal(values, jsontext.AllowInvalidUTF8(true)) // strings always marshal
	return string(list)
}

// AddEvaluation stores one run of the gate.
func (s *Store) AddEvaluation(ctx context.Context, e store.Evaluation) (stored store.Evaluation, err error) {
	e.Time = stamped(e.Time)
	err = s.write(ctx, func(tx *sql.Tx) (err error) {
		if e.Key != "" {
			if stored, err = scanEvaluation(tx.QueryRowContext(ctx, evaluationRow+byKey, s.project, e.Key)); !errors.Is(err, store.ErrNotFound) {
				return err
			}
		}
		stored = e
		stored.Seq, err = inserted(tx.ExecContext(ctx, `INSERT INTO evaluations
			(id, project, external_key, session_id, created_at, verdict, severity, note, verifier_evaluation, answer)
			VALUES (?, ?, nullif(?, ''), ?, ?, ?, ?, ?, ?, ?)`,
			e.ID, s.project, e.Key, e.Session, stamp(e.Time), e.Verdict, e.Severity, e.Note, e.Detail, e.Answer))
		return err
	})
	return stored, err
}

// Invocations lists rows without their results.
func (s *Store) Invocations(ctx context.Context, f store.Filter) ([]store.Invocation, error) {
	f.Verdict, f.Code = "", ""
	if f.Results {
		return list(ctx, s, invocationHead+", result, '' FROM invocations", f, scanInvocation)
	}
	return list(ctx, s, invocationHead+", '', '' FROM invocations", f, scanInvocation)
}

// Evaluations lists rows.
func (s *Store) Evaluations(ctx context.Context, f store.Filter) ([]store.Evaluation, error) {
	f.Kind, f.Tool = "", ""
	return list(ctx, s, evaluationRow, f, scanEvaluation)
}

func list[T any](ctx context.Context, s *Store, query string, f store.Filter, scan func(row) (T, error)) (found []T, err error) {
	where, args := s.where(f)
	err = patiently(ctx, func() error {
		rows, err := s.db.QueryContext(ctx, query+where+" ORDER BY seq DESC LIMIT ?", append(args, cmp.Or(f.Limit, -1))...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for found = nil; rows.Next(); {
			v, err := scan(rows)
			if err != nil {
				return err
			}
			found = append(found, v)
		}
		return rows.Err()
	})
	slices.Reverse(found)
	return found, err
}

func (s *Store) where(f store.Filter) (clause string, args []any) {
	// With no session, the "+" keeps SQLite off an index that it would have to sort.
	clause, args = " WHERE +project = ?", []any{s.project}
	if f.Session != "" {
		clause = " WHERE project = ?"
	}
	and := func(set bool, condition string, value any) {
		if set {
			clause, args = clause+" AND "+condition, append(args, value)
		}
	}
	and(f.ID != "", "id = ?", f.ID)
	and(f.Session != "", "session_id = ?", f.Session)
	and(f.Kind != "", "kind = ?", f.Kind)
	and(f.Code != "", "EXISTS (SELECT 1 FROM json_tree(verifier_evaluation) WHERE key = 'code' AND atom = ?)", f.Code)
	and(f.Tool != "", "tool_name = ?", f.Tool)
	and(f.Verdict != "", "verdict = ?", f.Verdict)
	and(!f.Since.IsZero(), "created_at >= ?", stamp(f.Since))
	and(!f.Until.IsZero(), "created_at < ?", stamp(f.Until))
	and(f.Before > 0, "seq < ?", f.Before)
	return clause, args
}
