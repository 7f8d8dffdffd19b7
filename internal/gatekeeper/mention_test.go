package gatekeeper_test

import (
	"strings"
	"testing"
)

func TestCitationsAsModelsWriteThem(t *testing.T) {
	w := newWorld(t)
	id := w.record("query_logs", "", logs)
	w.record("query_metrics", "", "{}")
	for _, form := range []string{
		"> QUOTE\n> — ID PATH", "> QUOTE\n> — `ID`, `PATH`", "> QUOTE\n\n— `ID` `PATH`", "> \"QUOTE\"\n> -- query_logs, ID, PATH",
		">\n> QUOTE\n> — query_logs (`ID`) at `PATH`", "> QUOTE\n> **Source:** `ID` `PATH`", "> QUOTE (ID PATH)", "> QUOTE\n> — ID:PATH",
		"> QUOTE\n--- ID PATH", "> QUOTE — **ID PATH**",
		`It said "QUOTE" (ID PATH).`, "It said \"QUOTE.\" (`ID`, `PATH`)", "It said “QUOTE” [ID PATH].", "It said `QUOTE` (`query_logs`, ID, PATH).",
		`ID PATH says "QUOTE".`, "From `ID` `PATH`:\n\n> QUOTE", "The pool is dry, as `ID` at `PATH` shows:\n\n```\nQUOTE\n```", "```log\nQUOTE\n```\n— `ID` `PATH`",
		"| Call | Path | Text |\n|---|---|---|\n| `ID` | `PATH` | \"QUOTE\" |", "It said \"QUOTE\"[^1].\n\n[^1]: `ID` `PATH`",
		"- source_invocation_id: ID\n  tool_name: query_logs\n  raw_path: PATH\n  evidence_excerpt: \"QUOTE\"",
	} {
		fill := func(quote, id, path string) string {
			return strings.NewReplacer("QUOTE", quote, "ID", id, "PATH", path).Replace(form)
		}
		const quote = "timed out after 30000ms"
		w.expect(fill(quote, id, "$.logs[0]"), passes)
		// A true quote beside it must not carry a false one.
		honest := "> request timed out\n> --- `" + id + "` `$.logs[0]`\n\nAnd then.\n\n"
		for answer, want := range map[string]string{
			fill("timed out after 3000ms", id, "$.logs[0]"): "excerpt_mismatch",
			fill(quote, id, "$.logs[1]"):                    "excerpt_mismatch",
			fill(quote, id, "$.logs[7]"):                    "unknown_raw_path",
			fill(quote, "inv_7k2m9x4q", "$.logs[0]"):        "unknown_invocation",
		} {
			w.expect(honest+answer, "REJECT verified "+want)
		}
	}
}

func TestMentionsThatQuoteNothing(t *testing.T) {
	w := newWorld(t)
	id := w.record("query_logs", `{"query":"pool is dry"}`, logs)
	w.record("query_metrics", "", `{"invoice":"inv_12ab34cd"}`)
	for text, want := range map[string]string{
		`I searched for "pool is dry" (ID).`:                            passes,
		"I ran `kubectl logs -n prod` (ID). It cost $5.":                passes,
		"The invoice is inv_12ab34cd.":                                  passes,
		"It said **all is well** (ID $.logs[0]).":                       "LOW_CONFID verified missing_excerpt",
		"```yaml\nid: ID\nraw_path: $.logs[0]\nquote: all is well\n```": "LOW_CONFID verified missing_excerpt",
		"```yaml\nid: inv_7k2m9x4q\nraw_path: $.logs[0]\n```":           "REJECT verified unknown_invocation",
		"Given ID, I suggest:\n\n```sh\nrestart it all\n```":            passes,
		`"service=cart" (ID $.logs[1]), "level=INFO" (ID $.logs[2])`:    passes + " verified verified",
		`ID $.logs[1]: "service=cart", ID $.logs[2]: "level=INFO"`:      passes + " verified verified",
		"The cart is slow (ID $.logs[1]).":                              "LOW_CONFID verified missing_excerpt",
		`It is a "brownout" (ID $.logs[0]).`:                            "LOW_CONFID verified missing_excerpt",
		"See `ID` `$.logs[9]`.":                                         "REJECT verified unknown_raw_path",
		"It printed `7 tests passed` (ID).":                             "REJECT verified excerpt_mismatch",
		`Per ID, the log says "7 tests passed".`:                        "REJECT verified excerpt_mismatch",
		`It said "the disk is full" (ID).`:                              "REJECT verified excerpt_mismatch",
		"> request timed out\n> --- query_metrics `ID` `$.logs[0]`":     "REJECT verified tool_mismatch",
		"> request timed out\n> --- `ID` `$.logs[0]` (query_metrics)":   "REJECT verified tool_mismatch",
	} {
		w.expect(strings.ReplaceAll("> request timed out\n> --- `ID` `$.logs[0]`\n\n"+text, "ID", id), want)
	}
}

func TestJSONAsModelsWriteIt(t *testing.T) {
	w := newWorld(t)
	id := w.record("query_logs", "", logs)
	good := citing(id, "", "$.logs[0]", "request timed out")
	short := strings.NewReplacer("source_", "", "raw_", "", "evidence_", "")
	for answer, want := range map[string]string{
		citing(id, "functions.query_logs", "$.logs[0]", "request timed out"): passes,
		citing(id, "", "$.success", "{'success': True}"):                     passes,
		citing(id, "", "$.success", "{'success': False}"):                    mismatches,
		short.Replace(good): passes,
		short.Replace(citing(id, "", "$.logs[0]", "all is well")):                  mismatches,
		strings.Replace(good, `"evidence"`, `"tool_name": "other", "evidence"`, 1): "REJECT tool_mismatch",
		stating("as inv_7k2m9x4q shows", id, "", "$.logs[0]", "request timed out"): "REJECT verified unknown_invocation",
		`{"summary": "see inv_7k2m9x4q", ` + good[1:]:                              "REJECT verified unknown_invocation",
		stating("see "+id+" $.logs[0]", id, "", "$.logs[0]", "request timed out"):  passes,
	} {
		w.expect(answer, want)
	}
	if got := w.judge(citing(id, "", "$", "errors=[]")).Repairs(); !strings.Contains(got, "give the path $.errors") {
		t.Errorf("the repair is %s", got)
	}
}

func TestSecretsNamedByWhatIsAroundThem(t *testing.T) {
	w := newWorld(t)
	secret := strings.Repeat("q8Z", 7)
	for form, masked := range map[string]bool{
		`{"headers":[["Authorization","Token §"]]}`:      true,
		`{"headers":[["X-Api-Key","§"]]}`:                true,
		`{"db_password":{"sensitive":true,"value":"§"}}`: true,
		`{"secrets":{"db":"§"}}`:                         true,
		`{"api_keys":["§"]}`:                             true,
		`{"kind":"Secret","data":{"db":"§"}}`:            true,
		`{"kind":"ConfigMap","data":{"db":"§"}}`:         false,
		`{"required":["password","§"]}`:                  false,
		`{"secrets":{"version_id":"§"}}`:                 false,
	} {
		id := w.record("t", "", strings.Replace(form, "§", secret, 1))
		if shown := marshal(w.judge(citing(id, "", "$", "absent"))); strings.Contains(shown, secret) == masked {
			t.Errorf("%s: %s", form, shown)
		}
	}
}

func TestAChineseNegationIsNotCutOff(t *testing.T) {
	w := newWorld(t)
	id := w.record("query_logs", "", `["连接不可用，请求超时", "无法连接数据库", "主库不可用了，从库可用了"]`)
	w.expect(citing(id, "", "$[0]", "可用，请求超时"), mismatches)
	w.expect(citing(id, "", "$[1]", "连接数据库"), mismatches)
	w.expect(citing(id, "", "$[0]", "不可用，请求超时"), passes)
	w.expect(citing(id, "", "$[2]", "可用了"), passes)
}

func TestEachOfABareListOfClaimsIsJudged(t *testing.T) {
	w := newWorld(t)
	held := `{"statement": "x", "evidence": [{"source_invocation_id": "` + w.record("shell", "", "the request timed out") + `", "raw_path": "$", "evidence_excerpt": "request timed out"}]}`
	const bare = `{"statement": "y", "evidence": []}`
	w.expect("["+held+"]", passes)
	w.expect("["+held+", "+bare+"]", "LOW_CONFID verified no_evidence")
	w.expect("So:\n```json\n[\n"+bare+",\n"+held+"]\n```", "LOW_CONFID no_evidence verified")
	w.expect("["+held+`, {"statement": "y", "evidence": [{"tool_name": "shell", "raw_path": "$.ghost"}]}]`, "REJECT verified unknown_raw_path +backfilled_invocation")
	w.expect(held+"\n\nIt has ["+bare+"]", passes)
}
