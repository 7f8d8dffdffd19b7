package chromium

import (
	"os"
	"os/exec"
	"strings"
	"time"
)

// A process is a running browser and our ends of its DevTools pipes.
type process struct {
	cmd               *exec.Cmd
	commands, replies *os.File
	stderr            tail
}

func start(program, profile string, args []string) (*process, error) {
	in, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	replies, out, err := os.Pipe()
	if err != nil {
		commands.Close()
		return nil, err
	}
	defer out.Close()
	p := &process{cmd: exec.Command(program, append(args, "--remote-debugging-pipe")...), commands: commands, replies: replies}
	// Whatever else it writes goes away with the profile.
	// TMPDIR is relative because it holds a socket, whose path must be short.
	p.cmd.Dir = profile
	p.cmd.Env = append(os.Environ(), "TMPDIR=.", "XDG_CONFIG_HOME="+profile, "XDG_CACHE_HOME="+profile, "XDG_DATA_HOME="+profile)
	// Every helper inherits stderr, so Wait also waits for the last of them.
	p.cmd.Stderr, p.cmd.WaitDelay = &p.stderr, 5*time.Second
	if err = connect(p.cmd, in, out); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		commands.Close()
		replies.Close()
		return nil, err
	}
	return p, nil
}

// stop ends the browser and its helpers. Closing the pipe asks it to go, which
// lets it tidy up; one that does not is killed.
func (p *process) stop() {
	p.commands.Close()
	p.replies.Close()
	impatient := time.AfterFunc(2*time.Second, func() { kill(p.cmd.Process) })
	_ = p.cmd.Wait()
	impatient.Stop()
	kill(p.cmd.Process)
}

// complaint returns why a stopped browser says that it ended, after a colon.
func (p *process) complaint() string {
	lines := strings.Split(strings.TrimSpace(string(p.stderr)), "\n")
	reason := lines[len(lines)-1]
	for _, line := range lines {
		if strings.Contains(line, "FATAL") {
			reason = line
		}
	}
	// A line that a page logged may hold its secrets.
	if reason == "" || strings.Contains(string(p.stderr), "CONSOLE") {
		reason = p.cmd.ProcessState.String()
	}
	return ": " + reason
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	*t = (*t)[max(len(*t)-16<<10, 0):]
	return len(data), nil
}
