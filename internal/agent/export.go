package agent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/agent/span"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/recorder"
)

// An Export is one batch of spans from a running agent. It is read as a saved trace is, but
// a bad span costs only itself, and the rest of a trace may be in other exports.
type Export struct {
	// Session, if it is set, overrides those that the spans name.
	Session string

	// Rejected counts the spans that were left out, and Cause is why the first was.
	Rejected int
	Cause    error
	// Added counts the calls that were new.
	Added int
	// Unowned says that some call has no session, and no span is to come that could name one.
	Unowned bool

	traces map[string]*lineage
	calls  []exportedCall
}

// An exportedCall is read only when its turn comes, so that a large export is not held twice.
type exportedCall struct {
	read  func() (*rawjson.Value, error)
	began uint64
	trace *lineage
	// place is that of its note among the trace's.
	place int
}

func (c exportedCall) note() *spanNote { return &c.trace.notes[c.place] }

// Reject counts a span that cannot be taken.
func (e *Export) Reject(cause error) {
	e.Rejected++
	e.Cause = cmp.Or(e.Cause, cause)
}

// Add takes a span, with the session that its resource names. read may be called again by Record.
func (e *Export) Add(read func() (*rawjson.Value, error), resource string) {
	v, err := read()
	if err != nil {
		e.Reject(err)
		return
	}
	head, err := span.ReadHead(v)
	if err != nil {
		e.Reject(err) // it still links its children to its parent
	}
	if e.traces == nil {
		e.traces = map[string]*lineage{}
	}
	trace := e.traces[head.Trace]
	if trace == nil {
		trace = &lineage{trace: head.Trace}
		e.traces[head.Trace] = trace
	}
	note := spanNote{Link: head.Link, isCall: head.IsCall}
	if head.IsCall {
		note.Resource = resource[:min(len(resource), recorder.MaxName+1)] // one that is too long stays so
		e.calls = append(e.calls, exportedCall{read, head.Began, trace, len(trace.notes)})
	}
	trace.notes = append(trace.notes, note)
}

// Record stores the calls in the order in which they began, and gives earlier calls the sessions
// that these spans name. After an error it may have stored some, and sending it again adds the rest.
func (e *Export) Record(ctx context.Context, g *gatekeeper.Gate) error {
	slices.SortStableFunc(e.calls, func(a, b exportedCall) int { return cmp.Compare(a.began, b.began) })
	if e.Session != "" {
		return e.recordCalls(ctx, g)
	}
	for _, trace := range e.traces {
		if err := trace.place(ctx, g.Store()); err != nil {
			return err
		}
	}
	if err := e.recordCalls(ctx, g); err != nil {
		return err
	}
	if err := keepLineages(ctx, g.Store(), e.traces); err != nil {
		return err
	}
	for _, trace := range e.traces {
		unowned, err := trace.settle(ctx, g.Store())
		if err != nil {
			return err
		}
		e.Unowned = e.Unowned || unowned
	}
	return nil
}

// A write has about so many calls or bytes at most, which bounds the memory that an export takes.
const (
	rowsAtOnce  = 1000
	bytesAtOnce = 1 << 20
)

func (e *Export) recordCalls(ctx context.Context, g *gatekeeper.Gate) error {
	var entries []recorder.Entry
	var notes []*spanNote // of each entry
	size := 0
	run := &savedRun{known: map[string]bool{}}
	keys := keyring{}
	met := map[[sha256.Size]byte]bool{}
	for _, c := range e.calls {
		v, err := c.read()
		if err != nil {
			return err
		}
		sum := sha256.Sum256(v.Raw())
		if c.note().ID != "" && met[sum] {
			continue
		}
		met[sum] = true
		run.steps = nil
		run.addCall(transcript.Step{Kind: transcript.Call, Call: span.ReadCall(v)})
		for _, s := range run.steps {
			if s.Kind == transcript.Call {
				entries = append(entries, keys.entry(s, cmp.Or(e.Session, c.note().placed)))
				notes = append(notes, c.note())
			}
		}
		size += len(v.Raw())
		if size >= bytesAtOnce || len(entries) >= rowsAtOnce {
			if err := e.write(ctx, g, entries, notes); err != nil {
				return err
			}
			entries, notes, size = nil, nil, 0
		}
	}
	return e.write(ctx, g, entries, notes)
}

// write stores the entries that are new, and puts the id of each in the note of its span.
func (e *Export) write(ctx context.Context, g *gatekeeper.Gate, entries []recorder.Entry, notes []*spanNote) error {
	present, err := recorded(ctx, g, entries)
	if err != nil {
		return err
	}
	var fresh []recorder.Entry
	var freshNotes []*spanNote
	for i, v := range present {
		if !v.Repeat {
			fresh = append(fresh, entries[i])
			freshNotes = append(freshNotes, notes[i])
		}
	}
	stored, err := g.Salvage(ctx, fresh, func(fault *recorder.EntryError) { e.Reject(fault.Err) })
	if err != nil {
		return err
	}
	for i, v := range stored {
		if v.ID == "" {
			continue
		}
		freshNotes[i].Calls = append(freshNotes[i].Calls, v.ID)
		if !v.Repeat {
			e.Added++
		}
	}
	return nil
}
