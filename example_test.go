package sayswho_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sayswho-dev/sayswho"
	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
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
	q, err := project.Quote(context.Background(), "protocol.md", cite.Selector{}, "more than three times", sayswho.PinNone)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(q.Markdown)
	// Output:
	// > more than three times
	// > --- `protocol.md:8`
}
