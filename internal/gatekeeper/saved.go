package gatekeeper

import (
	"context"
	"slices"
	"time"

	"github.com/sayswho-dev/sayswho/internal/callid"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/store/memory"
)

// A Saved is a gate for one run that is over, whose record it holds in memory.
//
// The project's files have changed since the run, so they neither accuse an answer nor
// vouch for it. A citation of a file holds if the record shows it, and is else unverified.
type Saved struct {
	*Gate
	record *turns
}

// NewSaved returns a gate with an empty record. pages may be nil.
func NewSaved(cfg config.Config, pages recorder.Pages) *Saved {
	record := &turns{Store: memory.New()}
	return &Saved{New(record, cfg, pages, nil), record}
}

// BeginTurn says that the user has spoken since the answers so far.
func (s *Saved) BeginTurn() { s.record.began = s.record.latest }

// turns is a store that lists only the evaluations of the current turn. A replay is too
// quick for their times to tell.
type turns struct {
	store.Store
	began, latest int64
}

func (t *turns) AddEvaluation(ctx context.Context, e store.Evaluation) (store.Evaluation, error) {
	e, err := t.Store.AddEvaluation(ctx, e)
	t.latest = e.Seq
	return e, err
}

func (t *turns) Evaluations(ctx context.Context, f store.Filter) ([]store.Evaluation, error) {
	f.Since = time.Time{}
	rows, err := t.Store.Evaluations(ctx, f)
	return slices.DeleteFunc(rows, func(e store.Evaluation) bool { return e.Seq <= t.began }), err
}

// CopyVerdicts gives its evaluations to a gate that keeps them. times has that of each,
// in order. One with a Key is kept once.
func (s *Saved) CopyVerdicts(ctx context.Context, to *Gate, times []time.Time) error {
	rows, err := s.record.Store.Evaluations(ctx, store.Filter{})
	for i := 0; err == nil && i < len(rows); i++ {
		rows[i].Time = times[i]
		err = store.WithFreshIDs(func() error {
			rows[i].ID = callid.New("eval_")
			_, err := to.store.AddEvaluation(ctx, rows[i])
			return err
		})
	}
	if err != nil {
		return &store.Error{Doing: "store the evaluations", Err: err}
	}
	return nil
}
