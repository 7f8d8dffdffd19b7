package host

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// A Reply is what a hook has to say. The zero value says nothing.
type Reply struct {
	// Context is for the model, Warning for the user.
	Context, Warning string
	// SendBack is why the answer must be written again, or after a call, what the model
	// is shown as its error.
	SendBack string
}

// Tell returns the reply that shows the model some words about the event.
func (e *Event) Tell(context string) Reply {
	if e.reword != nil && context != "" {
		return Reply{Context: context, SendBack: e.reword(context)}
	}
	return Reply{Context: context}
}

// Encode returns the reply to the named event, as the host that sent it takes it.
func (r Reply) Encode(event string) string {
	for _, h := range All() {
		if _, sends := h.eventType(event); sends {
			return h.hooks.reply(r, event)
		}
	}
	return usualReply(r, event)
}

// usualReply is a line of JSON. It has no key that is not needed, since Codex
// refuses any that the event does not take.
func usualReply(r Reply, event string) string {
	var fields []string
	if r.SendBack != "" {
		fields = append(fields, `"decision":"block","reason":`+rawjson.Quote(r.SendBack))
	}
	if r.Context != "" {
		fields = append(fields, `"hookSpecificOutput":{"hookEventName":`+rawjson.Quote(event)+`,"additionalContext":`+rawjson.Quote(r.Context)+`}`)
	}
	if r.Warning != "" {
		fields = append(fields, `"systemMessage":`+rawjson.Quote(r.Warning))
	}
	if fields == nil {
		return ""
	}
	return "{" + strings.Join(fields, ",") + "}\n"
}
