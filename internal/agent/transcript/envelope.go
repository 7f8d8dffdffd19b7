package transcript

import (
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// envelopes are the keys under which a request, a response or a log holds what we read.
const envelopes = "request body inputBodyJson messages input contents history traj trajectory conversation " + geminiHistory +
	" response outputBodyJson output items data choices candidates message content values"

// conversations are the envelopes that hold a run from its start.
const conversations = "messages contents history traj trajectory conversation " + geminiHistory

// geminiHistory is the only place where Gemini's SDKs tell of the calls that they ran themselves.
const geminiHistory = "automaticFunctionCallingHistory automatic_function_calling_history"

// value gives v to the reader that knows it, or else looks inside it.
func (b *Builder) value(v *rawjson.Value) {
	if v.Kind() != '{' && v.Kind() != '[' {
		return
	}
	if continues(v) {
		defer b.inPart()()
	}
	if isFinalReply(v) {
		defer b.inReply()()
	}
	for i, r := range b.readers {
		b.format = b.file.formats[i].Name
		if r.Read(b, v) {
			return
		}
	}
	switch {
	case v.Kind() == '[':
		b.mayEnd = b.mayEnd || v.Name == ""
		for _, item := range v.Items() {
			b.value(item)
		}
	case v.Str("type") != "" && v.Get("messages") == nil:
	case !b.envelope(v, envelopes):
		b.runsIn(v)
	}
}

// continues reports whether a request or a response follows turns that the provider holds.
func continues(v *rawjson.Value) bool {
	conversation := v.Get("conversation")
	return v.First("previous_response_id", "previous_interaction_id") != nil || conversation.Kind() == '"' || conversation.Get("id") != nil
}

// inPart notes that the provider holds earlier turns of the run. The note is made again
// by the function that it returns, since a prompt may have begun another run meanwhile.
func (b *Builder) inPart() func() {
	note := func() { b.library.partial = true }
	note()
	return note
}

// isFinalReply reports whether a provider says of a response, or of one of its choices, that the model is done.
func isFinalReply(v *rawjson.Value) bool {
	reason := strings.ToLower(v.First("finish_reason", "finishReason", "stop_reason", "stopReason").Str())
	return reason == "stop" || reason == "end_turn" || reason == "complete" || v.Str("object") == "response"
}

// inReply keeps the words of one final reply from replacing those of the one before, as in a
// file of responses with no prompts between them. The function that it returns notes the
// words of this one. They are not yet made an answer, since their sources may follow.
func (b *Builder) inReply() func() {
	if b.said == b.replied {
		b.EndTurn()
	}
	return func() { b.replied = b.said }
}

// envelope reads what v has under some keys, and reports whether it has any.
func (b *Builder) envelope(v *rawjson.Value, keys string) (found bool) {
	if session := v.First("session_id", "thread_id", "conversation_id").Str(); session != "" && v.Get("messages") != nil {
		if session != b.run.Session {
			b.EndRun()
		}
		defer func(outer string) { b.session = outer }(b.session)
		b.session = session
	}
	for key := range strings.FieldsSeq(keys) {
		if key == "input" && v.Get("model") != nil && v.Str(key) != "" {
			b.mayEnd = b.mayEnd || !continues(v)
			b.Prompt(v, v.Str(key))
			found = true
		}
		if inner := v.Get(key); inner.Kind() == '{' || inner.Kind() == '[' {
			b.mayEnd = b.mayEnd || slices.Contains(strings.Fields(conversations), key) && inner.Kind() == '['
			b.mayEnd = b.mayEnd || key == "input" && !continues(v)
			b.value(inner)
			found = true
		}
		if key == "response" && found && v.Str(key) != "" { // a log may keep only the words of the reply
			b.Say(v.Get(key), "", v.Str(key))
		}
	}
	return found
}

// runsIn reads an object that keeps its runs under names of its own, such as those of tasks.
func (b *Builder) runsIn(v *rawjson.Value) {
	for _, member := range v.Items() {
		if holdsRun(member, 2) {
			b.mayEnd = true
			b.value(member)
		}
	}
}

// holdsRun reports whether v is a conversation, or has one first within some depth.
func holdsRun(v *rawjson.Value, depth int) bool {
	items := v.Items()
	switch {
	case len(items) == 0:
		return false
	case v.First("messages", "contents", "traj", "trajectory", "answer") != nil:
		return true
	case v.Kind() == '[' && items[0].Get("role") != nil:
		return true
	}
	return depth > 0 && holdsRun(items[0], depth-1)
}
