package redact

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/gutter"
)

// reach is how far from a telling word its record or its block of text is looked for.
const reach = 4 << 10

// goesByLayout notes that a rule reads the lines above s[start], and on to s[end].
func (sc *scanner) goesByLayout(start, end int) {
	start -= longestRecord
	if n := len(sc.laidOut); n > 0 && sc.laidOut[n-1].end >= start {
		sc.laidOut[n-1].end = max(sc.laidOut[n-1].end, end)
		return
	}
	sc.laidOut = append(sc.laidOut, span{start: start, end: end})
}

// withoutPrefixes scans lines once more without what a diff, grep, cat -n or a log
// put before them, which hides the layout from the rules that go by it. The scan
// of the text as it stands still counts, so a wrong guess hides nothing.
func (sc *scanner) withoutPrefixes() {
	const deepest = 2 // as in git diff | grep -n
	if sc.peeled == deepest {
		return
	}
	var run []gutter.Line
	places := sc.laidOut
	for line := range gutter.Guesses(sc.s) {
		for len(places) > 0 && places[0].end < line.Start {
			places = places[1:]
		}
		if len(places) == 0 {
			break
		}
		// A tool may trim the prefix of an empty line.
		prefixed := line.Len > 0 || line.Start == line.End && len(run) > 0
		if prefixed && line.End >= places[0].start {
			run = append(run, line)
		} else if len(run) > 0 {
			sc.scanContent(run)
			run = run[:0]
		}
	}
	if len(run) > 0 {
		sc.scanContent(run)
	}
}

// scanContent scans a run of lines without their prefixes.
func (sc *scanner) scanContent(run []gutter.Line) {
	var content strings.Builder
	content.Grow(run[len(run)-1].End - run[0].Start)
	for _, line := range run {
		content.WriteString(sc.s[line.Start+line.Len : line.End])
		content.WriteByte('\n')
	}
	inner := sc.over(content.String())
	inner.peeled = sc.peeled + 1
	inner.scan()

	sortSpans(inner.spans)
	lineStart := 0                       // where run[0] starts in the content
	for _, secret := range inner.spans { // none crosses a line
		for secret.start > lineStart+run[0].End-run[0].Start-run[0].Len {
			lineStart += run[0].End - run[0].Start - run[0].Len + len("\n")
			run = run[1:]
		}
		by := run[0].Start + run[0].Len - lineStart
		sc.spans = append(sc.spans, span{secret.start + by, secret.end + by, secret.quote})
	}
}
