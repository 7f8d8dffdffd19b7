package main

import (
	"encoding/json"
	"fmt"
)

// These types restate the JSON that sayswho promises instead of importing its
// own, so that a renamed key shows up as a wrong answer.

type finding struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Cited   span   `json:"cited"`
	Outcome string `json:"outcome"`
	Reason  string `json:"reason"`
	Found   span   `json:"found"`
	Nearest span   `json:"nearest"`
	Drift   drift  `json:"drift"`
}

// A span is a run of lines. The zero span is nowhere.
type span struct {
	Path  string `json:"path"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

func (s span) String() string {
	if s == (span{}) {
		return "nowhere"
	}
	return fmt.Sprintf("%s:%d-%d", s.Path, s.Start, s.End)
}

type drift struct {
	Status string `json:"status"`
	span
}

func (d drift) String() string { return d.Status + " " + d.span.String() }

// unchanged reports whether d claims that the text is the same.
func (d drift) unchanged() bool { return d.Status == "current" || d.Status == "moved" }

// answer runs c, which has --json, and decodes what it prints into v.
func (b *bench) answer(c command, v any) error {
	out, err := b.output(c)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(out, v); err != nil {
		return fmt.Errorf("%s printed no JSON: %w", c, err)
	}
	return nil
}

// findings checks the documents in dir, which hold want citations.
func (b *bench) findings(dir string, want int) ([]finding, error) {
	var result struct {
		Findings []finding `json:"findings"`
	}
	if err := b.answer(b.sayswho(dir, "check", "--json").exits(anyStatus), &result); err != nil {
		return nil, err
	}
	if len(result.Findings) != want {
		return nil, fmt.Errorf("check in %s has %d findings for %d citations", dir, len(result.Findings), want)
	}
	return result.Findings, nil
}
