package reading

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/quote"
)

// listEnds returns where the list that each phrase stands in ends, as in `"…" and "…"`.
// A short phrase ends by itself, since lists of those are mostly of terms.
func listEnds(text string, phrases []phrase) []int {
	gapAfter := func(i int) string { return text[phrases[i].To:phrases[i+1].From] }
	var ends []int
	for first := 0; first < len(phrases); first = len(ends) {
		last := first
		for last+1 < len(phrases) && !phrases[last+1].code && continuesList(gapAfter(last)) {
			last++
		}
		// Two phrases with a comma or a "but" between them are of different clauses.
		isList := last > first+1 || last > first && strings.Trim(gapAfter(first), " *_") == "and"
		for _, marked := range phrases[first : last+1] {
			end := marked.To
			if isList && isLong(marked.inner.In(text)) {
				end = phrases[last].To
			}
			ends = append(ends, end)
		}
	}
	return ends
}

// tie gives a phrase to the next marker of its sentence, or else to the one before it.
// listEnd is where the list of phrases that it stands in ends.
func (m *markerReader) tie(marked phrase, listEnd int, markers []Marker, floor int) {
	next := sort.Search(len(markers), func(i int) bool { return markers[i].Start >= marked.To })
	before := m.Text[max(floor, marked.From-reach):marked.From]
	var after, lead string
	follows := next < len(markers) && !markers[next].Listed
	if follows {
		after = m.Text[marked.To:markers[next].Start]
		// A marker may stand after the full stop.
		follows = isTight(after) || oneSentence(m.Text[marked.To-1:marked.To]+strings.TrimRight(after, " ."))
	}
	leads := next > 0 && markers[next-1].end <= marked.From
	if leads {
		lead = m.Text[markers[next-1].end:marked.From]
		leads = oneSentence(lead) && !strings.Contains(lead, "\n")
	}
	// In `[1] says "…", and [2] agrees` the words are the first's.
	isIntroduced := leads && len(lead) <= reach && !slices.ContainsFunc(wordsOf(lead), func(word string) bool { return !linkWords.has(word) })
	var k *Marker
	t := tie{phrase: marked, before: before, own: true}
	switch {
	case follows && isTight(after):
		k = &markers[next]
		t.bond = tight
	case isIntroduced:
		k = &markers[next-1]
		t.bond = linked
		t.said = endsIn(wordsOf(strings.ToLower(m.Text[max(floor, k.Start-reach):k.Start])), "according to") && isWholeClause(m.Text, marked)
	case follows && isTight(m.Text[listEnd:markers[next].Start]):
		k = &markers[next]
		t.bond = tight
	case follows:
		k = &markers[next]
		t.said = namesSpeaker(m.Text[marked.From:marked.To], after)
	case leads:
		k = &markers[next-1]
	default:
		return
	}
	if w, ok := sourceQuotation(m.Text, t); ok {
		k.Words = append(k.Words, w)
	}
}

// isTight reports whether only punctuation parts a phrase from its marker.
func isTight(gap string) bool {
	return strings.Trim(strings.TrimSuffix(gap, "<sup>"), " .,;*_(—–-\u00A0") == ""
}

// isWholeClause reports whether a phrase is all that is said, and not the subject of a sentence that goes on.
func isWholeClause(text string, marked phrase) bool {
	inner := marked.inner.In(text)
	return isLong(inner) && (strings.HasSuffix(inner, ".") || endsClause(text[marked.To:]))
}

// namesSpeaker reports whether the rest of a sentence says who spoke a phrase, as in `"…", the guide says`.
func namesSpeaker(marked, after string) bool {
	const mostWords = 4
	words := wordsOf(after)
	hasComma := strings.HasPrefix(after, ",") || strings.HasSuffix(strings.TrimRight(marked, `"”'’`), ",")
	if !hasComma || len(words) < 2 || len(words) > mostWords || words[0] != "the" && words[1] != "the" {
		return false
	}
	return words[0] == "the" && sayingVerbs.has(words[len(words)-1]) || sayingVerbs.has(words[0])
}

// sourceQuotation is quotation for a place that is a retrieved source.
func sourceQuotation(text string, t tie) (Words, bool) {
	t.said = t.said || sayingVerbs.has(strings.TrimRight(leadOf(t.before), ":,"))
	if t.said && t.bond == apart {
		t.bond = linked
	}
	w, ok := quotation(text, t, &Citation{})
	// In `it does not say "…"` the negation is the verb's.
	before := strings.TrimRight(t.before, " ")
	w.Negated = w.Negated || quote.EndsInNegation(before[:max(0, strings.LastIndexByte(before, ' '))])
	w.MayBeName = w.MayBeName || bringsInTerm(before)
	if isEdited(w.Quote) {
		w.Sureness = Guess
	}
	return w, ok
}

// bringsInTerm reports whether the words before a phrase make it the author's own name for a thing.
func bringsInTerm(before string) bool {
	return endsIn(wordsOf(strings.ToLower(before)), "known as", "referred to as", "thought of as", "kind of", "sort of", "so-called", "termed")
}

// isEdited reports whether its author has put words or letters into a quotation, as in "[t]he sender".
func isEdited(quotation string) bool {
	_, rest, _ := strings.Cut(quotation, "[")
	added, _, closed := strings.Cut(rest, "]")
	return closed && strings.ContainsFunc(added, unicode.IsLetter)
}
