package web

import (
	"bytes"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
)

func TestASessionShowsItsReportsBesideItsRecord(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	rejected := f.coding()
	f.inOrder("/sessions/fix-retries",
		"Its last answer", "All tests pass.", "contradicted", "FAIL", "is clean", "backed",
		"Runs, edits and answers", "client.go", "passed", "Answered", "pool.go", "pool_test.go", "go vet", "failed", "Answered", "REJECT")
	f.inOrder("/answers/"+rejected, "contradicted", "got 50, want 64", "Borne out by a run", "That is the last of it.")
	f.get("/answers", 200, `href="/sessions/fix-retries"`)
	f.get("/sessions/nobody", 404)
	f.record("only/calls?", "query", "nothing")
	f.get(served.link("sessions", "only/calls?"), 200, "no run, edit or answer")
}

func TestASessionSaysWhyAnAnswerThatHoldsDidNotPass(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	test := gate.Call{Session: "s", Tool: "Bash", Arguments: []byte(`{"command":"go test ./..."}`), Result: []byte("ok  \torders\t0.012s\n")}
	must(f.gate.Record(t.Context(), test))
	must(f.gate.Check(t.Context(), gate.Request{Session: "s", Answer: []byte("All tests pass.")}))
	f.inOrder("/sessions/s", "Its last answer", "LOW_CONFID", "no_evidence", "backed")

	call := f.record("s", "logs", "the pool is full")
	answer := `{"claims":[{"statement":"It is down","evidence":[{"source_invocation_id":"` + call + `","raw_path":"$","evidence_excerpt":"the pool is full"}]}]}`
	must(f.gate.Check(t.Context(), gate.Request{Session: "s", Answer: []byte(answer), Verdict: gate.Reject}))
	f.inOrder("/sessions/s", "Its last answer", "Verifier</dt><dd>REJECT", "verified")
}

func TestARejectedAnswerLeadsWithWhatFailed(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	filler := strings.Repeat("ok, nothing to see\n", 5000)
	call := f.record("s", "run", "it began at noon\n"+filler+"just before\nthe request timed out after 30000ms\njust after\n"+filler)
	answer := f.answer("s", [4]string{"It began", call, "$", "it began at noon"}, [4]string{"It was slow", call, "$", "the request timed out after 3000ms"})
	f.inOrder("/answers/"+answer, "excerpt_mismatch", "just before\n<u>the request timed out after 30000ms</u>\njust after", "verified")
}

func TestNoResultIsNotAnEmptyOne(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	uncaptured := must(f.gate.Record(t.Context(), gate.Call{Session: "s", Tool: "run", NoResult: true}))[0].ID
	for call, says := range map[string][]string{
		uncaptured:               {"No result was captured.", "!is empty"},
		f.record("s", "run", ""): {"The result is empty.", "!No result was"},
	} {
		f.get("/calls/"+call, 200, says...)
		f.get("/answers/"+f.answer("s", [4]string{"It ran", call, "$", "some output"}), 200, says...)
	}
}

func TestListsSortAndKeepTheirFilters(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.write("a-little.md", "See `client.go:5`.\n")
	f.write("z-much.md", "See `client.go:5`, `client.go:7` and `client.go:4-7`.\n")
	f.orders()
	f.inOrder("/documents", "docs/retry.md", "z-much.md", "a-little.md", "README.md")
	f.inOrder("/documents?sort=path", `href="/documents?sort=-path"`, "a-little.md", "docs/pool.md", "README.md", "z-much.md")
	f.inOrder("/documents?sort=-path", "z-much.md", "README.md", "a-little.md")
	f.inOrder("/claims", "CLM-0005", "CLM-0002", "CLM-0007", "CLM-0003")
	f.inOrder("/claims?sort=id", "CLM-0001", "CLM-0002", "CLM-0005")
	f.inOrder("/answers?sort=verdict", "<tbody>", "REJECT", "LOW_CONFID", "PASS")
	f.get("/claims?sort=colour", 400, "sort must be one of")

	f.get("/documents?level=warning", 200, `href="/documents/z-much.md?level=warning"`, `href="/documents?level=warning&amp;sort=path"`)
	f.get("/documents/z-much.md?level=warning", 200, `href="/documents?level=warning">Documents`)
	f.get("/claims/CLM-0002?state=drifted", 200, `href="/claims?state=drifted">Claims`)
	f.get("/answers?session=incident-42&since=2001-01-01", 200, `href="/answers?code=excerpt_mismatch&amp;session=incident-42&amp;since=2001-01-01"`)

	for _, search := range []string{"pool.go", "evd-0006"} {
		f.get("/claims?q="+search, 200, "Claims <small>1</small>", "CLM-0005")
		f.get("/search?q="+search, 200, "CLM-0005", "!CLM-0002")
	}
}

func TestARefutedClaimCanHaveDriftedToo(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.orders()
	f.judge("CLM-0005", "refuted", "Fifty is too few.", "EVD-0004", "EVD-0006")
	f.get("/claims?state=drifted", 200, "!CLM-0005")
	f.edit("pool.go", "= 50", "= 500")
	f.inOrder("/claims?state=drifted", "CLM-0005", ">refuted<", ">drifted<", "CLM-0002")
	f.get("/", 200, "<b>2</b> Drifted", "<b>1</b> Refuted")
}

func TestAReportHasWholeAnswersAndNamesUncommittedEdits(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.orders()
	rejected := f.coding()
	write := func() string {
		var out bytes.Buffer
		r := Report{Project: f.project, Claims: must(f.ledger.Read()), Gate: f.gate, Answers: 10, Uncommitted: must(f.project.Uncommitted(t.Context()))}
		must(0, r.Write(t.Context(), &out))
		return out.String()
	}
	if clean := write(); strings.Contains(clean, "uncommitted") || !strings.Contains(clean, "That is the last of it.") || !strings.Contains(clean, "<small>"+rejected) {
		t.Errorf("the report of a clean tree is:\n%s", clean)
	}
	f.edit("pool.go", "= 50", "= 500")
	if edited := write(); !strings.Contains(edited, "had uncommitted edits,</b> in 1 file") || !strings.Contains(edited, "<li><code>pool.go") {
		t.Errorf("the report of an edited tree is:\n%s", edited)
	}
}
