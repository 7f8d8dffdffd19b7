package drift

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

// groups returns the bracketed groups in s that span rows, outermost only. The
// last may run past s, up to limit; it is left out if it is still open there.
func (d *doc) groups(s stretch, limit int) []stretch {
	var groups []stretch
	for i := s.lo; i < s.hi; i++ {
		base, end := d.depth(i), i+1
		for end < limit && d.depth(end) > base {
			end++
		}
		if d.depth(end) > base {
			break
		}
		if end > i+1 {
			groups = append(groups, stretch{i, end})
		}
		i = end - 1
	}
	return groups
}

// suiteEnd returns the end of the rows indented under row i.
func (d *doc) suiteEnd(i int) int {
	end := i + 1
	for end < len(d.rows) {
		inside := d.stateAt(d.rows[end].line)
		if d.indent(end) <= d.indent(i) && inside.mode == inCode && (d.syntax.layout != blocks || inside.depth <= d.depth(i)) {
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
	if p.old.syntax.layout == prose || !p.old.balanced(s) {
		return t
	}
	limit := min(len(p.new.rows), t.hi+2*s.len()+30)
	was, now := p.old.groups(s, s.hi), p.new.groups(t, limit)
	closed := len(was) > 0 && was[len(was)-1].hi == s.hi
	switch {
	case len(now) == 0:
	case now[len(now)-1].hi > t.hi:
		// A line that came to open a block is still one line.
		if last := now[len(now)-1]; len(was) > 0 || !p.new.opensBlock(last.lo) {
			t.hi = last.hi
		}
	case closed && !p.new.balanced(t):
		for t.hi > now[len(now)-1].hi && !p.new.balanced(t) {
			t.hi--
		}
	}
	if p.old.syntax.scoped() && s.len() > 1 {
		if i := p.old.lastHead(s); i < s.hi-1 && p.old.suiteEnd(i) == s.hi {
			if end := p.new.suiteEnd(p.new.lastHead(t)); end <= limit {
				t.hi = max(t.hi, end)
			}
		}
	}
	return t
}

func (d *doc) opensBlock(i int) bool {
	text := d.rows[i].text
	return d.syntax.layout == free && text[len(text)-1] == '{'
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
