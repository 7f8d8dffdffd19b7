package drift

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// Alignment is least sure at the ends of an edited span, where one closing
// brace looks like the next. The shape of the old span settles them.

// depth returns the depth of brackets before row i, which may be one past the last.
func (d *doc) depth(i int) int32 {
	if i == len(d.rows) {
		return d.stateAt(len(d.lines) + 1).depth
	}
	return d.stateAt(d.rows[i].line).depth
}

// balanced reports whether s closes the brackets that it opens, and no others.
func (d *doc) balanced(s stretch) bool {
	base := d.depth(s.lo)
	for i := s.lo + 1; i < s.hi; i++ {
		if d.depth(i) < base {
			return false
		}
	}
	return d.depth(s.hi) == base
}

// blockEnd returns the end of the first block in braces that opens within s,
// with its else and catch clauses, if it closes before limit.
func (d *doc) blockEnd(s stretch, limit int) (int, bool) {
	base := d.depth(s.lo)
	for i, opened := s.lo, false; i < limit && (opened || i < s.hi); i++ {
		switch depth := d.depth(i + 1); {
		case depth > base:
			opened = true
		case opened && strings.Contains(d.rows[i].text, "}") && !d.continues(i+1):
			return i + 1, true
		case depth < base:
			return 0, false
		default:
			opened = d.continues(i + 1)
		}
	}
	return 0, false
}

// continues reports whether row i belongs to the statement of the row before it.
func (d *doc) continues(i int) bool {
	if i == len(d.rows) {
		return false
	}
	w := firstWord(d.rows[i].text)
	return w == "else" || w == "catch" || w == "finally" || d.rows[i].text == "{" || strings.HasSuffix(d.rows[i-1].text, "else")
}

// suiteEnd returns the end of the rows indented under row i.
func (d *doc) suiteEnd(i int) int {
	end := i + 1
	for end < len(d.rows) {
		inside := d.stateAt(d.rows[end].line)
		if d.indent(end) <= d.indent(i) && inside.mode == inCode && (d.syntax.Layout != filekind.Blocks || inside.depth <= d.depth(i)) {
			break
		}
		end++
	}
	return end
}

// opener returns the row that opens the bracket which row i starts by closing.
func (d *doc) opener(i int) (int, bool) {
	if !oneOf(d.rows[i].text[0], ")]}") {
		return 0, false
	}
	depth := d.depth(i)
	for i--; i >= 0; i-- {
		if d.depth(i) < depth {
			return i, true
		}
	}
	return 0, false
}

// reshape adjusts t, the edited successor of s, so that a whole statement or
// block is succeeded by a whole one.
func (p *pair) reshape(s, t stretch) stretch {
	if p.old.syntax.Layout == filekind.Flowing {
		return t
	}
	if !p.old.balanced(s) {
		// A span that ends by leaving its block does not run on into the next one.
		fall := p.old.depth(s.lo) - p.old.depth(s.hi)
		if end, ok := p.old.fallsBy(s, fall); ok && fall > 0 && end == s.hi {
			if end, ok := p.new.fallsBy(t, fall); ok {
				t.hi = end
			}
		}
		return t
	}
	limit := min(len(p.new.rows), t.hi+2*s.len()+30)
	end, ok := p.old.blockEnd(s, len(p.old.rows))
	if ok && end == s.hi && sameHead(p.old.rows[s.lo].text, p.new.rows[t.lo].text) {
		if end, ok := p.new.blockEnd(t, limit); ok {
			return stretch{t.lo, end}
		}
	}
	t = p.new.rebalance(t, limit, ok)
	if p.old.syntax.scoped() && s.len() > 1 {
		if i := p.old.lastHead(s); i < s.hi-1 && p.old.suiteEnd(i) == s.hi {
			if end := p.new.suiteEnd(p.new.lastHead(t)); end <= limit {
				t.hi = max(t.hi, end)
			}
		}
	}
	return t
}

// fallsBy returns the end of the first rows of s that close n more brackets
// than they open.
func (d *doc) fallsBy(s stretch, n int32) (int, bool) {
	for end := s.lo + 1; end <= s.hi; end++ {
		if d.depth(end) <= d.depth(s.lo)-n {
			return end, true
		}
	}
	return 0, false
}

// sameHead reports whether two rows open a block in much the same way.
func sameHead(a, b string) bool {
	x, y := newSketch(a), newSketch(b)
	return firstWord(a) == firstWord(b) || x.likeness(&y) >= alike
}

// rebalance widens t to the brackets that it only opens or only closes, if they
// are near. Unless block is set, a line that came to open a block stays one line.
func (d *doc) rebalance(t stretch, limit int, block bool) stretch {
	const near = 3
	lowest := d.depth(t.lo)
	for i := t.lo + 1; i <= t.hi; i++ {
		lowest = min(lowest, d.depth(i))
	}
	lo, hi := t.lo, t.hi
	for lo > 0 && d.depth(lo) > lowest && t.lo-lo < near {
		lo--
	}
	if d.depth(lo) > lowest || !block && d.opensBlock(t.hi-1) {
		return t
	}
	for hi < limit && d.depth(hi) > lowest {
		hi++
	}
	if !d.balanced(stretch{lo, hi}) {
		return t
	}
	return stretch{lo, hi}
}

func (d *doc) opensBlock(i int) bool {
	text := d.rows[i].text
	return d.syntax.Layout == filekind.Free && text[len(text)-1] == '{'
}

// lastHead returns the last statement of s that is indented no deeper than its first row.
func (d *doc) lastHead(s stretch) int {
	for i := s.hi - 1; i > s.lo; i-- {
		if d.indent(i) <= d.indent(s.lo) && d.depth(i) <= d.depth(s.lo) && d.stateAt(d.rows[i].line).mode == inCode {
			return i
		}
	}
	return s.lo
}

// remark reports whether row i starts as a comment.
func (d *doc) remark(i int) bool {
	text := d.rows[i].text
	for _, leader := range d.syntax.LineComments {
		if strings.HasPrefix(text, leader) {
			return true
		}
	}
	return d.syntax.starComments && (strings.HasPrefix(text, "/*") || d.stateAt(d.rows[i].line).mode == inComment)
}
