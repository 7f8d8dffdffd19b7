package gatekeeper_test

import (
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

var harbour = []gate.Source{
	{ID: "faq-1", Title: "Retries and back-off", URL: "https://harbour.example/guide", Text: "A sender retries twice. Then it gives up after 250 ms. See [12]."},
	{ID: "faq-2", Title: "limits.md", Text: "A message may have at most 64 KiB."},
	{ID: "faq-3", Text: "连接池已满，请求在三十秒后超时。"},
}

const (
	unquoted = "LOW_CONFID missing_excerpt"
	unseen   = "LOW_CONFID missing_evidence_refs"
	invented = "REJECT unknown_source"
)

var markedAnswers = map[string]string{
	`It says "A sender retries twice" [1].`:                                                                passes,
	`It says "A sender retries twice." [Source 1]`:                                                         passes,
	`A sender retries twice [faq-1].`:                                                                      passes,
	`It has "at most 64 KiB" [1, 2].`:                                                                      passes,
	`It has "at most 64 KiB" [limits.md].`:                                                                 passes,
	`It "gives up after 250 ms" ([guide](https://www.harbour.example/guide#top)).`:                         passes,
	"> A sender retries twice.\n> — [1]":                                                                   passes,
	"According to [1]:\n\n> A sender retries twice.":                                                       passes,
	"文档说“连接池已满”【3】。":                                                                                       passes,
	`{"claims":[{"statement":"Twice.","evidence":[{"source":"faq-1","quote":"A sender retries twice"}]}]}`: passes,

	// An answer may number its sources anew.
	"It has \"at most 64 KiB\" [1].\n\nSources:\n[1] limits.md":             passes,
	"It has \"at most 64 KiB\" [1].\n\n## References\n\n1. limits.md":       passes,
	"It has \"at most 64 KiB\" [1].\n\nSources:\n[1] The page about limits": "LOW_CONFID ambiguous_invocation",
	"It has \"at most 99 KiB\" [1].\n\nSources:\n[1] The page about limits": mismatches,
	`It "gives up after 250 ms" [0].`:                                       "LOW_CONFID ambiguous_invocation",

	`It tries three times in all [1].`:                                         unquoted,
	`People call this a "circuit breaker" [1].`:                                unquoted,
	`This is known as "exponential backoff" [1].`:                              unquoted,
	`Exit code [137] means that it was killed, as in [1].`:                     unquoted,
	`Then matrix[7][8] and a[i][9] are set, as in [1].`:                        unquoted,
	`It retries twice[1][7].`:                                                  "REJECT unknown_source missing_excerpt",
	`Name it [yours.md] and put it at docs/[slug.md], as in [1].`:              unquoted,
	`According to [1], "queues of dead letters" are not kept.`:                 unquoted + " +unrecorded_quote",
	`Rather than "sending again without end", it "gives up after 250 ms" [1].`: passes + " +unrecorded_quote",
	`You asked about "the number of tries", and "A sender retries twice" [1].`: passes + " +unrecorded_quote",
	`The section "Retries and back-off" [1] covers it.`:                        unquoted,
	`Use argv[7] in the range [10, 20], which returned [42], as in [1].`:       unquoted,
	`Get it (https://other.example/latest) and try [1].`:                       unquoted,
	`It does not say "retries for ever and ever" [1].`:                         unquoted + " +unrecorded_quote",
	`It says "[t]hen it gives up after 250 ms" [1].`:                           unquoted + " +unrecorded_quote",
	`It says "a sender retries twice" [1].`:                                    "LOW_CONFID near_excerpt",
	`The proof is elsewhere [12].`:                                             unseen,

	// A true quote does not cover for an invented source, however that is spelled.
	`"A sender retries twice" (Source 1). It then sleeps (Source 9).`:                                                               "REJECT verified unknown_source +unsupported_figure",
	`"A sender retries twice" [source: faq-1]. It then sleeps [sleep.md].`:                                                          "REJECT verified unknown_source",
	`"A sender retries twice" [1, pp. 4, 9]. "It then sleeps for long" [1, § a].`:                                                   "REJECT verified excerpt_mismatch +unsupported_figure +unsupported_figure",
	`"A sender retries twice"【1†L1-L2】`:                                                                                             passes,
	`It "gives up after 250 ms" [1], so soon (250) (source code) [main.go].`:                                                        passes,
	"\"A sender retries twice\" [1].\n\n[1] sleep.md":                                                                               "REJECT unknown_source unknown_source",
	"\"A sender retries twice\" [1].\n\nSources:\n- https://harbour.example/guide\n- https://harbour.example/invented":              "REJECT verified unknown_source",
	"\"A sender retries twice\" [1].\n\nSources:\n- https://harbour.example/guide\n\n**Downloads**\n- https://other.example/latest": passes,

	// However a quotation is tied to its marker, it is compared.
	`It has "A sender retries twice" and "gives up after 250 ms" [1].`:        "PASS verified verified",
	`"A sender retries five times" and "gives up after 250 ms" [1].`:          mismatches + " verified",
	`It has "backoff" and "gives up after 250 ms" [1].`:                       passes,
	`It has "a nap of one hour", "Then it gives up", and "after 250 ms" [1].`: mismatches + " verified verified",
	`According to [1], "A sender retries five times".`:                        mismatches,
	`"A sender sleeps nine hours," the guide says [1].`:                       mismatches,
	`"A sender retries five times"<sup>[1]</sup>`:                             mismatches,
	`"A sender never tires at all" is not what it says [1].`:                  unquoted + " +unrecorded_quote",

	`It says "A sender retries five times" [1].`:                          mismatches,
	`It "gives up after 250 ms" [2].`:                                     mismatches,
	"> A sender retries for ever.\n> — [1]":                               mismatches,
	`It retries twice.[7]`:                                                invented,
	`It retries twice [faq-9].`:                                           invented,
	`It retries twice (Source: https://harbour.example/invented).`:        invented,
	`{"claims":[{"statement":"Twice.","evidence":[{"source":"faq-9"}]}]}`: invented,
}

func TestMarkers(t *testing.T) {
	w := newWorld(t)
	w.record(retrieval.Tool, "", retrieval.Result(harbour))
	for answer, want := range markedAnswers {
		w.expect(answer, want)
	}
}

func TestASourceIsCitedByTheNameOfItsFile(t *testing.T) {
	w := newWorld(t)
	w.record(retrieval.Tool, "", retrieval.Result([]gate.Source{{URL: "docs/retries.md", Text: "A sender retries twice. See waits.md."}}))
	w.expect(`"A sender retries twice" [retries.md].`, passes)
	w.expect(`"A sender retries five times" [retries.md].`, mismatches)
	w.expect(`It waits [waits.md].`, unseen)
	w.expect(`It sleeps [sleep.md].`, invented)
}

func TestBracketsMeanNothingWithoutAListOfSources(t *testing.T) {
	w := newWorld(t)
	w.record("query_logs", "", logs)
	w.record(retrieval.Grounding, "", retrieval.Result(harbour))
	w.expect("It retries twice [7].", "LOW_CONFID no_evidence")
}

func TestWhatWeDidNotSeeIsNeverRejected(t *testing.T) {
	for name, c := range map[string]gate.Call{
		"a PDF":               {Tool: retrieval.Tool, Result: []byte(retrieval.Result([]gate.Source{{ID: "paper"}}))},
		"a provider's search": {Tool: retrieval.Grounding, Result: []byte(retrieval.Result(harbour[:1]))},
		"a lost result":       {Tool: "lookup", NoResult: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.record(retrieval.Tool, "", retrieval.Result(harbour))
			w.expect("It retries twice [9].", invented)
			c.Session = "s"
			w.add(c)
			w.expect("It retries twice [9].", unseen)
		})
	}
	w := newWorld(t)
	for _, opaque := range []string{
		`[{"type":"web_search_result","url":"https://a.example","encrypted_content":"AA"}]`,
		`[{"type":"document","source":{"type":"base64","media_type":"application/pdf","data":"AA"}}]`,
	} {
		w.expect(citing(w.record("lookup", "", opaque), "", "$", "A sender retries twice"), unseen)
	}
}

func TestAProviderMayCiteWhatOurOwnToolFound(t *testing.T) {
	const response = `{"output":[{"type":"web_search_call","id":"w","action":{"sources":[{"url":"https://a.example"}]}},
{"type":"mcp_call","id":"m","name":"find","output":"It is at https://www.b.example/Guide?z=1&a=2"},
{"role":"assistant","content":[{"type":"output_text","text":"Twice.","annotations":[{"type":"url_citation","url":"ADDRESS"}]}]}]}`
	w := newWorld(t)
	for address, want := range map[string]gate.Verdict{
		"https://b.example/Guide?z=1&a=2&utm_source=openai": gate.LowConfid,
		"https://b.example/invented":                        gate.Reject,
	} {
		e, err := w.Check(t.Context(), gate.Request{Response: []byte(strings.Replace(response, "ADDRESS", address, 1))})
		w.must(err)
		if e.Verdict != want {
			t.Errorf("%s is %s: %s", address, e.Verdict, e.Repairs())
		}
	}
}

// No answer passes with a source that has no words.
func FuzzCitedSources(f *testing.F) {
	for answer := range markedAnswers {
		f.Add(answer)
	}
	w := newWorld(f)
	sources := []gate.Source{{ID: "faq-1", URL: "https://harbour.example/guide", Text: "§"}, {Title: "limits.md"}}
	w.record(retrieval.Tool, "", retrieval.Result(sources))
	f.Fuzz(func(t *testing.T, answer string) {
		e, err := w.Check(t.Context(), gate.Request{Session: "s", Answer: []byte(answer)})
		if err == nil && e.Verdict == gate.Pass && !strings.Contains(answer, "§") && !strings.Contains(answer, "inv_") {
			t.Fatalf("%+v", e)
		}
	})
}
