package quote

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxGap is the most characters that one ellipsis may stand for.
const MaxGap = 4000

// maxPieceHits bounds the occurrences of all pieces of one quote together.
const maxPieceHits = 100_000

// pieces returns the parts of quote between its ellipses.
func (s *Source) pieces(quote string) []string {
	var pieces []string
	start := 0
	take := func(to, next int) {
		if piece := strings.TrimSpace(quote[start:to]); piece != "" {
			pieces = append(pieces, piece)
		}
		start = next
	}
	for i := 0; i < len(quote); i++ {
		if i == 0 || quote[i-1] == '\n' {
			if line, _, _ := strings.Cut(quote[i:], "\n"); isEllipsisComment(line) {
				take(i, i+len(line))
				i = start
				continue
			}
		}
		if n := parenthesised(quote[:i], quote[i:]); n > 0 && s.syntax != Code && s.syntax != Commented {
			take(i, i+n)
			i = start - 1
			continue
		}
		if n := ellipsis(quote[i:]); n > 0 && (s.syntax != Code || !isSpread(quote[:i], quote[i:i+n], quote[i+n:])) {
			take(i, i+n)
			i = start - 1
		}
	}
	take(len(quote), len(quote))
	return pieces
}

// ellipsis returns the length of the ellipsis that text starts with, or 0.
func ellipsis(text string) int {
	inner, bracketed := strings.CutPrefix(text, "[")
	if !bracketed && strings.HasPrefix(text, ". . .") {
		return len(text) - len(strings.TrimLeft(text, ". "))
	}
	if !strings.HasPrefix(inner, "...") && !strings.HasPrefix(inner, "…") {
		return 0
	}
	rest := strings.TrimLeft(inner, ".…")
	if bracketed {
		var closed bool
		if rest, closed = strings.CutPrefix(rest, "]"); !closed {
			return 0
		}
	}
	return len(text) - len(rest)
}

// parenthesised returns the length of the (…) that text starts with, or 0. Those
// of f(...) belong to the name before them.
func parenthesised(before, text string) int {
	inner, opened := strings.CutPrefix(text, "(")
	if !opened || before != "" && !unicode.IsSpace(lastRune(before)) {
		return 0
	}
	if n := ellipsis(inner); n > 0 && strings.HasPrefix(inner[n:], ")") {
		return n + len("()")
	}
	return 0
}

// isSpread reports whether dots are code themselves, as in f(xs...) and f(...xs).
func isSpread(before, dots, after string) bool {
	a, b := lastRune(before), firstRune(after)
	return dots == "..." && (isWord(a) && strings.ContainsRune("),]", b) || isWord(b) && strings.ContainsRune(" ([{", a))
}

// isEllipsisComment reports whether line is like "// ..." or
// "# ... existing code ...".
func isEllipsisComment(line string) bool {
	line = strings.TrimSpace(line)
	body := strings.TrimSpace(strings.TrimLeft(line, "/#*;%<!-{"))
	if body == line {
		return false
	}
	body = strings.TrimSpace(strings.TrimRight(body, "*/->}"))
	n := ellipsis(body)
	if n == 0 || n == len(body) {
		return n > 0
	}
	words := strings.TrimRight(body[n:], ".…")
	return ellipsis(body[n+len(words):]) > 0 && len(strings.Fields(words)) <= 4 &&
		!strings.ContainsFunc(words, func(r rune) bool { return r != ' ' && !unicode.IsLetter(r) })
}

// findPieces finds the pieces in order. An occurrence is a chain of them that
// holds no shorter chain, so that a common last piece does not make a quote
// ambiguous. trails says that an ellipsis ends the quote.
func (s *Source) findPieces(pieces []string, trails bool, in []region) Result {
	hits, more := s.pieceHits(pieces, in)
	for i := len(hits) - 2; i >= 0; i-- {
		hits[i] = slices.DeleteFunc(hits[i], func(h hit) bool {
			_, ok := s.next(h, hits[i+1])
			return !ok
		})
	}
	var chains [][]hit
	for _, first := range hits[0] {
		chain := []hit{first}
		for _, later := range hits[1:] {
			h, _ := s.next(chain[len(chain)-1], later)
			chain = append(chain, h)
		}
		if n := len(chains); n > 0 && chains[n-1][len(chain)-1].to == chain[len(chain)-1].to {
			chains = chains[:n-1]
		} else if n == MaxMatches {
			more = true
			break
		}
		chains = append(chains, chain)
	}
	result := Result{More: more}
	for _, chain := range chains {
		m := s.match(chain)
		if trails && m.Negation == "" {
			m.Negation = s.negationAfter(region{chain[len(chain)-1].to, len(s.raw)})
		}
		result.Matches = append(result.Matches, m)
	}
	return result
}

// pieceHits finds the longest piece, then each other piece near its neighbour.
func (s *Source) pieceHits(pieces []string, in []region) (hits [][]hit, more bool) {
	longest := 0
	for i, p := range pieces {
		if len(p) > len(pieces[longest]) {
			longest = i
		}
	}
	hits = make([][]hit, len(pieces))
	budget := maxPieceHits
	find := func(i int, where []region) {
		found, cut := s.hits(s.needle(pieces[i]), where, max(budget, 1))
		hits[i], more, budget = found, more || cut, budget-len(found)
	}
	find(longest, in)
	for i := longest + 1; i < len(pieces); i++ {
		find(i, s.around(hits[i-1], len(pieces[i]), in))
	}
	for i := longest - 1; i >= 0; i-- {
		find(i, s.around(hits[i+1], len(pieces[i]), in))
	}
	return hits, more && !slices.ContainsFunc(hits, func(h []hit) bool { return len(h) == 0 })
}

// around returns the parts of in where a piece of the given size could lie and
// be within one gap of a hit.
func (s *Source) around(hits []hit, size int, in []region) []region {
	reach := utf8.UTFMax * (MaxGap + size)
	var near, out []region
	for _, h := range hits {
		text := s.plain.textRegion(h.region)
		r := s.plain.rawRegion(region{max(0, text.from-reach), min(len(s.plain.text), text.to+reach)})
		if n := len(near); n > 0 && r.from <= near[n-1].to {
			near[n-1].to = max(near[n-1].to, r.to)
		} else {
			near = append(near, r)
		}
	}
	for _, a := range near {
		for _, b := range in {
			if r := (region{max(a.from, b.from), min(a.to, b.to)}); r.from < r.to {
				out = append(out, r)
			}
		}
	}
	return out
}

// next returns the first of later that follows h closely enough.
func (s *Source) next(h hit, later []hit) (hit, bool) {
	i := sort.Search(len(later), func(i int) bool { return later[i].from >= h.to })
	if i == len(later) {
		return hit{}, false
	}
	r := s.plain.textRegion(region{h.to, later[i].from})
	gap := strings.TrimSpace(s.plain.text[r.from:r.to])
	return later[i], len(gap) <= MaxGap || len(gap) <= utf8.UTFMax*MaxGap && utf8.RuneCountInString(gap) <= MaxGap
}
