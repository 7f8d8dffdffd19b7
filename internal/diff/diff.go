// Package diff marks where two texts differ, for messages, the terminal and the
// pages alike. It judges nothing, and does no I/O.
//
// Two texts that are not identical always have something marked. Differences
// that the rules forgive are marked only if there are no others.
package diff

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/quote"
)

// Rules say which differences count.
type Rules uint8

const (
	// Prose forgives spacing, and what a quote of prose is forgiven.
	Prose Rules = iota
	// Words forgives only spacing.
	Words
	// Exact forgives nothing.
	Exact
)

// A step is a part of both texts: a word that they share, or a change.
type step struct {
	a, b    quote.Range
	changed bool
}

// A Diff is two texts, aligned.
type Diff struct {
	a, b  string
	steps []step
}

// Compare aligns two texts.
func Compare(a, b string, rules Rules) Diff {
	d := Diff{a: a, b: b}
	for ; rules <= Exact; rules++ {
		d.steps = nil
		d.align(rules)
		if a == b || slices.ContainsFunc(d.steps, func(s step) bool { return s.changed }) {
			break
		}
	}
	return d
}

func (d *Diff) align(rules Rules) {
	left, right := quote.Words(d.a, rules == Prose), quote.Words(d.b, rules == Prose)
	i, j := 0, 0
	var last step
	// until adds what lies between the last shared word and the next.
	until := func(next pair, a, b int) {
		gapA, gapB := quote.Range{From: last.a.To, To: a}, quote.Range{From: last.b.To, To: b}
		switch {
		case next.i > i || next.j > j:
			d.addWords(left[i:next.i], right[j:next.j], gapA, gapB, rules)
		case rules == Exact:
			d.addSpace(gapA, gapB)
		}
	}
	for _, p := range common(keys(left), keys(right)) {
		if !left[p.i].Same(right[p.j]) {
			continue
		}
		until(p, left[p.i].From, right[p.j].From)
		last = step{a: left[p.i].Range, b: right[p.j].Range}
		d.steps = append(d.steps, last)
		i = p.i + 1
		j = p.j + 1
	}
	until(pair{len(left), len(right)}, len(d.a), len(d.b))
}

func keys(words []quote.Word) []string {
	list := make([]string, len(words))
	for i, w := range words {
		list[i] = w.Key()
	}
	return list
}

// addWords adds the change from some words to others, which lie in the given gaps.
func (d *Diff) addWords(left, right []quote.Word, gapA, gapB quote.Range, rules Rules) {
	a, b := extent(left, gapA), extent(right, gapB)
	both := len(left) > 0 && len(right) > 0
	if rules == Exact && both {
		d.addSpace(quote.Range{From: gapA.From, To: a.From}, quote.Range{From: gapB.From, To: b.From})
	}
	if len(left) == 1 && len(right) == 1 {
		a, b = d.narrowed(a, b)
	}
	if a.From < a.To || b.From < b.To {
		d.steps = append(d.steps, step{a, b, true})
	}
	if rules != Exact {
		return
	}
	// The line after the change may have been moved sideways too.
	indentA, okA := indentation(d.a, quote.Range{From: a.To, To: gapA.To})
	indentB, okB := indentation(d.b, quote.Range{From: b.To, To: gapB.To})
	if okA && okB {
		d.addSpace(indentA, indentB)
	}
}

// extent returns the range of some words, or if there are none, the start of their gap.
func extent(words []quote.Word, gap quote.Range) quote.Range {
	if len(words) == 0 {
		return quote.Range{From: gap.From, To: gap.From}
	}
	return quote.Range{From: words[0].From, To: words[len(words)-1].To}
}

// narrowed leaves out the ends that two very long words share.
func (d *Diff) narrowed(a, b quote.Range) (quote.Range, quote.Range) {
	const longest = 200
	if a.To-a.From <= longest || b.To-b.From <= longest {
		return a, b
	}
	head, tail := sharedEnds(in(d.a, a), in(d.b, b))
	return quote.Range{From: a.From + head, To: a.To - tail}, quote.Range{From: b.From + head, To: b.To - tail}
}

// addSpace adds a change if two runs of whitespace differ. Where both open a
// line, and only its indentation differs, only that is marked.
func (d *Diff) addSpace(a, b quote.Range) {
	if in(d.a, a) == in(d.b, b) {
		return
	}
	indentA, okA := indentation(d.a, a)
	indentB, okB := indentation(d.b, b)
	if okA && okB && d.a[a.From:indentA.From] == d.b[b.From:indentB.From] {
		a, b = indentA, indentB
	}
	d.steps = append(d.steps, step{a, b, true})
}

// indentation returns the part of a gap that indents a line, if it opens one.
func indentation(text string, gap quote.Range) (quote.Range, bool) {
	start := gap.From + strings.LastIndexByte(in(text, gap), '\n') + 1
	opens := start == 0 || text[start-1] == '\n'
	return quote.Range{From: start, To: gap.To}, opens && gap.To < len(text)
}

func in(text string, r quote.Range) string { return text[r.From:r.To] }

// sharedEnds returns the bytes of the whole characters that two texts start and end with.
func sharedEnds(a, b string) (head, tail int) {
	for head < len(a) && head < len(b) {
		_, size := utf8.DecodeRuneInString(a[head:])
		if !strings.HasPrefix(b[head:], a[head:head+size]) {
			break
		}
		head += size
	}
	a, b = a[head:], b[head:]
	for tail < len(a) && tail < len(b) {
		_, size := utf8.DecodeLastRuneInString(a[:len(a)-tail])
		if !strings.HasSuffix(b, a[len(a)-tail-size:]) {
			break
		}
		tail += size
	}
	return head, tail
}

// A Change is what one text has where the other has something else. One side may be empty.
type Change struct{ A, B string }

// Changes lists the differences in order.
func (d Diff) Changes() []Change {
	var changes []Change
	for _, s := range d.steps {
		if s.changed {
			changes = append(changes, Change{in(d.a, s.a), in(d.b, s.b)})
		}
	}
	return changes
}
