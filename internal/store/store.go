// Package store is the contract between the gate and its database. Package
// storetest holds every implementation to it.
//
// A store keeps what it is given: ids, times and redaction are the caller's, so
// rows can be copied from one store to another unchanged. A write that returns
// nil is durable, and one that returns an error has written nothing.
package store

import (
	"context"
	"errors"
	"time"
)

var (
	// ErrNotFound means that no row has the id.
	ErrNotFound = errors.New("there is no such record")
	// ErrDuplicateID means that a new row has the id of another.
	ErrDuplicateID = errors.New("the id is taken")
)

// An Error is a failure of the store, not of what was put to it.
type Error struct {
	// Doing is what could not be done, as in "record the call".
	Doing string
	Err   error
}

func (e *Error) Error() string { return "cannot " + e.Doing + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// A Store holds the invocations and evaluations of one project. It is safe for
// concurrent use, also by several processes.
type Store interface {
	// AddInvocations stores all of list, in order, or none. It returns the rows
	// as stored. One whose Key its session has already adds nothing and gives the
	// earlier row. Failing that, the session takes over an unowned row with the Key.
	AddInvocations(ctx context.Context, list []Invocation) ([]Invocation, error)
	// Invocation returns one row, whatever its session, or ErrNotFound.
	Invocation(ctx context.Context, id string) (Invocation, error)
	// Invocations lists rows, oldest first, without Refs, and without Result unless f asks for it.
	Invocations(ctx context.Context, f Filter) ([]Invocation, error)
	// Adopt gives an unowned invocation to a session, and returns whichever
	// session owns it then, or ErrNotFound. The row loses its Key, which that
	// session may have already.
	Adopt(ctx context.Context, id, session string) (owner string, err error)
	// Move gives a session those of some invocations that are now in one of the sessions
	// from, where "" stands for none. A row keeps its Key, and stays where it is if that
	// session has the Key already.
	Move(ctx context.Context, ids, from []string, session string) error
	// Taken returns those of some ids that an invocation of any project has.
	Taken(ctx context.Context, ids []string) ([]string, error)

	// AddEvaluation stores e and returns it as stored. If its Key is already
	// there, it adds nothing and returns the earlier row.
	AddEvaluation(ctx context.Context, e Evaluation) (Evaluation, error)
	// Evaluations lists rows, oldest first.
	Evaluations(ctx context.Context, f Filter) ([]Evaluation, error)

	// Prune deletes the rows from before a time, and counts them. A dry run
	// only counts.
	Prune(ctx context.Context, before time.Time, dryRun bool) (Pruned, error)
	// Ready returns once a write could begin, and reads no rows.
	Ready(ctx context.Context) error
	// Project returns a view of another project in the same database. Neither
	// sees the other's rows, and closing one closes both.
	Project(name string) Store
	Close() error
}

// An Invocation is a tool call, or a prompt, and what came of it.
type Invocation struct {
	// Seq is set by the store, and rises in the order of recording.
	Seq int64
	ID  string
	// Key, if not empty, is unique in the session.
	Key string
	// Session is empty while the invocation is unowned.
	Session string
	Kind    Kind
	Tool    string
	// Arguments is JSON, or empty.
	Arguments string
	Origin    string
	Failed    bool
	// Time is kept to the millisecond.
	Time   time.Time
	Format Format
	Result string
	// Refs is a JSON array of evidence refs.
	Refs string
}

// Kind tells what may be cited from what was only seen.
type Kind string

// The kinds.
const (
	Tool   Kind = "tool"
	Prompt Kind = "prompt"
	// Spans is a note of how the spans of a trace are related. Its Session is a name
	// that no agent can have, so it is in no session's record.
	Spans Kind = "spans"
)

// Format says how to read a result.
type Format string

// The formats.
const (
	JSON Format = "json"
	Text Format = "text"
	None Format = "none" // no result was captured
)

// An Evaluation is one run of the gate.
type Evaluation struct {
	// Seq and Time are as for an Invocation. Key is unique in the project.
	Seq      int64
	ID       string
	Key      string
	Session  string
	Time     time.Time
	Verdict  string
	Severity string
	// Note is the caller's own.
	Note   string
	Answer string
	// Detail is the verifier_evaluation, as JSON.
	Detail string
}

// A Filter picks rows. Each field that is set must fit.
type Filter struct {
	ID      string
	Session string
	// Kind and Tool are for invocations only.
	Kind Kind
	Tool string
	// Verdict, and the Code of any binding or warning, are for evaluations only.
	Verdict, Code string
	// Since is included, and Until is not.
	Since, Until time.Time
	// Before keeps the rows with a lower Seq, for paging back.
	Before int64
	// Limit keeps the newest so many.
	Limit int
	// Brief says that an evaluation's Detail and Answer are not needed.
	Brief bool
	// Results asks for each invocation's Result too. A store at a server ignores it.
	Results bool
}

// Pruned counts the rows that Prune took.
type Pruned struct{ Invocations, Evaluations int64 }
