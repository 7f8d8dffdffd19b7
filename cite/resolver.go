package cite

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// MaxQuote is the size in bytes of the longest quote.
const MaxQuote = 64 << 10

// A Resolver judges citations. It opens each pin once and keeps it, so it sees
// one state of the world: make a new one to see later edits. It is safe for
// concurrent use.
type Resolver struct {
	opener  Opener
	sources memo.Map[Pin, Source]
}

// NewResolver returns a resolver over the sources that open gives it.
func NewResolver(open Opener) *Resolver { return &Resolver{opener: open} }

// Resolve judges c. A citation that does not hold is a finding, not an error.
// The error is for input that could not be read, such as a binary source or a
// quote over MaxQuote; the finding then says Unverified, and why.
//
// A citation of a commit of this project is also followed to the working tree.
// So is one with Written set, unless its quote is still where it says and as it stood.
func (r *Resolver) Resolve(ctx context.Context, c Citation) (Finding, error) {
	if err := ctx.Err(); err != nil {
		return failed(c, err)
	}
	if len(c.Quote) > MaxQuote {
		c.Quote = wording.Clip(c.Quote, 200)
		return failed(c, fmt.Errorf("the quote of %s is over the limit of %d KiB", c.Location(), MaxQuote>>10))
	}
	if !c.Pin.Floats() || c.Written == "" {
		return r.resolve(ctx, c)
	}
	if c.Quote == "" {
		return r.resolveThen(ctx, c)
	}
	now, err := r.resolve(ctx, c)
	if now.Outcome == Match && !now.Settled() {
		return r.unlessAltered(ctx, c, now), nil
	}
	if now.Outcome != Mismatch || now.Reason == Ambiguous || now.Reason == EscapesRoot {
		return now, err
	}
	then, _ := r.resolveThen(ctx, c)
	switch gone := now.Reason == NoSuchFile || now.Reason == BadRange; {
	case then.Outcome == Mismatch && gone && then.Reason != now.Reason && then.Reason != NoSuchFile:
		return then, nil // it never held, and only the old file can show why
	case then.Outcome != Match:
		return now, err
	}
	r.explainAbsence(ctx, c, &then, now)
	return then, nil
}

// Select returns the passages that c points at, whatever its quote.
func (r *Resolver) Select(ctx context.Context, c Citation) ([]Passage, error) {
	source, err := r.open(ctx, c.Pin)
	if err != nil {
		return nil, err
	}
	return source.Select(ctx, c.Where)
}

func (r *Resolver) open(ctx context.Context, pin Pin) (Source, error) {
	return r.sources.Get(pin, func() (Source, error) { return r.opener(ctx, pin) })
}

// resolveThen judges c at the commit at which it was written.
func (r *Resolver) resolveThen(ctx context.Context, c Citation) (Finding, error) {
	c.Pin.Commit = c.Written
	f, err := r.resolve(ctx, c)
	f.Cited.Commit = ""
	switch {
	case f.Reason == SourceUnavailable && err == nil:
		f.Reason = HistoryUnavailable
	case f.Outcome == Mismatch:
		f.Message = fmt.Sprintf("when this was written (%s), %s", short(c.Written), strings.TrimSuffix(f.Message, " at "+short(c.Written)))
	}
	return f, err
}

// resolve judges c against its own pin, and follows it from there.
func (r *Resolver) resolve(ctx context.Context, c Citation) (Finding, error) {
	source, err := r.open(ctx, c.Pin)
	if err != nil {
		return failed(c, err)
	}
	f, err := judge(ctx, source, c)
	if f.Outcome != Match {
		return f, err
	}
	if past, ok := source.(follower); ok {
		r.follow(ctx, past, c, &f)
	} else if c.Pin.Floats() {
		f.Drift = &Drift{Status: Current, Excerpt: *f.Found}
		f.Found = &f.Drift.Excerpt // one copy, since a check may hold many thousands
	}
	return f, nil
}

func failed(c Citation, err error) (Finding, error) {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault.Finding(c), nil
	}
	return (&Fault{Reason: SourceUnavailable, Message: err.Error()}).Finding(c), err
}

func short(commit string) string { return commit[:min(len(commit), 7)] }
