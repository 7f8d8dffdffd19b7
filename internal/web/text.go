package web

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/quote"
)

// maxShown is the most bytes of a text that stand beside another.
const maxShown = 4000

func text(word any) string { return fmt.Sprint(word) }

// A span is a run of text, which may be marked.
type span struct {
	Text   string
	Marked bool
}

type spans []span

func (s *spans) add(text string, marked bool) {
	if text != "" {
		*s = append(*s, span{text, marked})
	}
}

// A pane is one text under a label. Its Mark is the element for its marked spans:
// "del", "ins", or else mark.
type pane struct {
	Label, Place, Mark string
	Spans              spans
	// Absent says why there is no text.
	Absent string
}

func plain(label, place, text string) pane {
	return pane{Label: label, Place: place, Spans: clip(spans{{Text: lines.Dedent(text)}}, maxShown)}
}

// compare returns two panes, with the words that differ marked.
func compare(a, b pane, textA, textB string) []pane {
	textA, textB = lines.Dedent(textA), lines.Dedent(textB)
	left, right := quote.Diff(textA, textB)
	differs := func(w quote.Word) bool { return w.Differs }
	a.Mark, a.Spans = "del", clip(markWords(textA, left, differs), maxShown)
	b.Mark, b.Spans = "ins", clip(markWords(textB, right, differs), maxShown)
	return []pane{a, b}
}

// markWords lays the words of a diff back on their text, to keep its spacing.
func markWords(text string, words []quote.Word, marked func(quote.Word) bool) spans {
	var out spans
	start, end, inMark := 0, 0, false
	for _, w := range words {
		gap := strings.Index(text[end:], w.Text)
		if gap < 0 {
			break
		}
		switch {
		case marked(w) && !inMark:
			out.add(text[start:end+gap], false)
			start, inMark = end+gap, true
		case !marked(w) && inMark:
			out.add(text[start:end], true)
			start, inMark = end, false
		}
		end += gap + len(w.Text)
	}
	out.add(text[start:end], inMark)
	out.add(text[end:], false)
	return out
}

// clip keeps about so many bytes, from a little before the first mark. An
// ellipsis stands for what is left out.
func clip(all spans, most int) spans {
	size, first := 0, -1
	for _, s := range all {
		if s.Marked && first < 0 {
			first = size
		}
		size += len(s.Text)
	}
	if size <= most {
		return slices.DeleteFunc(all, func(s span) bool { return s.Text == "" })
	}
	var out spans
	from, at := max(0, first-most/16), 0
	if from > 0 {
		out.add("… ", false)
	}
	for _, s := range all {
		out.add(s.Text[runeStart(s.Text, from-at):runeStart(s.Text, from+most-at)], s.Marked)
		at += len(s.Text)
	}
	if from+most < size {
		out.add(" …", false)
	}
	return out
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
