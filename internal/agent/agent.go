// Package agent puts the gate in an agent's loop: as a hook of its host, in front
// of an MCP server, or around a command. It also imports saved runs.
//
// The agent's work comes first. Whatever goes wrong here, the agent still gets its
// result, soon, and the user is told what was not recorded or checked.
package agent

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
)

// An Opener opens a project's gate, which its caller closes.
type Opener func(context.Context) (*gatekeeper.Gate, error)

// patience is how long an agent is kept waiting for a locked store.
const patience = 4 * time.Second

// patient bounds the recording of so many bytes.
func patient(ctx context.Context, size int) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, patience+time.Duration(size>>21)*time.Second)
}

// explained says what the end of our patience means.
func explained(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the store is locked by another program, or too slow to wait for")
	}
	return err
}

// ranIn notes the folder of a call that did not run at the root of a gate's project.
func ranIn(c call.Call, dir string, g *gatekeeper.Gate) call.Call {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && dir != "" {
		dir = resolved
	}
	if filepath.IsAbs(dir) && g.Root != "" && dir != g.Root {
		c.Args = host.WithCwd(c.Tool, c.Args, filepath.ToSlash(dir))
	}
	return c
}

// record stores one call, and returns its receipt.
func record(ctx context.Context, g *gatekeeper.Gate, c gate.Call) (string, error) {
	stored, err := g.Record(ctx, c)
	if err != nil {
		return "", err
	}
	return receipt(stored[0]), nil
}

func digest(texts ...string) string {
	h := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(h, "%d:", len(text))
		_, _ = io.WriteString(h, text)
	}
	return hex.EncodeToString(h.Sum(nil)[:20])
}

// guarded turns a panic in work into an error.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}
