package main

import (
	"bufio"
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// agentResult is 4 KB of log rows, as JSON.
func agentResult() string {
	var rows []string
	for size := 0; size < 4*kb; size += len(rows[len(rows)-1]) {
		rows = append(rows, fmt.Sprintf(`{"time":"09:00:%02d","level":"ERROR","service":"cart","message":"request %d timed out after 30000ms"}`, len(rows), size))
	}
	return `{"logs":[` + strings.Join(rows, ",") + `]}`
}

func runAgent(b *bench, dir string) error {
	err := b.runAll(git(dir, "init", "-q"), git(dir, "-c", "user.name=Bench", "-c", "user.email=bench@example.org", "commit", "-q", "--allow-empty", "-m", "start"))
	if err != nil {
		return err
	}
	if !installed("sh") {
		return skip("it needs sh")
	}
	for _, part := range []func(*bench, string) error{sizeToolList, timeHook, timeProxy, runPeers} {
		if err := part(b, dir); err != nil {
			return err
		}
	}
	return nil
}

// sizeToolList measures what a host sends its model with every request.
func sizeToolList(b *bench, dir string) error {
	const requests = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`
	sizes := map[string]int{}
	for _, choice := range []string{"needed", "all"} {
		var replies bytes.Buffer
		if _, err := b.sayswho(dir, "mcp", "--tools", choice).run(b.env, strings.NewReader(requests), &replies); err != nil {
			return err
		}
		_, list, _ := strings.Cut(strings.TrimSpace(replies.String()), "\n")
		if !strings.Contains(list, `"name":"gate"`) {
			return fmt.Errorf("the list of tools lacks gate: %s", &replies)
		}
		sizes[choice] = utf8.RuneCountInString(list)
	}
	value := fmt.Sprintf("%d (all tools: %d)", sizes["needed"], sizes["all"])
	b.figure("characters in the tool list, with no ledger", value, "under 4000", sizes["needed"] < 4000)
	return nil
}

// hookPayload has an id of its own, so that each call is a durable write.
func hookPayload(id int) []byte {
	payload, _ := json.Marshal(map[string]any{
		"session_id": "bench", "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_use_id": fmt.Sprint(id),
		"tool_input": map[string]string{"command": "logs cart"}, "tool_response": map[string]string{"stdout": agentResult()},
	})
	return payload
}

func timeHook(b *bench, dir string) error {
	env := append(slices.Clone(b.env), "CLAUDE_PROJECT_DIR="+dir)
	var walls [2][]time.Duration
	for id := range 20 * b.runs {
		for i, c := range []command{b.sayswho(dir, "hook"), git(dir, "rev-parse", "HEAD")} {
			var reply bytes.Buffer
			payload := bytes.NewReader(hookPayload(id))
			start := time.Now()
			if _, err := c.run(env, payload, &reply); err != nil {
				return err
			}
			if walls[i] = append(walls[i], time.Since(start)); i == 0 && !strings.Contains(reply.String(), "$.logs[0]") {
				return fmt.Errorf("the hook gave no receipt: %s", &reply)
			}
		}
	}
	b.ratio("hook with a 4 KB result, to git rev-parse HEAD", &job{cost: cost{Wall: median(walls[0])}}, &job{cost: cost{Wall: median(walls[1])}}, 8)

	hook := jobOf(command{Dir: dir, Args: []string{"sh", "-c", `exec "$0" --root . hook <payload.json`, b.binary}})
	if err := os.WriteFile(filepath.Join(dir, "payload.json"), hookPayload(-1), 0o644); err != nil {
		return err
	}
	if err := b.measure(hook); err != nil {
		return err
	}
	b.memory("its peak memory", hook, 40*mb)
	return nil
}

func timeProxy(b *bench, dir string) error {
	reply, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "result": map[string]any{"content": []any{map[string]string{"type": "text", "text": agentResult()}}}})
	if err != nil {
		return err
	}
	server := []string{"sh", "-c", `while read -r call; do printf '%s\n' "$0"; done`, string(reply)}
	direct, err := b.timeCalls(dir, server, "logs")
	if err != nil {
		return err
	}
	proxied, err := b.timeCalls(dir, append([]string{b.binary, "proxy", "--"}, server...), "sayswho: inv_")
	if err != nil {
		return err
	}
	b.info("added by the proxy to a call with a 4 KB result", fmt.Sprintf("%.2f ms (direct: %.2f ms)", (proxied-direct).Seconds()*1000, direct.Seconds()*1000))
	return nil
}

// timeCalls returns the median time of a call to a server, whose replies must have want.
func (b *bench) timeCalls(dir string, server []string, want string) (time.Duration, error) {
	cmd := exec.Command(server[0], server[1:]...)
	cmd.Dir, cmd.Env = dir, b.env
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return 0, err
	}
	defer func() { _, _ = in.Close(), cmd.Wait() }()
	var times []time.Duration
	for replies := bufio.NewReader(out); len(times) < 100*b.runs; {
		start := time.Now()
		_, _ = io.WriteString(in, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"logs"}}`+"\n")
		reply, _ := replies.ReadString('\n')
		if times = append(times, time.Since(start)); !strings.Contains(reply, want) {
			return 0, fmt.Errorf("a reply lacks %q: %.200s", want, reply)
		}
	}
	return median(times), nil
}

//go:embed agent_peers.mjs
var peersScript string

// runPeers has the official TypeScript client talk to the reference servers, with
// and without the proxy.
func runPeers(b *bench, dir string) error {
	packages := os.Getenv("MCP_PACKAGES")
	if packages == "" || !installed("node") {
		return skip("the reference servers need node, and MCP_PACKAGES naming a folder where npm has installed @modelcontextprotocol/sdk, server-everything and server-filesystem")
	}
	packages, err := filepath.Abs(packages)
	if err != nil {
		return err
	}
	out, err := b.output(command{Dir: dir, Args: []string{"node", "--input-type=module", "-e", peersScript, packages, b.binary}})
	if err != nil {
		return err
	}
	var servers []struct {
		Name                string
		Steps, Calls        int
		Differ, Unreceipted []string
	}
	if err := json.Unmarshal(out, &servers); err != nil {
		return err
	}
	for _, s := range servers {
		b.atLeast(s.Name+": same replies, receipts aside", s.Steps-len(s.Differ), s.Steps, s.Steps)
		b.list(s.Differ)
		b.atLeast(s.Name+": tool results with a receipt", s.Calls-len(s.Unreceipted), s.Calls, s.Calls)
		b.list(s.Unreceipted)
	}
	return nil
}
