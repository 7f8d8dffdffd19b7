package gatekeeper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/answer"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/redact"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// reference judges a reference to a tool's result. What would reject it is
// looked at before what it lacks, so that leaving something out never helps.
func (e *evaluation) reference(ctx context.Context, b gate.Binding, ref answer.Reference) gate.Binding {
	b.Invocation, b.Tool, b.RawPath = wording.Clip(ref.ID, recorder.MaxName), wording.Clip(ref.Tool, recorder.MaxName), wording.Clip(ref.Path, recorder.MaxName)
	if len(ref.Excerpt) > cite.MaxQuote {
		return as(b, gate.MalformedAnswer, fmt.Sprintf("the excerpt is over the limit of %d KiB", cite.MaxQuote>>10), "quote only the words that matter")
	}
	b.Excerpt = e.Redact(ref.Excerpt)
	ids := ref.IDs()
	for _, id := range ids {
		if b, ok := e.owned(ctx, b, id); !ok {
			return b
		}
	}
	switch {
	case ref.ID != "":
		return e.against(ctx, b, ref, e.session.Call(ctx, ref.ID))
	case ids == nil && ref.Tool == "" && ref.Path == "" && ref.Excerpt == "":
		return as(b, gate.NoEvidence, "the evidence names no call and quotes nothing", e.offer(ctx))
	case ids == nil:
		ids = e.session.IDsOf(ctx, ref.Tool)
	}
	if len(ids) == 0 {
		// The tool may be that of a call whose name was lost.
		if nameless := e.session.IDsOf(ctx, result.UnknownTool); len(nameless) > 0 {
			return e.among(ctx, b, ref, nameless)
		}
	}
	switch {
	case len(ids) == 0:
		return as(b, gate.UnknownInvocation, "the evidence has no id, and this session has no call of "+cmp.Or(b.Tool, "any tool"), e.offer(ctx))
	case len(ids) > 1 || ref.Legacy == nil && ref.Tool == "":
		return e.among(ctx, b, ref, ids)
	case ref.Legacy == nil:
		e.warn(b.Claim, gate.Backfilled, "source_invocation_id was missing, and was backfilled with %s, the only call of %s", ids[0], b.Tool)
	}
	return e.against(ctx, b, ref, e.session.Call(ctx, ids[0]))
}

// owned reports whether a call is the session's. If not, it tells nothing of it.
func (e *evaluation) owned(ctx context.Context, b gate.Binding, id string) (gate.Binding, bool) {
	b.Invocation = wording.Clip(id, recorder.MaxName)
	switch c := e.session.Call(ctx, id); {
	case c == nil || c.Kind != store.Tool:
		return as(b, gate.UnknownInvocation, "no tool call is recorded as "+b.Invocation, e.offer(ctx)), false
	case c.Session != e.session.Name:
		return as(b, gate.WrongSession, id+" was not recorded in this session", e.offer(ctx)), false
	}
	return b, true
}

// among judges a reference that may mean any of several calls.
func (e *evaluation) among(ctx context.Context, b gate.Binding, ref answer.Reference, ids []string) gate.Binding {
	var best gate.Binding
	rank := func(b gate.Binding) int {
		return slices.Index([]gate.Code{gate.ToolMismatch, gate.UnknownRawPath, gate.ExcerptMismatch, gate.MissingEvidenceRefs}, b.Code)
	}
	warned := len(e.warnings)
	defer func() { e.warnings = e.warnings[:warned] }() // they are about calls that may not be meant
	for _, id := range slices.Backward(ids) {
		tried := e.against(ctx, b, ref, e.session.Call(ctx, id))
		if rank(tried) < 0 {
			best = tried
			break
		}
		if best.Code == "" || rank(tried) > rank(best) {
			best = tried
		}
	}
	if best.Severity == gate.SeverityReject {
		b.Nearest = best.Nearest
		return as(b, best.Code, fmt.Sprintf("it holds in no call that it may mean (%d tried): %s", len(ids), best.Message), best.Hint)
	}
	hint := "give one source_invocation_id, such as " + best.Invocation
	if ref.Legacy != nil && best.Code == gate.MissingRawPath {
		return as(b, gate.MissingRawPath, best.Message, hint+", and "+best.Hint)
	}
	return as(b, gate.AmbiguousInvocation, "the evidence does not say which call it comes from", hint)
}

// against judges a reference to one call of the session.
func (e *evaluation) against(ctx context.Context, b gate.Binding, ref answer.Reference, c *session.Call) gate.Binding {
	if c == nil {
		return as(b, gate.UnknownInvocation, "the call is no longer recorded", e.offer(ctx))
	}
	b.Invocation, b.Tool, b.Origin, b.Failed = c.ID, cmp.Or(b.Tool, c.Tool), gate.Origin(c.Origin), &c.Failed
	if ref.Tool != "" && c.Tool != result.UnknownTool && !host.SameTool(ref.Tool, c.Tool) {
		return as(b, gate.ToolMismatch, fmt.Sprintf("%s is a call of %s, not of %s", c.ID, c.Tool, b.Tool), "name the tool "+c.Tool+", or cite the call that you mean")
	}
	f := e.resolve(ctx, c, ref, &b)
	if f.Nearest != nil {
		b.Nearest = wording.Clip(f.Nearest.Text, 2000)
	}
	switch {
	case f.Outcome == cite.Unverified:
		return as(b, gate.MissingEvidenceRefs, f.Message, cmp.Or(f.Hint, "cite another call"))
	case f.Reason == cite.Malformed, f.Reason == cite.BadRange:
		return as(b, gate.UnknownRawPath, f.Message, f.Hint)
	case f.Reason == cite.Ambiguous:
		return as(b, gate.ImprecisePath, f.Message, f.Hint)
	case f.Reason == cite.NotFound && cmp.Or(ref.Path, "$") == "$" && e.session.Finder.Interleaves(c.Root, b.Excerpt):
		b.Nearest = ""
		return as(b, gate.NearExcerpt, "the excerpt mixes lines of stdout and stderr, whose order "+c.ID+" does not record", "quote each stream's lines apart")
	case f.Reason == cite.NotFound && cmp.Or(ref.Path, "$") == "$" && redact.Hides(c.Result, b.Excerpt):
		b.Excerpt = "" // it has a secret that shows only in its context
		return e.masked(b, c.ID)
	case f.Reason == cite.NotFound && !slices.Contains(f.Folds, cite.FoldCase) && isOpaque(c, ref.Path):
		b.Nearest = ""
		return as(b, gate.MissingEvidenceRefs, "the excerpt may be in a part of "+c.ID+" that cannot be read, such as a PDF or an encrypted page",
			"quote a result that has the text")
	case f.Outcome != cite.Match && !slices.Contains(f.Folds, cite.FoldCase):
		return as(b, gate.ExcerptMismatch, f.Message, cmp.Or(f.Hint, "cite what the result shows, or drop the claim"))
	}
	e.warnOfCall(ctx, b, c)
	if ref.Element != (cite.Element{}) {
		return as(b, gate.Verified, "the page shows "+f.Cited.String(), "")
	}
	return e.grade(ctx, b, ref, c, f)
}

// isOpaque reports whether the model saw words at a path that the record lacks.
func isOpaque(c *session.Call, path string) bool {
	nodes, _ := c.Root.Select(cmp.Or(path, "$"))
	return slices.ContainsFunc(nodes, (*result.Node).Opaque)
}

// resolve tries the excerpt redacted like the record, and then as given, since
// words cut from their context may redact differently.
func (e *evaluation) resolve(ctx context.Context, c *session.Call, ref answer.Reference, b *gate.Binding) cite.Finding {
	citation := cite.Citation{Pin: cite.Pin{Invocation: c.ID}, Where: cite.Selector{JSONPath: ref.Path, Element: ref.Element}, Quote: b.Excerpt}
	f, _ := e.results.Resolve(ctx, citation) // with an error, it is Unverified and says why
	if citation.Quote = ref.Excerpt; f.Outcome == cite.Mismatch && ref.Excerpt != b.Excerpt {
		if given, _ := e.results.Resolve(ctx, citation); given.Outcome == cite.Match {
			return given
		}
	}
	return f
}

// warnOfCall says if a cited call failed, or was made again with another result.
func (e *evaluation) warnOfCall(ctx context.Context, b gate.Binding, c *session.Call) {
	if c.Failed {
		e.warn(b.Claim, gate.FailedCall, "the excerpt comes from %s, a call that failed", c.ID)
	}
	if later := e.session.Superseding(ctx, c); later != nil {
		e.warn(b.Claim, gate.SupersededCall, "%s is superseded by %s, a later run of the same call with another result", c.ID, later.ID)
	}
}

// offer tells a model which calls it can cite.
func (e *evaluation) offer(ctx context.Context) string {
	const shown = 8
	var list []string
	for _, row := range e.session.Rows(ctx) {
		if row.Kind == store.Tool {
			list = append(list, fmt.Sprintf("%s (%s)", row.ID, row.Tool))
		}
	}
	if list == nil {
		return "this session has recorded no call: call the tool and cite its id, or drop the claim"
	}
	return "cite a call of this session, or drop the claim; the latest are " + strings.Join(list[max(0, len(list)-shown):], ", ")
}
