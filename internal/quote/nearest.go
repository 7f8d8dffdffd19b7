package quote

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// The work budget of Nearest, which does not grow with the source.
const (
	maxGramSeeds = 16      // places for one gram; a commoner gram says little
	maxSeedWords = 6       // words looked up when grams give nothing
	maxWordSeeds = 64      // places for one word
	maxWindows   = 3       // places aligned word by word
	maxCells     = 1 << 20 // cells in one alignment
)

// A Near is the passage most like a quote that was not found.
type Near struct {
	Lines lines.Span
	Text  string
	// Quoted is the part of the quote that Text is like: all of it, or the
	// first piece between ellipses that is missing.
	Quoted string
}

// Nearest returns a passage that shares at least half of the quote's words,
// preferring the given lines. If every piece of an elided quote is in those
// lines, only their order or distance is wrong, and there is no such passage.
func (s *Source) Nearest(quote string, within []lines.Span) (Near, bool) {
	near, _, ok := s.nearest(quote, within)
	return near, ok
}

// cited returns the part of the rendered text from the first of some lines to the last.
func (s *Source) cited(within []lines.Span) region {
	regions := s.regions(within)
	return s.rendered().textRegion(region{regions[0].from, regions[len(regions)-1].to})
}

func (s *Source) nearest(quote string, within []lines.Span) (Near, likeness, bool) {
	s.prepare()
	regions := s.regions(within)
	quote = strings.TrimSpace(quote)
	if s.syntax.folds() {
		quote, _ = unwrap(quote)
	}
	pieces := s.pieces(quote)
	missing := slices.IndexFunc(pieces, func(piece string) bool {
		hits, _ := s.hits(s.needle(piece), regions, 1)
		return len(hits) == 0
	})
	if missing < 0 {
		return Near{}, likeness{}, false
	}
	quote = pieces[missing]

	v, n := s.rendered(), s.needle(quote).rendered()
	if n.key == "" {
		return Near{}, likeness{}, false
	}
	best := v.nearest(n, s.cited(within))
	if len(within) > 0 {
		if other := v.nearest(n, region{0, len(v.text)}); other.score > best.score+0.1 {
			best = other
		}
	}
	if best.score < 0.5 {
		return Near{}, likeness{}, false
	}
	raw := v.rawRegion(best.region)
	if len(n.links) > 0 {
		raw = v.withMarkup(raw) // a target may be all that differs
	}
	return Near{Lines: s.span(raw), Text: s.raw[raw.from:raw.to], Quoted: quote}, best, true
}

type likeness struct {
	region
	score float64 // from 0 to 1
}

// nearest returns the run of words in a region of the text that is most like n.
func (v *view) nearest(n *view, in region) likeness {
	words := unbrokenWords(n.text)
	slack := len(n.text)/2 + 40
	if in.to-in.from <= len(n.text)+2*slack {
		return v.align(n.text, words, in)
	}
	key := region{v.keyAt(in.from), v.keyAt(in.to)}
	var best likeness
	for _, seeds := range [...]func(string, region) []int{v.gramSeeds, v.wordSeeds} {
		for _, start := range busiest(seeds(n.key, key), slack/2) {
			at := v.keyToText(region{start, start}).from
			if l := v.align(n.text, words, region{max(in.from, at-slack), min(in.to, at+len(n.text)+slack)}); l.score > best.score {
				best = l
			}
		}
		if best.score >= 0.7 {
			break
		}
	}
	return best
}

// gramSeeds returns where needle would start, once for each gram that it shares
// with the key.
func (v *view) gramSeeds(needle string, in region) []int {
	var seeds []int
	x := v.indexed()
	for i := 0; i+gramSize <= len(needle); i++ {
		if bucket := x.bucket(needle[i:]); len(bucket) <= maxGramSeeds {
			for _, offset := range bucket {
				if at := int(offset); in.from <= at && at < in.to && v.key[at:at+gramSize] == needle[i:i+gramSize] {
					seeds = append(seeds, at-i)
				}
			}
		}
	}
	return seeds
}

// wordSeeds is gramSeeds for the longest words of a short or much altered needle.
func (v *view) wordSeeds(needle string, in region) []int {
	var words []region
	for i, r := range needle {
		end := i + len(string(r))
		if n := len(words); isWord(r) && n > 0 && words[n-1].to == i {
			words[n-1].to = end
		} else if isWord(r) || unspaced(r) {
			words = append(words, region{i, end})
		}
	}
	slices.SortStableFunc(words, func(a, b region) int { return (b.to - b.from) - (a.to - a.from) })
	var seeds []int
	for _, w := range words[:min(len(words), maxSeedWords)] {
		limit := len(seeds) + maxWordSeeds
		for at := range v.occurrences(needle[w.from:w.to], in) {
			if seeds = append(seeds, at-w.from); len(seeds) == limit {
				break
			}
		}
	}
	return seeds
}

// busiest returns the middles of the largest clusters of seeds.
func busiest(seeds []int, width int) []int {
	slices.Sort(seeds)
	type cluster struct{ at, size int }
	var clusters []cluster
	for len(seeds) > 0 {
		n, _ := slices.BinarySearch(seeds, seeds[0]+width+1)
		clusters = append(clusters, cluster{max(0, seeds[n/2]), n})
		seeds = seeds[n:]
	}
	slices.SortStableFunc(clusters, func(a, b cluster) int { return cmp.Compare(b.size, a.size) })
	var starts []int
	for _, c := range clusters[:min(len(clusters), maxWindows)] {
		starts = append(starts, c.at)
	}
	return starts
}

// align finds the run of words in window with the least edit distance from the
// quote. A quote too long for the budget is aligned by its first words.
func (v *view) align(quote string, words []region, window region) likeness {
	for window.from < window.to && !utf8.RuneStart(v.text[window.from]) {
		window.from++
	}
	for window.to < len(v.text) && !utf8.RuneStart(v.text[window.to]) {
		window.to++
	}
	text := v.text[min(window.from, window.to):window.to]
	source := unbrokenWords(text)
	if len(source) == 0 {
		return likeness{}
	}
	rest := max(0, len(words)-max(1, maxCells/len(source)))
	words = words[:len(words)-rest]

	const skip = 2
	type cell struct{ cost, start int }
	row := make([]cell, len(source)+1)
	for j := range row {
		row[j].start = j
	}
	for _, w := range words {
		word := quote[w.from:w.to]
		diagonal := row[0]
		row[0].cost += skip
		for j, s := range source {
			best := cell{diagonal.cost + swapCost(word, text[s.from:s.to]), diagonal.start}
			if c := row[j+1]; c.cost+skip < best.cost {
				best = cell{c.cost + skip, c.start}
			}
			if c := row[j]; c.cost+skip < best.cost {
				best = cell{c.cost + skip, c.start}
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	end := 1
	for j := 2; j < len(row); j++ {
		// On a tie, take in the word that stands where the quote's last one does.
		if row[j].cost < row[end].cost || row[j].cost == row[end].cost && row[j].start == row[end].start && j-row[j].start <= len(words) {
			end = j
		}
	}
	first, last := source[min(row[end].start, end-1)], source[min(len(source), end+rest)-1]
	return likeness{
		region{window.from + first.from, window.from + last.to},
		1 - float64(row[end].cost)/float64(skip*len(words)),
	}
}

// unbrokenWords is splitWords, but takes a word that was hyphenated at a line end as one.
func unbrokenWords(text string) []region {
	all := splitWords(text)
	words := all[:0]
	for _, w := range all {
		if n := len(words); n > 0 {
			stem, broken := strings.CutSuffix(text[:words[n-1].to], "-")
			if broken && unicode.IsLetter(lastRune(stem)) && unicode.IsLower(firstRune(text[w.from:])) {
				words[n-1].to = w.to
				continue
			}
		}
		words = append(words, w)
	}
	return words
}

// swapCost is 0 for one word, 1 for words that are half alike, and 2 otherwise.
func swapCost(a, b string) int {
	if a == b {
		return 0
	}
	shared, n := 0, min(len(a), len(b))
	for shared < n && a[shared]|0x20 == b[shared]|0x20 {
		shared++
	}
	for i := 1; shared < n && a[len(a)-i] == b[len(b)-i]; i++ {
		shared++
	}
	if 2*shared >= max(len(a), len(b)) || shared == n && n >= 3 {
		return 1
	}
	return 2
}
