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

// This file judges the citations of retrieved sources: the provider's own, and the
// markers that the model wrote.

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

// hasList reports whether the model was given a list of sources. If not, [1] may be anything.
func (e *evaluation) hasList() bool { return e.sources.Lists != nil }

// meantBy returns what the model may mean by a name. A number counts in the latest list,
// unless it is an id. With several lists, it might count in another or through all.
func (e *evaluation) meantBy(name string) cited {
	c := cited{name: name, sure: e.sources.Named(name)}
	if c.sure == nil {
		c.sure = e.sources.Titled(name)
	}
	n, isNumber := retrieval.Number(name)
	if !isNumber || n == 0 {
		return c
	}
	lists := append([][]*session.Source{e.sources.All}, e.sources.Lists...)
	if e.given.sources != "" {
		lists = [][]*session.Source{e.givenList()}
	}
	for _, list := range slices.Backward(lists) {
		switch {
		case n > len(list):
		case c.sure == nil:
			c.sure = list[n-1 : n : n]
		default:
			c.maybe = append(c.maybe, list[n-1])
		}
	}
	return c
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

// checkProvidersCitations judges the citations that came beside the answer.
func (e *evaluation) checkProvidersCitations(ctx context.Context) {
	page := e.answer.Prose
	from := 0
	// Citations of one claim stand together, and share its quotations.
	for rest := e.given.citations; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Claim == rest[0].Claim {
			n++
		}
		claim := strings.TrimSpace(answer.Lines(rest[0].Claim))
		var words []reading.Words
		if at := indexFrom(page.Text, claim, from); claim != "" && at >= 0 {
			from = at
			words = page.QuotationsAt(at, at+len(claim))
		}
		e.checkClaim(ctx, e.inProse(from), rest[:n], claim, words)
		rest = rest[n:]
	}
}

// indexFrom prefers an occurrence at or after an offset.
func indexFrom(text, part string, from int) int {
	if i := strings.Index(text[from:], part); i >= 0 {
		return from + i
	}
	return strings.Index(text, part)
}

func (e *evaluation) checkClaim(ctx context.Context, b gate.Binding, citations []retrieval.Citation, claim string, words []reading.Words) {
	var all cited
	quoted := false
	for _, c := range citations {
		found := e.sourcesOf(b, c)
		if c.Quote != "" && !found.isEmpty() {
			e.bind(e.quoteOf(ctx, b, found, c.Quote))
			quoted = true
		}
		all.add(found)
	}
	if all.isEmpty() {
		return
	}
	// Only an offset may tie these words to these sources, and that never rejects.
	all.maybe = e.sources.All
	if !e.checkWords(ctx, b, all, words) && !quoted {
		e.bind(e.unquoted(ctx, b, all, claim))
	}
}

// sourcesOf returns the sources of a provider's citation, and binds each name that has none.
func (e *evaluation) sourcesOf(b gate.Binding, c retrieval.Citation) cited {
	var all cited
	for _, name := range c.Names {
		found := cited{name: name, sure: e.sources.Named(name), maybe: slices.Concat(e.sources.Titled(c.Title), e.sources.Named(c.Title))}
		unsure := c.Unsure
		if c.Place > 0 && e.given.sources != "" {
			list := e.givenList()
			found.sure = list[min(c.Place-1, len(list)):min(c.Place, len(list))]
			unsure = false
		}
		if found.isEmpty() {
			e.bind(e.unknownSource(b, name, unsure || e.sources.Blind))
		} else {
			all.add(found)
		}
	}
	return all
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

// checkMarkers judges what the model itself wrote to cite its sources.
func (e *evaluation) checkMarkers(ctx context.Context) {
	if !e.hasList() {
		return
	}
	isName := func(name string) bool {
		_, isNumber := retrieval.Number(name)
		return isNumber || e.sources.Named(name) != nil || e.sources.Titled(name) != nil || e.sources.LooksLikeID(name)
	}
	judged := map[string]bool{}
	for _, c := range e.given.citations {
		for _, name := range c.Names {
			judged[retrieval.Key(name)] = true
		}
	}
	for _, m := range e.answer.Prose.Markers(isName) {
		m.Names = slices.DeleteFunc(m.Names, func(name string) bool { return judged[retrieval.Key(name)] })
		e.checkMarker(ctx, m, func() gate.Binding { return e.inProse(m.Start) })
	}
	for i, c := range e.answer.Claims {
		for _, m := range c.Page.Markers(isName) {
			m.Listed = m.Words == nil // the claim's evidence has its words
			e.checkMarker(ctx, m, func() gate.Binding { return e.ofClaim(i) })
		}
	}
}

// checkMarker calls start only for a marker that is a citation, since that makes a claim.
func (e *evaluation) checkMarker(ctx context.Context, m reading.Marker, start func() gate.Binding) {
	isCitation := m.Sureness != reading.Guess || slices.ContainsFunc(m.Words, isQuotation)
	var all cited
	for _, name := range m.Names {
		found := e.meantBy(name)
		switch {
		case !found.isEmpty():
			all.add(found)
		case isCitation:
			e.bind(e.unknownSource(start(), name, e.mayHaveSeen(ctx, name)))
		}
	}
	if all.isEmpty() || !isCitation || m.Listed && m.Words == nil {
		return
	}
	b := start()
	if !e.checkWords(ctx, b, all, m.Words) && !m.Listed {
		e.bind(e.unquoted(ctx, b, all, m.Claim))
	}
}

func isQuotation(w reading.Words) bool {
	return w.Sureness != reading.Guess && !w.MayBeName && !w.Negated
}

// mayHaveSeen reports whether the model may have copied a name that is no source's from
// something that it read.
func (e *evaluation) mayHaveSeen(ctx context.Context, name string) bool {
	isURL := retrieval.IsURL(name)
	// A page may link to any other, and a paper has a numbered list of its own.
	hides := func(s *session.Source) bool { return s.Node == nil && (isURL || !retrieval.IsURL(s.URL)) }
	written := "[" + name + "]"
	if isURL {
		written = retrieval.Key(name)
	}
	return e.sources.Blind || slices.ContainsFunc(e.sources.All, hides) || e.session.Spells(ctx, written) != nil
}

// checkAttributed judges a quote or a link whose place is a retrieved source, and reports whether it is.
func (e *evaluation) checkAttributed(ctx context.Context, c *reading.Citation) bool {
	name := c.Path
	if c.Remote != nil {
		name = c.Remote.Origin
	}
	isPage := c.Remote != nil && c.Remote.Repository == "" && retrieval.IsURL(name)
	isSource := c.Remote == nil && c.Lines == nil && (e.sources.Named(name) != nil || e.sources.Titled(name) != nil)
	if !e.hasList() || !isPage && !isSource {
		return false
	}
	m := reading.Marker{Names: []string{name}, Words: c.Beside}
	if c.Form != reading.Reference {
		m.Words = append([]reading.Words{c.Words}, c.Beside...)
	}
	e.checkMarker(ctx, m, func() gate.Binding { return e.inProse(c.At.From) })
	return true
}

// sourceEvidence judges evidence in JSON that names a source in place of a call.
func (e *evaluation) sourceEvidence(ctx context.Context, b gate.Binding, ref answer.Reference) gate.Binding {
	found := e.meantBy(strings.Trim(ref.Source, "[]"))
	switch {
	case found.isEmpty():
		return e.unknownSource(b, found.name, e.sources.Blind)
	case ref.SourceQuote == "":
		return e.unquoted(ctx, b, found, "")
	}
	return e.quoteOf(ctx, b, found, ref.SourceQuote)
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
	if s := e.holder(e.sources.All, words); s != nil && judged.Severity == gate.SeverityReject {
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
