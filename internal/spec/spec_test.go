package spec

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const draft = `Example Group                                                   A. Other

Table of Contents

   1.  Terms . . . . . . . . . . . . . . . . . . . . . . . . . . . . . 1
   2.  What Senders MUST Do  . . . . . . . . . . . . . . . . . . . . . 1

1.  Terms

   The key words "MUST", "MUST NOT", "REQUIRED", "SHALL", "SHALL
   NOT" and "OPTIONAL" have their usual meaning.  IS_REQUIRED is a flag.

2.  What Senders MUST Do

   Senders wait.  A sender MUST wait for a receipt (e.g. Ack or Nak), and
   MAY then go on.  max_delay SHOULD be small (see Section 2.1.)  An ack-
   eliciting packet is NOT RECOMMENDED when the count of packets is above
   10.  A sender MUST NOT send


Other                        Informational                      [Page 1]
` + "\f" + `
RFC 9999                        Receipts                        May 2030


   twice.

   o  A list item MAY end without a stop

2.1.  Twice

   It is OPTIONAL.  It is OPTIONAL.

Appendix A.  More

   A receiver SHALL say "done."  Then it stops.
`

func listed(d *Document) []string {
	var list []string
	for _, r := range d.Requirements() {
		list = append(list, fmt.Sprintf("%s %s %s %s", r.Section.ID, r.Lines, r.Level, r.Text))
	}
	return list
}

func TestRequirements(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"rfc9999.txt", draft, []string{
			"section-2 15-16 MUST A sender MUST wait for a receipt (e.g. Ack or Nak), and MAY then go on.",
			"section-2 16 SHOULD max_delay SHOULD be small (see Section 2.1.)",
			"section-2 16-18 SHOULD An ack-eliciting packet is NOT RECOMMENDED when the count of packets is above 10.",
			"section-2 18-26 MUST A sender MUST NOT send twice.",
			"section-2 28 MAY A list item MAY end without a stop",
			"section-2.1 32 MAY It is OPTIONAL.",
			`appendix-A 36 MUST A receiver SHALL say "done."`,
		}},
		{"a.md", "It MAY start here.\n# Keys {#k}\nA key **MUST** be\n[2.0](../a/b-c.md):\n- It SHOULD rotate\n- or not\n\n> It _MAY_\n> expire.\n", []string{
			" 1 MAY It MAY start here.",
			"k 3-4 MUST A key **MUST** be [2.0](../a/b-c.md):",
			"k 5 SHOULD It SHOULD rotate",
			"k 8-9 MAY It _MAY_ expire.",
		}},
		{"kept-by-duvet.txt", "# Title\n\n## Key Size\n\nIt MUST be 32.\n", []string{"key-size 5 MUST It MUST be 32."}},
	} {
		d := Parse(c.name, c.text)
		if got := listed(d); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n%s", c.name, strings.Join(got, "\n"))
		}
		for _, r := range d.Requirements() {
			if found := d.Matcher.Find(r.Text, nil); len(found.Matches) == 0 || found.Matches[0].Negation != "" {
				t.Errorf("%s: %q does not hold as a quote", c.name, r.Text)
			}
		}
	}
}

func FuzzRequirements(f *testing.F) {
	f.Add(draft, false)
	f.Add("# A\n- x MUST y. z\n| a MAY | b |\n", true)
	f.Fuzz(func(t *testing.T, text string, markdown bool) {
		name := "a.txt"
		if markdown {
			name = "a.md"
		}
		end := 0
		for _, r := range Parse(name, strings.ToValidUTF8(text, "")).Requirements() {
			if r.Bytes.From < end || r.Bytes.To <= r.Bytes.From || r.Text == "" {
				t.Fatalf("%+v is empty, or overlaps the one before", r)
			}
			end = r.Bytes.To
		}
	})
}

func TestAddresses(t *testing.T) {
	const rfc = "www.rfc-editor.org/rfc/rfc9000.txt"
	for address, want := range map[string][2]string{
		"https://www.rfc-editor.org/rfc/rfc9000#section-4":   {rfc, "https://" + rfc},
		"http://tools.ietf.org/html/rfc9000":                 {rfc, "https://" + rfc},
		"https://datatracker.ietf.org/doc/html/rfc9000.html": {rfc, "https://" + rfc},
		"https://tools.ietf.org/id/draft-a-b-02":             {"tools.ietf.org/id/draft-a-b-02.txt", "https://www.ietf.org/archive/id/draft-a-b-02.txt"},
		"https://Example.org/a/../../spec.md":                {"example.org/spec.txt", "https://Example.org/a/../../spec.md"},
		"https://example.org/rfc/rfc9000":                    {"example.org/rfc/rfc9000.txt", "https://example.org/rfc/rfc9000"},
		"https://example.org/":                               {"", "https://example.org/"},
		"https://../a":                                       {"", "https://../a"},
		"file:///etc/passwd":                                 {"", "file:///etc/passwd"},
	} {
		if got := [2]string{FileName(address), TextAddress(address)}; got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}
