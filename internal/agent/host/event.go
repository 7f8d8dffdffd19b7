package host

import (
	"errors"
	"slices"
	"strings"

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
	// Complete, if it is set, gives the call what the payload lacks from the end of the
	// Transcript. It reports whether that was there.
	Complete func(e *Event, log []byte) bool
	// reword is set if the host would drop a reply's context. It returns the result that
	// must be put in place of the tool's, with the context in it.
	reword func(context string) string
	// Escapes says that < and > in a reply's context reach the model as entities.
	Escapes bool

	// Prompt is what the user wrote, if the payload has it.
	Prompt string

	// Answer is set for Stop, unless NoAnswer says that the host left it out.
	Answer   string
	NoAnswer bool
	// ByTool says that the answer is in a call that is about to be made. The host does not
	// say whether that is a retry.
	ByTool bool
	// Retry says that a hook has sent an answer of this turn back.
	Retry bool
	// Cumulative says that on a retry Answer begins with the earlier answers.
	Cumulative bool
}

// hooks is how a host speaks to a hook.
type hooks struct {
	events []eventType
	keys   payloadKeys
	// escaping is a key that only this host's payloads have, if it Escapes.
	escaping string
	// result reads a tool's result, and reports whether it is in a wrapping of this host's.
	result func(e *Event, payload, response *rawjson.Value) bool
	// reply writes the reply to the named event.
	reply func(r Reply, event string) string
}

// An eventType is one of a host's events that sayswho understands.
type eventType struct {
	name string
	kind Kind
	// cumulative is as in Event.
	cumulative bool
	// optional says that init sets up no hook for it.
	optional bool
	// tool, if it is set, is the one tool before whose calls the event is wanted.
	tool string
}

// payloadKeys says where a payload has each thing. Each string lists keys, parted
// by spaces, and the first that is there counts.
type payloadKeys struct {
	event, session, agent, dir, transcript string
	callID, tool, args, response           string
	prompt, answer, retry                  string
}

// usualKeys are those of Claude Code, which other hosts have followed.
func usualKeys() payloadKeys {
	return payloadKeys{
		event: "hook_event_name", session: "session_id", agent: "agent_id", dir: "cwd", transcript: "transcript_path",
		callID: "tool_use_id timestamp", tool: "tool_name", args: "tool_input", response: "tool_response",
		prompt: "prompt", answer: "last_assistant_message", retry: "stop_hook_active",
	}
}

// Events returns the names of the events for which a hook is set up.
func (h *Host) Events() []string {
	var names []string
	for _, t := range h.hooks.events {
		if !t.optional && t.tool == "" {
			names = append(names, t.name)
		}
	}
	return names
}

// AnswerEvent returns the event before a call of the tool through which the host takes an
// answer, and that tool. They are empty if it has none.
func (h *Host) AnswerEvent() (event, tool string) {
	for _, t := range h.hooks.events {
		if t.tool != "" {
			return t.name, t.tool
		}
	}
	return "", ""
}

func (h *Host) eventType(name string) (eventType, bool) {
	i := slices.IndexFunc(h.hooks.events, func(t eventType) bool { return t.name == name })
	if i < 0 {
		return eventType{}, false
	}
	return h.hooks.events[i], true
}

// ParseEvent reads a payload. An event that is not known is of kind Other.
//
// A payload does not say whose it is. Hosts that have an event of the same name
// send it alike, but for how each wraps a tool's result.
func ParseEvent(payload []byte) (Event, error) {
	v, err := rawjson.Parse(payload)
	if err != nil {
		return Event{}, err
	}
	for _, h := range All() {
		if t, ok := h.eventType(member(v, h.hooks.keys.event).Str()); ok {
			return h.hooks.keys.read(v, t)
		}
	}
	name := v.Str(usualKeys().event)
	if name == "" {
		return Event{}, errors.New("it has no " + usualKeys().event)
	}
	return Event{Name: name}, nil
}

func (k payloadKeys) read(v *rawjson.Value, t eventType) (Event, error) {
	e := Event{
		Kind:       t.kind,
		Name:       t.name,
		Session:    member(v, k.session).Str(),
		Agent:      member(v, k.agent).Str(),
		Dir:        member(v, k.dir).Str(),
		Transcript: member(v, k.transcript).Str(),
		Prompt:     member(v, k.prompt).Str(),
		Retry:      member(v, k.retry).True(),
		Cumulative: t.cumulative,
		Escapes:    slices.ContainsFunc(All(), func(h *Host) bool { return member(v, h.hooks.escaping) != nil }),
	}
	switch {
	case t.tool != "":
		e.Answer, e.ByTool = AnswerIn(member(v, k.tool).Str(), call.Args(member(v, k.args)))
		e.Answer = strings.TrimSpace(e.Answer)
		if !e.ByTool {
			e.Kind = Other
		}
	case t.kind == Tool:
		e.Call = call.Call{
			Session: e.Session,
			ID:      member(v, k.callID).Text(),
			Tool:    member(v, k.tool).Str(),
			Args:    call.Args(member(v, k.args)),
		}
		if e.Call.Tool == "" {
			return e, errors.New("it has no " + k.tool)
		}
		e.readResult(v, member(v, k.response))
	case t.kind == Stop:
		answer := member(v, k.answer)
		e.Answer = answer.Text()
		e.NoAnswer = answer == nil
	}
	return e, nil
}

func (e *Event) readResult(payload, response *rawjson.Value) {
	for _, h := range All() {
		if _, sends := h.eventType(e.Name); sends && h.hooks.result(e, payload, response) {
			return
		}
	}
	texts, isBlocks := call.Blocks(response)
	switch {
	case response == nil:
		e.Call.Uncaptured = true
	case isBlocks:
		e.setResult(texts...)
	default:
		e.setResult(response.Text())
	}
}

func (e *Event) setResult(texts ...string) {
	e.Call.Result = call.Join(texts)
	e.Shown = call.Lines(texts...)
}
