package sayswho_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/sayswho-dev/sayswho"
	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/ledger"
)

func ExampleProject_Check() {
	project, err := sayswho.Open("examples")
	if err != nil {
		log.Fatal(err)
	}
	report, err := project.Check(context.Background(), check.Options{Paths: []string{"review.md"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range report.Findings {
		fmt.Println(f.Line, f.Outcome, f.Cited)
	}
	// Output:
	// 6 match protocol.md#Retries
	// 11 match client.py:3
	// 18 match protocol.md:13-14
	// 23 mismatch protocol.md:7
}

func ExampleProject_Resolve() {
	project, err := sayswho.Open("examples")
	if err != nil {
		log.Fatal(err)
	}
	findings, err := project.Resolve(context.Background(), cite.Citation{Pin: cite.Pin{Path: "client.py"}, Quote: "MAX_RETRIES = 30"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(findings[0].Message)
	// Output: the quote is not in client.py: it has "30" where the source has "3"
}

func ExampleProject_Quote() {
	project, err := sayswho.Open("examples")
	if err != nil {
		log.Fatal(err)
	}
	q, err := project.Quote(context.Background(), "protocol.md", cite.Selector{}, "more than three times", cite.PinNone)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(q.Markdown)
	// Output:
	// > more than three times
	// > --- `protocol.md:8`
}

func ExampleWithSource() {
	project, err := sayswho.Open("examples", sayswho.WithSource("https://example.org/harbour", "protocol.md"))
	if err != nil {
		log.Fatal(err)
	}
	draft := check.Draft{Name: "draft.md", Content: []byte("> more than three times\n> --- https://example.org/harbour\n")}
	report, err := project.Check(context.Background(), check.Options{Drafts: []check.Draft{draft}, Strict: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Findings[0].Outcome, report.Summary.Failed)
	// Output: match false
}

func ExampleGate() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "gate-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	project, _ := sayswho.Open(dir, sayswho.WithRoot(dir), sayswho.WithStore("calls.db"))
	g, _ := project.Gate(ctx)
	defer g.Close()

	calls, _ := g.Record(ctx, gate.Call{Session: "s", Tool: "query_logs", Result: []byte(`{"logs": ["request timed out after 30000ms"]}`)})
	for _, said := range []string{"timed out after 30000ms", "timed out after 3000ms"} {
		answer := "> " + said + "\n> --- `" + calls[0].ID + "` `$.logs[0]`\n"
		e, _ := g.Check(ctx, gate.Request{Session: "s", Answer: []byte(answer)})
		b := e.Verifier.Gatekeeper.Bindings[0]
		fmt.Println(e.Verdict, g.Accepts(e.Verdict), b.Place(), b.Code)
	}
	// Output:
	// PASS true line 2 verified
	// REJECT false line 2 excerpt_mismatch
}

func ExampleLedger() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "ledger-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	project, _ := sayswho.Open(dir, sayswho.WithRoot(dir))
	claims, source := project.Ledger("claims.json"), filepath.Join(project.Root(), "client.py")

	_ = os.WriteFile(source, []byte("import time\nMAX_RETRIES = 3\n"), 0o666)
	claim, _ := claims.Ground(ctx, "A request is retried three times", ledger.Grounds{Path: "client.py", Excerpt: "MAX_RETRIES = 3"})

	_ = os.WriteFile(source, []byte("import time\nMAX_RETRIES = 5\n"), 0o666)
	all, _ := claims.Claims()
	findings, _ := claims.Recheck(ctx, claim.ID)
	fmt.Println(all[0].ID, all[0].Verdict, findings[0].Drift.Status, findings[0].Drift.Text)

	_, err = claims.Recheck(ctx, "CLM-0404")
	if e, ok := errors.AsType[*ledger.Error](err); ok && e.Code == ledger.UnknownID {
		fmt.Println(e.Message)
	}
	// Output:
	// CLM-0001 supported changed MAX_RETRIES = 5
	// claims.json has no claim CLM-0404
}
