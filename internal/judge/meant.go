package judge

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/quote"
	"github.com/sayswho-dev/sayswho/internal/reading"
)

// Meant returns the source's own text for words that are stale or misquoted, and where it
// stands, if one passage is clearly meant. f is the finding on those words.
func (j *Judge) Meant(ctx context.Context, it *Item, f *cite.Finding, w reading.Words) (cite.Excerpt, bool) {
	c := it.Claim()
	followed := hasChanged(*f) && c.Pin.Floats()
	if followed {
		c.Pin.Path, c.Where = f.Drift.Path, cite.Selector{Lines: []cite.Span{f.Drift.Span()}}
	} else if f.Outcome != cite.Mismatch || f.Reason != cite.NotFound || it.rivals != nil {
		return cite.Excerpt{}, false
	}
	whole, err := j.Resolver.Select(ctx, cite.Citation{Pin: c.Pin})
	if err != nil || len(whole) != 1 {
		return cite.Excerpt{}, false
	}
	cited, _ := j.Resolver.Select(ctx, c)
	var within []lines.Span
	for _, p := range cited {
		if p.At.Start > 0 {
			within = append(within, lines.Span(p.At.Span()))
		}
	}
	source := quote.New(whole[0].Text, quote.SyntaxOf(filekind.Of(whole[0].At.Path)))
	text, span, ok := source.Mend(w.Quote, within)
	isCopy := w.Form == reading.Fence || w.Form == reading.Block && !source.IsProse()
	switch {
	case !isCopy || source.IsElided(w.Quote):
	case followed:
		// History says which lines took the place of those copied, however unlike they are.
		text, span, ok = source.Lines.Text(within[0]), within[0], true
	case ok:
		text = source.Lines.Text(span)
	}
	if ok && !isCopy && source.IsProse() {
		text, span = withoutStrays(w.Quote, withoutIndents(text), span)
	}
	return cite.Excerpt{Path: c.Pin.Path, Start: span.Start, End: span.End, Text: text}, ok
}

func withoutIndents(text string) string {
	rows := strings.Split(text, "\n")
	for i := range rows {
		rows[i] = strings.TrimSpace(rows[i])
	}
	return strings.Join(rows, "\n")
}

// withoutStrays drops a word at either end of a mended quote that only stands where the old one had
// something extra: it takes the place of a bullet, or it belongs to the next sentence or the last.
func withoutStrays(old, text string, span lines.Span) (string, lines.Span) {
	was, now := strings.Fields(old), strings.Fields(text)
	if len(was) < 3 || len(now) < 3 {
		return text, span
	}
	isMark := func(word string) bool { return !strings.ContainsFunc(word, isAlphanumeric) }
	closes := func(word string) bool { return strings.HasSuffix(word, ".") }
	if was[1] == now[1] && !isMark(now[0]) && (isMark(was[0]) || closes(now[0]) && !closes(was[0])) {
		rest := strings.TrimLeftFunc(strings.TrimPrefix(text, now[0]), unicode.IsSpace)
		span.Start += strings.Count(text[:len(text)-len(rest)], "\n")
		text = rest
	}
	slices.Reverse(was)
	slices.Reverse(now)
	if was[1] == now[1] && was[0] != now[0] && !isMark(now[0]) && (isMark(was[0]) || closes(now[1]) && !closes(now[0])) {
		rest := strings.TrimRightFunc(strings.TrimSuffix(text, now[0]), unicode.IsSpace)
		span.End -= strings.Count(text[len(rest):], "\n")
		text = rest
	}
	return text, span
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
