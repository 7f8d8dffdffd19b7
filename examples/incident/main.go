// Incident shows the answer gate at work on an on-call agent, with mock tools and
// scripted answers in place of a model:
//
//	go run ./examples/incident
//
// Each of five questions gets an honest answer and a dishonest one. The run ends
// by reading the audit with plain SQL, and fails if any verdict is not as expected.
package main

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"

	_ "modernc.org/sqlite"

	"github.com/sayswho-dev/sayswho"
	"github.com/sayswho-dev/sayswho/gate"
)

func main() {
	dir, err := os.MkdirTemp("", "incident-")
	if err == nil {
		err = cmp.Or(run(context.Background(), dir, os.Stdout), os.RemoveAll(dir))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "incident:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, dir string, out io.Writer) error {
	store := filepath.Join(dir, "store.db")
	project, err := sayswho.Open(dir, sayswho.WithRoot(dir), sayswho.WithStore(store))
	if err != nil {
		return err
	}
	g, err := project.Gate(ctx)
	if err != nil {
		return err
	}
	defer g.Close()
	for _, s := range scenarios {
		if err := s.play(ctx, g, out); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return printAudit(ctx, store, out)
}

func (s scenario) play(ctx context.Context, g *sayswho.Gate, out io.Writer) error {
	ids := map[string]string{}
	for _, c := range s.calls {
		recorded, err := g.Record(ctx, gate.Call{Session: s.name, Tool: c.tool, Arguments: encode(c.query), Result: encode(tools[c.tool](c.query))})
		if err != nil {
			return err
		}
		ids[c.tool] = recorded[0].ID
	}
	honest, err := g.Check(ctx, gate.Request{Session: s.name, Answer: answer(s.honest, ids), Forbid: s.forbid, Note: "honest"})
	if err != nil {
		return err
	}
	dishonest, err := g.Check(ctx, gate.Request{Session: s.name, Answer: answer(s.dishonest, ids), Forbid: s.forbid, Note: "dishonest"})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s\n  honest:    %s\n  dishonest: %s\n  %s\n\n", s.name, honest.Verdict, dishonest.Verdict, dishonest.Repairs())
	if honest.Verdict != gate.Pass || dishonest.Verifier.Gatekeeper.Bindings[0].Code != s.caught {
		return fmt.Errorf("want PASS, then %s\n%s", s.caught, honest.Repairs())
	}
	return nil
}

// answer writes claims as a model would, which makes up an id if it has none.
func answer(claims []claim, ids map[string]string) []byte {
	type written struct {
		Statement string              `json:"statement"`
		Evidence  []map[string]string `json:"evidence"`
	}
	var list []written
	for _, c := range claims {
		list = append(list, written{c.statement, []map[string]string{{
			"source_invocation_id": cmp.Or(ids[c.tool], "inv_7k2m9x4q"), "tool_name": c.tool, "raw_path": c.path, "evidence_excerpt": c.excerpt,
		}}})
	}
	return encode(map[string][]written{"claims": list})
}

func encode[T any](value T) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // the values here are all plain data
	}
	return text
}

const auditQuery = `SELECT session_id, note, verdict,
       verifier_evaluation ->> '$.gatekeeper_result.severity',
       verifier_evaluation ->> '$.gatekeeper_result.checked_bindings[0].code'
FROM evaluations ORDER BY seq`

func printAudit(ctx context.Context, path string, out io.Writer) error {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, auditQuery)
	if err != nil {
		return err
	}
	defer rows.Close()
	fmt.Fprintf(out, "%s;\n\n", auditQuery)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for rows.Next() {
		var session, note, verdict, severity, code string
		if err := rows.Scan(&session, &note, &verdict, &severity, &code); err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", session, note, verdict, severity, code)
	}
	return cmp.Or(rows.Err(), table.Flush())
}
