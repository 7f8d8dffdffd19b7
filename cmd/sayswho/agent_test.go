package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/project"
)

func TestAgent(t *testing.T) { runScripts(t, "testdata/agent") }

// A loop is an empty project, with a home of its own, in which an agent works.
type loop struct {
	*testing.T
	dir, home string
}

func newLoop(t *testing.T) loop {
	t.Parallel()
	return loop{t, t.TempDir(), t.TempDir()}
}

func (l loop) command(args ...string) *exec.Cmd {
	cmd := exec.Command("sayswho", args...)
	cmd.Dir, cmd.Env = l.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + l.home, "GORACE=atexit_sleep_ms=0", "SystemRoot=" + os.Getenv("SystemRoot")}
	return cmd
}

func (l loop) run(input string, args ...string) (stdout, stderr string, status int) {
	var out, diagnostics bytes.Buffer
	cmd := l.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &diagnostics
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		l.Error(err)
	}
	return out.String(), diagnostics.String(), cmd.ProcessState.ExitCode()
}

func (l loop) must(err error) {
	if l.Helper(); err != nil {
		l.Fatal(err)
	}
}

func (l loop) write(name, text string) {
	l.must(os.WriteFile(filepath.Join(l.dir, name), []byte(text), 0o666))
}

// gate opens the store as a program of one's own would.
func (l loop) gate() *gatekeeper.Gate {
	p, err := project.Open(l.dir, project.Options{})
	l.must(err)
	g, err := p.Gate(l.Context())
	l.must(err)
	l.Cleanup(func() { _ = g.Close() })
	return g
}

func (l loop) calls(session string) []gate.Invocation {
	list, err := l.gate().Invocations(l.Context(), gatekeeper.Filter{Session: session})
	l.must(err)
	return list
}

func (l loop) verdicts() (all []gate.Verdict) {
	list, err := l.gate().Audit(l.Context(), gatekeeper.Filter{})
	l.must(err)
	for _, e := range list {
		all = append(all, e.Verdict)
	}
	return all
}

type hookReply struct {
	Decision, Reason, SystemMessage string
	HookSpecificOutput              struct{ HookEventName, AdditionalContext string }
}

func (r hookReply) id() string { return idIn(r.HookSpecificOutput.AdditionalContext) }

func idIn(text string) string { return regexp.MustCompile(`inv_[0-9a-z]+`).FindString(text) }

func (l loop) replay(payload string) (r hookReply) {
	out, diagnostics, status := l.run(payload, "hook")
	if status != 0 || out != "" && json.Unmarshal([]byte(out), &r) != nil {
		l.Errorf("the hook exited %d: %s%s", status, out, diagnostics)
	}
	return r
}

// event sends the hook an event of session s, with pairs of keys and values.
func (l loop) event(name string, pairs ...any) hookReply {
	payload := map[string]any{"session_id": "s", "cwd": l.dir, "hook_event_name": name}
	for pair := range slices.Chunk(pairs, 2) {
		payload[pair[0].(string)] = pair[1]
	}
	text, _ := json.Marshal(payload)
	return l.replay(string(text))
}

func (l loop) shell(command, output string) hookReply {
	return l.event("PostToolUse", "tool_name", "Bash", "tool_use_id", "t", "tool_input", map[string]string{"command": command},
		"tool_response", map[string]string{"stdout": output})
}

func (l loop) stop(answer string, retry bool) hookReply {
	return l.event("Stop", "last_assistant_message", answer, "stop_hook_active", retry)
}

// passes requires that an answer is let through in silence, and gives its verdict.
func (l loop) passes(answer string) gate.Verdict {
	if l.Helper(); l.stop(answer, false) != (hookReply{}) {
		l.Errorf("%q was not let through: %+v", answer, l.stop(answer, false))
	}
	all := l.verdicts()
	return all[len(all)-1]
}

func quoting(excerpt, id, path string) string {
	return "It is so.\n\n> " + excerpt + "\n> --- `" + id + "` `" + path + "`\n"
}
