//go:build unix

package child

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// SIGPIPE is caught so that a closed output is an error to handle, not our end.
var relayed = [...]os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGPIPE}

// needsRelay is false for a key pressed at the terminal, which signals the command
// too: a second interrupt makes many programs skip their clean-up.
func needsRelay(s os.Signal) bool {
	if s == syscall.SIGINT || s == syscall.SIGQUIT {
		for fd := range 3 {
			if group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP); err == nil && group == syscall.Getpgrp() {
				return false
			}
		}
	}
	return s != syscall.SIGPIPE
}
