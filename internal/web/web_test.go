package web

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

func TestPages(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.get("/", 200, "no claims yet", "No document has citations", "No answer has been gated")
	call, rejected := f.orders()
	f.get("/", 200, "<b>3</b> Hold", "<b>1</b> Drifted", "<b>1</b> Refuted", "<b>1</b> Cannot be checked", "<b>2</b> Await", "<b>1</b> Rejected", "docs/retry.md", "!claims.json")

	for query, id := range map[string]string{
		"state=drifted": "CLM-0002", "state=unchecked": "CLM-0007", "verdict=REFUTED": "CLM-0005", "q=KEY+idempotency": "CLM-0003", "q=clm-0004": "CLM-0004",
		"kind=term": "retry-budget", "gap=no_evidence": "CLM-0001", "tag=area:pool": "CLM-0005", "parent=CLM-0003": "CLM-0007", "child=CLM-0004": "CLM-0002",
	} {
		f.get("/claims?"+query, 200, "Claims <small>1</small>", `href="/claims/`+id+`?`)
	}
	drift := f.get("/claims/clm-2", 200, "maxAttempts = <del>3</del>", "maxAttempts = <ins>5</ins>", "sayswho reground", `href="/claims/CLM-0001"`, `href="/claims/CLM-0006"`, "!CLM-0005")
	if strings.Count(drift, "<path ") != 3 || strings.Count(drift, "· current") != 1 || strings.Index(drift, "release-audit") > strings.Index(drift, "review-bot") {
		t.Errorf("want three edges, and the one current verdict first:\n%s", drift)
	}
	f.get("/claims/EVD-0007", 200, "CLM-0007", "free text", "cannot be checked")
	f.get("/claims/retry-budget", 200, "Nobody has judged it")
	must(f.ledger.AddEvidence(t.Context(), "retry-budget", catalog.Evidence{Kind: "inspection", Stance: catalog.Supports, Locator: "a talk", Summary: "It was said"}))
	f.judge("retry-budget", catalog.Supported, "It was said.", "EVD-0008")
	must(f.ledger.Define(t.Context(), "pool-size", "The most connections", &catalog.Grounds{Auditor: "review-bot", Citation: catalog.Citation{Path: "pool.go"}}))
	f.get("/claims?kind=term&state=holds", 200, "pool-size", "!retry-budget")

	f.get("/documents?level=error", 200, "docs/retry.md", "!docs/pool.md")
	f.get("/documents/docs/retry.md", 200, "<del>fails.</del>", "<ins>succeeds.</ins>", "<ins>5</ins>")
	f.get("/documents/docs/pool.md?level=unverified", 200, "vendor/driver.go", "!poolSize")

	f.get("/answers?verdict=reject", 200, "answers <small>1</small>", rejected, "1 REJECT")
	f.get("/answers?code=missing_raw_path&session=incident-42&since=2001-01-01", 200, "answers <small>1</small>", "The pool was exhausted")
	f.get("/answers?until=2001-01-01", 200, "No answer fits")
	f.get("/answers/"+rejected, 200, "pool-1 - <mark>Connection is not available, request timed out</mark> after", "<mark>&#34;active&#34;: 50</mark>",
		"!<mark>&#34;waiting", "<del>60000ms</del>", "<ins>30000ms</ins>", "excerpt_mismatch", "3 answers")
	f.get("/calls/"+call, 200, "query_logs", "health check passed")
	f.get("/search?q=pool", 200, "CLM-0005", "docs/pool.md", "The pool was exhausted", "!CLM-0002")

	for path, cause := range map[string]string{"/claims?page=0": "page must", "/claims?state=fine": "state must", "/answers?since=noon": "since must", "/answers?session=%00": "well-formed", "/answers/%ff": "well-formed", "/claims?q=%": "well-formed"} {
		f.get(path, 400, cause)
	}
	for _, path := range []string{"/nowhere", "/claims/CLM-0099", "/documents/client.go", "/documents/..%2Fsecret.md", "/answers/none", "/calls/none", "/static/"} {
		f.get(path, 404, "Not Found")
	}

	f.write("client.go", "package orders\n")
	f.get("/claims/CLM-0004", 200, "It is gone.", "base&lt;&lt;attempt")
	must(f.ledger.Retire(t.Context(), "CLM-0004", "no longer built"))
	f.get("/claims", 200, "!CLM-0004")
	f.get("/claims?state=retired", 200, "CLM-0004")
	f.get("/claims/CLM-0004", 200, "no longer built", `href="/claims/CLM-0002"`)
}

func TestNothingHoldsInAnEditedCatalog(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.write("pool.go", "const poolSize = 50\n")
	f.ground("The pool has 50 connections", "pool.go", "1")
	f.get("/", 200, "<b>1</b> Hold")
	f.edit("claims.json", "has 50", "has 90")
	f.get("/", 200, "is not verified", "<b>0</b> Hold")
	f.get("/claims/CLM-0001", 200, "is not verified", "!>holds<")
	f.edit("claims.json", `"claims": [`, `"claims": [,`)
	f.get("/claims", 500, "claims.json")
	f.get("/", 200, "claims.json", "No answer has been gated")
}

func TestAccess(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.claim("A private claim")
	theirs := f.record("theirs", "read", "the other session saw a heron")
	answer := f.answer("mine", [4]string{"A bird was seen", theirs, "$", "the other session saw"})
	f.serve(Site{Name: "billing", Gate: f.gate}, policy)
	f.get("/answers/"+answer, 200, "wrong_session", "!heron", "!/calls/")
	for _, path := range []string{"/", "/search?q=a"} {
		f.get(path, 200, "A bird was seen", "<span>billing</span>", "!private", "!orders", "!/claims")
	}
	for _, path := range []string{"/claims", "/claims/CLM-0001", "/documents", "/documents/README.md"} {
		f.get(path, 404, "!private")
	}

	closed := must(f.project.Gate(t.Context()))
	must(0, closed.Close())
	f.serve(Site{Project: f.project, Gate: closed}, policy)
	f.get("/answers", 503, "cannot be read", "!closed")
	f.get("/sessions/mine", 503, "cannot be read", "!closed")
	f.get("/", 200, "cannot be read", "<b>1</b> Await", "!No answer has been gated")
	f.serve(Site{Project: f.project}, policy)
	f.get("/answers", 200, "No answer has been gated")
	f.get("/calls/"+theirs, 404)
}

func TestOlderAnswersCanBeReached(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	oldest := f.answer("s")
	for range window + pageSize {
		f.answer("s")
	}
	page := f.get("/answers", 200, "1–50 of 1000&#43;", "answers <small>1000&#43;</small>", "!"+oldest)
	f.get("/", 200, "<b>1000&#43;</b>")
	f.get("/sessions/s", 200, "Only the newest 1000 answers", "!"+oldest)
	older := regexp.MustCompile(`href="([^"]*)">Go on to older`).FindStringSubmatch(page)
	if older == nil {
		t.Fatal("no link leads to older answers")
	}
	f.get(older[1]+"&page=99", 200, oldest)
}

func TestHighlightInALongOutput(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	filler := strings.Repeat("ok, nothing to see\n", 20_000)
	call := f.record("s", "run", "the timeout = 30\n"+filler+"now the timeout = 3\nit said “disk is full” twice\n"+filler)
	answer := f.answer("s", [4]string{"It is short", call, "$", "the timeout = 3"}, [4]string{"It is full", call, "$", `said "disk is full" twice`})
	if page := f.get("/answers/"+answer, 200, "now <mark>the timeout = 3</mark>", "it <mark>said “disk is full” twice</mark>"); len(page) > 30_000 {
		t.Errorf("the page has %d bytes", len(page))
	}
}

func TestALargeCatalogIsPaged(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	claims := make([]catalog.Fields, 10_000)
	for i := range claims {
		if claims[i] = (catalog.Fields{Statement: new(fmt.Sprint("Claim number ", i+1))}).WithDefaults(); i > 0 {
			claims[i].DerivedFrom = []string{"@0"}
		}
	}
	must(f.ledger.AddClaims(t.Context(), claims...))
	for path, texts := range map[string][]string{
		"/claims?state=open":              {"1–50 of 10000", "CLM-0050", "!CLM-0051", `href="/claims?page=2&amp;state=open"`},
		"/claims?page=999999999999999999": {"9951–10000 of 10000", "CLM-10000", `!rel="next"`},
		"/claims/CLM-0001":                {"and 9996 more", "/claims?parent=CLM-0001"},
	} {
		if page := f.get(path, 200, texts...); len(page) > 30_000 {
			t.Errorf("%s has %d bytes", path, len(page))
		}
	}
}
