package verifier

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
)

// Command returns a verifier that runs a shell command in dir, with the input on
// its standard input. It is ended, with its children, if it is late.
func Command(command, dir string) gate.Verifier {
	return func(ctx context.Context, input []byte) ([]byte, error) {
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		stdout := &cappedBuffer{limit: 1 << 20, full: func() { stop(errors.New("it printed over 1 MiB")) }}
		stderr := &cappedBuffer{limit: 4096, full: func() {}}
		cmd := shell(ctx, command)
		cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, bytes.NewReader(input), stdout, stderr, time.Second
		err := cmd.Run()
		if said := bytes.TrimSpace(stderr.data); ctx.Err() != nil {
			err = context.Cause(ctx)
		} else if err != nil && len(said) > 0 {
			err = fmt.Errorf("%w: %s", err, said)
		}
		return stdout.data, err
	}
}

type cappedBuffer struct {
	data  []byte
	limit int
	full  func()
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	room := b.limit - len(b.data)
	if b.data = append(b.data, p[:min(len(p), room)]...); len(p) > room {
		b.full()
	}
	return len(p), nil
}
