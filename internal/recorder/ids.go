package recorder

import (
	"context"

	"github.com/sayswho-dev/sayswho/internal/callid"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// largeBatch is the number of rows from which their ids are looked up before they are
// written. In a store of a billion, one such batch in fifteen has an id that is taken.
const largeBatch = 64

// add stores rows, and draws an id for each that has none, or whose own is taken.
func (rec *Recorder) add(ctx context.Context, rows []store.Invocation) (stored []store.Invocation, err error) {
	lookFirst := len(rows) >= largeBatch
	drawIDs(rows, nil)
	err = store.WithFreshIDs(func() error {
		if lookFirst {
			if err := rec.replaceTaken(ctx, rows); err != nil {
				return err
			}
		}
		lookFirst = true
		stored, err = rec.store.AddInvocations(ctx, rows)
		return err
	})
	if err != nil {
		return nil, &store.Error{Doing: "write to the store", Err: err}
	}
	return stored, nil
}

// replaceTaken draws again only the ids that the store has. If all were drawn again, a
// large batch would have others that are taken, every time.
func (rec *Recorder) replaceTaken(ctx context.Context, rows []store.Invocation) error {
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	taken, err := rec.store.Taken(ctx, ids)
	drawIDs(rows, taken)
	return err
}

// drawIDs leaves each row with an id that is neither taken nor another row's.
func drawIDs(rows []store.Invocation, taken []string) {
	used := map[string]bool{"": true}
	for _, id := range taken {
		used[id] = true
	}
	for i := range rows {
		for used[rows[i].ID] {
			rows[i].ID = callid.New(callid.Prefix)
		}
		used[rows[i].ID] = true
	}
}
