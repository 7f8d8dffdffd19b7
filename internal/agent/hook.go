package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// hookLimit is short of the timeout in a host's settings, which would end the hook
// with no word of why.
const hookLimit = 50 * time.Second

// A Hook answers one event of a coding agent.
type Hook struct {
	// Session overrides the payload's.
	Session string
	// Open opens the project, given the agent's own directory.
	Open func(dir string) (*project.Project, error)
}

// Answer reads a payload, and returns the event's name and the reply. It has no
// error: what went wrong is the reply's warning.
func (h Hook) Answer(ctx context.Context, in io.Reader) (string, host.Reply) {
	limited, cancel := context.WithTimeoutCause(ctx, hookLimit, fmt.Errorf("it took more than %v", hookLimit))
	defer cancel()
	e, err := bounded(limited, func() (host.Event, error) { return readEvent(in) })
	e.Session = cmp.Or(h.Session, e.Session)
	var reply host.Reply
	if err == nil {
		reply, err = bounded(limited, func() (host.Reply, error) { return h.handle(limited, e) })
	}
	if err == nil {
		return e.Name, reply
	}
	// A store that has kept the agent waiting is not tried again.
	if e.Kind == host.Stop && e.Agent == "" && e.Session != "" && !errors.Is(err, context.DeadlineExceeded) {
		h.noteUnchecked(ctx, e, err)
	}
	return e.Name, failure(e, explained(err))
}

// bounded gives up on work that panics, or outlasts ctx.
func bounded[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	var value T
	done := make(chan error, 1)
	go func() {
		done <- guarded(func() (err error) {
			value, err = work()
			return err
		})
	}()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return value, err
		}
	case <-ctx.Done():
	}
	return none, context.Cause(ctx)
}

// noteUnchecked tells the audit of an answer that got no verdict, if it can. The
// user is warned of the cause either way.
func (h Hook) noteUnchecked(ctx context.Context, e host.Event, cause error) {
	ctx, cancel := patient(ctx, 0)
	defer cancel()
	_ = guarded(func() error {
		p, err := h.Open(e.Dir)
		if err != nil {
			return err
		}
		g, err := p.Gate(ctx)
		if err != nil {
			return err
		}
		defer g.Close()
		if _, err = g.Unchecked(ctx, e.Session, cause.Error()); err == nil {
			unmark(p, e.Session)
		}
		return err
	})
}

func failure(e host.Event, err error) host.Reply {
	switch e.Kind {
	case host.Tool:
		tool := cmp.Or(brief(e.Call.Tool), "a tool")
		return host.Reply{
			Warning: fmt.Sprintf("sayswho could not record a call of %s: %v", tool, err),
			Context: "sayswho: a call of " + tool + " could not be recorded, so it has no id to cite.",
		}
	case host.Stop:
		return host.Reply{Warning: "sayswho could not check this answer: " + err.Error()}
	}
	return Unable(err)
}

// Unable is the reply of a hook that could not so much as begin.
func Unable(err error) host.Reply {
	return host.Reply{Warning: "sayswho could not record or check anything: " + err.Error()}
}

func readEvent(in io.Reader) (e host.Event, err error) {
	// A result of the greatest size grows when it is written as a JSON string.
	raw, err := textfile.Limit{What: "hook payload", Bytes: 2 * recorder.MaxResult}.ReadAll(in, 16<<10)
	_, _ = io.Copy(io.Discard, in) // the host may not expect a broken pipe
	if err == nil {
		e, err = host.ParseEvent([]byte(textfile.UTF8(raw)))
	}
	if err != nil {
		err = fmt.Errorf("cannot read the hook's payload: %w", err)
	}
	return e, err
}

func (h Hook) handle(ctx context.Context, e host.Event) (host.Reply, error) {
	switch {
	case e.Kind == host.Start:
		p, err := h.Open(e.Dir)
		if err != nil {
			return host.Reply{}, err
		}
		return e.Tell(startText(e.Session, p.GivesReceipts(), e.Escapes)), nil
	case e.Kind == host.Other:
		return host.Reply{}, nil
	case e.Kind == host.Tool && checksDraft(e.Call, e.Shown):
		return host.Reply{}, nil
	case e.Session == "" && e.Kind != host.Tool:
		return host.Reply{}, errors.New("the payload has no session_id")
	}
	p, err := h.Open(e.Dir)
	if err != nil {
		return host.Reply{}, err
	}
	silent := !e.NoAnswer && strings.TrimSpace(e.Answer) == ""
	if e.Kind != host.Stop || e.Agent != "" || silent {
		return withStore(ctx, p, e)
	}
	markUnchecked(p, e.Session)
	reply, err := withStore(ctx, p, e)
	if err == nil {
		unmark(p, e.Session)
	}
	return reply, err
}

// withStore handles the events that need the store.
func withStore(ctx context.Context, p *project.Project, e host.Event) (host.Reply, error) {
	quick, cancel := patient(ctx, len(e.Call.Result)+len(e.Prompt))
	defer cancel()
	g, err := p.Gate(quick)
	if err != nil {
		return host.Reply{}, err
	}
	defer g.Close()
	if err := recordPrompts(quick, g, e.Session, e.Prompt); err != nil {
		return host.Reply{}, err
	}
	switch e.Kind {
	case host.Tool:
		receipt, err := afterTool(quick, g, e)
		if !g.GivesReceipts() {
			receipt = ""
		}
		return e.Tell(receipt), err
	case host.Stop:
		if err := g.Ready(quick); err != nil {
			return host.Reply{}, err
		}
		reply, err := atStop(ctx, g, e)
		// The model is not told how to allow it, since that is for the user to decide.
		if g.Verifier != nil && p.VerifierAwaitsLeave() {
			reply.Warning = call.Lines(reply.Warning, "sayswho: "+UnallowedVerifier+"; "+AllowHint(p))
		}
		return reply, err
	}
	return host.Reply{}, nil
}

var (
	gateCommand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:^|[|;&(]) *(?:\S*/)?sayswho +(?:(?:-C|--root) +\S+ +|-\S+ +)*gate(?:\s|$)`)
	})
	gateRefusal = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^REJECT: |"verdict": ?"REJECT"`) })
)

// checksDraft reports whether a call asked the gate, as a tool or in a shell. Its
// verdict repeats what the draft invented, which a record would make seen.
func checksDraft(c call.Call, shown string) bool {
	if strings.HasSuffix(strings.ReplaceAll(c.Tool, "__", "_"), "_sayswho_gate") {
		return true
	}
	if !strings.Contains(c.Args, "sayswho") {
		return false
	}
	return gateCommand().MatchString(host.UseOf(c.Tool, c.Args).Command) && gateRefusal().MatchString(shown)
}

func afterTool(ctx context.Context, g *gatekeeper.Gate, e host.Event) (string, error) {
	if e.Complete != nil {
		complete(&e)
	}
	e.Call.Session = e.Session
	if e.Session != "" {
		adopted, err := adopt(ctx, g, e.Session, e.Shown)
		if err != nil {
			return "", err
		}
		if covers(adopted, e.Call.Tool, e.Shown) {
			return receipt(adopted[len(adopted)-1]), nil
		}
	}
	// The hook may be in both the user's settings and the project's.
	return record(ctx, g, ranIn(e.Call, e.Dir, g).ForGate(gate.FromHook, e.Call.ID))
}
