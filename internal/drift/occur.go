package drift

import (
	"slices"
	"sort"
	"strings"
)

const (
	maxHits  = 16 // places at which a span's letters occur that are looked at
	maxTries = 64 // token comparisons near one place
)

// letters appends the word characters of text to b. They survive any change of
// layout, comment leaders included.
func letters(b []byte, text string) []byte {
	for i := range len(text) {
		if isWord(text[i]) {
			b = append(b, text[i])
		}
	}
	return b
}

func (d *doc) letters(s stretch) (text string, ends []int) {
	b := make([]byte, 0, d.size(s))
	ends = make([]int, s.len())
	for k, r := range d.rows[s.lo:s.hi] {
		b = letters(b, r.text)
		ends[k] = len(b)
	}
	return string(b), ends
}

// occurrences returns the places in to that have the text of s, however it is
// laid out, and whether those are all of them.
func occurrences(from *doc, s stretch, to *doc) (places []stretch, all bool) {
	needle, _ := from.letters(s)
	if needle == "" {
		return nil, false
	}
	if to.letterEnds == nil {
		to.allLetters, to.letterEnds = to.letters(stretch{0, len(to.rows)})
	}
	text, ends := to.allLetters, to.letterEnds
	for at, hits := 0, 0; hits < maxHits; hits++ {
		n := strings.Index(text[at:], needle)
		if n < 0 {
			return places, true
		}
		near := stretch{sort.SearchInts(ends, at+n+1), sort.SearchInts(ends, at+n+len(needle)) + 1}
		at = ends[near.lo] // occurrences may overlap, but start in different rows
		if t, ok := settle(from, s, to, near); ok && !slices.Contains(places, t) {
			places = append(places, t)
		}
	}
	return places, false
}

// settle looks for the text of s at or overlapping the rows near, and returns
// exactly the rows that have it.
func settle(from *doc, s stretch, to *doc, near stretch) (stretch, bool) {
	if sameText(from, s, to, near) {
		return near, true
	}
	// Rewrapping and rows of bare punctuation put the ends of near in doubt.
	const slack = 8
	wide, outer := to.around(near, slack), from.around(s, slack)
	for lo := wide.lo; lo <= near.lo && lo+s.len() <= len(to.rows); lo++ {
		if t := (stretch{lo, lo + s.len()}); t.hi >= near.hi && identical(from, s, to, t) {
			return t, true
		}
	}
	if from.size(outer) > maxCompare || to.size(wide) > maxCompare {
		return stretch{}, false
	}
	needle, _ := from.letters(s)
	around, _ := to.letters(wide)
	if !strings.Contains(around, needle) {
		return stretch{}, false
	}
	was, now := from.tokens(from.spanOf(outer)), to.tokens(to.spanOf(wide))
	span := from.spanOf(s)
	lo := sort.Search(len(was), func(i int) bool { return was[i].line >= span.Start })
	n := sort.Search(len(was), func(i int) bool { return was[i].line > span.End }) - lo
	for k, tries := 0, 0; n > 0 && k+n <= len(now) && tries < maxTries; k++ {
		if now[k].text != was[lo].text || now[k+n-1].text != was[lo+n-1].text {
			continue
		}
		t := to.rowsOf(Span{now[k].line, now[k+n-1].line})
		if !t.overlaps(near) {
			continue
		}
		tries++
		// Refilled words may share their lines, but only with their old neighbours.
		before, after := 0, 0
		for k-before > 0 && now[k-before-1].line == now[k].line {
			before++
		}
		for k+n+after < len(now) && now[k+n+after].line == now[k+n-1].line {
			after++
		}
		if before > lo || lo+n+after > len(was) || before > 0 && now[k].kind != word || after > 0 && now[k+n-1].kind != word {
			continue
		}
		if from.syntax.sameTokens(was[lo-before:lo+n+after], now[k-before:k+n+after]) {
			return t, true
		}
	}
	return stretch{}, false
}
