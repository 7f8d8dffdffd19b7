package agent

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/span"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// A span is exported when it ends, so a call usually arrives before the ancestor that names
// its session, and perhaps at another replica. Each export therefore leaves a row of notes
// for each of its traces, and only then reads the rows of the others. Of two exports at
// once, at least one sees both, and moves the calls.

// A spanNote is what is kept of a span for the sake of the others.
type spanNote struct {
	span.Link `json:",inline"`
	// Resource is the session that the resource of a call names.
	Resource string `json:"resource,omitzero"`
	// Calls has the ids under which it is recorded.
	Calls []string `json:"calls,omitzero"`

	// These are for the export that has the span. placed is the session that it gave the call.
	isCall bool
	placed string
}

// A lineage is the spans of one trace in one export.
type lineage struct {
	// trace is its id. Spans without one have nothing to do with other exports.
	trace string
	notes []spanNote
}

// mostExports is how many of a trace's latest exports are looked at.
const mostExports = 10_000

// shelf is the session that the trace's notes are kept under. No agent's has a control character.
func (l *lineage) shelf() string { return "\x1f" + store.Key(l.trace) }

func (l *lineage) encoded() string {
	text, _ := json.Marshal(l.notes, jsontext.AllowInvalidUTF8(true)) // strings always marshal
	return string(text)
}

// others returns the notes of the trace's other exports.
func (l *lineage) others(ctx context.Context, db store.Store) ([]spanNote, error) {
	if l.trace == "" {
		return nil, nil
	}
	rows, err := db.Invocations(ctx, store.Filter{Session: l.shelf(), Limit: mostExports})
	own := l.encoded()
	var all []spanNote
	for i := 0; i < len(rows) && err == nil; i++ {
		var notes []spanNote
		if rows[i].Arguments != own {
			err = json.Unmarshal([]byte(rows[i].Arguments), &notes)
		}
		all = append(all, notes...)
	}
	if err != nil {
		return nil, &store.Error{Doing: "read the earlier spans of a trace", Err: err}
	}
	return all, nil
}

func treeOf(lists ...[]spanNote) *span.Tree {
	var links []span.Link
	for _, notes := range lists {
		for _, n := range notes {
			links = append(links, n.Link)
		}
	}
	return span.NewTree(links)
}

// place finds the session of each span, as far as it can be known yet.
func (l *lineage) place(ctx context.Context, db store.Store) error {
	tree := treeOf(l.notes)
	if slices.ContainsFunc(l.notes, func(n spanNote) bool { return n.isCall && !tree.Owner(n.Link, n.Resource).Sure }) {
		others, err := l.others(ctx, db)
		if err != nil {
			return err
		}
		tree = treeOf(others, l.notes)
	}
	for i, n := range l.notes {
		l.notes[i].placed = tree.Owner(n.Link, n.Resource).Session
	}
	return nil
}

// keepLineages stores the notes of an export.
func keepLineages(ctx context.Context, db store.Store, traces map[string]*lineage) error {
	for some := range slices.Chunk(slices.Collect(maps.Values(traces)), rowsAtOnce) {
		var rows []store.Invocation
		for _, l := range some {
			if l.trace != "" {
				rows = append(rows, store.Invocation{
					ID: "spans_" + rand.Text(), Session: l.shelf(), Kind: store.Spans, Origin: string(gate.FromImport),
					Time: time.Now(), Arguments: l.encoded(), Format: store.None, Refs: "[]",
				})
			}
		}
		if _, err := db.AddInvocations(ctx, rows); err != nil {
			return &store.Error{Doing: "keep the spans of a trace", Err: err}
		}
	}
	return nil
}

// settle moves the calls whose sessions this export has changed, once its notes are stored.
// It reports whether that leaves one unowned for good.
func (l *lineage) settle(ctx context.Context, db store.Store) (unowned bool, err error) {
	others, err := l.others(ctx, db)
	if err != nil {
		return false, err
	}
	before, now := treeOf(others), treeOf(others, l.notes)
	type route struct{ resource, session string }
	moves := map[route][]string{}
	for i, n := range slices.Concat(others, l.notes) {
		if n.Calls == nil {
			continue
		}
		owner := now.Owner(n.Link, n.Resource)
		isOwn := i >= len(others)
		if !isOwn && owner == before.Owner(n.Link, n.Resource) {
			continue
		}
		unowned = unowned || owner.Sure && owner.Session == ""
		if owner.Session != n.placed && recorder.CheckSession(owner.Session) == nil {
			r := route{n.Resource, owner.Session}
			moves[r] = append(moves[r], n.Calls...)
		}
	}
	for r, ids := range moves {
		// A call is taken only from a guess. So a replica that has seen less undoes nothing.
		from := slices.DeleteFunc(now.Guesses(r.resource), func(s string) bool { return s != "" && recorder.CheckSession(s) != nil })
		if err := db.Move(ctx, ids, from, r.session); err != nil {
			return false, &store.Error{Doing: "give the calls of a trace their session", Err: err}
		}
	}
	return unowned, nil
}
