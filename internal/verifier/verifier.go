// Package verifier asks a second model whether an answer's excerpts support its claims.
package verifier

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/verdict"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// Ask returns the reply of a verifier. It does not wait for a verifier that ignores its context.
func Ask(ctx context.Context, verifier gate.Verifier, input []byte, limit time.Duration) ([]byte, error) {
	const grace = 2 * time.Second // for one that heeds it to clean up
	if deadline, ok := ctx.Deadline(); ok {
		// A hook or a server needs time left over to store that there was no verdict.
		limit = min(limit, (time.Until(deadline) * 4 / 5).Round(time.Millisecond))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it timed out after %v", limit))
	defer cancel()
	var reply []byte
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		reply, err = verifier(ctx, input)
	}()
	select {
	case <-done:
		if ctx.Err() == nil {
			return reply, err
		}
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(grace):
		}
	}
	return nil, context.Cause(ctx)
}

// ReadReply returns the verdict in a reply. It is strict: a verdict picked out of a sentence may be the wrong one.
func ReadReply(reply string) (v gate.Verdict, reason string, err error) {
	text := strings.TrimSpace(strings.TrimPrefix(reply, "\uFEFF"))
	if inner, ok := strings.CutPrefix(text, "```"); ok && strings.HasSuffix(inner, "```") {
		text = strings.TrimSpace(strings.TrimPrefix(strings.TrimSuffix(inner, "```"), "json"))
	}
	if text == "" {
		return "", "", errors.New("it said nothing")
	}
	if n, err := result.Parse(text); err == nil && n.Kind == result.String {
		text = n.Value
	} else if err == nil && jsontext.Value(text).IsValid() && n.Member("verdict") != nil {
		text, reason = n.Member("verdict").Text(), wording.Clip(n.Member("reason").Text(), 4000)
	}
	if v, err = verdict.Parse(text); err != nil {
		return "", "", err
	}
	return v, reason, nil
}
