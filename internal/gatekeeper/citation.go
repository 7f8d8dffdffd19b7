package gatekeeper

import (
	"context"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/answer"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/session"
)

// checkEvidence judges the evidence of each claim of a JSON answer.
func (e *evaluation) checkEvidence(ctx context.Context) {
	for i, c := range inTime(ctx, e.answer.Claims) {
		if len(c.Evidence) == 0 {
			e.bind(as(e.ofClaim(i), gate.NoEvidence, "the claim cites nothing", "add the evidence that it rests on, or drop it"))
		}
		for _, ref := range inTime(ctx, c.Evidence) {
			if ref.Source != "" && e.hasList() {
				e.bind(e.sourceEvidence(ctx, e.ofClaim(i), ref))
			} else {
				e.bind(e.reference(ctx, e.ofClaim(i), ref))
			}
		}
	}
}

// checkPlacesInJSON judges what the strings of a JSON answer cite in passing: an id
// must be the session's, and a file must hold as it would in prose.
func (e *evaluation) checkPlacesInJSON(ctx context.Context) {
	for i, c := range inTime(ctx, e.answer.Claims) {
		e.checkString(ctx, e.ofClaim(i), c.Page)
	}
	for _, aside := range inTime(ctx, e.answer.Asides) {
		e.checkString(ctx, wholeAnswer, aside)
	}
}

func (e *evaluation) checkString(ctx context.Context, start gate.Binding, page *reading.Page) {
	for i := range inTime(ctx, page.Citations) {
		c := &page.Citations[i]
		if c.OfCall() {
			if b, owned := e.owned(ctx, start, c.Remote.Invocation); !owned && e.session.Shown(ctx, c.Remote.Invocation) == nil {
				e.bind(b)
			}
			continue
		}
		for _, ruling := range e.files.Cited(ctx, c) {
			// A true reference in an aside supports no claim.
			if b := e.gradeFile(start, ruling); b.Code != gate.Verified || b.Claim != gate.WholeAnswer {
				e.bind(b)
			}
		}
	}
}

// checkProse judges the citations in the answer's Markdown.
func (e *evaluation) checkProse(ctx context.Context) {
	for i := range inTime(ctx, e.answer.Prose.Citations) {
		c := &e.answer.Prose.Citations[i]
		switch {
		case !c.OfCall():
			if !e.checkAttributed(ctx, c) {
				e.checkFile(ctx, c)
			}
		case c.Form == reading.Reference:
			e.checkMention(ctx, c)
		default:
			e.bind(e.reference(ctx, e.inProse(c.At.From), e.quoting(ctx, c, c.Words)))
		}
	}
}

// checkMention judges a call that is named in passing. With a path or a quote it is a
// reference like any other, and any id must be the session's.
func (e *evaluation) checkMention(ctx context.Context, c *reading.Citation) {
	id, path := c.Remote.Invocation, c.Remote.JSONPath
	if _, owned := e.owned(ctx, gate.Binding{}, id); !owned {
		if path != "" || e.session.Shown(ctx, id) == nil { // it may be a tool's own, as of an invoice
			b, _ := e.owned(ctx, e.inProse(c.At.From), id)
			e.bind(b)
		}
		return
	}
	quotes := false
	for _, words := range inTime(ctx, c.Beside) {
		if e.isOfResult(e.session.Call(ctx, id), path, words) {
			e.bind(e.reference(ctx, e.inProse(min(c.At.From, words.Start)), e.quoting(ctx, c, words)))
			quotes = true
		}
	}
	if quotes || path == "" {
		return
	}
	// It may quote in a way that was not read, so it cannot pass.
	b := e.reference(ctx, e.inProse(c.At.From), answer.Reference{ID: id, Path: path})
	if b.Code == gate.MissingExcerpt {
		b.Hint = "put the words that the claim rests on in a block quote that ends with: > --- `" + id + "` `" + path + "`"
	}
	e.bind(b)
}

// isOfResult reports whether words beside a call are to be held to its result. A guess is
// if it holds. With no path, the words may be what the agent asked of the tool.
func (e *evaluation) isOfResult(c *session.Call, path string, words reading.Words) bool {
	if len(words.Quote) > cite.MaxQuote || c.Root == nil {
		return words.Sureness != reading.Guess
	}
	text := e.Redact(words.Quote)
	if words.Sureness == reading.Guess {
		return path != "" && e.session.Finder.Find(c.Root, text) != nil
	}
	return path != "" || words.Form != reading.Inline || !e.session.Wrote(&c.Invocation, text)
}

// quoting returns the reference that a citation of a call makes with some words.
func (e *evaluation) quoting(ctx context.Context, c *reading.Citation, words reading.Words) answer.Reference {
	remote := c.Remote
	ref := answer.Reference{ID: remote.Invocation, Tool: remote.Tool, Path: remote.JSONPath, Excerpt: strings.TrimSpace(words.Quote), Quoted: true}
	call := e.session.Call(ctx, ref.ID)
	if call == nil || call.Root == nil || call.Session != e.session.Name || len(ref.Excerpt) > cite.MaxQuote {
		return ref
	}
	// A path without its "$" that the result does not have may be anything.
	if nodes, _ := call.Root.Select(remote.BarePath); remote.BarePath != "" && nodes != nil {
		ref.Path = remote.BarePath
	}
	if words.Form == reading.Inline {
		e.allowForMarks(call.Root, &ref)
	}
	return ref
}

// allowForMarks puts an excerpt back in its quotation marks if they drew in a full stop.
func (e *evaluation) allowForMarks(in *result.Node, ref *answer.Reference) {
	has := func(text string) bool { return e.session.Finder.Find(in, e.Redact(text)) != nil }
	marked := `"` + ref.Excerpt + `"`
	if len(marked) <= cite.MaxQuote && !has(ref.Excerpt) && has(marked) {
		ref.Excerpt = marked
	}
}

// requireCitation keeps an answer that cites nothing from passing.
func (e *evaluation) requireCitation(context.Context) {
	if len(e.bindings) == 0 {
		e.bind(as(wholeAnswer, gate.NoEvidence, "the answer cites nothing", "quote the tool results or files that it rests on"))
	}
}
