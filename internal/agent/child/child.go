// Package child runs a command as if nothing stood between it and our caller:
// signals reach it, and its exit status is kept.
package child

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// A Process is a command that has been started.
type Process struct {
	cmd     *exec.Cmd
	signals chan os.Signal
	exited  chan struct{}
	// ends are the command's ends of its pipes, which we close once it has them.
	ends []*os.File
}

// New prepares a command, whose streams are then set.
func New(dir string, argv []string, stdin io.Reader, stdout, stderr io.Writer) *Process {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, stdin, stdout, stderr
	return &Process{cmd: cmd, exited: make(chan struct{})}
}

// Stdin returns a pipe to the command.
func (p *Process) Stdin() (io.WriteCloser, error) { return p.cmd.StdinPipe() }

// Stdout returns a pipe from the command. It ends soon after the command does,
// even if that left something running which holds the pipe open.
func (p *Process) Stdout() (io.ReadCloser, error) { return p.pipe(&p.cmd.Stdout) }

// Stderr is like Stdout.
func (p *Process) Stderr() (io.ReadCloser, error) { return p.pipe(&p.cmd.Stderr) }

// MergeStderr sends standard error down the pipe that Stdout returned.
func (p *Process) MergeStderr() { p.cmd.Stderr = p.cmd.Stdout }

func (p *Process) pipe(stream *io.Writer) (io.ReadCloser, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	*stream, p.ends = w, append(p.ends, w)
	return &output{file: r, exited: p.exited, patience: linger}, nil
}

// A StartError is a command that could not be started.
type StartError struct {
	// Status is what a shell would exit with.
	Status int
	cause  string
}

func (e *StartError) Error() string { return e.cause }

// Start starts the command. From then until Release, signals go to it.
func (p *Process) Start() error {
	p.signals = make(chan os.Signal, 8)
	for _, s := range relayed {
		if !signal.Ignored(s) { // as under nohup, which the command should inherit
			signal.Notify(p.signals, s)
		}
	}
	err := p.cmd.Start()
	for _, end := range p.ends {
		end.Close()
	}
	if err != nil {
		p.Release()
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return &StartError{127, p.cmd.Args[0] + ": command not found"}
		}
		return &StartError{126, fmt.Sprintf("cannot run %s: %v", p.cmd.Args[0], errors.Unwrap(err))}
	}
	go func() {
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	go func() {
		for s := range p.signals {
			if needsRelay(s) {
				_ = p.cmd.Process.Signal(s)
			}
		}
	}()
	return nil
}

// Release makes signals our own again.
func (p *Process) Release() {
	signal.Stop(p.signals)
	close(p.signals)
}

// Wait returns the command's exit status: as in a shell, 128 and the number of
// the signal if one ended it.
func (p *Process) Wait() int {
	<-p.exited
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return p.cmd.ProcessState.ExitCode()
}

// Stop is Wait for a command that is of no more use, and kills it if it lingers.
func (p *Process) Stop() int {
	defer time.AfterFunc(2*linger, func() { _ = p.cmd.Process.Kill() }).Stop()
	return p.Wait()
}

// linger is how long in all a pipe is waited on once its command has ended. Time
// spent by a slow reader does not count, so nothing already written is lost.
const linger = time.Second

type output struct {
	file     *os.File
	exited   <-chan struct{}
	patience time.Duration
	buffer   [64 << 10]byte // our own, since a read that is given up may yet fill it
}

func (o *output) Close() error { return o.file.Close() }

func (o *output) Read(b []byte) (n int, err error) {
	if o.patience <= 0 {
		return 0, io.EOF
	}
	type result struct {
		n   int
		err error
	}
	done := make(chan result, 1)
	size := min(len(b), len(o.buffer))
	go func() {
		n, err := o.file.Read(o.buffer[:size])
		done <- result{n, err}
	}()
	var r result
	select {
	case r = <-done:
	case <-o.exited:
		began := time.Now()
		select {
		case r = <-done:
			o.patience -= time.Since(began)
		case <-time.After(o.patience):
			o.patience = 0
			return 0, io.EOF
		}
	}
	return copy(b, o.buffer[:r.n]), r.err
}
