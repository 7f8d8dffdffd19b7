package gatekeeper

import (
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/answer"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
	"github.com/sayswho-dev/sayswho/internal/session"
)

// hasList reports whether the model was given a list of sources. If not, [1] may be anything.
func (e *evaluation) hasList() bool { return e.sources.Lists != nil }

// meantBy returns what the model may mean by a name. A number counts in the latest list,
// unless it is an id. With several lists, it might count in another or through all.
func (e *evaluation) meantBy(name string) cited {
	c := cited{name: name, sure: e.sources.Named(name)}
	if c.sure == nil {
		c.sure = e.sources.Titled(name)
	}
	if c.sure == nil {
		c.sure = e.sources.InFile(name)
	}
	n, isNumber := retrieval.Number(name)
	if !isNumber {
		return c
	}
	lists := append([][]*session.Source{e.sources.All}, e.sources.Lists...)
	if e.given.sources != "" {
		lists = [][]*session.Source{e.givenList()}
	}
	for _, list := range slices.Backward(lists) {
		switch {
		case n > len(list):
		case n == 0: // the model may have been told to count from there
			c.maybe = append(c.maybe, list[:min(1, len(list))]...)
		case c.sure == nil:
			c.sure = list[n-1 : n : n]
		default:
			c.maybe = append(c.maybe, list[n-1])
		}
	}
	return c
}

// checkMarkers judges what the model itself wrote to cite its sources.
func (e *evaluation) checkMarkers(ctx context.Context) {
	if !e.hasList() {
		return
	}
	isName := func(name string) bool {
		_, isNumber := retrieval.Number(name)
		isKnown := e.sources.Named(name) != nil || e.sources.Titled(name) != nil
		return isNumber || isKnown || e.sources.LooksLikeID(name) || e.sources.LooksLikeFile(name)
	}
	judged := map[string]bool{}
	for _, c := range e.given.citations {
		for _, name := range c.Names {
			judged[retrieval.Key(name)] = true
		}
	}
	markers := e.answer.Prose.Markers(isName)
	fromZero := slices.ContainsFunc(markers, func(m reading.Marker) bool { return slices.Contains(m.Names, "0") })
	for _, m := range inTime(ctx, markers) {
		m.Renumbered = m.Renumbered || fromZero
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
		case m.Embedded && m.Words == nil && (e.sources.LooksLikeFile(name) || e.isFigure(name)):
		case isCitation:
			e.bind(e.unknownSource(start(), name, e.mayHaveSeen(ctx, name)))
		}
	}
	if all.isEmpty() || !isCitation || m.Listed && m.Words == nil {
		return
	}
	if m.Renumbered {
		all.maybe = e.sources.All
	}
	b := start()
	if !e.checkWords(ctx, b, all, m.Words) && !m.Listed {
		e.bind(e.unquoted(ctx, b, all, m.Claim))
	}
}

// isFigure reports whether a name is a number far beyond the sources, as in "exit code [137] means".
func (e *evaluation) isFigure(name string) bool {
	n, isNumber := retrieval.Number(name)
	return isNumber && n >= max(100, 2*len(e.sources.All))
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
	if e.sources.Blind || slices.ContainsFunc(e.sources.All, hides) {
		return true
	}
	if isURL {
		return e.session.Spells(ctx, asWritten(name)) != nil
	}
	// A bare number or id is in many a text by chance. A file's name or "Document 7" is not.
	if !e.sources.LooksLikeFile(name) && !strings.Contains(name, " ") {
		name = "[" + name + "]"
	}
	return e.sources.Unlisted || e.session.Spells(ctx, name) != nil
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
