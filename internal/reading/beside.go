package reading

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// reference takes ref with what stands beside it: a version, or the name of what it
// points at. It returns where that ends.
func (s *scanner) reference(ref spelling.Ref) int {
	if version, end, ok := spelling.Version(s.text, ref.At.To); ok && ref.Version == "" && (spelling.IsCommit(version) || spelling.IsDigest(version)) {
		ref.Version, ref.At.To = version, end
	}
	c := Citation{Ref: ref, AcceptedAt: extent{From: ref.At.To, To: ref.At.To}}
	c.SpellsSymbol = c.Symbol != "" && strings.Contains(ref.At.In(s.text), ":"+c.Symbol+":")
	if c.Symbol == "" {
		c.Symbol = nameBeside(s.text[max(s.start, ref.At.From-maxLabel):ref.At.From], s.text[ref.At.To:])
	}
	s.found = append(s.found, c)
	return ref.At.To
}

// weighPlaces says of each reference how sure it is.
func (p *paragraph) weighPlaces() {
	for i := range p.places {
		place := &p.places[i]
		before := sentenceBefore(p.text[p.From:max(p.From, place.At.From)])
		after := sentenceAfter(p.text[min(p.To, place.At.To):p.To])
		place.AsOf = asOf(before, after)
		if !place.OfCall() && place.Kind == Spelled {
			place.Sureness = max(surenessOfPlace(place.Path, before, after), surenessOfKey(place.Ref))
		}
	}
}

// nameBeside returns the identifier in a code span right before a reference, as
// in "`Retry` (a.go:4)" and "`Retry` at a.go:4", or in brackets right after it.
func nameBeside(before, after string) string {
	if inner, ok := strings.CutPrefix(after, " ("); ok {
		if content, end, ok := codeSpan(inner, 0); ok && at(inner, end) == ')' && spelling.IsIdentifier(content.In(inner)) {
			return content.In(inner)
		}
	}
	before = strings.TrimRight(before, " \n")
	for _, link := range []string{"(", " at", " in", " is at", " is in", " is defined at", " is defined in", " defined at", " defined in"} {
		rest, linked := strings.CutSuffix(before, link)
		rest, code := strings.CutSuffix(strings.TrimRight(rest, " \n*"), "`")
		if open := strings.LastIndexByte(rest, '`'); linked && code && open >= 0 && spelling.IsIdentifier(rest[open+1:]) {
			// Of "`read` / `write` (a.go:4)" there is no telling which is meant.
			if other := strings.TrimRight(rest[:open], " \n/,+&"); len(other) < open-1 && strings.HasSuffix(other, "`") ||
				strings.HasSuffix(other, "` and") || strings.HasSuffix(other, "` or") || strings.HasSuffix(rest[:open], "`/") {
				return ""
			}
			return rest[open+1:]
		}
	}
	return ""
}
