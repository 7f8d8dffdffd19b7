package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// sessionCalls is the length of every generated session.
const sessionCalls = 100

func runGate(b *bench, dir string) error {
	var gates []*job
	for _, size := range []int{1000, 1_000_000} {
		project := filepath.Join(dir, fmt.Sprint(size))
		if err := b.commitFiles(project, map[string]string{"result.json": logResult(0, 30)}); err != nil {
			return err
		}
		if err := fillStore(project, size); err != nil {
			return err
		}
		// Both exit with the status of their verdict.
		check := b.sayswho(project, "gate", "--session", "s0", "--json", "true.json")
		if err := b.runAll(check, b.sayswho(project, "gate", "--session", "s1", "true.json").exits(1)); err != nil {
			return err
		}
		gates = append(gates, jobOf(check, check, check, check, check))
	}
	large := filepath.Join(dir, "1000000")
	record, revParse := b.sayswho(large, "record", "--session", "new", "--tool", "query_logs", "result.json"), git(large, "rev-parse", "HEAD")
	records, baseline := jobOf(record, record, record, record, record), jobOf(revParse, revParse, revParse, revParse, revParse)
	if err := b.measure(gates[0], gates[1], records, baseline); err != nil {
		return err
	}
	b.ratio("5 gates of 10 references: 1,000,000 calls / 1,000", gates[1], gates[0], 1.5)
	b.info("5 records of 4 KB among 1,000,000 / git rev-parse", compare(records, baseline))
	return runNamesakes(b, filepath.Join(dir, "namesakes"))
}

// runNamesakes times a false reference after a listing of many files with its name.
func runNamesakes(b *bench, project string) error {
	var listing strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&listing, "node_modules/package%d/lib/index.js\n", i)
	}
	files := map[string]string{"index.js": "export {};\n", "listing.txt": listing.String(), "answer.md": "See index.js:40.\n"}
	if err := b.commitFiles(project, files); err != nil {
		return err
	}
	record := b.sayswho(project, "record", "--session", "listed", "--tool", "Bash", "--args", `{"command":"find . -name index.js"}`, "listing.txt")
	after := b.sayswho(project, "gate", "--session", "listed", "answer.md").exits(1)
	alone := b.sayswho(project, "gate", "--session", "empty", "answer.md").exits(1)
	if err := b.runAll(record, after, alone); err != nil {
		return err
	}
	listed, empty := jobOf(after, after, after, after, after), jobOf(alone, alone, alone, alone, alone)
	if err := b.measure(listed, empty); err != nil {
		return err
	}
	b.ratio("5 gates of one reference: after 2,000 namesakes / with no record", listed, empty, 10)
	return nil
}

func logResult(call, rows int) string {
	list := make([]string, rows)
	for i := range list {
		list[i] = fmt.Sprintf(`{"level":"ERROR","service":"order-service","instance":"order-%d","message":"request %d timed out after 30000ms, retrying"}`, i, call)
	}
	return `{"logs":[` + strings.Join(list, ",") + `]}`
}

// fillStore records size calls, with those of session s0 spread evenly among
// them, and writes an answer that cites ten of those.
func fillStore(dir string, size int) error {
	ctx := context.Background()
	p, err := project.Open(dir, project.Options{})
	if err != nil {
		return err
	}
	g, err := p.Gate(ctx)
	if err != nil {
		return err
	}
	defer g.Close()
	var claims []string
	for first := 0; first < size; first += size / 10 {
		calls := make([]gate.Call, size/10)
		for i := range calls {
			n := first + i
			calls[i] = gate.Call{Session: fmt.Sprint("s", n%(size/sessionCalls)), Tool: "query_logs", Arguments: fmt.Appendf(nil, `{"page":%d}`, n), Result: []byte(logResult(n, 1))}
		}
		recorded, err := g.Record(ctx, calls...)
		if err != nil {
			return err
		}
		claims = append(claims, fmt.Sprintf(`{"statement":"it timed out","evidence":[{"source_invocation_id":%q,"raw_path":"$.logs[0]","evidence_excerpt":"request %d timed out"}]}`, recorded[0].ID, first))
	}
	return os.WriteFile(filepath.Join(dir, "true.json"), []byte(`{"claims":[`+strings.Join(claims, ",")+`]}`), 0o644)
}
