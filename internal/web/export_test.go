package web

import (
	"bytes"
	"encoding/csv"
	"html"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark/v2/parser"
	markdown "github.com/yuin/goldmark/v2/renderer/html"

	"github.com/sayswho-dev/sayswho/internal/render"
)

func TestMarkdownKeepsTextAsText(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	statements := []string{
		"<script>ran=1</script> <b>x</b> <http://localhost/>", "![x](/x.png) [y](javascript:ran=1) [^1]", "*a* __b__ _c_ `d` ~~e~~ $f$ snake_case_name a_b_ _c_d",
		`&amp; &#60; \* \\ \<i> ends in \`, "one\n# two\n- three",
	}
	for _, s := range statements {
		f.claim(s)
	}
	f.claim(`a | b \| c`)
	var source, page bytes.Buffer
	must(0, Markdown(&source, must(must(f.ledger.Read()).Report(t.Context(), true)), "claims.json", render.Style{}))
	must(0, markdown.New(markdown.WithUnsafe()).Render(&page, source.Bytes(), parser.New().Parse(source.Bytes())))
	_, matrix, _ := strings.Cut(page.String(), "<p>| Claim")
	if tags := regexp.MustCompile(`<[^>]*>`).FindAllString(matrix, -1); len(tags) != 1 {
		t.Errorf("the matrix has the markup %q", tags)
	}
	for _, s := range statements {
		if !strings.Contains(html.UnescapeString(matrix), "| "+strings.ReplaceAll(s, "\n", " ")+" |") {
			t.Errorf("%q is not in\n%s", s, matrix)
		}
	}
	if !strings.Contains(source.String(), `| a \| b \\\| c |`) || !strings.Contains(source.String(), "snake_case_name") {
		t.Errorf("a cell is split, or needlessly escaped:\n%s", &source)
	}
}

func TestCSVHasNoFormulas(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	cases := [][2]string{
		{"=1+1", "'=1+1"}, {"+1", "'+1"}, {"-1", "'-1"}, {"@SUM(A1)", "'@SUM(A1)"}, {"＝1", "'＝1"}, {"a;=1", "a;'=1"}, {"a\t\"=1", "a\t\"'=1"},
		{"a, \"b\"\nc = d-e", "a, \"b\"\nc = d-e"},
	}
	for _, c := range cases {
		f.claim(c[0])
	}
	var out bytes.Buffer
	must(0, CSV(t.Context(), &out, f.ledger))
	rows := must(csv.NewReader(&out).ReadAll())
	for i, c := range cases {
		if got := rows[i+1][1]; got != c[1] {
			t.Errorf("%q became %q, want %q", c[0], got, c[1])
		}
	}
}

func TestASecretInChangedEvidenceIsNotShown(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	before, after := "ghp_"+strings.Repeat("a1B2c3", 6), "ghp_"+strings.Repeat("d4E5f6", 6)
	f.write("ci.env", "retries=3\ntoken="+before+"\nmode=fast\n")
	f.commit()
	f.ground("It retries three times", "ci.env", "1-3")
	f.write("ci.env", "retries=5\ntoken="+after+"\nmode=fast\n")
	f.get("/claims/CLM-0001", 200, "<ins>retries=5", "!"+before, "!"+after)
	var out strings.Builder
	must(0, Report{Project: f.project, Ledger: f.ledger, Time: time.Now()}.Write(t.Context(), &out))
	if page := out.String(); !strings.Contains(page, "<ins>retries=5") || strings.Contains(page, before) || strings.Contains(page, after) {
		t.Errorf("the report lacks the change, or has a secret:\n%s", page)
	}
}
