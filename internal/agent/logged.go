package agent

import (
	"bytes"
	"context"
	"io"
	"os"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// This file finds what a hook's payload leaves out. All of it is only an aid, so it may
// be absent.

// tailOf returns the whole lines among the last bytes of a host's log.
func tailOf(path string, size int64) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	from := max(0, info.Size()-size)
	log := make([]byte, info.Size()-from)
	n, _ := io.ReadFull(io.NewSectionReader(f, from, size), log)
	log = log[:n]
	if from > 0 {
		_, log, _ = bytes.Cut(log, []byte("\n"))
	}
	return log
}

// complete gives a call what only the host's log has of it. That is nearly always at the
// very end, but one row may hold megabytes of output.
func complete(e *host.Event) {
	for _, size := range []int64{512 << 10, 16 << 20} {
		if e.Complete(e, tailOf(e.Transcript, size)) {
			return
		}
	}
}

// loggedPrompts returns the latest prompts in a host's log, for a session whose
// prompts no hook saw.
func loggedPrompts(path string) []string {
	const tail, most = 8 << 20, 20
	// Results are most of a log, and are not worth parsing here.
	var rows []byte
	for line := range bytes.Lines(tailOf(path, tail)) {
		if bytes.Contains(line, []byte(`"user"`)) && !bytes.Contains(line, []byte(`"tool_use_id"`)) {
			rows = append(rows, line...)
		}
	}
	var prompts []string
	log := transcript.Open(bytes.NewReader(rows), host.Formats())
	log.KeepPrompts = true
	for run, err := range log.Runs() {
		if err != nil {
			break
		}
		for _, s := range run.Steps {
			if s.Kind == transcript.Prompt {
				prompts = append(prompts, s.Text)
			}
		}
	}
	return prompts[max(0, len(prompts)-most):]
}

// structuredAnswer returns the answer that a session gave through a tool, if that is the
// last thing it did. Such an answer is in no payload at the stop.
func structuredAnswer(ctx context.Context, g *gatekeeper.Gate, session string) (string, bool) {
	last, err := g.Store().Invocations(ctx, store.Filter{Session: session, Limit: 1})
	if err != nil || len(last) == 0 || last[0].Failed {
		return "", false
	}
	return host.AnswerIn(last[0].Tool, last[0].Arguments)
}
