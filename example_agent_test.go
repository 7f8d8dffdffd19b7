package sayswho_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho"
	"github.com/sayswho-dev/sayswho/gate"
)

// ownLoop is the Go code of docs/agents.md.
func ownLoop(ctx context.Context, model *scriptedModel, session, name string, args, result []byte) error {
	project, err := sayswho.Open(".")
	if err != nil {
		return err
	}
	g, err := project.Gate(ctx)
	if err != nil {
		return err
	}
	defer g.Close()

	// After each tool call:
	calls, err := g.Record(ctx, gate.Call{Session: session, Tool: name, Arguments: args, Result: result})
	if err != nil {
		return err
	}
	model.Tell(string(result) + "\nRecorded as " + calls[0].ID)

	// At the end:
	for range 3 {
		e, err := g.Check(ctx, gate.Request{Session: session, Answer: []byte(model.Answer())})
		if err != nil || g.Accepts(e.Verdict) {
			return err
		}
		model.Tell(e.Repairs())
	}
	return errors.New("the answer is still rejected")
}

// A scriptedModel gives each of its quotes in turn, citing the call that it was told of.
type scriptedModel struct{ quotes, told []string }

func (m *scriptedModel) Tell(text string) { m.told = append(m.told, text) }

func (m *scriptedModel) Answer() string {
	_, id, _ := strings.Cut(m.told[0], "Recorded as ")
	return "> " + m.quotes[len(m.told)-1] + "\n> --- `" + id + "` `$`\n"
}

func TestTheGuidesGoLoopRuns(t *testing.T) {
	guide, err := os.ReadFile("docs/agents.md")
	source, err2 := os.ReadFile("example_agent_test.go")
	if err := errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	_, code, _ := strings.Cut(string(guide), "```go")
	code, _, _ = strings.Cut(code, "```")
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if code == "" || !strings.Contains(words(string(source)), words(code)) {
		t.Error("the guide's code is not that of ownLoop")
	}

	t.Chdir(t.TempDir())
	t.Setenv("SAYSWHO_STORE", "")
	model := &scriptedModel{quotes: []string{"ERROR disk full", "ERROR pool full"}}
	err = ownLoop(t.Context(), model, "s", "logs", []byte(`{}`), []byte("ERROR pool full after 30000ms"))
	if err != nil || len(model.told) != 2 || !strings.Contains(model.told[1], "excerpt_mismatch") {
		t.Errorf("the model was told %q, and the loop returned %v", model.told, err)
	}
}
