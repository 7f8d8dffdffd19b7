package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// A Transcript is all the runs of a file.
type Transcript struct {
	*transcript.File
	// Calls counts those with a result, and Unanswered the others.
	Calls, Unanswered int

	steps []step
}

// ReadTranscript parses a file as it was saved. With an error, it has what came before that.
func ReadTranscript(raw []byte) (*Transcript, error) {
	t := &Transcript{File: transcript.Open(bytes.NewReader(raw), host.Formats())}
	for run, err := range t.Runs() {
		if err != nil {
			return t, err
		}
		t.Unanswered += run.Unanswered
		for _, s := range stepsOf(run) {
			t.steps = append(t.steps, s)
			if s.Kind == transcript.Call {
				t.Calls++
			}
		}
	}
	return t, nil
}

// Import records the calls and prompts of a transcript, all or none, and returns the calls.
// session overrides the transcript's own. A call that the store has already is a Repeat.
func Import(ctx context.Context, g *gatekeeper.Gate, t *Transcript, session string) ([]gate.Invocation, error) {
	return importSteps(ctx, g, t.steps, session)
}

func importSteps(ctx context.Context, g *gatekeeper.Gate, steps []step, session string) ([]gate.Invocation, error) {
	var entries []recorder.Entry
	var lines []int
	keys := keyring{}
	for _, s := range steps {
		e := keys.entry(s, session)
		if s.Kind == transcript.Call || s.Kind != transcript.Answer && e.Session != "" {
			entries = append(entries, e)
			lines = append(lines, s.Line)
		}
	}
	present, err := recorded(ctx, g, entries)
	if err != nil {
		return nil, err
	}
	var fresh []recorder.Entry
	var freshLines []int
	for i, e := range entries {
		if !present[i].Repeat {
			fresh = append(fresh, e)
			freshLines = append(freshLines, lines[i])
		}
	}
	added, err := g.Restore(ctx, fresh)
	if e, ok := errors.AsType[*recorder.EntryError](err); ok {
		err = fmt.Errorf("line %d: %w", freshLines[e.Index], e.Err)
	}
	if err != nil {
		return nil, err
	}
	var calls []gate.Invocation
	for i, v := range present {
		if !v.Repeat {
			v = added[0]
			added = added[1:]
		}
		if !entries[i].IsPrompt {
			calls = append(calls, v)
		}
	}
	return calls, nil
}

// recorded returns, as a Repeat, each entry that the store has under its receipt's id or
// from the hook. An entry whose id is another session's loses it.
func recorded(ctx context.Context, g *gatekeeper.Gate, entries []recorder.Entry) ([]gate.Invocation, error) {
	present := make([]gate.Invocation, len(entries))
	if _, isServer := g.Store().(store.Judge); isServer {
		return present, nil // it draws its own ids, and a token that records need not read
	}
	claimed := map[string]bool{}
	for i := range entries {
		e := &entries[i]
		if e.ID == "" {
			continue
		}
		v, err := g.Invocation(ctx, e.ID)
		switch {
		case errors.Is(err, recorder.ErrUnknownInvocation) && !claimed[e.ID]:
			claimed[e.ID] = true
		case err != nil && !errors.Is(err, recorder.ErrUnknownInvocation):
			return nil, err
		case err == nil && v.Session == e.Session:
			present[i] = v
			present[i].Repeat = true
			claimed[e.ID] = true
		default:
			e.ID = ""
		}
	}
	return present, pairWithHook(ctx, g, entries, present, claimed)
}

// pairWithHook pairs the calls that have no receipt, in order, with those of the hook that
// did the same. A hook and a transcript have a call's result in different forms.
func pairWithHook(ctx context.Context, g *gatekeeper.Gate, entries []recorder.Entry, present []gate.Invocation, claimed map[string]bool) error {
	hooked := map[string]map[string][]gate.Invocation{} // by session and deed
	for i, e := range entries {
		if e.IsPrompt || e.Session == "" || e.ID != "" || present[i].Repeat {
			continue
		}
		if hooked[e.Session] == nil {
			hooked[e.Session] = map[string][]gate.Invocation{}
			calls, err := g.Invocations(ctx, gatekeeper.Filter{Session: e.Session})
			if err != nil {
				return err
			}
			for _, v := range calls {
				if v.Origin == gate.FromHook && !claimed[v.ID] {
					deed := deedOf(v.Tool, v.Arguments)
					hooked[e.Session][deed] = append(hooked[e.Session][deed], v)
				}
			}
		}
		if len(hooked[e.Session]) == 0 {
			continue
		}
		deed := deedOf(e.Tool, g.RedactArguments(e.Arguments))
		if same := hooked[e.Session][deed]; len(same) > 0 {
			present[i] = same[0]
			present[i].Repeat = true
			hooked[e.Session][deed] = same[1:]
		}
	}
	return nil
}

// deedOf says what a call did, in words that do not depend on who reported it.
func deedOf(tool, arguments string) string {
	use := host.UseOf(tool, arguments)
	if use.Command == "" && use.Paths == nil {
		return tool + " " + result.ParseOrPlain(arguments).JSON()
	}
	return fmt.Sprint(use.Action, " ", use.Command, strings.Join(use.Paths, " "))
}
