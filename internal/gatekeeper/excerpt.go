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
	"github.com/sayswho-dev/sayswho/internal/answer"
	"github.com/sayswho-dev/sayswho/internal/redact"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// grade says how much a reference that is not false is worth.
func (e *evaluation) grade(ctx context.Context, b gate.Binding, ref answer.Reference, c *session.Call, f cite.Finding) gate.Binding {
	nodes, _ := c.Root.Select(cmp.Or(ref.Path, "$")) // the resolver has found them
	node := nodes[0]
	whole := ref.Quoted && node.Is(b.Excerpt)
	place := node.Refs()[0].Path()
	if f.Found != nil && b.Excerpt != "" {
		place = strings.TrimPrefix(f.Found.Path, c.ID+" ")
	}
	if found, _ := c.Root.Select(place); len(found) == 1 && found[0].SpansRefs() {
		place = "of the one element or value that you mean, such as " + node.Refs()[0].Path()
		members := found[0].Children
		if i := slices.IndexFunc(members, func(m *result.Node) bool { return m.HasPairs(b.Excerpt) && !m.SpansRefs() }); i >= 0 {
			place = members[i].Path()
		}
	}
	switch {
	case ref.Path == "":
		return as(b, gate.MissingRawPath, "the reference has no path into the result of "+c.ID, "give the path "+place)
	case b.Excerpt == "" && !whole:
		return as(b, gate.MissingExcerpt, "the reference quotes nothing from "+f.Cited.String(), "copy the words that the claim rests on into evidence_excerpt")
	case len(nodes) > 1 || node.SpansRefs():
		return as(b, gate.ImprecisePath, ref.Path+" spans several parts of the result", "give the path "+place)
	case f.Outcome != cite.Match:
		return as(b, gate.NearExcerpt, f.Message, f.Hint)
	case slices.Contains(f.Folds, cite.FoldElision):
		return as(b, gate.NearExcerpt, "the excerpt leaves out part of "+f.Cited.String(), "quote one unbroken passage, or give each piece as evidence of its own")
	case isWeak(node, b.Excerpt, whole):
		return as(b, gate.WeakExcerpt, fmt.Sprintf("%q is too little to show anything", wording.Clip(b.Excerpt, 80)), "quote a whole phrase, or a key with its value, that is not a secret")
	}
	if id := e.echoOf(ctx, c, node, b.Excerpt); id != "" {
		return as(b, gate.EchoedArgument, "the excerpt is what you yourself wrote in the arguments of "+id, "quote something that the tool found")
	}
	if redact.Masked(b.Excerpt) {
		return e.masked(b, c.ID)
	}
	return as(b, gate.Verified, "the excerpt is at "+f.Cited.String(), "")
}

// masked grades an excerpt that fits a record but for a secret, as it would with any other value.
func (e *evaluation) masked(b gate.Binding, id string) gate.Binding {
	e.warn(b.Claim, gate.RedactedExcerpt, "part of the excerpt from %s is a secret, which is not recorded and was not compared", id)
	return as(b, gate.MaskedExcerpt, "the excerpt has a secret, whose value "+id+" does not record", "quote the words before or after the secret")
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
func (e *evaluation) echoOf(ctx context.Context, c *session.Call, node *result.Node, excerpt string) string {
	isFlag := node.Kind == result.Literal && !strings.ContainsFunc(excerpt, unicode.IsDigit)
	switch {
	case substance(excerpt) > fewCharacters && !isFlag:
		return e.session.WrittenBy(ctx, c, excerpt)
	case node == c.Root && substance(excerpt) > 0 && e.session.Wrote(&c.Invocation, excerpt):
		// A count or a flag meets some argument by chance, unless it is all that came back.
		return c.ID
	}
	return ""
}
