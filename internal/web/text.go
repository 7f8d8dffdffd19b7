package web

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/diff"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/render"
)

// maxShown is the most bytes of a text that stand beside another.
const maxShown = 4000

func text(word any) string { return fmt.Sprint(word) }

type spans []diff.Span

func (s *spans) add(text string, marked bool) {
	if text != "" {
		*s = append(*s, diff.Span{Text: text, Marked: marked})
	}
}

// A pane is one text under a label. Its Mark is the element for its marked spans:
// "del", "ins", "near" for an underline, or else mark.
type pane struct {
	Label, Place, Mark string
	Spans              spans
	// Absent says why there is no text.
	Absent string
	// Note names differences that the eye would miss.
	Note string
}

func plain(label, place, text string) pane {
	return pane{Label: label, Place: place, Spans: clip(spans{{Text: lines.Dedent(text)}}, maxShown)}
}

// compare returns two panes, with what differs marked. Long texts get two panes for
// each changed part, so that the same words stand side by side.
func compare(a, b pane, c render.Comparison) []pane {
	const (
		maxWhole = 1500 // bytes
		context  = 30   // words
	)
	hunks := []diff.Hunk{c.Whole()}
	if max(size(hunks[0].A), size(hunks[0].B)) > maxWhole {
		hunks = c.Hunks(context, false)
	}
	a.Mark = "del"
	b.Mark = "ins"
	a.Note = c.Note
	var panes []pane
	for _, h := range hunks {
		a.Spans = h.A
		b.Spans = h.B
		panes = append(panes, a, b)
		a.Note = ""
	}
	return panes
}

func size(all spans) (bytes int) {
	for _, s := range all {
		bytes += len(s.Text)
	}
	return bytes
}

// clip keeps every mark, and about so many bytes of the text around them. An
// ellipsis stands for what is left out.
func clip(all spans, most int) spans {
	if size(all) <= most {
		return slices.DeleteFunc(all, func(s diff.Span) bool { return s.Text == "" })
	}
	var out spans
	share := most / len(all)
	for i, s := range all {
		head, tail := share/2, share/2
		switch {
		case len(all) == 1:
			head, tail = most, 0
		case s.Marked:
			head, tail = most/2, most/2
		case i == 0:
			head, tail = 0, min(share, most/8)
		case i == len(all)-1:
			head, tail = share, 0
		}
		if len(s.Text) <= head+tail+len(" … ") {
			out.add(s.Text, s.Marked)
			continue
		}
		out.add(s.Text[:runeStart(s.Text, head)], s.Marked)
		out.add(ellipsis(head > 0, tail > 0), false)
		out.add(s.Text[runeStart(s.Text, len(s.Text)-tail):], s.Marked)
	}
	return out
}

// tail keeps the end of a text, in at most so many bytes.
func tail(text string, most int) spans {
	if len(text) > most {
		const lead = "… "
		text = lead + text[runeStart(text, len(text)-most+len(lead)+utf8.UTFMax):]
	}
	return spans{{Text: text}}
}

// ellipsis has a space on each side that has text.
func ellipsis(before, after bool) string {
	text := "…"
	if before {
		text = " " + text
	}
	if after {
		text += " "
	}
	return text
}

// runeStart returns the nearest place at or before i where text can be cut.
func runeStart(text string, i int) int {
	i = max(0, min(i, len(text)))
	for 0 < i && i < len(text) && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}

// shorten returns text on one line of at most so many characters.
func shorten(most int, text string) string {
	kept := text[:runeStart(text, 16*most)]
	line := []rune(strings.Join(strings.Fields(kept), " "))
	if len(line) > most || len(kept) < len(text) {
		return strings.TrimSpace(string(line[:min(len(line), most-1)])) + "…"
	}
	return string(line)
}

// found reports whether each word of a search is in one of some texts, in any case.
func found(search string, texts ...string) bool {
	if search == "" {
		return true
	}
	all := strings.ToLower(strings.Join(texts, "\n"))
	for word := range strings.FieldsSeq(strings.ToLower(search)) {
		if !strings.Contains(all, word) {
			return false
		}
	}
	return true
}
