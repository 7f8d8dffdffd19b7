//go:build unix

package chromium

import (
	"os"
	"os/exec"
	"syscall"
)

// connect hands the pipes over as descriptors 3 and 4, in a new process group.
func connect(cmd *exec.Cmd, in, out *os.File) error { //nolint:unparam // it can fail on Windows
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{in, out}, &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
