package host

import (
	"bytes"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
)

func codexTranscripts() Transcripts {
	return Transcripts{
		Folder:   ".codex",
		Variable: "CODEX_HOME",
		Patterns: []string{"sessions/*/*/*/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl"},
		IsOf:     beganIn("payload", "cwd"),
		Parent:   func(_ string, first *rawjson.Value) string { return codexParent(first.Get("payload")) },
		reader:   func() transcript.Reader { return &rollout{accounts: map[string]*rawjson.Value{}} },
	}
}

// codexParent returns the session to which a subagent belongs, given what its log says of it.
func codexParent(meta *rawjson.Value) string {
	if meta.Str("parent_thread_id") == "" {
		return ""
	}
	return meta.First("session_id", "parent_thread_id").Str()
}

// A rollout reads Codex's log, which tells of a call twice: as the model saw it, and in
// an account of its own that says how it ended.
type rollout struct {
	// accounts has those that came before their call's result, by the call's id.
	accounts map[string]*rawjson.Value
}

func (r *rollout) Read(b *transcript.Builder, row *rawjson.Value) bool {
	payload := row.Get("payload")
	if row.Str("type") == "" || payload.Kind() != '{' {
		return codexEvent(b, row)
	}
	b.Time = timeOf(row)
	switch row.Str("type") {
	case "session_meta":
		if session := payload.First("session_id", "id").Str(); session != b.Run().Session {
			b.EndRun()
			b.Run().Session = session
			b.Run().Dir = payload.Str("cwd")
			b.Run().Subagent = payload.Get("source", "subagent") != nil
		}
	case "response_item":
		r.item(b, payload)
	case "compacted":
		b.Context(payload, "", payload.Str("message"))
	case "event_msg":
		r.event(b, payload)
	}
	return true
}

func (r *rollout) item(b *transcript.Builder, item *rawjson.Value) {
	if item.Str("role") == "developer" {
		b.Context(item, "", transcript.Words(item.Get("content")))
		return
	}
	if transcript.Message(b, item) {
		return
	}
	transcript.Item(b, item)
	id := item.Str("call_id")
	c := b.Ended(id)
	if c == nil || !strings.HasSuffix(item.Str("type"), "_output") {
		return
	}
	output := item.Get("output")
	if texts, ok := call.Blocks(output); ok && len(texts) > 1 && isCodexHeader(texts[0]) {
		c.Result = call.Join(texts[1:])
	}
	failed := false
	c.Result, failed = codexOutput(c.Result)
	c.Failed = c.Failed || failed
	codexAmend(c, r.accounts[id])
	delete(r.accounts, id)
}

func (r *rollout) event(b *transcript.Builder, event *rawjson.Value) {
	switch event.Str("type") {
	case "task_complete":
		b.EndTurn()
	case "turn_aborted":
		b.Unsay()
	case "item_completed":
		account := event.Get("item")
		id := account.Str("id")
		if b.Waits(id) {
			r.accounts[id] = account
		} else if c := b.Ended(id); c != nil {
			if strings.HasPrefix(c.Result, codexRunning) && account.First("exit_code") != nil {
				// The model was shown the rest as it polled.
				c.Result = codexStatus(account.Get("exit_code").Text(), account.Str("aggregated_output"))
			}
			codexAmend(c, account)
		}
	}
}

// codexAmend learns from the account of a call, which may be nil, whether that failed.
func codexAmend(c *call.Call, account *rawjson.Value) {
	c.Failed = c.Failed || account.Str("status") == "failed" ||
		call.Nonzero(account.Get("exit_code")) || account.True("result", "isError")
	if result := account.Get("result"); result.Kind() == '{' {
		c.Result = call.MCP(result, true)
	}
}

const (
	codexExited  = "Process exited with code "
	codexRunning = "Process running with session ID "
)

func isCodexHeader(text string) bool {
	return len(text) <= 400 && strings.Contains(text, "Wall time") && strings.HasSuffix(strings.TrimSpace(text), "\nOutput:")
}

// codexOutput returns a result without the header of times and sizes. The line that
// says how the command stands is kept, so that it can be cited.
func codexOutput(result string) (output string, failed bool) {
	old, _ := rawjson.Parse([]byte(result))
	if code := old.Get("metadata", "exit_code"); code != nil && old.Get("output") != nil {
		return old.Str("output"), call.Nonzero(code)
	}
	header, output, _ := strings.Cut(result, "\nOutput:\n")
	if header == result || !isCodexHeader(header+"\nOutput:") {
		return result, false
	}
	for line := range strings.SplitSeq(header, "\n") {
		if code, ok := strings.CutPrefix(line, codexExited); ok {
			return codexStatus(code, output), code != "0"
		}
		if code, ok := strings.CutPrefix(line, "Exit code: "); ok && code != "0" {
			return line + "\n" + output, true
		}
		if strings.HasPrefix(line, codexRunning) {
			return line + "\n" + output, false
		}
	}
	return output, false
}

// codexStatus puts the exit code before a command's output, as the model saw it. JSON
// from a command that went well stays alone, and so keeps its paths.
func codexStatus(code, output string) string {
	data, _ := rawjson.Parse([]byte(output))
	if code == "0" && (data.Kind() == '{' || data.Kind() == '[') {
		return output
	}
	return codexExited + code + "\n" + output
}

// codexComplete gives a command what the hook's payload lacks: its exit code, and what
// it printed before the last poll. It reports whether the end of the log has that.
func codexComplete(e *Event, log []byte) bool {
	var account *rawjson.Value
	polled := false
	id := []byte(rawjson.Quote(e.Call.ID))
	for line := range bytes.Lines(log) {
		if !bytes.Contains(line, id) {
			continue
		}
		row, _ := rawjson.Parse(line)
		switch payload := row.Get("payload"); payload.Str("type") {
		case "function_call": // an id may be used again
			account = nil
			polled = false
		case "function_call_output":
			polled = strings.Contains(payload.Str("output"), codexRunning)
		case "item_completed":
			account = payload.Get("item")
		}
	}
	code := account.First("exit_code")
	if code == nil {
		return false
	}
	output := e.Shown
	if whole := account.Str("aggregated_output"); polled && whole != "" {
		output = whole
	}
	e.Call.Result = codexStatus(code.Text(), output)
	e.Call.Failed = call.Nonzero(code)
	e.Shown = output
	return true
}
