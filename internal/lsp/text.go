package lsp

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A text turns our places into the protocol's, and back. Ours count lines by LF and columns
// in characters, both from 1. The protocol also ends a line at a lone CR, and counts
// UTF-16 code units from 0.
type text struct {
	content string
	// ours and theirs have the offset at which each line starts.
	ours, theirs []int
}

const bom = "\uFEFF"

func newText(content string) *text {
	t := &text{content: content, ours: []int{0}, theirs: []int{0}}
	if strings.HasPrefix(content, bom) {
		t.ours[0] = len(bom)
	}
	for i := range len(content) {
		switch {
		case content[i] == '\n':
			t.ours = append(t.ours, i+1)
			t.theirs = append(t.theirs, i+1)
		case content[i] == '\r' && !strings.HasPrefix(content[i+1:], "\n"):
			t.theirs = append(t.theirs, i+1)
		}
	}
	return t
}

// lineFrom returns the text from an offset to the end of our line.
func (t *text) lineFrom(offset int) string {
	line, _, _ := strings.Cut(t.content[offset:], "\n")
	return strings.TrimSuffix(line, "\r")
}

// offsetAt returns the offset of one of our places, or of the nearest that there is.
func (t *text) offsetAt(line, column int) int {
	if line > len(t.ours) {
		return len(t.content)
	}
	start := t.ours[max(line, 1)-1]
	words := t.lineFrom(start)
	for i := range words {
		if column <= 1 {
			return start + i
		}
		column--
	}
	return start + len(words)
}

// lineAt returns which of our lines has an offset.
func (t *text) lineAt(offset int) int { return max(1, sort.SearchInts(t.ours, offset+1)) }

// offsetOf returns the offset of a position, or of the nearest that there is.
func (t *text) offsetOf(p protocol.Position) int {
	if int(p.Line) >= len(t.theirs) {
		return len(t.content)
	}
	start := t.theirs[p.Line]
	units := 0
	for i, r := range t.content[start:] {
		if units >= int(p.Character) || r == '\r' || r == '\n' {
			return start + i
		}
		units += utf16.RuneLen(r)
	}
	return len(t.content)
}

// offsetsOf returns the offsets of a range. One that runs backwards is empty.
func (t *text) offsetsOf(r protocol.Range) (from, to int) {
	from = t.offsetOf(r.Start)
	return from, max(from, t.offsetOf(r.End))
}

// linesOf returns which of our lines a selection has. It has none of a line at whose start it ends.
func (t *text) linesOf(from, to int) cite.Span {
	return cite.Span{Start: t.lineAt(from), End: t.lineAt(max(from, to-1))}
}

func (t *text) position(offset int) protocol.Position {
	line := sort.SearchInts(t.theirs, offset+1) - 1
	units := 0
	for _, r := range t.content[t.theirs[line]:offset] {
		units += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(line), Character: uint32(units)}
}

func (t *text) between(from, to int) protocol.Range {
	return protocol.Range{Start: t.position(from), End: t.position(to)}
}

// extentOf returns the offsets of the citation that a finding is about.
func (t *text) extentOf(f *cite.Finding) (from, to int) {
	from = t.offsetAt(f.Line, f.Column)
	if f.EndColumn > f.Column {
		return from, t.offsetAt(f.Line, f.EndColumn)
	}
	return from, from + len(t.lineFrom(from))
}

// rangeOfLines returns the range of some whole lines. The zero span is the start of the text.
func (t *text) rangeOfLines(span cite.Span) protocol.Range {
	if span.Start == 0 {
		return protocol.Range{}
	}
	last := t.offsetAt(span.End, 1)
	return t.between(t.offsetAt(span.Start, 1), last+len(t.lineFrom(last)))
}

// withEndings ends some new lines as a rewrite of the text would. Not every editor converts them.
func (t *text) withEndings(added string) string {
	content := strings.TrimPrefix(t.content, bom)
	patched, err := textfile.Patch([]byte(content), []textfile.Edit{{With: added}})
	if err != nil {
		return added
	}
	return strings.TrimSuffix(string(patched), content)
}

// editTo returns the one edit, as small as it can be, that makes the text into another.
func (t *text) editTo(after string) protocol.TextEdit {
	head, tail := sharedEnds(t.content, after)
	return protocol.TextEdit{Range: t.between(head, len(t.content)-tail), NewText: after[head : len(after)-tail]}
}

// sharedEnds returns how many bytes two texts share at their start and, after those, at their end.
// It cuts no character, and no CRLF.
func sharedEnds(a, b string) (head, tail int) {
	cuts := func(s string, at int) bool {
		return 0 < at && at < len(s) && (!utf8.RuneStart(s[at]) || s[at-1:at+1] == "\r\n")
	}
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for cuts(a, head) || cuts(b, head) {
		head--
	}
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && (cuts(a, len(a)-tail) || cuts(b, len(b)-tail)) {
		tail--
	}
	return head, tail
}
