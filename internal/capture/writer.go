package capture

import "strings"

const (
	lineBreak      = 1
	paragraphBreak = 2
	maxIndent      = 16
)

// A writer lays out text. White space and markers are owed rather than written
// until more text comes, so empty elements and the ends of lines leave no trace.
type writer struct {
	buf    []byte
	breaks int    // owed line ends
	space  bool   // an owed space
	lead   []byte // owed list markers and cell bars
	glued  bool   // the next text belongs on the line of its item or row
	indent int    // list depth

	struck       bool // text is struck out
	struckOpen   bool // "[deleted: " is written and its bracket is owed
	spaceAtStart bool // white space came before the first text
}

// flow writes text whose white space collapses.
func (w *writer) flow(s string) {
	for s != "" {
		i := strings.IndexAny(s, " \t\n\r\f")
		if i < 0 {
			w.write(s)
			return
		}
		w.write(s[:i])
		w.space, s = true, s[i+1:]
	}
}

// verbatim writes text whose white space is kept.
func (w *writer) verbatim(s string) {
	for line := range strings.Lines(s) {
		line, ended := strings.CutSuffix(line, "\n")
		w.write(line)
		if ended && !w.glued {
			w.breaks++
		}
	}
}

// need asks for at least n line ends before the next text.
func (w *writer) need(n int) {
	if !w.glued {
		w.breaks = max(w.breaks, n)
	}
}

// write settles what is owed and appends s.
func (w *writer) write(s string) {
	if s == "" {
		return
	}
	// Each line of a deletion is marked, so that none reads as if it stood.
	if !w.struck || w.breaks > 0 || len(w.lead) > 0 {
		w.closeStruck()
	}
	switch {
	case len(w.buf) == 0:
		w.spaceAtStart = w.space || w.breaks > 0
	case w.breaks > 0:
		w.buf = append(w.buf, strings.Repeat("\n", w.breaks)...)
		w.buf = append(w.buf, strings.Repeat("  ", min(w.indent, maxIndent))...)
	case w.space:
		w.buf = append(w.buf, ' ')
	}
	w.buf = append(w.buf, w.lead...)
	if w.struck && !w.struckOpen {
		w.buf = append(w.buf, "[deleted: "...)
		w.struckOpen = true
	}
	w.buf = append(w.buf, s...)
	w.breaks, w.space, w.lead, w.glued = 0, false, nil, false
}

func (w *writer) closeStruck() {
	if w.struckOpen {
		w.buf = append(w.buf, ']')
		w.struckOpen = false
	}
}

// line runs body on a line of its own, which starts with lead and stays
// unbroken until its first text, whatever blocks open before that.
func (w *writer) line(lead string, body func()) {
	w.need(lineBreak)
	size, owed, glued := len(w.buf), len(w.lead), w.glued
	w.lead, w.glued = append(w.lead, lead...), true
	body()
	if len(w.buf) == size {
		w.lead, w.glued = w.lead[:owed], glued
		return
	}
	w.lead, w.glued, w.breaks = nil, false, lineBreak
}
