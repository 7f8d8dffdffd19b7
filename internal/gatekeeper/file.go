package gatekeeper

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/markdown"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// file judges a citation of a file. It holds if it fits the tree as it is, or the
// file as the agent saw it.
func (k *keeper) file(ctx context.Context, b gate.Binding, c *markdown.Citation, f cite.Finding) gate.Binding {
	at := f.Cited
	at.Path, at.Origin, at.Anchor = k.redact(at.Path), k.redact(at.Origin), k.redact(at.Anchor)
	b.File, b.Excerpt = &at, k.redact(wording.Clip(c.Quote, cite.MaxQuote))
	citation := cite.Citation{Pin: cite.Pin{Path: f.Cited.Path, Origin: f.Cited.Origin, Commit: f.Cited.Commit, Digest: f.Cited.Digest}, Where: whereOf(c), Quote: b.Excerpt}
	if citation.Where.Anchor = f.Cited.Anchor; c.Quote == "" && at.Start > 0 {
		citation.Where.Lines = []cite.Span{at.Span()}
	}
	floats := citation.Pin.Floats()
	// A document may cite a file as it once was. An answer is about now.
	stale := floats && f.Outcome == cite.Match && f.Drift != nil && slices.Contains([]cite.Status{cite.Moved, cite.Changed, cite.Missing}, f.Drift.Status)
	if f.Outcome != cite.Match || stale {
		f = k.reconsider(ctx, c, citation, f)
	}
	switch {
	case f.Outcome == cite.Match && f.Reason == "":
		return as(b, gate.Verified, at.String()+" is as cited", "")
	case f.Outcome == cite.Match, f.Reason == cite.Ambiguous:
		return as(b, gate.FileUnverified, f.Message, cmp.Or(f.Hint, "cite the lines that you mean"))
	}
	var seen sighting
	if floats {
		if seen = k.asSeen(ctx, c, citation); seen.holds != nil {
			b.Invocation, b.Tool, b.Origin, b.Failed = seen.holds.ID, seen.holds.Tool, gate.Origin(seen.holds.Origin), &seen.holds.Failed
			return as(b, gate.Verified, at.String()+" is as cited in "+describe(seen.holds), "")
		}
	}
	if f.Nearest != nil {
		b.Nearest = wording.Clip(f.Nearest.Text, 2000)
	}
	gone := f.Reason == cite.NoSuchFile || f.Reason == cite.EscapesRoot || stale
	switch {
	case f.Outcome == cite.Unverified:
		return as(b, gate.FileUnverified, f.Message, cmp.Or(f.Hint, "read it with a tool, and cite that call"))
	case gone && seen.named != nil && c.Quote == "", seen.quoted != nil && f.Reason != cite.OutsideRange:
		return as(b, gate.FileUnverified, f.Message+"; "+describe(cmp.Or(seen.quoted, seen.named))+" has the file, but not at these lines", "cite the call that showed it")
	case gone:
		return as(b, gate.FileMismatch, f.Message+", and no recorded result shows it", "read the file and cite what is there, or drop the reference")
	}
	return as(b, gate.FileMismatch, f.Message, cmp.Or(f.Hint, "read the file and cite what is there"))
}

func describe(c *call) string {
	if c.Tool == "" {
		return "the user's prompt"
	}
	return "the result of " + c.ID
}

// reconsider asks again about a citation that a document's check did not pass.
// That check gives an unknown path the benefit of the doubt, and its words may
// repeat a secret from the file.
func (k *keeper) reconsider(ctx context.Context, c *markdown.Citation, citation cite.Citation, f cite.Finding) cite.Finding {
	final := []cite.Reason{cite.AmbiguousPath, cite.Malformed, cite.EmptyQuote, cite.SourceUnavailable}
	if slices.Contains(final, f.Reason) || k.project == nil || f.Outcome == cite.Unverified && !citation.Pin.Floats() {
		return f
	}
	findings, err := k.project.Resolve(ctx, readings(c, citation)...)
	if err != nil {
		k.fail(err)
		return f
	}
	now := findings[max(0, slices.IndexFunc(findings, func(f cite.Finding) bool { return f.Outcome == cite.Match }))]
	switch {
	case now.Outcome == cite.Match && f.Outcome == cite.Mismatch && c.Quote != citation.Quote:
		f.Message, f.Nearest = "the quote differs from "+f.Cited.String()+" in a secret", nil
		return f
	case now.Reason == cite.NotFound && f.Reason == cite.UnknownSource && c.Form == markdown.Inline && len(strings.Fields(c.Quote)) <= 3:
		now.Outcome = cite.Unverified // the marks may only set off a name
	}
	return now
}

// readings returns a citation, and for a quote in running text also that quote
// with its marks, as words of a comment.
func readings(c *markdown.Citation, citation cite.Citation) []cite.Citation {
	if c.Form != markdown.Inline {
		return []cite.Citation{citation}
	}
	marked := citation
	marked.Pin.Kind, marked.Quote = cite.Commented, `"`+citation.Quote+`"`
	return []cite.Citation{citation, marked}
}

// A sighting is what the session's records have of a cited file.
type sighting struct {
	// holds shows the citation to be true, quoted has its words with no line
	// numbers, and named has only its path.
	holds, quoted, named *call
}

func (k *keeper) asSeen(ctx context.Context, c *markdown.Citation, citation cite.Citation) (s sighting) {
	name := cmp.Or(c.Path, citation.Pin.Path)
	base := name[strings.LastIndexAny(name, `/\`)+1:]
	isOther := k.namesakeOf(ctx, citation.Pin.Path)
	for record := range k.seen(ctx) {
		if !strings.Contains(record.Result, base) && !strings.Contains(record.Arguments, base) {
			continue
		}
		v := viewOf(record, name, isOther)
		if v.named && s.named == nil {
			s.named = record
		}
		if citation.Quote == "" {
			if v.shows(citation.Where.Lines) {
				s.holds = record
				return s
			}
			continue
		}
		if holdsIn(ctx, name, v.text(), c, citation) {
			s.holds = record
			return s
		}
		// What the agent printed itself is no sight of the file.
		if !v.read && k.wrote(&record.Invocation, longestWord(citation.Quote), citation.Quote) {
			continue
		}
		if anywhere := (cite.Citation{Quote: citation.Quote}); s.quoted == nil && holdsIn(ctx, name, v.unnumbered, c, anywhere) {
			if s.quoted = record; citation.Where.Lines == nil && !v.mixed {
				s.holds = record
				return s
			}
		}
	}
	return s
}

// namesakeOf returns a test of whether a path that ends in cited names another file
// of the project, as web/client.go does beside client.go.
func (k *keeper) namesakeOf(ctx context.Context, cited string) func(seen string) bool {
	known := map[string]bool{}
	return func(seen string) bool {
		other, asked := known[seen]
		if asked || k.project == nil || !strings.HasSuffix(seen, "/"+cited) {
			return other
		}
		var longer []cite.Citation
		for i := range len(seen) - len(cited) - 1 {
			if seen[i] == '/' {
				longer = append(longer, cite.Citation{Pin: cite.Pin{Path: seen[i+1:]}})
			}
		}
		findings, err := k.project.Resolve(ctx, longer...)
		k.fail(err)
		known[seen] = slices.ContainsFunc(findings, func(f cite.Finding) bool { return f.Outcome == cite.Match })
		return known[seen]
	}
}

// holdsIn puts a citation to the resolver, over a text that stands in for its file.
func holdsIn(ctx context.Context, name, text string, c *markdown.Citation, citation cite.Citation) bool {
	if text == "" {
		return false
	}
	resolver := cite.NewResolver(func(_ context.Context, pin cite.Pin) (cite.Source, error) {
		return cite.NewText(name, text, pin.Kind), nil
	})
	return slices.ContainsFunc(readings(c, citation), func(reading cite.Citation) bool {
		f, _ := resolver.Resolve(ctx, reading)
		return f.Outcome == cite.Match
	})
}

type place struct{ line, column int }

// fileFindings has the project judge the citations that are not of tool calls.
func (k *keeper) fileFindings(ctx context.Context, prose string, citations []markdown.Citation) map[place][]cite.Finding {
	findings := map[place][]cite.Finding{}
	for _, c := range citations {
		if isOfCall(&c) {
			continue
		}
		if k.project != nil {
			list, err := k.project.CheckMarkdown(ctx, prose)
			k.fail(err)
			for _, f := range list {
				findings[place{f.Line, f.Column}] = append(findings[place{f.Line, f.Column}], f)
			}
			break
		}
		if !c.Doubtful {
			fault := cite.Fault{Reason: cite.SourceUnavailable, Message: "there are no files here to check " + c.Path + " against"}
			findings[place{c.Line, c.Column}] = []cite.Finding{fault.Finding(cite.Citation{Pin: cite.Pin{Path: c.Path}, Where: whereOf(&c), Quote: c.Quote})}
		}
	}
	return findings
}

func whereOf(c *markdown.Citation) (where cite.Selector) {
	for _, l := range c.Lines {
		where.Lines = append(where.Lines, cite.Span(l.Span))
	}
	return where
}
