package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
)

// A command is a process to run, and the exit status it must have.
type command struct {
	Dir    string
	Args   []string
	Status int
}

// anyStatus is the Status of a command that is judged by its output alone.
const anyStatus = -1

func (b *bench) sayswho(dir string, args ...string) command {
	return command{Dir: dir, Args: append([]string{b.binary}, args...)}
}

func git(dir string, args ...string) command {
	return command{Dir: dir, Args: append([]string{"git"}, args...)}
}

func (c command) exits(status int) command {
	c.Status = status
	return c
}

func (c command) String() string {
	return filepath.Base(c.Args[0]) + " " + strings.Join(c.Args[1:], " ")
}

// run runs c to its end. A nil env is inherited; nil streams are the null device.
func (c command) run(env []string, stdin io.Reader, stdout io.Writer) (*exec.Cmd, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, env, stdin, stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return nil, fmt.Errorf("%s: %w", c, err)
	}
	if c.Status != anyStatus && cmd.ProcessState.ExitCode() != c.Status {
		return nil, fmt.Errorf("%s: %s, want %d: %.2000s", c, cmd.ProcessState, c.Status, bytes.TrimSpace(stderr.Bytes()))
	}
	return cmd, nil
}

// output returns what c prints.
func (b *bench) output(c command) ([]byte, error) {
	var stdout bytes.Buffer
	_, err := c.run(b.env, nil, &stdout)
	return stdout.Bytes(), err
}

// runAll runs commands in order, up to the first that fails.
func (b *bench) runAll(commands ...command) error {
	for _, c := range commands {
		if _, err := c.run(b.env, nil, nil); err != nil {
			return err
		}
	}
	return nil
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
