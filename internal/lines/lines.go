// Package lines converts between byte offsets and line numbers. Lines count
// from 1, spans are inclusive, and only LF ends a line.
package lines

import (
	"slices"
	"strconv"
	"strings"
)

// A Span is a run of whole lines.
type Span struct{ Start, End int }

// String gives "7" or "7-9".
func (s Span) String() string {
	if s.Start == s.End {
		return strconv.Itoa(s.Start)
	}
	return strconv.Itoa(s.Start) + "-" + strconv.Itoa(s.End)
}

// Overlaps reports whether the spans share a line.
func (s Span) Overlaps(t Span) bool { return s.Start <= t.End && t.Start <= s.End }

// Fits reports whether s names lines of a text that has count of them.
func (s Span) Fits(count int) bool { return 1 <= s.Start && s.Start <= s.End && s.End <= count }

// Merge sorts spans and joins those that overlap or touch.
func Merge(spans []Span) []Span {
	if len(spans) < 2 {
		return spans
	}
	sorted := slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return a.Start - b.Start })
	merged := sorted[:1]
	for _, s := range sorted[1:] {
		if last := &merged[len(merged)-1]; s.Start <= last.End+1 {
			last.End = max(last.End, s.End)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// A Table holds where each line of a text starts.
type Table struct {
	text   string
	starts []int32
}

// NewTable indexes text, which must be shorter than 2 GiB.
func NewTable(text string) Table {
	starts := make([]int32, 0, strings.Count(text, "\n")+1)
	for at := 0; at < len(text); {
		starts = append(starts, int32(at))
		n := strings.IndexByte(text[at:], '\n')
		if n < 0 {
			break
		}
		at += n + 1
	}
	return Table{text, starts}
}

// Count is the number of lines. A final LF starts no new line.
func (t Table) Count() int { return len(t.starts) }

// At returns the line that holds the byte at offset.
func (t Table) At(offset int) int {
	i, found := slices.BinarySearch(t.starts, int32(offset))
	if found {
		return i + 1
	}
	return max(i, 1)
}

// Bounds returns the offsets of a span that fits, without its last LF.
func (t Table) Bounds(s Span) (from, to int) {
	from, to = int(t.starts[s.Start-1]), len(t.text)
	if s.End < len(t.starts) {
		to = int(t.starts[s.End])
	}
	if to > from && t.text[to-1] == '\n' {
		to--
	}
	return from, to
}

// Text returns the lines of a span that fits, without the last LF.
func (t Table) Text(s Span) string {
	from, to := t.Bounds(s)
	return t.text[from:to]
}

// Dedent removes the indentation that all lines of text share, and the spaces
// that end each.
func Dedent(text string) string {
	rows := strings.Split(text, "\n")
	var shared string
	first := true
	for i, row := range rows {
		if rows[i] = strings.TrimRight(row, " \t"); rows[i] == "" {
			continue
		}
		if first {
			shared, first = row[:Indent(row)], false
		}
		for !strings.HasPrefix(row, shared) {
			shared = shared[:len(shared)-1]
		}
	}
	for i, row := range rows {
		rows[i] = strings.TrimPrefix(row, shared)
	}
	return strings.Join(rows, "\n")
}

// Indent counts the spaces and tabs that open a line.
func Indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
