package drift

import "slices"

const (
	margin    = 3    // rows of a run on each side that put a span beyond doubt
	maxTwins  = 3    // places ruled out before giving up
	loosePull = 0.15 // of context, when looking for a span that left it behind

	alike       = 0.5 // of a span that must survive for its place to be likely
	alikeAfar   = 0.6 // the same, with no context to back it
	minSupport  = 0.5 // from context, for a span that cannot identify itself
	firmSupport = 1.5 // from context that need not touch the span
	distinctive = 6   // substance that identifies a span within its file
)

// A grade says how far a place can be trusted.
type grade uint8

const (
	absent grade = iota
	weak         // the context points here, but little of the span is left
	likely       // an edited successor
	tied         // the same text, but another place is as good
	exact        // the same text
)

// A place is a candidate successor of a span.
type place struct {
	alignment
	grade  grade
	intact bool // the text and what it is nested in are both the same
	path   string
	span   Span
}

func (c place) result(path string, span Span) Result {
	switch {
	case c.grade == absent:
		return Result{Status: Missing}
	case c.grade == tied:
		return Result{Status: Unknown}
	case !c.intact:
		return Result{Changed, c.path, c.span}
	case c.path == path && c.span == span:
		return Result{Current, c.path, c.span}
	}
	return Result{Moved, c.path, c.span}
}

// follow finds the successor of span in the new file of the pair.
func (p *pair) follow(span Span) place {
	s := p.old.rowsOf(span)
	if s.len() == 0 {
		return p.followBlank(span, s.lo)
	}
	c := p.locate(s)
	if c.grade == absent || c.grade == tied {
		return place{grade: c.grade}
	}
	if t, ok := p.editedInPlace(s); ok && c.grade == exact && !c.at.overlaps(p.new.around(t, 1)) {
		c.at, c.grade = t, likely
	}
	c.path, c.span = p.new.path, p.new.padded(c.at, p.old.doc, span)
	c.intact = c.grade == exact && p.sameParents(s, c.at)
	return c
}

// editedInPlace returns the rows that replaced a short span, if its paragraph is
// the same from a row that identifies it down to the row after the span. The
// span's old text elsewhere is then another setting, or another function's.
func (p *pair) editedInPlace(s stretch) (stretch, bool) {
	head := s.lo - 1
	for ; head >= 0 && p.old.rows[head].line+1 == p.old.rows[head+1].line; head-- {
		if !p.seed(head) {
			continue
		}
		shift := int(p.new.rowsWith(p.old.ids[head])[0]) - head
		t := stretch{s.lo + shift, s.hi + shift}
		if s.len() > margin || t.hi > len(p.new.ids) || !slices.Equal(p.old.ids[head:s.lo], p.new.ids[head+shift:t.lo]) {
			break
		}
		ends := func(d *side, i int) bool { return i == len(d.rows) || d.rows[i-1].line+1 < d.rows[i].line }
		// At the end of a paragraph, only the same first word tells an edit from an insertion.
		word := firstWord(p.old.rows[s.lo].text)
		closed := ends(p.old, s.hi) && ends(p.new, t.hi) && word != "" && word == firstWord(p.new.rows[t.lo].text) ||
			!ends(p.old, s.hi) && !ends(p.new, t.hi) && p.old.ids[s.hi] == p.new.ids[t.hi]
		return t, closed && !sameText(p.old.doc, s, p.new.doc, t) && !slices.Equal(p.old.ids[s.lo:s.hi], p.new.ids[t.lo:t.hi])
	}
	return stretch{}, false
}

// padded returns the lines of t with the blank lines that span has at its ends
// in from, where they still exist.
func (d *doc) padded(t stretch, from *doc, span Span) Span {
	core, to := from.spanOf(from.rowsOf(span)), d.spanOf(t)
	for n := core.Start - span.Start; n > 0 && d.blank(to.Start-1); n-- {
		to.Start--
	}
	for n := span.End - core.End; n > 0 && d.blank(to.End+1); n-- {
		to.End++
	}
	return to
}

// followBlank follows blank lines by a row next to them; next is the one after.
func (p *pair) followBlank(span Span, next int) place {
	for _, i := range [2]int{next - 1, next} {
		if i < 0 || i >= len(p.old.rows) {
			continue
		}
		c := p.locate(stretch{i, i + 1})
		if c.grade != exact && c.grade != likely {
			continue
		}
		shift := p.new.rows[c.at.lo].line - p.old.rows[i].line
		to := Span{span.Start + shift, span.End + shift}
		if p.new.blank(to.Start) && p.new.blank(to.End) && p.new.rowsOf(to).len() == 0 {
			c.grade, c.intact, c.path, c.span = exact, true, p.new.path, to
			return c
		}
	}
	return place{}
}

// locate finds the successor of the rows s: by the run they lie in, else among
// their old neighbours, else, if they can identify themselves, anywhere.
func (p *pair) locate(s stretch) place {
	if len(p.new.rows) == 0 {
		return place{}
	}
	common := p.old.substance(s) < distinctive
	if t, ok := p.linked(s, margin); ok && (!common || s.len() < len(p.old.rows)) {
		c := place{alignment: alignment{at: t, body: 1, support: margin, flanks: 2}, grade: likely}
		if sameText(p.old.doc, s, p.new.doc, t) {
			c.grade = exact
		}
		return c
	}
	if common {
		if c, ok := p.locateCloser(s); ok {
			return c
		}
	}

	near := p.best(s, 1)
	if near.grade >= tied || common {
		return near
	}
	// An edit in place outranks a copy elsewhere, if the context is there to
	// show it. The same text right next to it means that a sibling was inserted.
	edited := near.grade == likely && (near.flanks == 2 || near.support >= firmSupport && near.body >= 0.75)
	if far := p.verbatim(s); far.grade != absent && (!edited || far.at.overlaps(p.new.around(near.at, 1))) {
		return far
	}
	if edited {
		return near
	}
	if near.grade == likely && near.body > 0.8 {
		return near
	}
	if far := p.best(s, loosePull); far.grade >= likely && far.body >= alikeAfar && (near.grade < likely || far.body > near.body+0.2) {
		return far
	}
	return near
}

// locateCloser follows a closing bracket by the block that it closes.
func (p *pair) locateCloser(s stretch) (place, bool) {
	open, ok := p.old.opener(s.hi - 1)
	if !ok || open >= s.lo || p.old.depth(s.hi) >= p.old.depth(s.hi-1) {
		return place{}, false
	}
	block := stretch{open, s.hi}
	if p.old.substance(block) < distinctive {
		return place{}, false
	}
	c := p.locate(block)
	if c.grade == absent || c.grade == tied {
		return c, true
	}
	c.at.lo = max(c.at.lo, c.at.hi-s.len())
	if c.grade == weak || !sameText(p.old.doc, s, p.new.doc, c.at) {
		return place{}, false
	}
	c.grade = exact
	return c, true
}

// best returns the best aligned place for s that is not some other rows' successor.
func (p *pair) best(s stretch, pull float32) place {
	var barred []stretch
	for range maxTwins {
		c := place{alignment: p.align(s, pull, barred)}
		if c.at.len() == 0 {
			return place{}
		}
		barred = append(barred, c.at)
		if p.taken(s, c.alignment, pull) {
			continue
		}
		return p.judge(s, c, pull, barred)
	}
	// The twins outnumber the tries. If none was lost, the span is probably among them.
	for _, id := range p.old.ids[s.lo:s.hi] {
		if p.new.count[id] < max(p.old.count[id], maxHits) {
			return place{}
		}
	}
	return place{grade: tied}
}

// taken reports whether a is the successor of old rows other than s.
func (p *pair) taken(s stretch, a alignment, pull float32) bool {
	if a.body == 0 {
		return false
	}
	owned := 0
	for j := a.at.lo; j < a.at.hi; j++ {
		if s.has(int(p.new.link[j])) && p.new.run[j] > 1 {
			owned++
		}
	}
	if owned > 1 && 2*owned > a.at.len() {
		return false
	}
	back := p.reversed().align(a.at, pull, nil)
	return back.at.len() > 0 && !back.at.overlaps(s) && back.body >= a.body-0.1
}

// judge grades the aligned place c and settles its ends. barred includes c.
func (p *pair) judge(s stretch, c place, pull float32, barred []stretch) place {
	backed := c.support >= minSupport*pull && c.flanks > 0 || c.support >= firmSupport*pull
	common := p.old.substance(s) < distinctive
	if common && !backed && c.flanks < 2 {
		return place{}
	}
	// Among equal rows, an edit can pass for a shift by one. The edit is the safer reading.
	if t, ok := p.overwritten(s); ok && t != c.at && p.claimed(s, c.at) && !p.claimed(s, t) {
		c.at = t
	}
	if t, ok := settle(p.old.doc, s, p.new.doc, c.at); ok && (t == c.at || !p.claimed(s, t)) {
		c.at, c.body, c.grade = t, 1, exact
		// A tie is harmless when the winner has not moved.
		if p.repeated(t) && (p.new.path != p.old.path || p.new.spanOf(t) != p.old.spanOf(s)) {
			rival := p.align(s, pull, barred)
			if rival.body > 0.99 && rival.score > 0.95*c.score && !p.taken(s, rival, pull) {
				c.grade = tied
			}
		}
		return c
	}
	switch {
	case !common && c.flanks < 2 && c.at.len() < s.len() && p.new.substance(c.at) < distinctive && oneOf(p.new.rows[c.at.hi-1].text[0], ")]}"):
		return place{} // only the tail that any block has
	case c.body >= alike && backed, c.body >= alikeAfar && !common:
		c.grade = likely
	case backed && c.body > 0, c.flanks == 2:
		c.grade = weak
	default:
		return place{}
	}
	c.at = p.reshape(s, c.at)
	return c
}

// repeated reports whether every one of the new rows t also occurs elsewhere.
func (p *pair) repeated(t stretch) bool {
	for _, id := range p.new.ids[t.lo:t.hi] {
		if p.new.count[id] == 1 {
			return false
		}
	}
	return true
}

// verbatim looks anywhere in the file for the text of s, in any layout.
func (p *pair) verbatim(s stretch) place {
	now, all := occurrences(p.old.doc, s, p.new.doc)
	if len(now) != 1 || !all {
		return place{}
	}
	// If the text was there twice, only context can say which one is left.
	if was, all := occurrences(p.old.doc, s, p.old.doc); !all || !slices.Equal(was, []stretch{s}) {
		return place{}
	}
	return place{alignment: alignment{at: now[0], body: 1}, grade: exact}
}
