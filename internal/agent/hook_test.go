package agent

import (
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/project"
)

func TestAPanicIsAWarning(t *testing.T) {
	h := Hook{Open: func(string) (*project.Project, error) { panic("a bug") }}
	_, reply := h.Answer(t.Context(), strings.NewReader(`{"session_id":"s","hook_event_name":"Stop","last_assistant_message":"Done."}`))
	if reply.SendBack != "" || reply.Warning != "sayswho could not check this answer: internal error: a bug" {
		t.Errorf("got %+v", reply)
	}
}
