package review

import (
	"strings"
	"testing"
)

// Whatever file of decisions is read can be added to, and loses nothing by it.
func FuzzDecisions(f *testing.F) {
	for _, seed := range []string{
		"", "# none yet", "decisions:\nbindings: []\n", "- locator: {role: link}\n  rationale: 'yes' # why\n",
		`{"bindings": [{"key": "k", "property": "p"}]}`, "a: &a [*a]", `{"bindings"}`,
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, asJSON bool) {
		old, err := ParseDecisions(text)
		if err != nil {
			return
		}
		added := Decision{Locator: Locator{Role: "button", Name: "no: #1"}, Rationale: "null"}
		content, err := Append(text, Decisions{Locators: []Decision{added}}, asJSON)
		if err != nil {
			return // refused, so the file stays as it is
		}
		now, err := ParseDecisions(string(content))
		if err != nil || len(now.Locators) != len(old.Locators)+1 || now.Locators[len(old.Locators)] != added || len(now.Bindings) != len(old.Bindings) {
			t.Fatalf("got %v (%v) from\n%s", now, err, content)
		}
	})
}

func FuzzRecords(f *testing.F) {
	f.Add(`[{"origin":"https://a","observationKind":"other","observedAt":"2026-01-02T15:04:05Z","redactionStatus":"not_required","provenance":{"tool":"t"},
		"candidateLocators":[{"role":"link"},{"role":"link"}],"candidateOutputs":[{"key":"k","type":"null","source":""}]}]`)
	f.Fuzz(func(t *testing.T, text string) {
		records, _ := ParseRecords(text)
		for _, b := range Blocks(records, Decisions{}) {
			if !strings.HasPrefix(b.Page, "http") || b.Hint == "" {
				t.Fatalf("got %v", b)
			}
		}
	})
}
