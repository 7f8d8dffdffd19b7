package gatekeeper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/answer"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// This file judges what is said of a retrieved source, whoever cited it.

// cited has the sources that some names mean, and those that they might mean instead.
type cited struct {
	name        string
	sure, maybe []*session.Source
}

func (c *cited) isEmpty() bool { return len(c.sure)+len(c.maybe) == 0 }

func (c *cited) add(other cited) {
	c.name = strings.TrimPrefix(c.name+", "+other.name, ", ")
	c.sure = append(c.sure, other.sure...)
	c.maybe = append(c.maybe, other.maybe...)
}

// givenList returns the sources that came with the request.
func (e *evaluation) givenList() []*session.Source {
	for _, list := range e.sources.Lists {
		if len(list) > 0 && list[0].Call.ID == e.given.sources {
			return list
		}
	}
	return nil
}

// unknownSource is the binding of a name that no source has. It is not rejected if the
// source may have been retrieved out of our sight.
func (e *evaluation) unknownSource(b gate.Binding, name string, unsure bool) gate.Binding {
	b.Source = wording.Clip(name, 500)
	if unsure || !e.sources.Searched {
		return as(b, gate.MissingEvidenceRefs, "the source "+b.Source+" is not recorded, and may be among what is not known",
			"record all that the model was given, with its text")
	}
	message := fmt.Sprintf("the source %s was never retrieved; the record has %s", b.Source, wording.Count(len(e.sources.All), "source"))
	return as(b, gate.UnknownSource, message, "cite a source that you were given, or drop the claim")
}

// checkWords binds the quotations that go with a citation, and reports whether there were any.
func (e *evaluation) checkWords(ctx context.Context, b gate.Binding, c cited, words []reading.Words) (bound bool) {
	for _, w := range words {
		judged := e.quoteOf(ctx, b, c, w.Quote)
		if judged.Code != gate.Verified && (!isQuotation(w) || e.isNoQuoteOfSource(ctx, w.Quote)) {
			continue
		}
		e.sourced[w.Start] = true
		e.bind(judged)
		bound = true
	}
	return bound
}

// isNoQuoteOfSource reports whether words in marks are a title, or the user's own.
func (e *evaluation) isNoQuoteOfSource(ctx context.Context, words string) bool {
	if e.sources.Titled(strings.TrimRight(words, ".,")) != nil {
		return true
	}
	shown := e.session.Shown(ctx, e.Redact(wording.Clip(words, cite.MaxQuote)))
	return shown != nil && shown.Kind == store.Prompt
}

// unquoted is the binding of a citation that quotes nothing. It passes only if its claim is the source's very words.
func (e *evaluation) unquoted(ctx context.Context, b gate.Binding, c cited, claim string) gate.Binding {
	if claim != "" && e.holder(c.sure, claim) != nil {
		if judged := e.quoteOf(ctx, b, c, claim); judged.Code == gate.Verified {
			return judged
		}
	}
	b.Source = wording.Clip(c.name, 500)
	b.Invocation = slices.Concat(c.sure, c.maybe[:min(1, len(c.maybe))])[0].Call.ID
	return as(b, gate.MissingExcerpt, "the source "+b.Source+" was retrieved, but none of its words are quoted",
		"quote the words that the claim rests on, right before their source")
}

// holder returns the first source that has some words, or nil.
func (e *evaluation) holder(sources []*session.Source, words string) *session.Source {
	if len(words) > cite.MaxQuote {
		return nil
	}
	words = e.Redact(words)
	for _, s := range sources {
		if s.Node == nil {
			continue
		}
		// Quotation marks may have drawn in a full stop.
		if e.session.Finder.Find(s.Node, words) != nil || e.session.Finder.Find(s.Node, `"`+words+`"`) != nil {
			return s
		}
	}
	return nil
}

// quoteOf judges words that are said to be of some sources.
func (e *evaluation) quoteOf(ctx context.Context, b gate.Binding, c cited, words string) gate.Binding {
	words = strings.TrimSpace(words)
	b.Source = wording.Clip(c.name, 500)
	if s := e.holder(c.sure, words); s != nil {
		return e.inSource(ctx, b, s, words)
	}
	b.Excerpt = wording.Clip(words, 2000)
	all := slices.Concat(c.sure, c.maybe)
	if i := slices.IndexFunc(all, func(s *session.Source) bool { return s.Node == nil }); i >= 0 || len(words) > cite.MaxQuote {
		b.Invocation = all[max(i, 0)].Call.ID
		return as(b, gate.MissingEvidenceRefs, "the quote was not compared, since the text of "+b.Source+" is not recorded or the quote is too long",
			"give the source's text, or quote another source")
	}
	if s := e.holder(c.maybe, words); s != nil {
		b.Invocation = s.Call.ID
		return as(b, gate.AmbiguousInvocation, "the quote is in "+describe(s)+", which "+b.Source+" may not mean", "cite that source by its id")
	}
	judged := e.nearest(ctx, b, all, words)
	// The hint costs a search of every source, so an answer gets it only for its first faults.
	if judged.Severity != gate.SeverityReject || len(e.bindings) >= mostQuotations {
		return judged
	}
	if s := e.holder(e.sources.All, words); s != nil {
		judged.Hint = "the words are in " + describe(s) + ": cite that"
	}
	return judged
}

// nearest judges words that no source has exactly. One may have them but for their case.
func (e *evaluation) nearest(ctx context.Context, b gate.Binding, sources []*session.Source, words string) gate.Binding {
	const most = 20
	var best gate.Binding
	for _, s := range sources[:min(len(sources), most)] {
		judged := e.inSource(ctx, b, s, words)
		if judged.Severity != gate.SeverityReject {
			return judged
		}
		if best.Code == "" || best.Nearest == "" && judged.Nearest != "" {
			best = judged
		}
	}
	return best
}

// inSource puts words to the one judge, as an excerpt of the call that retrieved a source.
func (e *evaluation) inSource(ctx context.Context, b gate.Binding, s *session.Source, words string) gate.Binding {
	ref := answer.Reference{ID: s.Call.ID, Path: s.Node.Path(), Excerpt: words, Quoted: true}
	e.allowForMarks(s.Node, &ref)
	return e.reference(ctx, b, ref)
}

func describe(s *session.Source) string { return cmp.Or(s.URL, s.Title, s.ID, s.Node.Path()) }

// asWritten returns the part of a name that every spelling of it has.
func asWritten(name string) string {
	if !retrieval.IsURL(name) {
		return name
	}
	_, page, _ := strings.Cut(name, "://")
	page, _, _ = strings.Cut(page, "#")
	page, _, _ = strings.Cut(page, "utm_")
	return strings.TrimRight(strings.TrimPrefix(page, "www."), "/?&")
}
