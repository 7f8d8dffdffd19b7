// Package reportmark tells the reports that "sayswho report" writes from a
// project's own files. A report repeats each pattern and excerpt of the ledger, so
// it would overturn every search, and seem to hold lines that are gone.
package reportmark

import (
	"regexp"
	"strings"
	"sync"
)

// Name is the marker. It is a comment in Markdown, a meta element in HTML and the
// first key in JSON.
const Name = "sayswho_report"

// Markdown is the line that follows the title of a report.
const Markdown = "<!-- " + Name + " -->"

// CSVHeader is the marker of a CSV report, which has no comments: its first columns.
// Later ones go after them, so that what reads these by position keeps working.
const CSVHeader = "id,statement,state,verdict,stale,drifted,kind,level,integrity_level," +
	"verification_method,derived_from,children,evidence,refuting_evidence,gaps,source"

// headSize is how far into a report its marker stands at most.
const headSize = 1024

// marked has the marker in its place in each format. A file that only speaks of
// it is no report.
var marked = []string{
	`(?:.*\n){0,2}` + Markdown,
	`(?is:<!doctype html>.*<meta name="` + Name + `")`,
	`\{\s*"` + Name + `":`,
	CSVHeader,
}

// unmarked has the fixed opening of the formats that v0.1.0 wrote with no
// marker. Such reports are committed in projects, and this list never grows.
var unmarked = []string{
	`# Claims in .+\n\n## Totals\n\n- [\d,]+ active claims?, \d+ retired, [\d,]+ terms?\n`,
	`<!doctype html>\n(?:.*\n){3}<meta http-equiv="Content-Security-Policy" .*\n.*\n<title>Report · .* · sayswho</title>\n`,
	`\{\n  "totals": \{\n    "active_claims": \d+,\n    "retired_claims": \d+,\n    "active_terms": `,
}

var opening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A(?:` + strings.Join(marked, "|") + "|" + strings.Join(unmarked, "|") + `)`)
})

// In reports whether a decoded text is a report.
func In(text string) bool {
	head := text[:min(len(text), headSize)]
	// Every file of a search comes here, and nearly none has any of these words.
	for _, word := range []string{"sayswho", "active", "integrity_level"} {
		if strings.Contains(head, word) {
			return opening().MatchString(head)
		}
	}
	return false
}
