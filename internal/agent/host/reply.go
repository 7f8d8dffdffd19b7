package host

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// A Reply is what a hook has to say. The zero value says nothing.
type Reply struct {
	// Context is for the model, Warning for the user.
	Context, Warning string
	// SendBack is why the answer must be written again.
	SendBack string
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
