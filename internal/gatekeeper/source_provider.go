package gatekeeper

import (
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/answer"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

// checkProvidersCitations judges the citations that came beside the answer.
func (e *evaluation) checkProvidersCitations(ctx context.Context) {
	page := e.answer.Prose
	from := 0
	// Citations of one claim stand together, and share its quotations.
	for rest := e.given.citations; len(rest) > 0 && ctx.Err() == nil; {
		n := 1
		for n < len(rest) && rest[n].Claim == rest[0].Claim {
			n++
		}
		claim := strings.TrimSpace(answer.Lines(rest[0].Claim))
		var words []reading.Words
		if at := indexFrom(page.Text, claim, from); claim != "" && at >= 0 {
			from = at
			words = page.QuotationsAt(at, at+len(claim))
		} else {
			claim = "" // words that the answer does not have vouch for nothing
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
		found := e.sourcesOf(ctx, b, c)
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
func (e *evaluation) sourcesOf(ctx context.Context, b gate.Binding, c retrieval.Citation) cited {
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
			// A provider also cites what the caller's own tools returned.
			unsure = unsure || e.sources.Blind || e.session.Spells(ctx, asWritten(name)) != nil
			e.bind(e.unknownSource(b, name, unsure))
		} else {
			all.add(found)
		}
	}
	return all
}
