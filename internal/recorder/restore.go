package recorder

import (
	"context"
	"fmt"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// An Entry is a call or a prompt of a saved run.
type Entry struct {
	gate.Call
	// IsPrompt says that Result is what the agent was told.
	IsPrompt bool
	// ID, if it is set, is the one that the agent knew the call by. It must be free.
	ID string
}

// Restore stores entries in order, all of them or none, and returns them without their refs.
func (rec *Recorder) Restore(ctx context.Context, entries []Entry) ([]gate.Invocation, error) {
	rows := make([]store.Invocation, len(entries))
	for i, e := range entries {
		var err error
		if e.IsPrompt {
			rows[i], err = rec.preparePrompt(e.Session, string(e.Result), e.Origin)
		} else {
			rows[i], err = rec.prepare(e.Call)
		}
		if err != nil {
			return nil, &EntryError{i, err}
		}
		rows[i].ID = e.ID
	}
	stored, err := rec.add(ctx, rows)
	if err != nil {
		return nil, err
	}
	list := make([]gate.Invocation, len(stored))
	for i, row := range stored {
		list[i] = HeadOf(row)
		list[i].Repeat = row.ID != rows[i].ID
	}
	return list, nil
}

// An EntryError says which of the entries could not be taken.
type EntryError struct {
	Index int
	Err   error
}

func (e *EntryError) Error() string { return fmt.Sprintf("entry %d: %v", e.Index+1, e.Err) }
func (e *EntryError) Unwrap() error { return e.Err }
