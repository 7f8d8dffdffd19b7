package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A quoteCase is a quote of an RFC, with its label.
type quoteCase struct {
	ID      string `json:"id"`
	RFC     string `json:"rfc"`
	Quote   string `json:"quote"`
	Outcome string `json:"outcome"`
	Reason  string `json:"reason"`
}

func runQuotes(b *bench, dir string) error {
	cases, err := readCases[quoteCase](b, "rfc-quotes/quotes.jsonl")
	if err != nil {
		return err
	}
	files := map[string]string{}
	var doc strings.Builder
	for _, c := range cases {
		source := c.RFC + ".txt"
		if _, ok := files[source]; !ok {
			text, err := os.ReadFile(filepath.Join(b.data, "rfc-quotes", source))
			if err != nil {
				return err
			}
			files[source] = string(text)
		}
		fmt.Fprintf(&doc, "## %s\n\n%s", c.ID, blockQuote(c.Quote, source))
	}
	files["quotes.md"] = doc.String()
	if err := b.commitFiles(dir, files); err != nil {
		return err
	}
	findings, err := b.findings(dir, len(cases))
	if err != nil {
		return err
	}

	var wrong, unexplained []string
	misquotes := 0
	for i, c := range cases {
		f := findings[i]
		if f.Outcome != c.Outcome || f.Reason != c.Reason {
			wrong = append(wrong, fmt.Sprintf("%s: got %s, want %s", c.ID,
				strings.TrimSpace(f.Outcome+" "+f.Reason), strings.TrimSpace(c.Outcome+" "+c.Reason)))
		}
		if c.Reason == "not_found" {
			misquotes++
			if f.Nearest == (span{}) {
				unexplained = append(unexplained, c.ID)
			}
		}
	}
	b.atLeast("outcome and reason right", len(cases)-len(wrong), len(cases), len(cases))
	b.list(wrong)
	b.atLeast("misquotes with a nearest passage", misquotes-len(unexplained), misquotes, misquotes)
	b.list(unexplained)
	return nil
}

// blockQuote cites text from anywhere in the file at path.
func blockQuote(text, path string) string {
	return "> " + strings.ReplaceAll(text, "\n", "\n> ") + "\n> --- `" + path + "`\n\n"
}
