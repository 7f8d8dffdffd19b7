package agent

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/agent/settings"
	"github.com/sayswho-dev/sayswho/internal/api"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// Status is how a check came out.
type Status string

// The statuses. Only Fail means that something does not work.
const (
	OK   Status = "ok"
	Warn Status = "warn"
	Fail Status = "fail"
)

// A Check is one thing that the loop needs.
type Check struct {
	Name    string `json:"name"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitzero"`
}

// Doctor checks the loop for an agent that starts in dir: for the hosts given, or else for
// those that are set up. It never runs a command that the project's files name.
func Doctor(ctx context.Context, p *project.Project, dir string, hosts []*host.Host) []Check {
	var checks []Check
	for _, h := range host.All() {
		asked := slices.Contains(hosts, h)
		if c, present := checkStart(p.Root(), dir, h); asked || present && len(hosts) == 0 {
			checks = append(checks, c...)
		}
	}
	if len(checks) == 0 {
		checks = append(checks, Check{"agent", Fail, "no agent is set up in " + p.Root(), "run: " + SetupCommand()})
	} else {
		checks = append(checks, checkStore(ctx, p))
	}
	if p.VerifierAwaitsLeave() {
		checks = append(checks, Check{"verifier", Warn, UnallowedVerifier, AllowHint(p)})
	}
	if _, err := exec.LookPath("git"); err != nil {
		checks = append(checks, Check{"git", Warn, "git is not on the PATH, so citations of commits cannot be checked", "install git"})
	}
	return append(checks,
		trial(ctx, "hook", "a trial call was recorded, a false quote of it sent back, and a true one passed", tryHook),
		trial(ctx, "mcp", "the MCP server starts, and has the gate tool", tryServer))
}

// UnallowedVerifier is what the user is told of a verifier that awaits their leave.
const UnallowedVerifier = "the settings name a verifier that you have not allowed, so no answer can pass"

// AllowHint tells the user how to allow it.
func AllowHint(p *project.Project) string {
	return "to send it answers, excerpts and any key, run: sayswho allow " + wording.ShellWord(p.Verifier().URL)
}

// checkStart is checkHost for an agent that starts in dir, where it may not see the settings
// of the root.
func checkStart(root, dir string, h *host.Host) (checks []Check, present bool) {
	checks, present = checkHost(root, h)
	dir, _ = filepath.EvalSymlinks(dir)
	below, err := filepath.Rel(root, dir)
	if !h.Settings.OnlyAtRoot || err != nil || below == "." || !filepath.IsLocal(below) {
		return checks, present
	}
	if here, _ := checkHost(dir, h); here[0].Status == OK {
		// Its servers may be set up in either place.
		if here[len(here)-1].Status != OK {
			here = append(here[:1], checks[1:]...)
		}
		return here, true
	}
	if checks[0].Status == OK {
		checks[0].Status = Fail
		checks[0].Message = fmt.Sprintf("started in %s, %s runs no hook: it does not read %s from a folder above", below, h.Title, h.Settings.Hooks)
		checks[0].Hint = "start it in " + root + ", or run here: sayswho init --agent " + h.Name + " --root ."
	}
	return checks, present
}

func checkHost(root string, h *host.Host) (checks []Check, present bool) {
	repair := "run: sayswho init --agent " + h.Name
	for _, file := range h.Settings.Files() {
		state, err := inspect(h, root, file)
		if home, _ := os.UserHomeDir(); err == nil && len(state.Programs) == 0 && home != "" {
			if users, err := inspect(h, home, file); err == nil && len(users.Programs) > 0 {
				state, file = users, "~/"+file
			}
		}
		present = present || err != nil || len(state.Programs) > 0
		c := Check{Name: h.Name, Status: Fail}
		absent := slices.IndexFunc(state.Programs, func(program string) bool {
			_, err := exec.LookPath(os.ExpandEnv(program))
			return err != nil
		})
		switch {
		case err != nil:
			c.Message, c.Hint = fmt.Sprintf("cannot read %s: %v", file, err), "mend the file, then "+repair
		case len(state.Missing) > 0:
			c.Message, c.Hint = file+" lacks "+strings.Join(state.Missing, ", "), repair
		case state.Disabled != "":
			c.Message, c.Hint = state.Disabled+" in "+file+" turns hooks off", "remove that setting"
		case absent >= 0:
			c.Message, c.Hint = file+" starts "+state.Programs[absent]+", which is not found", "put sayswho on the PATH, or "+repair+" --remove, and again without"
		default:
			c.Status, c.Message = OK, file+" is set up"
		}
		checks = append(checks, c)
	}
	return checks, present
}

func inspect(h *host.Host, dir, file string) (settings.State, error) {
	_, text, err := readSettings(filepath.Join(dir, file))
	if err != nil {
		return settings.State{}, err
	}
	return settings.Inspect(h, file, text, Program())
}

func checkStore(ctx context.Context, p *project.Project) Check {
	ctx, cancel := patient(ctx, 0)
	defer cancel()
	var recent []gate.Invocation
	g, err := p.Gate(ctx)
	if err == nil {
		defer g.Close()
		if err = g.Ready(ctx); err == nil {
			recent, err = g.Invocations(ctx, gatekeeper.Filter{Limit: 200})
		}
	}
	if e, ok := errors.AsType[*api.Error](err); ok && e.Code == "forbidden" {
		return Check{"store", OK, "the server takes the token, which may not read when a hook last recorded a call", ""}
	}
	if err != nil {
		return Check{"store", Fail, err.Error(), "SAYSWHO_STORE names another store"}
	}
	for _, v := range slices.Backward(recent) {
		if v.Origin == gate.FromHook {
			return Check{"store", OK, "it can be written to, and a hook last recorded a call at " + v.Time.Local().Format(time.DateTime), ""}
		}
	}
	hints := append([]string{"start a new session of the agent"}, host.Caveats()...)
	return Check{"store", Warn, "it can be written to, but has no recent call from a hook", strings.Join(hints, "; ")}
}

// trial runs this program as a host would, in an empty project.
func trial(ctx context.Context, name, success string, try func(self func(command string) *exec.Cmd) error) Check {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	self, lost := os.Executable()
	dir, err := os.MkdirTemp("", "sayswho-doctor-")
	if err = cmp.Or(err, lost); err == nil {
		defer os.RemoveAll(dir)
		err = try(func(command string) *exec.Cmd {
			cmd := exec.CommandContext(ctx, self, "--root", dir, command)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "SAYSWHO_STORE=", "SAYSWHO_SESSION=")
			return cmd
		})
	}
	if err != nil {
		return Check{name, Fail, "a trial failed: " + err.Error(), ""}
	}
	return Check{name, OK, success, ""}
}

func tryHook(self func(string) *exec.Cmd) error {
	send := func(fields string) string {
		cmd := self("hook")
		cmd.Stdin = strings.NewReader(`{"session_id":"doctor",` + fields + `}`)
		out, err := cmd.Output()
		if err != nil {
			return err.Error()
		}
		return string(bytes.TrimSpace(out))
	}
	reply := send(`"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":"the request timed out after 30000ms"`)
	ids := result.ReceiptIDs(reply)
	if len(ids) == 0 {
		return errors.New("a call got no receipt: " + reply)
	}
	stop := func(figure string) string {
		return send(`"hook_event_name":"Stop","last_assistant_message":` + rawjson.Quote("> timed out after "+figure+"\n> --- `"+ids[0]+"` `$`"))
	}
	if reply := stop("3000ms"); !strings.Contains(reply, sentBack) {
		return errors.New("a false quote was not sent back: " + reply)
	}
	if reply := stop("30000ms"); reply != "" {
		return errors.New("a true quote did not pass: " + reply)
	}
	return nil
}

func tryServer(self func(string) *exec.Cmd) error {
	cmd := self("mcp")
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	defer func() {
		in.Close()
		_ = cmd.Wait()
	}()
	fmt.Fprintln(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"doctor","version":"1"}}}`)
	for replies := bufio.NewReader(out); ; {
		line, err := replies.ReadBytes('\n')
		if err != nil {
			return errors.New("the server ended before it listed its tools")
		}
		switch reply, _ := rawjson.Parse(line); reply.Get("id").Text() {
		case "1":
			fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"+`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
		case "2":
			if slices.ContainsFunc(reply.Get("result", "tools").Array(), func(tool *rawjson.Value) bool { return tool.Str("name") == "gate" }) {
				return nil
			}
			return errors.New("the server has no gate tool")
		}
	}
}
