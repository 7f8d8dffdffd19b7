package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

func runStatementCosts(b *bench, dir string) error {
	if !installed("sh") {
		return skip("it needs sh")
	}
	if err := timeStop(b, filepath.Join(dir, "stop")); err != nil {
		return err
	}
	return timeQuotations(b, filepath.Join(dir, "quotes"))
}

// shellLog is a transcript of calls that each print 4 KB. One in five runs tests, the
// first of all runs a linter, and the last edits a file.
func shellLog(calls int) string {
	var log strings.Builder
	for n := range calls {
		var output strings.Builder
		for row := 0; output.Len() < 4*kb; row++ {
			fmt.Fprintf(&output, "09:00:%02d ERROR cart: request %d of batch %d timed out after 30000ms\n", row, row, n)
		}
		name := "Bash"
		input := map[string]string{"command": fmt.Sprint("logs cart --page ", n)}
		switch {
		case n == 0:
			input["command"] = "ruff check ."
		case n == calls-1:
			name = "Edit"
			input = map[string]string{"file_path": "cart.py"}
		case n%5 == 0:
			input["command"] = "pytest -q -s 2>&1 | tail -80"
			output.WriteString("12 passed in 0.31s\n")
		}
		id := fmt.Sprint("call", n)
		use := map[string]any{"type": "tool_use", "id": id, "name": name, "input": input}
		result := map[string]any{"type": "tool_result", "tool_use_id": id, "content": output.String()}
		for i, role := range []string{"assistant", "user"} {
			content := []any{use, result}[i : i+1]
			row, _ := json.Marshal(map[string]any{"type": role, "message": map[string]any{"role": role, "content": content}})
			log.Write(append(row, '\n'))
		}
	}
	return log.String()
}

// timeStop times a Stop whose statements make the gate read the whole record.
func timeStop(b *bench, dir string) error {
	stop, _ := json.Marshal(map[string]any{
		"session_id": "bench", "hook_event_name": "Stop",
		"last_assistant_message": "All 12 tests pass, lint is clean and the build succeeds. Committed as `9f3c2ab`.",
	})
	files := map[string]string{"log.jsonl": shellLog(500), "stop.json": string(stop)}
	if err := b.commitFiles(dir, files); err != nil {
		return err
	}
	const times = 5
	hook := func(script string) command {
		return command{Dir: dir, Args: []string{"sh", "-c", script, b.binary}}
	}
	// Each call has the shell's process id for its own, so that it is a durable write.
	payload := strings.Replace(string(hookPayload(-1)), `"session_id":"bench"`, `"session_id":"other"`, 1)
	before, after, _ := strings.Cut(payload, `"-1"`)
	call := hook(`exec "$0" --root . hook <<END` + "\n" + strings.ReplaceAll(before, `\`, `\\`) + `"$$"` + after + "\nEND")
	atStop := hook(`exec "$0" --root . hook <stop.json`)
	if err := b.runAll(b.sayswho(dir, "import", "--session", "bench", "log.jsonl")); err != nil {
		return err
	}
	for want, c := range map[string]command{"invented_id": atStop, "inv_": call} {
		if reply, err := b.output(c); err != nil || !strings.Contains(string(reply), want) {
			return fmt.Errorf("want %s in the hook's reply %q: %w", want, reply, err)
		}
	}
	stops := jobOf(slices.Repeat([]command{atStop}, times)...)
	calls := jobOf(slices.Repeat([]command{call}, times)...)
	if err := b.measure(stops, calls); err != nil {
		return err
	}
	b.ratio("5 Stops after 500 calls of 4 KB / 5 hook calls", stops, calls, 10)
	return nil
}

// timeQuotations times quotes that are in no result, though nearly all their words are in each.
func timeQuotations(b *bench, dir string) error {
	const quotes = 50
	var answer strings.Builder
	for n := range quotes {
		fmt.Fprintf(&answer, "The log says:\n\n> ERROR cart: request %d of batch 7 gave out after 30000ms\n\n", n)
	}
	if err := b.commitFiles(dir, map[string]string{"log.jsonl": shellLog(3000), "answer.md": answer.String()}); err != nil {
		return err
	}
	check := b.sayswho(dir, "gate", "--session", "s", "--json", "answer.md").exits(anyStatus)
	if err := b.runAll(b.sayswho(dir, "import", "--session", "s", "log.jsonl")); err != nil {
		return err
	}
	verdict, err := b.output(check)
	if got := strings.Count(string(verdict), "unrecorded_quote"); err != nil || got != quotes {
		return fmt.Errorf("%d of %d quotes were found to be unrecorded: %w", got, quotes, err)
	}
	fresh := filepath.Join(dir, "fresh")
	if err := b.commitFiles(fresh, map[string]string{"README.md": "A project.\n"}); err != nil {
		return err
	}
	script := `rm -rf .sayswho && exec "$0" import --session s ../log.jsonl`
	imports := jobOf(command{Dir: fresh, Args: []string{"sh", "-c", script, b.binary}})
	gates := jobOf(check)
	if err := b.measure(gates, imports); err != nil {
		return err
	}
	b.ratio("50 unattributed quotes after 3,000 calls / their import", gates, imports, 1)
	return nil
}
