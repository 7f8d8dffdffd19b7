package reportmark

import "testing"

func TestReportsOfTheFirstReleaseAreKnown(t *testing.T) {
	for _, opening := range []string{
		"# Claims in claims.json\n\n## Totals\n\n- 1 active claim, 0 retired, 0 terms\n",
		"# Claims in docs/claims.json\n\n## Totals\n\n- 1,200 active claims, 1100 retired, 1 term\n",
		"{\n  \"totals\": {\n    \"active_claims\": 1,\n    \"retired_claims\": 0,\n    \"active_terms\": 0,\n",
		"id,statement,state,verdict,stale,drifted,kind,level,integrity_level,verification_method," +
			"derived_from,children,evidence,refuting_evidence,gaps,source\n",
		`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src &#39;none&#39;">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Report · shop · sayswho</title>
`,
	} {
		if !In(opening) {
			t.Errorf("this is not taken for a report:\n%s", opening)
		}
	}
}

func TestAProjectsOwnFilesAreNoReports(t *testing.T) {
	for _, text := range []string{
		"# Claims in court\n\n## Totals\n\nThree are active.\n",
		"# Notes\n\nA report has the line `" + Markdown + "`.\n",
		"package a\n\nconst marker = `{\"" + Name + "\": true}`\n",
		"id,statement,state,verdict,stale,drifted,integrity_level\n",
	} {
		if In(text) {
			t.Errorf("this is taken for a report:\n%s", text)
		}
	}
}
