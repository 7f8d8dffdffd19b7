package redact

import (
	"cmp"
	"slices"
	"strings"
)

// A span is the byte range of a secret.
type span struct {
	start, end int
	quote      string // goes around the marker of a JSON number, which must become a string
}

// add records a secret and returns its end. A range that touches part of a
// marker takes all of it, so that markers never nest.
func (sc *scanner) add(start, end int) int {
	if start >= end {
		return end
	}
	if at := markerAround(sc.s, start); at >= 0 {
		start = at
	}
	if at := markerAround(sc.s, end); at >= 0 {
		end = at + len(Marker)
	}
	if sc.s[start:end] != Marker {
		sc.spans = append(sc.spans, span{start: start, end: end})
	}
	return end
}

// markerAround returns the start of the marker that a cut at i would split, or -1.
func markerAround(s string, i int) int {
	from := max(i-len(Marker)+1, 0)
	if at := strings.Index(s[from:min(i+len(Marker)-1, len(s))], Marker); at >= 0 {
		return from + at
	}
	return -1
}

func sortSpans(spans []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
}

// mask replaces each line of each span with a marker. It sorts spans.
func mask(s string, spans []span) string {
	sortSpans(spans)
	var b strings.Builder
	b.Grow(len(s) + len(spans)*len(Marker))
	done := 0
	for i := 0; i < len(spans); {
		sp := spans[i]
		for i++; i < len(spans) && spans[i].start <= sp.end; i++ {
			sp.end = max(sp.end, spans[i].end)
		}
		b.WriteString(s[done:sp.start])
		b.WriteString(sp.quote)
		for j := sp.start; j < sp.end; j++ {
			if isBreak(s[j]) {
				b.WriteByte(s[j])
			} else if j == sp.start || isBreak(s[j-1]) {
				b.WriteString(Marker)
			}
		}
		b.WriteString(sp.quote)
		done = sp.end
	}
	b.WriteString(s[done:])
	return b.String()
}

// wholeLines widens sorted spans to the lines that they touch.
func wholeLines(s string, spans []span) []span {
	var lines []span
	done := 0
	for _, sp := range spans {
		if sp.end > done {
			start := done + strings.LastIndexByte(s[done:max(sp.start, done)], '\n') + 1
			done = lineEnd(s, sp.end)
			lines = append(lines, span{start: start, end: done})
		}
	}
	return lines
}
