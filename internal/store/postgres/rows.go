package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/sayswho-dev/sayswho/internal/store"
)

const (
	invocationHead = "SELECT seq, id, coalesce(external_key, ''), session_id, kind, tool_name, origin, failed, created_at, format, arguments"
	invocationRow  = invocationHead + ", result, retrieval_details FROM invocations"
	evaluationRow  = "SELECT seq, id, coalesce(external_key, ''), session_id, created_at, verdict, severity, note, verifier_evaluation, answer FROM evaluations"

	// inProject hides the project from the planner. A connection keeps a plan made
	// while a table was small, when reading the whole project looked as cheap. The
	// indexes for lookups have the same expression.
	inProject = " WHERE project || '' = $1"
	byKey     = inProject + " AND external_key = $2"
	byID      = inProject + " AND id = $2"

	insertInvocation = `INSERT INTO invocations
		(id, project, external_key, session_id, kind, tool_name, origin, failed, created_at, format, arguments, result, retrieval_details)
		VALUES ($1, $2, nullif($3, ''), $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)`
	// In this, "||" keeps the planner on the index of keys.
	takeOver = "UPDATE invocations SET session_id = $3" + byKey + " AND session_id || '' = ''" +
		" AND NOT EXISTS (SELECT FROM invocations" + byKey + " AND session_id || '' = $3)"
	move = "UPDATE invocations moved SET session_id = $4" + byID + " AND session_id || '' = ANY ($3) AND NOT EXISTS" +
		" (SELECT FROM invocations" + inProject + " AND external_key = moved.external_key AND session_id || '' = $4)"
	insertEvaluation = `INSERT INTO evaluations
		(id, project, external_key, session_id, created_at, verdict, severity, codes, note, verifier_evaluation, answer)
		VALUES ($1, $2, nullif($3, ''), $4, $5, $6, $7, $8, $9, $10, $11)`
)

// onTakenKey ends an insert. more are the other columns of the index of keys.
func onTakenKey(more string) string {
	return " ON CONFLICT (external_key, (project || '')" + more + ") WHERE external_key IS NOT NULL DO NOTHING RETURNING seq"
}

func stamped(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }

func invocationValues(project string, v store.Invocation) []any {
	return []any{v.ID, project, v.Key, v.Session, string(v.Kind), v.Tool, v.Origin, v.Failed, stamped(v.Time), string(v.Format), v.Arguments, v.Result, v.Refs}
}

func evaluationValues(project string, e store.Evaluation) []any {
	return []any{e.ID, project, e.Key, e.Session, stamped(e.Time), e.Verdict, e.Severity, codesOf(e.Detail), e.Note, e.Detail, e.Answer}
}

// codesOf lists the codes of an evaluation's bindings and warnings.
func codesOf(detail string) []string {
	type coded []struct {
		Code string `json:"code"`
	}
	var v struct {
		Result struct {
			Warnings coded `json:"warnings"`
			Bindings coded `json:"checked_bindings"`
		} `json:"gatekeeper_result"`
	}
	_ = json.Unmarshal([]byte(detail), &v) // what does not parse has no codes
	codes := []string{}
	for _, c := range append(v.Result.Bindings, v.Result.Warnings...) {
		if !slices.Contains(codes, c.Code) {
			codes = append(codes, c.Code)
		}
	}
	return codes
}

func scanInvocation(r pgx.Row) (v store.Invocation, err error) {
	err = r.Scan(&v.Seq, &v.ID, &v.Key, &v.Session, (*string)(&v.Kind), &v.Tool, &v.Origin, &v.Failed, &v.Time, (*string)(&v.Format), &v.Arguments, &v.Result, &v.Refs)
	v.Time = v.Time.UTC()
	return v, translated(err)
}

func scanEvaluation(r pgx.Row) (e store.Evaluation, err error) {
	err = r.Scan(&e.Seq, &e.ID, &e.Key, &e.Session, &e.Time, &e.Verdict, &e.Severity, &e.Note, &e.Detail, &e.Answer)
	e.Time = e.Time.UTC()
	return e, translated(err)
}

// ifAny lets a statement return no row.
func ifAny(err error) error {
	if errors.Is(translated(err), store.ErrNotFound) {
		return nil
	}
	return err
}

// AddInvocations stores all of list or none.
func (s *Store) AddInvocations(ctx context.Context, list []store.Invocation) ([]store.Invocation, error) {
	stored := make([]store.Invocation, len(list))
	err := s.send(ctx, func(b *pgx.Batch) {
		for i, v := range list {
			v.Seq, v.Time = 0, stamped(v.Time)
			stored[i] = v
			if v.Key != "" && v.Session != "" {
				b.Queue(takeOver, s.project, v.Key, v.Session)
			}
			b.Queue(insertInvocation+onTakenKey(", session_id"), invocationValues(s.project, v)...).
				QueryRow(func(r pgx.Row) error { return ifAny(r.Scan(&stored[i].Seq)) })
			if v.Key == "" {
				continue
			}
			// A statement of its own, so that it sees a row which the insert waited for.
			b.Queue(invocationRow+byKey+" AND session_id || '' = $3 AND id <> $4", s.project, v.Key, v.Session, v.ID).QueryRow(func(r pgx.Row) error {
				earlier, err := scanInvocation(r)
				if err == nil {
					stored[i] = earlier
				}
				return ifAny(err)
			})
		}
	})
	for i := 0; i < len(stored) && err == nil; i++ {
		if stored[i].Seq == 0 { // the earlier row has this id as well
			stored[i], err = s.Invocation(ctx, stored[i].ID)
		}
	}
	if err != nil {
		return nil, err
	}
	return stored, nil
}

// Invocation returns one row.
func (s *Store) Invocation(ctx context.Context, id string) (store.Invocation, error) {
	if !storable(id) {
		return store.Invocation{}, store.ErrNotFound
	}
	return scanInvocation(s.pool.QueryRow(ctx, invocationRow+byID, s.project, id))
}

// Adopt gives an unowned invocation to a session.
func (s *Store) Adopt(ctx context.Context, id, session string) (owner string, err error) {
	if !storable(id) {
		return "", store.ErrNotFound
	}
	err = s.send(ctx, func(b *pgx.Batch) {
		b.Queue("UPDATE invocations SET session_id = $3, external_key = NULL"+byID+" AND session_id = ''", s.project, id, session)
		b.Queue("SELECT session_id FROM invocations"+byID, s.project, id).QueryRow(func(r pgx.Row) error { return ifAny(r.Scan(&owner)) })
	})
	if err == nil && owner == "" {
		err = store.ErrNotFound
	}
	return owner, err
}

// Move gives invocations to a session.
func (s *Store) Move(ctx context.Context, ids, from []string, session string) error {
	return s.send(ctx, func(b *pgx.Batch) {
		for _, id := range ids {
			b.Queue(move, s.project, id, from, session)
		}
	})
}

// Taken returns the ids that are in use.
func (s *Store) Taken(ctx context.Context, ids []string) ([]string, error) {
	scan := func(r pgx.Row) (id string, err error) {
		err = r.Scan(&id)
		return id, err
	}
	// The subquery has a LIMIT so that each id is looked up, even by a plan that was made for an empty table.
	const query = "SELECT found.id FROM unnest($1::text[]) wanted, LATERAL (SELECT id FROM invocations WHERE id = wanted LIMIT 1) found"
	return collect(ctx, s, scan, query, ids)
}

// AddEvaluation stores one run of the gate.
func (s *Store) AddEvaluation(ctx context.Context, e store.Evaluation) (store.Evaluation, error) {
	e.Time = stamped(e.Time)
	err := s.pool.QueryRow(ctx, insertEvaluation+onTakenKey(""), evaluationValues(s.project, e)...).Scan(&e.Seq)
	if errors.Is(err, pgx.ErrNoRows) {
		return scanEvaluation(s.pool.QueryRow(ctx, evaluationRow+byKey, s.project, e.Key))
	}
	return e, translated(err)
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

func list[T any](ctx context.Context, s *Store, query string, f store.Filter, scan func(pgx.Row) (T, error)) ([]T, error) {
	if slices.ContainsFunc([]string{f.ID, f.Session, f.Tool, f.Verdict, f.Code}, func(s string) bool { return !storable(s) }) {
		return nil, nil
	}
	if f.ID != "" || f.Session != "" {
		query += inProject
	} else {
		query += " WHERE project = $1"
	}
	args := []any{s.project}
	add := func(set bool, clause string, value any) {
		if set {
			args = append(args, value)
			query += fmt.Sprintf(clause, len(args))
		}
	}
	add(f.ID != "", " AND id = $%d", f.ID)
	add(f.Session != "", " AND session_id = $%d", f.Session)
	add(f.Kind != "", " AND kind = $%d", string(f.Kind))
	add(f.Tool != "", " AND tool_name = $%d", f.Tool)
	add(f.Verdict != "", " AND verdict = $%d", f.Verdict)
	add(f.Code != "", " AND $%d = ANY (codes)", f.Code)
	add(!f.Since.IsZero(), " AND created_at >= $%d", stamped(f.Since))
	add(!f.Until.IsZero(), " AND created_at < $%d", stamped(f.Until))
	add(f.Before > 0, " AND seq < $%d", f.Before)
	query += " ORDER BY seq DESC"
	add(f.Limit > 0, " LIMIT $%d", f.Limit)
	found, err := collect(ctx, s, scan, query, args...)
	slices.Reverse(found)
	return found, err
}

func collect[T any](ctx context.Context, s *Store, scan func(pgx.Row) (T, error), query string, args ...any) ([]T, error) {
	rows, err := s.pool.Query(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	return pgx.AppendRows([]T(nil), rows, func(r pgx.CollectableRow) (T, error) { return scan(r) })
}
