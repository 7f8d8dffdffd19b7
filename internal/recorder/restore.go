package recorder

import (
	"context"
	"fmt"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// An Entry is a call or a prompt of a saved run.
type Entry struct {
	gate.Call
	// IsPrompt says that Result is what the agent was told.
	IsPrompt bool
	// ID, if it is set, is the one that the agent knew the call by. It is kept if it is free.
	ID string
	// Time, if it is set, is when it happened. Else that is now.
	Time time.Time
}

// Restore stores entries in order, all of them or none, and returns them without their refs.
func (rec *Recorder) Restore(ctx context.Context, entries []Entry) ([]gate.Invocation, error) {
	rows := make([]store.Invocation, len(entries))
	for i, e := range entries {
		var err error
		if rows[i], err = rec.prepareEntry(e); err != nil {
			return nil, &EntryError{i, err}
		}
	}
	return rec.addHeads(ctx, rows)
}

// Salvage is Restore for entries that do not stand or fall together. For each that cannot
// be taken it calls refuse, and returns an invocation with no ID.
func (rec *Recorder) Salvage(ctx context.Context, entries []Entry, refuse func(*EntryError)) ([]gate.Invocation, error) {
	var rows []store.Invocation
	var places []int
	for i, e := range entries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		row, err := rec.prepareEntry(e)
		if err != nil {
			refuse(&EntryError{i, err})
			continue
		}
		rows = append(rows, row)
		places = append(places, i)
	}
	list := make([]gate.Invocation, len(entries))
	if rows == nil {
		return list, nil
	}
	added, err := rec.addHeads(ctx, rows)
	for n, v := range added {
		list[places[n]] = v
	}
	return list, err
}

func (rec *Recorder) prepareEntry(e Entry) (row store.Invocation, err error) {
	if e.IsPrompt {
		row, err = rec.preparePrompt(e.Session, string(e.Result), e.Origin)
	} else {
		row, err = rec.prepare(e.Call)
	}
	row.ID = e.ID
	if !e.Time.IsZero() {
		row.Time = e.Time
	}
	return row, err
}

func (rec *Recorder) addHeads(ctx context.Context, rows []store.Invocation) ([]gate.Invocation, error) {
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
