package render

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/parser"
	markdown "github.com/yuin/goldmark/v2/renderer/html"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/reportmark"
)

func TestReportKeepsTextAsText(t *testing.T) {
	statements := []string{
		"<script>ran=1</script> <b>x</b> <http://localhost/>", "![x](/x.png) [y](javascript:ran=1) [^1]", "*a* __b__ _c_ `d` ~~e~~ $f$ snake_case_name a_b_ _c_d",
		`&amp; &#60; \* \\ \<i> ends in \`, "one\n# two\n- three", "@name (@org/team) #1 org/repo#22 !3 gh-4 #5_x me@example.org",
	}
	report := &catalog.Report{Gaps: map[string][]string{"drifted": {"<b>term</b>"}}}
	report.Integrity.Problems = []catalog.Problem{{Record: "<b>", Problem: "kind *x* is wrong"}}
	report.Totals.ActiveClaims, report.Totals.ByKind = 1, map[catalog.Kind]int{"<b>": 1}
	for _, s := range append(statements, `a | b \| c`) {
		report.Matrix = append(report.Matrix, catalog.MatrixRow{Statement: s, Source: s, EvidenceLocators: []string{s}})
	}
	var source, page bytes.Buffer
	out := NewLedger(&source, Style{})
	out.Report(report, "<b>.json", nil)
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	if err := markdown.New(markdown.WithUnsafe()).Render(&page, source.Bytes(), parser.New().Parse(source.Bytes())); err != nil {
		t.Fatal(err)
	}
	text := regexp.MustCompile(`</?(h1|h2|ul|li|p)>|`+reportmark.Markdown).ReplaceAllString(page.String(), "")
	if strings.Contains(text, "<") {
		t.Errorf("there is markup in\n%s", text)
	}
	text = html.UnescapeString(text)
	if live := regexp.MustCompile(`(?i)[^a-z]@\w|[#!]\d|gh-\d`).FindAllString(text, -1); live != nil {
		t.Errorf("a forge would link %q", live)
	}
	for _, s := range statements {
		if strings.Count(strings.ReplaceAll(text, "\u200b", ""), " "+strings.ReplaceAll(s, "\n", " ")+" |") != 3 {
			t.Errorf("%q is not in\n%s", s, text)
		}
	}
	for _, want := range []string{`| a \| b \\\| c |`, "snake_case_name", "me@example.org"} {
		if !strings.Contains(source.String(), want) {
			t.Errorf("%s is split, or needlessly escaped:\n%s", want, &source)
		}
	}
}
