// Package quote finds a quotation in a text. It does no I/O.
//
// A quote must occur exactly once. Runs of whitespace are always equal. In
// prose, the differences named by [Fold] are also forgiven, and an occurrence
// counts whether or not it needs them. A match may not begin or end inside a
// word or number. An ellipsis that is not in the source stands for omitted
// text. Similarity is used by [Source.Nearest] to explain a miss, and never
// to make a match.
//
// A source is held as a few views, each a normalised copy with a map back to
// the original bytes: whitespace only, typography as well, and markup as well.
// The quote is normalised the same ways and looked up in each.
package quote

import (
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lines"
)

// Syntax says how a text is written, which decides the folds that apply.
type Syntax uint8

const (
	// Code gets no folds, and a line ends a sentence.
	Code Syntax = iota
	// Verbatim is prose that gets no folds.
	Verbatim
	// Commented is Code in which each run of comment lines is also read as Text.
	Commented
	// Text is prose in no markup language, or in one that is not parsed.
	Text
	// Output is Text that a program printed. Its lines end sentences unless they
	// look wrapped, and the prefixes of a listing's lines are layout.
	Output
	// Markdown is prose whose link definitions and block quotes are read too.
	Markdown
	// HTML is prose in which every tag is markup.
	HTML
)

// SyntaxOf returns the syntax of a kind of file.
func SyntaxOf(file filekind.Kind) Syntax {
	switch {
	case file.IsMarkdown():
		return Markdown
	case file.Markup == filekind.HTML:
		return HTML
	case file.IsProse():
		return Text
	}
	return Code
}

func (s Syntax) folds() bool { return s >= Commented }

// A Source is a text prepared for many searches. It is safe for concurrent use.
type Source struct {
	Lines lines.Table

	raw    string
	syntax Syntax

	once   sync.Once
	plain  *view
	folded []*view // from least to most folded; empty for code
	links  []link
	struck []strike

	unprefixed *view    // of a listing, or nil
	prefixes   []region // of a listing's lines, in order

	blocksOnce sync.Once
	blocks     []region // the block comments of code
}

// New prepares text, which is UTF-8 with LF line ends. Normalising waits for
// the first search.
func New(text string, syntax Syntax) *Source {
	return &Source{Lines: lines.NewTable(text), raw: text, syntax: syntax}
}

// IsProse reports whether all of the source gets the folds of prose.
func (s *Source) IsProse() bool { return s.syntax >= Text }

func (s *Source) prepare() {
	s.once.Do(func() {
		s.plain = foldSpace(s.raw)
		if !s.syntax.folds() {
			return
		}
		if s.syntax == Commented {
			s.folded = []*view{foldProse(s.raw, commentCuts(s.raw))}
			return
		}
		sure, guessed := pageCuts(s.raw)
		first := foldProse(s.raw, sure)
		if first.key == s.plain.key {
			first = s.plain
		}
		s.folded = []*view{first}
		if !slices.Equal(sure, guessed) {
			s.folded = append(s.folded, foldProse(s.raw, guessed))
		}
		s.prepareMarkup(guessed)
		if s.syntax == Output {
			s.prepareListing()
		}
	})
}

// prepareMarkup adds the view without markup, and the one without footnotes too.
func (s *Source) prepareMarkup(pages []cut) {
	markup := render(s.raw, s.syntax)
	s.links = markup.links
	s.struck = markup.struck
	cuts := mergeCuts(pages, markup.cuts)
	if len(markup.cuts) > 0 {
		s.folded = append(s.folded, foldProse(s.raw, cuts))
	}
	notes := slices.Concat(markup.notes, raisedDigitNotes(s.raw))
	if len(notes) > 0 {
		s.folded = append(s.folded, foldProse(s.raw, mergeCuts(notes, cuts)))
	}
}

func (s *Source) prepareListing() {
	cuts, prefixes := prefixCuts(s.raw)
	if len(cuts) > 0 {
		s.unprefixed = foldProse(s.raw, cuts)
		s.prefixes = prefixes
	}
}

// rendered is the view closest to what a reader sees.
func (s *Source) rendered() *view {
	if len(s.folded) == 0 {
		return s.plain
	}
	return s.folded[len(s.folded)-1]
}

// A region is a run of bytes, [from, to).
type region struct{ from, to int }

func (r region) overlaps(other region) bool { return r.from < other.to && other.from < r.to }

func (s *Source) regions(within []lines.Span) []region {
	if len(within) == 0 {
		return []region{{0, len(s.raw)}}
	}
	within = lines.Merge(within)
	regions := make([]region, len(within))
	for i, span := range within {
		regions[i].from, regions[i].to = s.Lines.Bounds(span)
	}
	return regions
}

func (s *Source) span(r region) lines.Span {
	return lines.Span{Start: s.Lines.At(r.from), End: s.Lines.At(max(r.from, r.to-1))}
}

// A needle is a quote, or one piece of it, in the forms to look for.
type needle struct {
	plain  *view
	folded []*view
}

func (s *Source) needle(text string) needle {
	text = strings.TrimSpace(text)
	n := needle{plain: foldSpace(text)}
	if !s.syntax.folds() {
		return n
	}
	_, pages := pageCuts(text)
	if len(pages) > 0 || mayFold(text) {
		n.folded = append(n.folded, foldProse(text, pages))
	} else {
		n.folded = append(n.folded, n.plain)
	}
	// The quote stands in a Markdown document, whatever its source is. One that
	// shows the structure of HTML is about that structure, and must have it right.
	if markup := render(text, min(s.syntax, Markdown)); len(markup.cuts) > 0 && !markup.structured {
		form := foldProse(text, mergeCuts(pages, markup.cuts))
		form.links = markup.links
		n.folded = append(n.folded, form)
	}
	return n
}

func (n needle) rendered() *view {
	if len(n.folded) == 0 {
		return n.plain
	}
	return n.folded[len(n.folded)-1]
}
