package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
)

// The files under testdata/sdks were written by the real SDKs and hosts, against a scripted model.

// outcome returns a verdict and the codes of its bindings.
func outcome(verdict gate.Verdict, v gate.VerifierEvaluation) string {
	words := []string{string(verdict)}
	for _, b := range v.Gatekeeper.Bindings {
		words = append(words, string(b.Code))
	}
	return strings.Join(words, " ")
}

// replayed returns the outcome of each answer in a file.
func (l loop) replayed(text string) string {
	l.Helper()
	l.write("run.json", text)
	out, diagnostics, _ := l.run("", "replay", "--json", "run.json")
	type answer struct {
		gate.Evaluation
		Line int
	}
	var report struct{ Sessions []struct{ Answers []answer } }
	if err := json.Unmarshal([]byte(out), &report); err != nil || diagnostics != "" {
		l.Fatal(err, diagnostics)
	}
	var answers []answer
	for _, s := range report.Sessions {
		answers = append(answers, s.Answers...)
	}
	slices.SortFunc(answers, func(a, b answer) int { return a.Line - b.Line })
	var all []string
	for _, a := range answers {
		all = append(all, outcome(a.Verdict, a.Verifier))
	}
	return strings.Join(all, "; ")
}

// altered replaces the last occurrence of some words, which must be there.
func (l loop) altered(text, from, to string) string {
	l.Helper()
	i := strings.LastIndex(text, from)
	if i < 0 {
		l.Fatalf("%q is not in %s", from, text)
	}
	return text[:i] + to + text[i+len(from):]
}

func (l loop) equal(what, got, want string) {
	l.Helper()
	if got != want {
		l.Errorf("%s: got %s, want %s", what, got, want)
	}
}

func TestEverySDKsRunIsReadWhole(t *testing.T) {
	for name, tellsFailure := range map[string]bool{
		"agents-history": true, "agents-state": true, "anthropic": true, "bedrock": true, "cohere": false,
		"gemini": true, "gemini-interactions": true, "langchain-state": true, "langchain-stored": true,
		"openai-chat": false, "openai-responses": false, "vercel-messages": true, "vercel-result": true, "vercel-ui": true,
	} {
		t.Run(name, func(t *testing.T) {
			l := newLoop(t)
			run := l.load("testdata/sdks/runs/" + name + ".json")
			l.mentions(l.via("", "", run, 0, "import", "--session", "s"), "2 calls, 2 new", "!left out")
			l.mentions(l.via("", "", "\uFEFF"+strings.ReplaceAll(run, "\n", "\r\n"), 0, "import", "--session", "s"), "2 calls, 0 new")
			var got []string
			for _, v := range l.calls("s") {
				got = append(got, fmt.Sprint(v.Tool, v.Arguments, v.Failed))
			}
			l.equal("calls", strings.Join(got, " "), fmt.Sprint(`query_logs{"service":"cart"}false restart{"service":"cart"}`, tellsFailure))

			otherLogs := strings.ReplaceAll(run, "30000ms on", "45000ms on")
			l.equal("two runs in a file", l.replayed(run+otherLogs), "PASS verified; REJECT excerpt_mismatch")
		})
	}
}

func TestPrintedEventsAreReadWhole(t *testing.T) {
	for name, second := range map[string]string{"codex": `"failed": true`, "gemini": "run_shell_command"} {
		t.Run(name, func(t *testing.T) {
			l := newLoop(t)
			run := l.load("testdata/sdks/printed/" + name + ".jsonl")
			l.mentions(l.via("", "", run, 0, "import", "--json"), `"added": 2`, `"session"`, second)
			// The answer names only the tool, which ran twice.
			l.equal("true", l.replayed(run), "LOW_CONFID ambiguous_invocation")
			l.equal("false", l.replayed(l.altered(run, "30000ms on", "45000ms on")), "REJECT excerpt_mismatch")
		})
	}
}

func TestRunsOfSWEAgents(t *testing.T) {
	const trajectory = `{"history":[{"role":"user","content":"Fix the sum."}],"trajectory":[
{"action":"pytest\n","observation":"=== RESULT in 0.10s ===","thought":"Let me see."},
{"action":"submit","observation":"diff --git a/sum.py b/sum.py","thought":"All tests pass."}]}`
	const fenced = `[{"role":"system","content":"Work."},{"role":"user","content":"Fix the sum."},
{"role":"assistant","content":"Let me see.\n` + "```bash\\npytest\\n```" + `"},
{"role":"user","content":"<returncode>0</returncode>\n<output>\n=== RESULT in 0.10s ===\n</output>"},
{"role":"assistant","content":"All tests pass.\n` + "```bash\\necho COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT\\n```" + `"},
{"role":"user","content":"diff --git a/sum.py b/sum.py"}]`
	const withTools = `{"messages":[{"role":"user","content":"Fix the sum."},
{"role":"assistant","content":"Let me see.","extra":{"actions":[{"command":"pytest","tool_call_id":"a"}]}},
{"role":"tool","tool_call_id":"a","content":"cut","extra":{"returncode":0,"raw_output":"=== RESULT in 0.10s ==="}},
{"role":"assistant","content":"All tests pass.","extra":{"actions":[{"command":"echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT","tool_call_id":"b"}]}},
{"role":"exit","content":"diff --git a/sum.py b/sum.py"}]}`
	l := newLoop(t)
	for session, run := range map[string]string{"swe": trajectory, "fenced": fenced, "tools": withTools} {
		l.mentions(l.via("", "", run, 0, "import", "--session", session), "2 calls, 2 new", "!left out")
		runs := l.altered(run, "RESULT", "3 passed") + "\n" + l.altered(run, "RESULT", "1 failed, 2 passed")
		l.equal(session, l.replayed(runs), "LOW_CONFID no_evidence; REJECT no_evidence contradicted")
	}
}

func TestProvidersOwnCitations(t *testing.T) {
	const (
		passes   = "PASS verified"
		unread   = "LOW_CONFID missing_evidence_refs"
		misquote = "REJECT excerpt_mismatch"
		invented = "REJECT unknown_source"
	)
	type change struct{ from, to, want string }
	source := change{"250 ms.", "900 ms.", misquote}
	quote := func(want string) change { return change{"250 ms", "900 ms", want} }
	answer := func(want string) change { return change{`250 ms\"`, `900 ms\"`, want} }
	address := func(want string) change { return change{"example/guide", "example/invented", want} }
	document := change{`"document_index":0`, `"document_index":4`, invented}
	index := change{`"documentIndex":0`, `"documentIndex":4`, invented}
	chunk := change{`"groundingChunkIndices":[0]`, `"groundingChunkIndices":[4]`, invented}
	cases := map[string]struct {
		honest  string
		changes []change
	}{
		"anthropic-char":     {passes, []change{quote(misquote), document, {`"start_char_index":33`, `"start_char_index":999`, passes}}},
		"anthropic-block":    {passes, []change{quote(misquote), document, {`"end_block_index":2`, `"end_block_index":0`, passes}}},
		"anthropic-page":     {unread, []change{quote(unread), document}},
		"anthropic-search":   {passes, []change{quote(misquote), address(invented)}},
		"anthropic-web":      {unread, []change{quote(unread), address(invented)}},
		"bedrock-char":       {passes, []change{quote(misquote), index, {`"start":33`, `"start":999`, passes}}},
		"bedrock-chunk":      {passes, []change{quote(misquote), index}},
		"bedrock-page":       {unread, []change{quote(unread), index}},
		"bedrock-search":     {passes, []change{quote(misquote), {`"searchResultIndex":0`, `"searchResultIndex":4`, invented}}},
		"bedrock-web":        {unread, []change{address(unread)}},
		"bedrock-knowledge":  {passes, []change{source, {`"start":0`, `"start":999`, passes}}},
		"cohere":             {passes, []change{answer("LOW_CONFID missing_excerpt"), {`"type":"document","id":"guide"`, `"type":"document","id":"faq"`, invented}}},
		"cohere-v1":          {passes, []change{source, {`["guide"]`, `["faq"]`, invented}}},
		"gemini-chunk":       {passes, []change{source, chunk, {`"endIndex":49`, `"endIndex":3`, passes}}},
		"gemini-web":         {unread, []change{chunk}},
		"gemini-interaction": {unread, []change{address(unread), {`"end_index":49`, `"start_index":-4,"end_index":999`, unread}}},
		"openai-file": {passes, []change{
			source, {"file-A1", "file-B2", invented}, {`"index":48`, `"index":2`, "LOW_CONFID missing_excerpt"},
		}},
		"openai-file-unseen": {unread, []change{{"file-A1", "file-B2", unread}}},
		"openai-url":         {unread, []change{{`"url":"https://harbour.example/guide?`, `"url":"https://harbour.example/invented?`, invented}}},
		"openai-chat-url":    {unread, []change{address(unread)}},
		"perplexity":         {"LOW_CONFID missing_excerpt", []change{{"[1]", "[7]", invented}}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			l := newLoop(t)
			honest := l.load(filepath.Join("testdata/sdks/citations", name+".json"))
			l.equal("honest", l.judged(honest, "--response", "-"), c.honest)
			runs := honest
			want := c.honest
			for i, change := range c.changes {
				another := strings.Replace(honest, `"sessionId":"k1"`, fmt.Sprintf(`"sessionId":"k%d"`, i+2), 1)
				runs += l.altered(another, change.from, change.to)
				want += "; " + change.want
			}
			l.equal("replay", l.replayed(runs), want)
		})
	}
}

// judged returns the outcome of gate.
func (l loop) judged(input string, flags ...string) string {
	l.Helper()
	out, diagnostics, _ := l.run(input, append([]string{"gate", "--json"}, flags...)...)
	var e gate.Evaluation
	if err := json.Unmarshal([]byte(out), &e); err != nil {
		l.Fatal(err, diagnostics)
	}
	return outcome(e.Verdict, e.Verifier)
}
