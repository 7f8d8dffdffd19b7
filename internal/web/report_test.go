package web

import (
	"bytes"
	"encoding/csv"
	"os"
	"strings"
	"testing"
	"time"
)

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
	must(0, CSV(t.Context(), &out, must(f.ledger.Read())))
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
	must(0, Report{Project: f.project, Claims: must(f.ledger.Read()), Time: time.Now()}.Write(t.Context(), &out))
	if page := out.String(); !strings.Contains(page, "<ins>retries=5") || strings.Contains(page, before) || strings.Contains(page, after) {
		t.Errorf("the report lacks the change, or has a secret:\n%s", page)
	}
}

func TestPagesFollowTheCatalogsBytes(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.get("/claims", 200, "!Alpha")
	f.claim("Alpha")
	f.get("/claims", 200, "Alpha")
	// Neither the size nor the time of the file says that it has changed.
	path := f.ledger.Path()
	before := must(os.Stat(path)).ModTime()
	f.edit("claims.json", "Alpha", "Gamma")
	must(0, os.Chtimes(path, before, before))
	f.get("/claims", 200, "Gamma", "seal is broken")
	f.edit("claims.json", "{", "")
	f.get("/claims", 500)
	f.get("/claims", 500)
	f.get("/documents", 200, "claims.json")
}
