// Package memory is a store that keeps nothing once the program ends. Saved runs are
// judged over one.
package memory

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sayswho-dev/sayswho/internal/store"
)

// A Store is a store.Store.
type Store struct {
	*database
	*project
}

type database struct {
	sync.Mutex
	seq      int64
	projects map[string]*project
	// The ids of each kind of row are unique over all projects.
	callIDs, evaluationIDs map[string]bool
}

type project struct {
	calls       []*store.Invocation
	byID        map[string]*store.Invocation
	byKey       map[sessionKey]*store.Invocation
	evaluations []store.Evaluation
}

type sessionKey struct{ session, key string }

// New returns an empty store.
func New() store.Store {
	db := &database{projects: map[string]*project{}, callIDs: map[string]bool{}, evaluationIDs: map[string]bool{}}
	return (&Store{database: db}).Project("")
}

// Project returns a view of another project.
func (s *Store) Project(name string) store.Store {
	s.Lock()
	defer s.Unlock()
	if s.projects[name] == nil {
		s.projects[name] = &project{byID: map[string]*store.Invocation{}, byKey: map[sessionKey]*store.Invocation{}}
	}
	return &Store{s.database, s.projects[name]}
}

// Ready waits for nothing.
func (s *Store) Ready(ctx context.Context) error { return ctx.Err() }

// Close frees nothing.
func (s *Store) Close() error { return nil }

func stamped(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }

// AddInvocations stores all of list or none.
func (s *Store) AddInvocations(ctx context.Context, list []store.Invocation) ([]store.Invocation, error) {
	s.Lock()
	defer s.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	fresh := map[string]bool{}
	for _, v := range list {
		if s.repeated(v) == nil && (s.callIDs[v.ID] || fresh[v.ID]) {
			return nil, store.ErrDuplicateID
		}
		fresh[v.ID] = true
	}
	stored := make([]store.Invocation, len(list))
	for i, v := range list {
		row := s.repeated(v)
		if row == nil {
			row = s.insert(v)
		}
		delete(s.byKey, sessionKey{row.Session, row.Key})
		row.Session = v.Session
		s.byKey[sessionKey{row.Session, row.Key}] = row
		stored[i] = *row
	}
	return stored, nil
}

// repeated returns the row that has the key of v, in v's session or else unowned.
func (s *Store) repeated(v store.Invocation) *store.Invocation {
	if v.Key == "" {
		return nil
	}
	if row := s.byKey[sessionKey{v.Session, v.Key}]; row != nil {
		return row
	}
	return s.byKey[sessionKey{"", v.Key}]
}

func (s *Store) insert(v store.Invocation) *store.Invocation {
	s.seq++
	v.Seq = s.seq
	v.Time = stamped(v.Time)
	s.calls = append(s.calls, &v)
	s.byID[v.ID] = &v
	s.callIDs[v.ID] = true
	return &v
}

// Invocation returns one row.
func (s *Store) Invocation(_ context.Context, id string) (store.Invocation, error) {
	s.Lock()
	defer s.Unlock()
	if row := s.byID[id]; row != nil {
		return *row, nil
	}
	return store.Invocation{}, store.ErrNotFound
}

// Adopt gives an unowned invocation to a session.
func (s *Store) Adopt(_ context.Context, id, session string) (string, error) {
	s.Lock()
	defer s.Unlock()
	row := s.byID[id]
	if row == nil {
		return "", store.ErrNotFound
	}
	if row.Session == "" {
		delete(s.byKey, sessionKey{"", row.Key})
		row.Session = session
		row.Key = ""
	}
	return row.Session, nil
}

// Move gives invocations to a session.
func (s *Store) Move(_ context.Context, ids, from []string, session string) error {
	s.Lock()
	defer s.Unlock()
	for _, id := range ids {
		row := s.byID[id]
		if row == nil || !slices.Contains(from, row.Session) || row.Key != "" && s.byKey[sessionKey{session, row.Key}] != nil {
			continue
		}
		delete(s.byKey, sessionKey{row.Session, row.Key})
		row.Session = session
		s.byKey[sessionKey{session, row.Key}] = row
	}
	return nil
}

// Taken returns the ids that are in use.
func (s *Store) Taken(_ context.Context, ids []string) ([]string, error) {
	s.Lock()
	defer s.Unlock()
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !s.callIDs[id] }), nil
}

// Invocations lists rows without their results.
func (s *Store) Invocations(_ context.Context, f store.Filter) ([]store.Invocation, error) {
	s.Lock()
	defer s.Unlock()
	found := make([]store.Invocation, 0, len(s.calls))
	for _, row := range s.calls {
		if fits(f, row.Seq, row.ID, row.Session, row.Time) && is(f.Kind, row.Kind) && is(f.Tool, row.Tool) {
			head := *row
			if !f.Results {
				head.Result = ""
			}
			head.Refs = ""
			found = append(found, head)
		}
	}
	return newest(found, f.Limit), nil
}

// AddEvaluation stores one run of the gate.
func (s *Store) AddEvaluation(_ context.Context, e store.Evaluation) (store.Evaluation, error) {
	s.Lock()
	defer s.Unlock()
	for _, old := range s.evaluations {
		if e.Key != "" && old.Key == e.Key {
			return old, nil
		}
	}
	if s.evaluationIDs[e.ID] {
		return store.Evaluation{}, store.ErrDuplicateID
	}
	s.seq++
	e.Seq = s.seq
	e.Time = stamped(e.Time)
	s.evaluationIDs[e.ID] = true
	s.evaluations = append(s.evaluations, e)
	return e, nil
}

// Evaluations lists rows.
func (s *Store) Evaluations(_ context.Context, f store.Filter) ([]store.Evaluation, error) {
	s.Lock()
	defer s.Unlock()
	var found []store.Evaluation
	for _, e := range s.evaluations {
		hasCode := f.Code == "" || strings.Contains(e.Detail, `"code":`+strconv.Quote(f.Code))
		if fits(f, e.Seq, e.ID, e.Session, e.Time) && is(f.Verdict, e.Verdict) && hasCode {
			found = append(found, e)
		}
	}
	return newest(found, f.Limit), nil
}

// Prune deletes old rows.
func (s *Store) Prune(_ context.Context, before time.Time, dryRun bool) (store.Pruned, error) {
	s.Lock()
	defer s.Unlock()
	var n store.Pruned
	s.calls = slices.DeleteFunc(s.calls, func(row *store.Invocation) bool {
		if !row.Time.Before(before) {
			return false
		}
		n.Invocations++
		if !dryRun {
			delete(s.byID, row.ID)
			delete(s.byKey, sessionKey{row.Session, row.Key})
		}
		return !dryRun
	})
	s.evaluations = slices.DeleteFunc(s.evaluations, func(e store.Evaluation) bool {
		if !e.Time.Before(before) {
			return false
		}
		n.Evaluations++
		return !dryRun
	})
	return n, nil
}

// is reports whether a value fits a field of a filter, which may be empty.
func is[T ~string](wanted, value T) bool { return wanted == "" || wanted == value }

func fits(f store.Filter, seq int64, id, session string, at time.Time) bool {
	inTime := !at.Before(f.Since) && (f.Until.IsZero() || at.Before(f.Until))
	return is(f.ID, id) && is(f.Session, session) && inTime && (f.Before == 0 || seq < f.Before)
}

func newest[T any](rows []T, limit int) []T {
	if limit == 0 {
		return rows
	}
	return rows[max(0, len(rows)-limit):]
}
