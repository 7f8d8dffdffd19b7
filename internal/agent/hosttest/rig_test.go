//go:build hosts && linux

package hosttest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/need"
)

// A driver starts one coding agent without a terminal.
type driver struct {
	name  string
	reply func(http.ResponseWriter, *http.Request, int, move)
	// shellTool runs a command, which it takes as shellArg.
	shellTool, shellArg string
	// point makes the agent use the model at a URL, and returns its arguments before the prompt.
	point func(r *rig, url string) []string
}

func (d driver) shell(command string) step { return call(d.shellTool, object{d.shellArg: command}) }

var claude = driver{"claude", writeMessage, "Bash", "command", func(r *rig, url string) []string {
	r.env = append(r.env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	return []string{"--permission-mode", "default", "--allowedTools", "Bash,Read,Edit,Write,Agent,mcp__sayswho,mcp__queue", "-p"}
}}

var codex = driver{"codex", writeResponse, "exec_command", "cmd", func(r *rig, url string) []string {
	r.env = append(r.env, "SCRIPTED_KEY=dummy")
	r.write(r.home+"/.codex/config.toml", fmt.Sprintf(`model = "scripted"
model_provider = "scripted"
model_providers.scripted = {name = "scripted", base_url = "%s/v1", env_key = "SCRIPTED_KEY", wire_api = "responses"}
check_for_update_on_startup = false
analytics.enabled = false
features = {plugins = false, apps = false}
`, url))
	return []string{"exec", "--sandbox", "danger-full-access", "--trust", "--dangerously-bypass-hook-trust"}
}}

var gemini = driver{"gemini", writeCandidate, "run_shell_command", "command", func(r *rig, url string) []string {
	r.env = append(r.env, "GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_API_KEY=dummy", "GEMINI_CLI_TRUST_WORKSPACE=true")
	r.write(r.home+"/.gemini/settings.json", encode(object{
		"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		"privacy":  object{"usageStatisticsEnabled": false},
		"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
	}))
	return []string{"--model", "gemini-2.5-pro", "--yolo", "--prompt"}
}}

// onEach runs a test with each agent.
func onEach(t *testing.T, test func(*testing.T, *rig)) {
	for _, d := range []driver{claude, codex, gemini} {
		t.Run(d.name, func(t *testing.T) { test(t, newRig(t, d)) })
	}
}

// A rig is a small project that is set up for one agent, and a home for that agent.
type rig struct {
	driver
	t         *testing.T
	dir, home string
	env       []string
	// flags are given to the agent besides its usual ones.
	flags []string
}

const logLine = "worker 4 gave up after 1500 retries"

func newRig(t *testing.T, d driver) *rig {
	path := []string{os.Getenv(binVariable)}
	for _, program := range []string{d.name, "node", "git"} {
		found, err := exec.LookPath(program)
		need.Found(t, program, err)
		path = append(path, filepath.Dir(found))
	}
	r := &rig{driver: d, t: t, dir: t.TempDir(), home: t.TempDir()}
	r.env = []string{
		"HOME=" + r.home, "TMPDIR=" + t.TempDir(),
		"PATH=" + strings.Join(append(path, "/usr/bin", "/bin"), ":"),
	}
	r.write("worker.log", "starting\n"+logLine+"\n")
	r.write("src/sum.js", "exports.sum = (a, b) => a - b\n")
	r.write("sum.test.js", `require("node:test")("adds", () => require("node:assert").equal(require("./src/sum").sum(1, 2), 3))`+"\n")
	r.succeeds("git", "init", "-q")
	r.succeeds("sayswho", "init", "--agent", d.name)
	return r
}

// write makes a file, whose path is absolute or from the project.
func (r *rig) write(path, text string) {
	r.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.dir, path)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		r.t.Fatal(err)
	}
}

// An outcome is how a program ended.
type outcome struct {
	stdout, stderr string
	status         int
}

func (r *rig) run(args ...string) outcome {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), 3*time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	// env looks for the program on the rig's PATH, where exec would look on ours.
	cmd := exec.CommandContext(ctx, "env", args...)
	cmd.Dir = r.dir
	cmd.Env = r.env
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = 5 * time.Second
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		r.t.Fatalf("%s: %v\n%s", args[0], err, &stderr)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (r *rig) succeeds(args ...string) outcome {
	r.t.Helper()
	o := r.run(args...)
	if o.status != 0 {
		r.t.Fatalf("%v: %+v", args, o)
	}
	return o
}

// play runs the agent to its end. It returns that, and what the model was shown in each turn.
func (r *rig) play(script ...step) (outcome, []request) {
	r.t.Helper()
	m := &model{script: script, write: r.reply}
	server := httptest.NewServer(m)
	defer server.Close()
	args := append([]string{r.name}, r.flags...)
	args = append(args, r.point(r, server.URL)...)
	o := r.succeeds(append(args, "Find out what is wrong.")...)
	server.Close()
	if len(m.requests) < len(script) {
		r.t.Fatalf("the agent stopped after %d of %d steps: %+v\n%s", len(m.requests), len(script), o, r.run("sayswho", "audit").stdout)
	}
	return o, m.requests
}

// decode runs sayswho with --json, whatever its exit status.
func (r *rig) decode(into any, args ...string) {
	r.t.Helper()
	o := r.run(append([]string{"sayswho", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(o.stdout), into); err != nil {
		r.t.Fatalf("%v: %v: %+v", args, err, o)
	}
}

// A judged is an answer as audit and replay print it.
type judged struct {
	Verdict  gate.Verdict
	Verifier gate.VerifierEvaluation `json:"verifier_evaluation"`
}

// gist returns for each answer the code of its first rejection, or else its verdict.
func gist(answers []judged) string {
	var words []string
	for _, a := range answers {
		word := string(a.Verdict)
		for _, b := range a.Verifier.Gatekeeper.Bindings {
			if b.Severity == "reject" {
				word = string(b.Code)
				break
			}
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// audited checks the gist of what the hook judged.
func (r *rig) audited(want string) {
	r.t.Helper()
	var audit struct{ Evaluations []judged }
	r.decode(&audit, "audit")
	if got := gist(audit.Evaluations); got != want {
		r.t.Errorf("the audit has %q, want %q: %+v", got, want, audit)
	}
}

// replayed checks the gist of the one run that replay must find by itself.
func (r *rig) replayed(want string) {
	r.t.Helper()
	var report struct{ Sessions []struct{ Answers []judged } }
	r.decode(&report, "replay")
	if len(report.Sessions) != 1 || gist(report.Sessions[0].Answers) != want {
		r.t.Errorf("replay has %+v, want %q", report, want)
	}
}

// judged checks that the hook and a replay agree on a gist.
func (r *rig) judged(want string) {
	r.t.Helper()
	r.audited(want)
	r.replayed(want)
}
