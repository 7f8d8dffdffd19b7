package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
)

// Every result of the sample runs is imported once, under the tool that gave it. A
// true reference to each of its refs holds, and none with a part altered does.
func TestImportWholeRuns(t *testing.T) {
	l := newLoop(t)
	runs := sampleRuns()
	type result struct{ Role, Name, Content string }
	load := func(text, session string) (report imported) {
		out, diagnostics, _ := l.run(text, "import", "-", "--session", session, "--json")
		if err := json.Unmarshal([]byte(out), &report); err != nil {
			t.Fatal(err, diagnostics)
		}
		return report
	}
	first, second := load(runs, "all"), load(runs, "all")
	if first.Added != sampleResults || second.Added != 0 || len(l.calls("all")) != sampleResults || !slices.Equal(first.Invocations, second.Invocations) {
		t.Fatalf("added %d, then %d", first.Added, second.Added)
	}
	var results []result
	var calls []importedCall
	for run := range strings.Lines(runs) {
		var messages []result
		l.must(json.Unmarshal([]byte(run), &messages))
		results = append(results, slices.DeleteFunc(messages, func(m result) bool { return m.Role != "tool" })...)
		calls = append(calls, load(run, fmt.Sprint("run", len(calls))).Invocations...)
	}
	if len(calls) != len(results) {
		t.Fatalf("%d calls for %d results", len(calls), len(results))
	}

	g, counts := l.gate(), map[string]int{}
	judge := func(kind, session, id, tool, path, excerpt string) {
		answer, _ := json.Marshal(map[string]any{"claims": []any{map[string]any{"statement": "It is so.", "evidence": []any{
			map[string]string{"source_invocation_id": id, "tool_name": tool, "raw_path": path, "evidence_excerpt": excerpt}}}}})
		e, err := g.Check(t.Context(), gate.Request{Session: session, Answer: answer})
		l.must(err)
		code := e.Verifier.Gatekeeper.Bindings[0].Code
		counts[kind+" "+string(code)]++
		if kind == "true" && e.Verdict != gate.Pass || kind != "true" && e.Verdict != gate.Reject {
			t.Errorf("%s: %s is %s: %s", kind, answer, e.Verdict, e.Repairs())
		}
	}
	for i, c := range calls {
		v, err := g.Invocation(t.Context(), c.ID)
		l.must(err)
		if v.Tool != results[i].Name || !json.Valid([]byte(results[i].Content)) && v.Result != results[i].Content {
			t.Errorf("result %d is of %s: %q; want %+v", i, v.Tool, v.Result, results[i])
		}
		for j, ref := range v.Refs {
			judge("true", v.Session, v.ID, v.Tool, ref.RawPath, ref.Text)
			if j > 0 {
				continue
			}
			altered := ref.Text + " indeed"
			if at := strings.LastIndexAny(ref.Text, "012345678"); at >= 0 {
				altered = ref.Text[:at] + "9" + ref.Text[at+1:]
			}
			judge("value", v.Session, v.ID, v.Tool, ref.RawPath, altered)
			judge("id", v.Session, "inv_aaaa1111", v.Tool, ref.RawPath, ref.Text)
			judge("tool", v.Session, v.ID, "query_logs", ref.RawPath, ref.Text)
			judge("session", "all", v.ID, v.Tool, ref.RawPath, ref.Text)
			if other := v.Refs[len(v.Refs)-1]; !strings.Contains(other.Text, ref.Text) {
				judge("row", v.Session, v.ID, v.Tool, other.RawPath, ref.Text)
			}
		}
	}
	t.Log(counts)
}
