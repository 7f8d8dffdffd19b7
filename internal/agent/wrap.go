package agent

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/child"
	"github.com/sayswho-dev/sayswho/internal/agent/proxy"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/render"
)

// A Command is a program to be run in our place, with our streams.
type Command struct {
	Dir            string
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Session may be empty, for a hook to adopt what is recorded.
	Session string
	Open    Opener
}

// A wrapper opens the store when there is something to keep, and tries again
// after a failure.
type wrapper struct {
	Command
	origin gate.Origin
	gate   *gatekeeper.Gate
}

// record returns a receipt, or "". It tells the user if the call could not be recorded.
func (r *wrapper) record(c call.Call) (receipt string) {
	// An interrupt is for the command, and what came of it is still recorded.
	ctx, cancel := patient(context.Background(), len(c.Result))
	defer cancel()
	c.Session = cmp.Or(r.Session, c.Session)
	err := guarded(func() (err error) {
		if r.gate == nil {
			r.gate, err = r.Open(ctx)
		}
		if err == nil && r.origin == gate.FromRun {
			c = ranIn(c, r.Dir, r.gate)
		}
		if err == nil {
			receipt, err = record(ctx, r.gate, c.ForGate(r.origin, ""))
		}
		// To give a receipt is all that run is for.
		if err == nil && r.origin == gate.FromProxy && !r.gate.GivesReceipts() {
			receipt = ""
		}
		return err
	})
	if err != nil {
		render.Complaint(r.Stderr, fmt.Sprintf("could not record a call of %s: %v", brief(c.Tool), explained(err)), "")
	}
	return receipt
}

func (r *wrapper) close() {
	if r.gate != nil {
		_ = r.gate.Close()
	}
}

// Proxy runs the command as an MCP server, records its tool results, and returns
// its exit status.
func (c Command) Proxy() (int, error) {
	server := child.New(c.Dir, c.Args, nil, nil, c.Stderr)
	requests, err := server.Stdin()
	if err != nil {
		return 0, err
	}
	responses, err := server.Stdout()
	if err != nil {
		return 0, err
	}
	if err := server.Start(); err != nil {
		return 0, err
	}
	defer server.Release()
	rec := &wrapper{Command: c, origin: gate.FromProxy}
	defer rec.close()

	relay := proxy.New(rec.record)
	go func() {
		_ = relay.Requests(requests, c.Stdin)
		requests.Close()
	}()
	_ = relay.Responses(c.Stdout, responses)
	requests.Close()
	responses.Close()
	status := server.Stop()
	relay.Abandon(c.Stdout, fmt.Sprintf("the MCP server ended with exit status %d before it answered", status))
	return status, nil
}
