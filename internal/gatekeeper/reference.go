package gatekeeper

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// reference judges a reference to a tool's result. What would reject it is
// looked at before what it lacks, so that leaving something out never helps.
func (k *keeper) reference(ctx context.Context, b gate.Binding, ref reference) gate.Binding {
	b.Invocation, b.Tool, b.RawPath = wording.Clip(ref.id, maxName), wording.Clip(ref.tool, maxName), wording.Clip(ref.path, maxName)
	if len(ref.excerpt) > cite.MaxQuote {
		return as(b, gate.MalformedAnswer, fmt.Sprintf("the excerpt is over the limit of %d KiB", cite.MaxQuote>>10), "quote only the words that matter")
	}
	b.Excerpt = k.redact(ref.excerpt)
	ids := ref.ids()
	for _, id := range ids {
		if b, ok := k.owned(ctx, b, id); !ok {
			return b
		}
	}
	switch {
	case ref.id != "":
		return k.against(ctx, b, ref, k.call(ctx, ref.id))
	case ids == nil && ref.tool == "" && ref.path == "" && ref.excerpt == "":
		return as(b, gate.NoEvidence, "the evidence names no call and quotes nothing", k.offer(ctx))
	case ids == nil:
		ids = k.idsOf(ctx, ref.tool)
	}
	switch {
	case len(ids) == 0:
		return as(b, gate.UnknownInvocation, "the evidence has no id, and this session has no call of "+cmp.Or(b.Tool, "any tool"), k.offer(ctx))
	case len(ids) > 1 || ref.legacy == nil && ref.tool == "":
		return k.among(ctx, b, ref, ids)
	case ref.legacy == nil:
		k.warn(b.Claim, gate.Backfilled, "source_invocation_id was missing, and was backfilled with %s, the only call of %s", ids[0], b.Tool)
	}
	return k.against(ctx, b, ref, k.call(ctx, ids[0]))
}

// owned reports whether a call is the session's. If not, it tells nothing of it.
func (k *keeper) owned(ctx context.Context, b gate.Binding, id string) (gate.Binding, bool) {
	b.Invocation = wording.Clip(id, maxName)
	switch c := k.call(ctx, id); {
	case c == nil || c.Kind != store.Tool:
		return as(b, gate.UnknownInvocation, "no tool call is recorded as "+b.Invocation, k.offer(ctx)), false
	case c.Session != k.name:
		return as(b, gate.WrongSession, id+" was not recorded in this session", k.offer(ctx)), false
	}
	return b, true
}

// among judges a reference that may mean any of several calls.
func (k *keeper) among(ctx context.Context, b gate.Binding, ref reference, ids []string) gate.Binding {
	var best gate.Binding
	rank := func(b gate.Binding) int {
		return slices.Index([]gate.Code{gate.ToolMismatch, gate.UnknownRawPath, gate.ExcerptMismatch, gate.MissingEvidenceRefs}, b.Code)
	}
	warned := len(k.warnings)
	defer func() { k.warnings = k.warnings[:warned] }() // they are about calls that may not be meant
	for _, id := range slices.Backward(ids) {
		tried := k.against(ctx, b, ref, k.call(ctx, id))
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
	if ref.legacy != nil && best.Code == gate.MissingRawPath {
		return as(b, gate.MissingRawPath, best.Message, hint+", and "+best.Hint)
	}
	return as(b, gate.AmbiguousInvocation, "the evidence does not say which call it comes from", hint)
}

// against judges a reference to one call of the session.
func (k *keeper) against(ctx context.Context, b gate.Binding, ref reference, c *call) gate.Binding {
	if c == nil {
		return as(b, gate.UnknownInvocation, "the call is no longer recorded", k.offer(ctx))
	}
	b.Invocation, b.Tool, b.Origin, b.Failed = c.ID, cmp.Or(b.Tool, c.Tool), gate.Origin(c.Origin), &c.Failed
	if ref.tool != "" && !host.SameTool(ref.tool, c.Tool) {
		return as(b, gate.ToolMismatch, fmt.Sprintf("%s is a call of %s, not of %s", c.ID, c.Tool, b.Tool), "name the tool "+c.Tool+", or cite the call that you mean")
	}
	f := k.resolve(ctx, c, ref, &b)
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
	case f.Reason == cite.NotFound && cmp.Or(ref.path, "$") == "$" && k.finder.Interleaves(c.root, b.Excerpt):
		b.Nearest = ""
		return as(b, gate.NearExcerpt, "the excerpt mixes lines of stdout and stderr, whose order "+c.ID+" does not record", "quote each stream's lines apart")
	case f.Outcome != cite.Match && !slices.Contains(f.Folds, cite.FoldCase):
		return as(b, gate.ExcerptMismatch, f.Message, cmp.Or(f.Hint, "cite what the result shows, or drop the claim"))
	}
	k.warnOfCall(ctx, b, c)
	if ref.element != (cite.Element{}) {
		return as(b, gate.Verified, "the page shows "+f.Cited.String(), "")
	}
	return k.grade(ctx, b, ref, c, f)
}

// resolve tries the excerpt redacted like the record, and then as given, since
// words cut from their context may redact differently.
func (k *keeper) resolve(ctx context.Context, c *call, ref reference, b *gate.Binding) cite.Finding {
	citation := cite.Citation{Pin: cite.Pin{Invocation: c.ID}, Where: cite.Selector{JSONPath: ref.path, Element: ref.element}, Quote: b.Excerpt}
	f, _ := k.resolver.Resolve(ctx, citation) // with an error, it is Unverified and says why
	if citation.Quote = ref.excerpt; f.Outcome == cite.Mismatch && ref.excerpt != b.Excerpt {
		if given, _ := k.resolver.Resolve(ctx, citation); given.Outcome == cite.Match {
			return given
		}
	}
	return f
}
