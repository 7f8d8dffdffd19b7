package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// onTerminal returns what work writes to a real pseudo-terminal.
func onTerminal(t *testing.T, work func(tty *os.File)) string {
	t.Helper()
	t.Setenv("TERM", "xterm")
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip("no pseudo-terminals here:", err)
	}
	defer master.Close()
	n, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	if err != nil || unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0) != nil {
		t.Fatal("cannot set up the terminal:", err)
	}
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		work(tty)
		tty.Close()
	}()
	out, _ := io.ReadAll(master) // a closed terminal ends in an error
	return string(out)
}

func TestColourOnATerminalOnly(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("GOGC", "100")
	for noColor, want := range map[string]bool{"": true, "1": false} {
		t.Setenv("NO_COLOR", noColor)
		out := onTerminal(t, func(tty *os.File) { run([]string{"-C", "../../examples", "check", "review.md"}, nil, tty, io.Discard) })
		if strings.Contains(out, "\x1b[") != want || strings.Contains(out, "^^^^") == want {
			t.Errorf("with NO_COLOR=%q:\n%s", noColor, out)
		}
	}
}

func TestProgressShowsOnLongRunsOnly(t *testing.T) {
	for wait, want := range map[time.Duration]string{time.Hour: "", 0: "\r\x1b[Kreading: 1 of 2\r\x1b[K"} {
		got := onTerminal(t, func(tty *os.File) {
			_, _ = withProgress(tty, wait, func(progress func(string, int, int)) (bool, error) {
				progress("reading", 1, 2)
				return true, nil
			})
		})
		if got != want {
			t.Errorf("quiet for %v: got %q, want %q", wait, got, want)
		}
	}
}
