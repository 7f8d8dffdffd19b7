package gatekeeper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/redact"
	"github.com/sayswho-dev/sayswho/internal/result"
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
	if ref.tool != "" && !sameTool(ref.tool, c.Tool) {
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

// grade says how much a reference that is not false is worth.
func (k *keeper) grade(ctx context.Context, b gate.Binding, ref reference, c *call, f cite.Finding) gate.Binding {
	nodes, _ := c.root.Select(cmp.Or(ref.path, "$")) // the resolver has found them
	node := nodes[0]
	whole := ref.quoted && node.Is(b.Excerpt)
	place := node.Refs()[0].Path()
	if f.Found != nil && b.Excerpt != "" {
		place = strings.TrimPrefix(f.Found.Path, c.ID+" ")
	}
	if found, _ := c.root.Select(place); len(found) == 1 && found[0].SpansRefs() {
		place = "of the one element or value that you mean, such as " + node.Refs()[0].Path()
		members := found[0].Children
		if i := slices.IndexFunc(members, func(m *result.Node) bool { return m.HasPairs(b.Excerpt) && !m.SpansRefs() }); i >= 0 {
			place = members[i].Path()
		}
	}
	switch {
	case ref.path == "":
		return as(b, gate.MissingRawPath, "the reference has no path into the result of "+c.ID, "give the path "+place)
	case b.Excerpt == "" && !whole:
		return as(b, gate.MissingExcerpt, "the reference quotes nothing from "+f.Cited.String(), "copy the words that the claim rests on into evidence_excerpt")
	case len(nodes) > 1 || node.SpansRefs():
		return as(b, gate.ImprecisePath, ref.path+" spans several parts of the result", "give the path "+place)
	case f.Outcome != cite.Match:
		return as(b, gate.NearExcerpt, f.Message, f.Hint)
	case slices.Contains(f.Folds, cite.FoldElision):
		return as(b, gate.NearExcerpt, "the excerpt leaves out part of "+f.Cited.String(), "quote one unbroken passage, or give each piece as evidence of its own")
	case isWeak(node, b.Excerpt, whole):
		return as(b, gate.WeakExcerpt, fmt.Sprintf("%q is too little to show anything", wording.Clip(b.Excerpt, 80)), "quote a whole phrase, or a key with its value, that is not a secret")
	}
	if id := k.echoOf(ctx, c, node, b.Excerpt); id != "" {
		return as(b, gate.EchoedArgument, "the excerpt is what you yourself wrote in the arguments of "+id, "quote something that the tool found")
	}
	if redact.Masked(b.Excerpt) {
		k.warn(b.Claim, gate.RedactedExcerpt, "part of the excerpt from %s is a secret, which is not recorded and was not compared", c.ID)
	}
	return as(b, gate.Verified, "the excerpt is at "+f.Cited.String(), "")
}

// fewCharacters is the most that text can have and still be found by chance.
const fewCharacters = 4

// substance counts letters and digits. A character of a script without spaces
// says as much as a few letters.
func substance(text string) (n int) {
	for _, r := range text {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			n += 2
		} else if unicode.IsLetter(r) || unicode.IsDigit(r) {
			n++
		}
	}
	return n
}

func isWeak(node *result.Node, excerpt string, whole bool) bool {
	switch {
	case redact.Masked(excerpt):
		return substance(withoutKeys(withoutSecrets(excerpt))) <= fewCharacters
	case whole, node.HasPairs(excerpt):
		return false
	case node.Scalar():
		return substance(excerpt) <= fewCharacters
	}
	return node.HasKey(excerpt) || substance(withoutKeys(excerpt)) <= fewCharacters && !strings.ContainsFunc(withoutKeys(excerpt), unicode.IsDigit) || substance(excerpt) <= fewCharacters
}

// withoutKeys drops each "name": from a stretch of JSON.
func withoutKeys(text string) string {
	parts := strings.Split(text, `":`)
	for i, part := range parts[:len(parts)-1] {
		parts[i] = part[:strings.LastIndexByte(part, '"')+1]
	}
	return strings.Join(parts, " ")
}

// withoutSecrets drops each marker, with the name that it is the value of.
func withoutSecrets(text string) string {
	parts := strings.Split(text, redact.Marker)
	for i, part := range parts[:len(parts)-1] {
		part = strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(part, "Bearer "), "Basic "), `"' `)
		if name := strings.TrimRight(part, ":="); name != part {
			name = strings.TrimRight(name, `"' `)
			part = name[:strings.LastIndexAny(name, " \t\n\"',;&?")+1]
		}
		parts[i] = part
	}
	return strings.Join(parts, " ")
}

// echoOf returns the call, c or an earlier one, in whose arguments an excerpt is.
func (k *keeper) echoOf(ctx context.Context, c *call, node *result.Node, excerpt string) string {
	word := longestWord(excerpt)
	// A count or a flag meets some argument by chance, unless it is all that came back.
	if substance(excerpt) <= fewCharacters || node.Kind == result.Literal && !strings.ContainsFunc(excerpt, unicode.IsDigit) {
		if node == c.root && word != "" && k.wrote(&c.Invocation, word, excerpt) {
			return c.ID
		}
		return ""
	}
	rows := k.rows(ctx)
	for i := len(rows) - 1; i >= 0; i-- {
		if rows[i].Seq <= c.Seq && k.wrote(&rows[i], word, excerpt) {
			return rows[i].ID
		}
	}
	return ""
}

// wrote reports whether a call's arguments hold an excerpt. word, a part of it,
// spares most of them from being parsed.
func (k *keeper) wrote(row *store.Invocation, word, excerpt string) bool {
	return strings.Contains(row.Arguments, word) && k.finder.Find(argumentsOf(row), excerpt) != nil
}

// longestWord returns the longest run of ASCII letters and digits, which no fold
// or escape of ours changes.
func longestWord(text string) (word string) {
	for w := range strings.FieldsFuncSeq(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(w) > len(word) && !strings.Contains(text, `\`+w) {
			word = w
		}
	}
	return word
}
