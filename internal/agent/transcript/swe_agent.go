package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/shell"
)

// sweAgent reads a trajectory of SWE-agent. Its history has the same steps, with
// demonstrations added and old results cut.
func sweAgent(b *Builder, v *rawjson.Value) bool {
	steps := v.Get("trajectory").Array()
	if len(steps) == 0 || steps[0].Get("action").Kind() != '"' || steps[0].Get("observation") == nil {
		return false
	}
	b.EndRun()
	for _, m := range v.Get("history").Array() {
		if m.True("is_demo") {
			continue
		}
		if m.Str("role") == "assistant" {
			break
		}
		if m.Str("role") == "user" {
			b.Prompt(m, Words(m.Get("content")))
		}
	}
	for i, step := range steps {
		action := strings.TrimSpace(step.Str("action"))
		if action == "" {
			continue
		}
		if verb, _, _ := strings.Cut(action, " "); i == len(steps)-1 && verb == "submit" {
			b.Say(step, "", step.Str("thought"))
			b.EndTurn()
		}
		tool, args := sweCall(action, step.Get("state"))
		b.End(step, "", tool, step.Str("observation"), false).Args = args
	}
	b.EndRun()
	return true
}

// sweCall tells the agent's own editors, which it calls like programs, from other commands.
func sweCall(action string, state *rawjson.Value) (tool, args string) {
	words := strings.Fields(action)
	edit := func(path string) (string, string) {
		return "edit_file", fmt.Sprintf(`{"path":%s,"action":%s}`, rawjson.Quote(path), rawjson.Quote(action))
	}
	switch words[0] {
	case "create":
		return edit(strings.Trim(words[len(words)-1], `'"`))
	case "edit", "insert", "append":
		if inner, err := rawjson.Parse([]byte(state.Str())); err == nil {
			state = inner
		}
		return edit(state.Str("open_file"))
	case "str_replace_editor":
		if args := editorArguments(action); args != "" {
			return words[0], args
		}
	}
	return "bash", `{"command":` + rawjson.Quote(action) + `}`
}

// editorArguments returns "str_replace_editor VERB PATH --option VALUE…" as JSON, or "".
func editorArguments(action string) string {
	script, _ := shell.Parse(action)
	if len(script.Steps) != 1 || len(script.Steps[0].Commands[0].Args) < 2 {
		return ""
	}
	words := script.Steps[0].Commands[0].Args
	members := []string{`"command":` + rawjson.Quote(words[0]), `"path":` + rawjson.Quote(words[1])}
	for rest := words[2:]; len(rest) >= 2; rest = rest[2:] {
		name := strings.TrimPrefix(rest[0], "--")
		value := rawjson.Quote(rest[1])
		if name == "view_range" && len(rest) > 2 {
			from, _ := strconv.Atoi(rest[1])
			to, _ := strconv.Atoi(rest[2])
			value = fmt.Sprintf("[%d,%d]", from, to)
			rest = rest[1:]
		}
		members = append(members, rawjson.Quote(name)+":"+value)
	}
	return "{" + strings.Join(members, ",") + "}"
}

// miniSWEAgent reads the messages of mini-swe-agent. A command is a fenced block or a tool
// call, and its result often comes as the user's words.
func miniSWEAgent(b *Builder, list *rawjson.Value) bool {
	if !slices.ContainsFunc(list.Array(), isOfMini) {
		return false
	}
	b.EndRun()
	begun := false
	submitted := false
	for _, m := range list.Array() {
		id := m.First("tool_call_id", "call_id").Str()
		text := Words(m.First("content", "output"))
		switch role := m.Str("role"); {
		case role == "system":
		case role == "assistant" || m.Get("output").Kind() == '[' && id == "":
			submitted = miniTurn(b, m)
			begun = true
		case !begun:
			b.Prompt(m, text)
		case role == "exit" && submitted:
			if last := b.latestWaiting("bash"); b.Waits(last) {
				b.End(m, last, "bash", text, false)
			}
		case b.Waits(id) && (submitted || id != "" || isOfMini(m)) && role != "exit":
			result, failed := miniResult(m, text)
			b.End(m, id, "bash", result, failed)
		default:
			b.Context(m, "", text)
		}
	}
	b.EndRun()
	return true
}

const miniCode = "<returncode>"

func isOfMini(m *rawjson.Value) bool {
	if m.Get("extra").First("actions", "returncode") != nil {
		return true
	}
	return m.Str("role") == "user" && strings.HasPrefix(Words(m.Get("content")), miniCode)
}

// miniTurn reads the model's commands, and reports whether they hand in its work. The
// words that go with those are its answer.
func miniTurn(b *Builder, m *rawjson.Value) (submits bool) {
	words := Words(m.Get("content"))
	for _, item := range m.Get("output").Array() {
		if item.Str("type") == "message" {
			words += Words(item.Get("content"))
		}
	}
	words, fenced := cutCommand(words)
	actions := m.Get("extra", "actions").Array()
	if m.Get("extra", "actions") == nil && fenced != "" {
		action, _ := rawjson.Parse([]byte(`{"command":` + rawjson.Quote(fenced) + `}`))
		actions = append(actions, action)
	}
	for _, action := range actions {
		command := action.Str("command")
		if strings.Contains(command, "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT") || strings.Contains(command, "MINI_SWE_AGENT_FINAL_OUTPUT") {
			b.Say(m, "", words)
			b.EndTurn()
			submits = true
		}
		args, _ := rawjson.Parse([]byte(`{"command":` + rawjson.Quote(command) + `}`))
		b.Begin(m, m, action.Str("tool_call_id"), "bash", args)
	}
	return submits
}

// cutCommand parts a message from its fenced command. With several, the agent runs none.
func cutCommand(text string) (words, command string) {
	for _, fence := range []string{"```mswea_bash_command", "```bash"} {
		before, rest, _ := strings.Cut(text, fence)
		command, after, closed := strings.Cut(rest, "\n```")
		if closed && !strings.Contains(after, fence) {
			return strings.TrimSpace(before + after), strings.TrimSpace(command)
		}
	}
	return text, ""
}

// miniResult returns what a command printed. The line that tells of a failure stays, so
// that it can be cited.
func miniResult(m *rawjson.Value, text string) (result string, failed bool) {
	code := m.Get("extra", "returncode").Text()
	if rest, ok := strings.CutPrefix(text, miniCode); ok {
		code, text, _ = strings.Cut(rest, "</returncode>\n")
		if inner, ok := strings.CutPrefix(text, "<output>\n"); ok {
			text = strings.TrimSuffix(strings.TrimRight(inner, "\n"), "</output>")
		}
	} else if raw := m.Get("extra", "raw_output"); raw != nil {
		text = call.Lines(raw.Str(), m.Str("extra", "exception_info"))
	}
	if cmp.Or(code, "0") == "0" {
		return text, false
	}
	return miniCode + code + "</returncode>\n" + text, true
}
