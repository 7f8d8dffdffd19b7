package agent

import (
	"context"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
)

func TestAPanicIsAWarning(t *testing.T) {
	h := Hook{Open: func(context.Context, string) (*gatekeeper.Gate, error) { panic("a bug") }}
	_, reply := h.Answer(t.Context(), strings.NewReader(`{"session_id":"s","hook_event_name":"Stop","last_assistant_message":"Done."}`))
	if reply.SendBack != "" || reply.Warning != "sayswho could not check this answer: internal error: a bug" {
		t.Errorf("got %+v", reply)
	}
}
