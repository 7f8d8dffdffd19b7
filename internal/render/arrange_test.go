package render

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
)

func drifted(file string, line int, source string, status cite.Status) cite.Finding {
	return cite.Finding{
		File: file, Line: line, Column: 1, Basis: cite.ByRange, Cited: cite.Location{Path: source, Start: line, End: line},
		Outcome: cite.Match, Level: cite.Warning, Drift: &cite.Drift{Status: status, Excerpt: cite.Excerpt{Path: source}},
	}
}

func textOf(t *testing.T, style Style, findings ...cite.Finding) string {
	var out strings.Builder
	if err := Text(&out, &check.Report{Findings: findings, Summary: check.Summary{Documents: 1}}, style); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestErrorsComeFirstAndACauseIsShownOnce(t *testing.T) {
	findings := []cite.Finding{drifted("a.md", 1, "x.go", cite.Changed)}
	for line := 1; line <= 5; line++ {
		findings = append(findings, drifted("old/b.md", line, "y.go", cite.Moved))
	}
	findings = append(findings, cite.Finding{File: "z.md", Line: 9, Column: 1, Outcome: cite.Mismatch, Reason: cite.BadRange, Level: cite.Error})
	out := textOf(t, Style{}, findings...)
	if got := regexp.MustCompile(`(?m)^\S+\.md:\d+`).FindAllString(out, -1); fmt.Sprint(got) != "[z.md:9 old/b.md:1 a.md:1]" {
		t.Errorf("the order is %v", got)
	}
	for _, want := range []string{"4 more like it: old/b.md:2,3,4,5", `dated = ["old"]`} {
		if !strings.Contains(out, want) {
			t.Errorf("%q is not in:\n%s", want, out)
		}
	}
}

func TestOnlyATerminalIsSparedALongList(t *testing.T) {
	var findings []cite.Finding
	for line := 1; line <= 40; line++ {
		findings = append(findings, drifted("docs/a.md", line, "x.go", cite.Changed))
	}
	if out := textOf(t, Style{}, findings...); strings.Count(out, "warning:") != 40 {
		t.Errorf("a pipe gets:\n%s", out)
	}
	out := textOf(t, Style{Terminal: true}, findings...)
	if strings.Count(out, "warning:") != 25 || !strings.Contains(out, "15 more findings") || !strings.Contains(out, "docs/ 40") || !strings.Contains(out, "changed 40") {
		t.Errorf("a terminal gets:\n%s", out)
	}
}
