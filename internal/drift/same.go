package drift

import (
	"slices"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// maxCompare is the most text that is split into tokens at once. Longer spans
// are the same only if they are identical.
const maxCompare = 256 << 10

func identical(a *doc, s stretch, b *doc, t stretch) bool {
	return slices.Equal(a.linesOf(a.spanOf(s)), b.linesOf(b.spanOf(t)))
}

// sameText reports whether two stretches are the same text, indentation and
// wrapping aside.
//
// Runs of spaces are folded, except in strings, but a space is never the same
// as no space. A line break may stand for a space, or for nothing next to
// punctuation, unless it ends a statement. Comments and prose may be refilled.
// Where indentation makes blocks, the lines must nest in the same way among
// themselves; what encloses them is not looked at here.
func sameText(a *doc, s stretch, b *doc, t stretch) bool {
	if identical(a, s, b, t) {
		return true
	}
	if a.size(s) > maxCompare || b.size(t) > maxCompare {
		return false
	}
	was, _ := a.letters(s)
	now, _ := b.letters(t)
	if was != now {
		return false
	}
	x, y := a.tokens(a.spanOf(s)), b.tokens(b.spanOf(t))
	if len(x) == 0 { // bare comment leaders
		return slices.EqualFunc(a.rows[s.lo:s.hi], b.rows[t.lo:t.hi], func(p, q row) bool { return p.text == q.text })
	}
	return a.syntax.sameTokens(x, y)
}

func (d *doc) size(s stretch) int {
	n := 0
	for _, r := range d.rows[s.lo:s.hi] {
		n += len(r.text)
	}
	return n
}

func (s *syntax) sameTokens(a, b []token) bool {
	if len(a) != len(b) {
		return false
	}
	var x, y outline
	for i, t := range a {
		u := b[i]
		if t.text != u.text || t.kind != u.kind || t.leader != u.leader {
			return false
		}
		if i > 0 && !s.sameGap(a[i-1], t, u.gap) {
			return false
		}
		if s.IndentationMatters() && t.gap == broken && u.gap == broken && x.step(t.indent) != y.step(u.indent) {
			return false
		}
	}
	return true
}

// sameGap reports whether other may stand for the gap between prev and t.
func (s *syntax) sameGap(prev, t token, other gap) bool {
	lo, hi := min(t.gap, other), max(t.gap, other)
	switch {
	case lo == hi:
		return true
	case hi != wrapped:
		return false
	case t.kind == word || prev.kind == word:
		return lo == spaced
	case prev.text == "" || t.text == "":
		return false
	}
	before, after := prev.text[len(prev.text)-1], t.text[0]
	if s.Has(filekind.NoSemicolons) {
		ends := isWord(before) || prev.kind == literal || oneOf(before, ")]")
		starts := isWord(after) || t.kind == literal
		if ends && starts || prev.text == "return" && after != '}' {
			return false
		}
	}
	return lo == spaced || s.canTouch(before, after)
}

// canTouch reports whether two characters stay separate tokens with nothing between them.
func (s *syntax) canTouch(before, after byte) bool {
	const operators = ".+-*/%&|^=<>?:"
	switch {
	case s.Layout != filekind.Free && s.Layout != filekind.Blocks:
		return false
	case oneOf(before, "([{},;"), oneOf(after, ")]{},;"), before == '>' && after == '<':
		return true
	case s.Has(filekind.SpacedWords), isDigit(before) && after == '.', before == '.' && isDigit(after):
		return false
	}
	return oneOf(before, operators) != oneOf(after, operators)
}

// An outline is the indentation of each open block, outermost first.
type outline []int

// step moves on to a line and describes the move in a way that does not depend
// on the width of a level: twice the blocks closed, plus one if one is opened.
func (o *outline) step(indent int) int {
	n := 0
	for len(*o) > 0 && (*o)[len(*o)-1] > indent {
		*o = (*o)[:len(*o)-1]
		n += 2
	}
	if len(*o) == 0 || (*o)[len(*o)-1] < indent {
		*o = append(*o, indent)
		n++
	}
	return n
}
