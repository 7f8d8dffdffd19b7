// Package hook reads what Claude Code, Codex and Gemini CLI send to a hook, and
// writes what each takes in reply.
package hook

import (
	"errors"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// A Kind is a moment in an agent's loop, whatever its host calls it.
type Kind int

// The kinds of event.
const (
	Other Kind = iota
	Start
	Prompt
	Tool
	Stop
)

// An Event is one payload.
type Event struct {
	Kind Kind
	// Name is the host's name for the event.
	Name string
	// Agent is set inside a subagent, which shares its parent's Session.
	Session, Agent  string
	Dir, Transcript string

	// Call is set for Tool. Its ID tells a second delivery from a second call.
	Call call.Call
	// Shown is the text of the result as the model saw it.
	Shown string

	// Prompt is what the user wrote, if the payload has it.
	Prompt string

	// Answer is set for Stop, unless NoAnswer says that the host left it out.
	Answer   string
	NoAnswer bool
	// Retry says that a hook has sent an answer of this turn back.
	Retry bool
	// Cumulative says that on a retry Answer begins with the earlier answers.
	Cumulative bool
}

// Parse reads a payload. An event that is not known is of kind Other.
func Parse(payload []byte) (Event, error) {
	v, err := rawjson.Parse(payload)
	if err != nil {
		return Event{}, err
	}
	e := Event{
		Name: v.Str("hook_event_name"), Session: v.Str("session_id"), Agent: v.Str("agent_id"),
		Dir: v.Str("cwd"), Transcript: v.Str("transcript_path"), Prompt: v.Str("prompt"), Retry: v.True("stop_hook_active"),
	}
	// PostToolBatch is left out: it repeats calls, cut shorter and with no sign of failure.
	switch e.Name {
	case "":
		return e, errors.New("it has no hook_event_name")
	case "SessionStart", "SubagentStart":
		e.Kind = Start
	case "UserPromptSubmit", "BeforeAgent":
		e.Kind = Prompt
	case "PostToolUse", "PostToolUseFailure", "AfterTool":
		e.Kind = Tool
		return e, e.readCall(v)
	case "Stop", "SubagentStop", "AfterAgent":
		answer := v.First("last_assistant_message", "prompt_response")
		e.Kind, e.Answer, e.Cumulative = Stop, answer.Text(), e.Name == "AfterAgent"
		e.NoAnswer = answer == nil
	}
	return e, nil
}
