package quote

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// MaxMatches is the most occurrences that a search reports.
const MaxMatches = 10

// A Match is one occurrence of a quote.
type Match struct {
	Lines lines.Span
	// Pieces has the bytes of the source that each piece between ellipses matched.
	Pieces []Range
	Folds  Fold
	// Omitted has the text that each inner ellipsis stands for.
	Omitted []string
	// Negation is the end of the sentence that was cut off, if that negates
	// the words quoted, or else the mark that strikes them out.
	Negation string
}

// A Range is the bytes of a text from From up to To.
type Range struct{ From, To int }

// A Result is what a search found. The quote holds only if there is exactly
// one match, it has no Negation, and More is false.
type Result struct {
	Matches []Match
	// More means that the search stopped early: the quote is too common.
	More bool
	// Empty means that the quote has no text to look for.
	Empty bool
}

// Find looks for quote within the given lines, which must fit the source, or
// in all of it if there are none.
func (s *Source) Find(quote string, within []lines.Span) Result {
	s.prepare()
	regions := s.regions(within)
	quote = strings.TrimSpace(quote)
	result := s.findWhole(quote, regions)
	if len(result.Matches) > 0 || !s.syntax.folds() {
		return result
	}
	inner, wrapped := unwrap(quote)
	if !wrapped {
		return s.withOtherBullets(quote, regions, result)
	}
	result = s.findInner(inner, regions)
	if doubled := doubleInnerQuotes(inner); len(result.Matches) == 0 && doubled != inner && s.syntax >= Text {
		result = s.findInner(doubled, regions)
	}
	for i := range result.Matches {
		result.Matches[i].Folds |= foldOuterQuotes
	}
	return result
}

// withOtherBullets looks for a quote whose list has "*" where a Markdown source has "-", or the
// reverse, as a formatter may leave it. In a code block they are operators.
func (s *Source) withOtherBullets(quote string, in []region, none Result) Result {
	if s.syntax != Markdown {
		return none
	}
	for _, marks := range [][2]string{{"* ", "- "}, {"- ", "* "}} {
		rows := strings.Split(quote, "\n")
		for i, row := range rows {
			if item, ok := strings.CutPrefix(strings.TrimLeft(row, " "), marks[0]); ok {
				rows[i] = marks[1] + item
			}
		}
		other := strings.Join(rows, "\n")
		if other == quote {
			continue
		}
		result := s.findWhole(other, in)
		result.Matches = slices.DeleteFunc(result.Matches, func(m Match) bool { return s.touchesFence(m) })
		for i := range result.Matches {
			result.Matches[i].Folds |= foldMarkup
		}
		if len(result.Matches) > 0 {
			return result
		}
	}
	return none
}

// touchesFence reports whether any of a match may lie in a fenced code block.
func (s *Source) touchesFence(m Match) bool {
	from, to := m.Pieces[0].From, m.Pieces[len(m.Pieces)-1].To
	return slices.ContainsFunc([]string{"```", "~~~"}, func(fence string) bool {
		return strings.Count(s.raw[:from], fence)%2 == 1 || strings.Contains(s.raw[from:to], fence)
	})
}

// findInner looks for what stood in quotation marks, which may have drawn in a
// full stop or comma.
func (s *Source) findInner(inner string, in []region) Result {
	result := s.findWhole(inner, in)
	if last := lastRune(inner); len(result.Matches) == 0 && (last == '.' || last == ',') {
		return s.findWhole(inner[:len(inner)-1], in)
	}
	return result
}

// findWhole tries quote as it stands, then with its ellipses as omissions.
func (s *Source) findWhole(quote string, in []region) Result {
	hits, more := s.hits(s.needle(quote), in, MaxMatches)
	if len(hits) > 0 {
		result := Result{Matches: make([]Match, len(hits)), More: more}
		for i := range hits {
			result.Matches[i] = s.match(hits[i : i+1])
		}
		return result
	}
	switch pieces := s.pieces(quote); {
	case len(pieces) == 0:
		return Result{Empty: true}
	case pieces[0] == quote:
		return Result{}
	default:
		return s.findPieces(pieces, !strings.HasSuffix(quote, pieces[len(pieces)-1]), in)
	}
}

// A hit is one occurrence of a needle.
type hit struct {
	region       // in the raw source
	key          int
	view, needle *view
	hyphenation  bool
}

func (s *Source) match(chain []hit) Match {
	m := Match{
		Lines:    s.span(region{chain[0].from, chain[len(chain)-1].to}),
		Negation: cmp.Or(s.negationBefore(chain[0].from), s.struckOut(chain)),
	}
	for i, h := range chain {
		m.Pieces = append(m.Pieces, Range{h.from, h.to})
		m.Folds |= neededFolds(h.needle, h.view, region{h.key, h.key + len(h.needle.key)})
		if h.hyphenation {
			m.Folds |= foldHyphenation
		}
		if i > 0 {
			gap := region{chain[i-1].to, h.from}
			m.Omitted = append(m.Omitted, strings.TrimSpace(s.raw[gap.from:gap.to]))
			m.Negation = cmp.Or(m.Negation, s.negationIn(gap), s.negationAfter(gap))
		}
	}
	return m
}

// hits returns up to limit occurrences of n in any view, in order, and whether
// there are more. Of two readings of one place, the less folded is kept.
func (s *Source) hits(n needle, in []region, limit int) (found []hit, more bool) {
	found = s.search(nil, n.plain, s.plain, in, limit)
	for _, v := range s.folded {
		for _, form := range n.folded {
			if v != s.plain || form != n.plain {
				found = s.search(found, form, v, in, limit)
			}
		}
	}
	if s.unprefixed != nil {
		found = s.search(found, n.folded[0], s.unprefixed, in, limit)
	}
	return found[:min(len(found), limit)], len(found) > limit
}

// search adds to known the occurrences of n in v that lie elsewhere.
func (s *Source) search(known []hit, n, v *view, in []region, limit int) []hit {
	if n.key == "" || len(known) > limit {
		return known
	}
	all := known
regions:
	for _, r := range in {
		text := v.textRegion(r)
		for at := range v.occurrences(n.key, region{v.keyAt(text.from), v.keyAt(text.to)}) {
			place := v.keyToText(region{at, at + len(n.key)})
			if v.betweenLetters(place.from) || v.betweenLetters(place.to) {
				continue
			}
			raw := v.rawRegion(place)
			if raw.from < r.from || raw.to > r.to || overlapsAny(known, raw) || !s.wholeWords(v, place, raw) {
				continue
			}
			if agree, folded := jointsAgree(n, v, at); agree && s.linksAgree(n, v, at) {
				if all = append(all, hit{raw, at, v, n, folded}); len(all) > limit {
					break regions
				}
			}
		}
	}
	if len(known) > 0 && len(all) > len(known) {
		slices.SortFunc(all, func(a, b hit) int { return a.from - b.from })
	}
	return all
}

func overlapsAny(sorted []hit, r region) bool {
	i := sort.Search(len(sorted), func(i int) bool { return sorted[i].to > r.from })
	return i < len(sorted) && sorted[i].from < r.to
}
