package project

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/quote"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// An Annotating asks for words of a specification, with what cites them.
type Annotating struct {
	// Annotation names the specification by its URL or its path from the root, and perhaps a section.
	reading.Annotation
	// Lines and Text pick the words. With neither, they are all of the section.
	Lines []cite.Span
	Text  string
	// Mark opens a comment, as "//" does. Without one, the words are written as a block quote.
	Mark string
}

// Annotate writes an annotation that is sure to pass a check, or a block quote of a URL. It
// names the innermost section that has the words, as duvet asks.
func (p *Project) Annotate(ctx context.Context, ask Annotating) (cite.Quotation, error) {
	style, ok := reading.StyleOfMark(ask.Mark)
	if !ok && ask.Mark != "" {
		return cite.Quotation{}, fmt.Errorf("%q is not the mark of a comment, such as //, * or #", ask.Mark)
	}
	return with(p, func(files *source.Project) (cite.Quotation, error) {
		j := judge.New(files)
		it := j.Annotation(ctx, ask.Annotation, "")
		if f := it.Findings[0]; f.Outcome != cite.Match {
			return cite.Quotation{Finding: f}, nil
		}
		text, err := j.Text(ctx, it.Pin)
		if err != nil {
			return cite.Quotation{}, err
		}
		c := it.Claim()
		c.Where.Lines = ask.Lines
		c.Quote = strings.TrimSpace(strings.ReplaceAll(ask.Text, "\r\n", "\n"))
		if c.Quote == "" {
			if c.Quote, err = bodyOf(ctx, j, text, c); err != nil {
				return cite.Quotation{}, err
			}
		}
		f, err := j.Resolver.Resolve(ctx, c)
		m, found := j.Occurrence(ctx, c, reading.Words{Quote: c.Quote})
		isTwiceInSection := f.Reason == cite.Ambiguous && c.Where.Anchor != "" && ask.Mark != ""
		if !found || f.Outcome != cite.Match && !isTwiceInSection {
			return cite.Quotation{Finding: f}, err
		}
		a := ask.Annotation
		if section, ok := text.Outline.SectionAround(m.Lines.Start, m.Lines.End); ok {
			a.Section = section.ID
		}
		if it.Remote == nil {
			a.Source = cmp.Or(spec.AddressOf(it.Pin.Path), it.Pin.Path)
		}
		words := c.Quote
		if len(m.Pieces) == 1 {
			words = text.Matcher.Passage(m.Pieces[0])
		}
		q := cite.Quotation{Finding: j.Annotation(ctx, a, words).Findings[0]}
		switch {
		case q.Finding.Outcome != cite.Match:
		case ask.Mark == "":
			q.Markdown = reading.BlockQuote(words, "--- <"+a.Target()+">")
		case reading.BreaksComment("", style.Content, words):
			return q, fmt.Errorf("the words would break a comment that is marked with %s: use another mark, or quote fewer", ask.Mark)
		default:
			q.Markdown = reading.AnnotationText(style, a, words)
		}
		return q, nil
	})
}

// bodyOf returns the text of the lines or the section that c names, without a heading.
func bodyOf(ctx context.Context, j *judge.Judge, text *spec.Document, c cite.Citation) (string, error) {
	passages, err := j.Resolver.Select(ctx, c)
	if err != nil {
		return "", err
	}
	var parts []string
	for _, passage := range passages {
		span := lines.Span(passage.At.Span())
		if section, ok := text.Outline.SectionAt(span.Start); ok && c.Where.Anchor != "" {
			span.Start = section.Line + 1
		}
		if span.Fits(text.Matcher.Lines.Count()) {
			from, to := text.Matcher.Lines.Bounds(span)
			parts = append(parts, text.Matcher.Passage(quote.Range{From: from, To: to}))
		}
	}
	return strings.Join(parts, "\n...\n"), nil
}
