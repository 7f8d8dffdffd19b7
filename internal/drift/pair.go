package drift

import (
	"cmp"
	"slices"
)

// A pair is two versions of a file, with their equal runs of rows linked.
type pair struct{ old, new *side }

type side struct {
	*doc
	ids   []int32 // by row; equal rows of either side have equal ids
	count []int32 // by id: how often it occurs on this side
	link  []int32 // by row: its row on the other side, or -1
	run   []int32 // by row: the length of the run that linked it

	// These are indexes, made on demand by rowsWith, linksAround and alike.
	byID, ends []int32
	linked     []int
	likes      map[int32]likes // by id
}

func newPair(before, after *doc) *pair {
	ids := make(map[string]int32, len(before.rows))
	p := &pair{newSide(before, ids), newSide(after, ids)}
	for _, s := range []*side{p.old, p.new} {
		s.count = make([]int32, len(ids))
		for _, id := range s.ids {
			s.count[id]++
		}
	}
	p.linkRuns()
	return p
}

func newSide(d *doc, ids map[string]int32) *side {
	n := len(d.rows)
	s := &side{doc: d, ids: make([]int32, n), link: make([]int32, n), run: make([]int32, n)}
	for i, r := range d.rows {
		id, ok := ids[r.text]
		if !ok {
			id = int32(len(ids))
			ids[r.text] = id
		}
		s.ids[i], s.link[i] = id, -1
	}
	return s
}

func (p *pair) reversed() *pair { return &pair{p.new, p.old} }

// A run is n equal rows that start at i in the old file and j in the new.
type run struct{ i, j, n int }

// runAt returns the longest run through old row i and new row j.
func (p *pair) runAt(i, j int) run {
	a, b := p.old.ids, p.new.ids
	if i < 0 || j < 0 || i >= len(a) || j >= len(b) || a[i] != b[j] {
		return run{i, j, 0}
	}
	r := run{i, j, 1}
	for r.i > 0 && r.j > 0 && a[r.i-1] == b[r.j-1] {
		r = run{r.i - 1, r.j - 1, r.n + 1}
	}
	for r.i+r.n < len(a) && r.j+r.n < len(b) && a[r.i+r.n] == b[r.j+r.n] {
		r.n++
	}
	return r
}

// linkRuns grows runs from both ends of the file and from each row that is
// unique on both sides, and links them longest first. Order is not required,
// so moved blocks are linked too. No run can cross another's seed, which keeps
// the work linear.
func (p *pair) linkRuns() {
	where := make([]int32, len(p.new.count))
	for j, id := range p.new.ids {
		where[id] = int32(j)
	}
	runs := []run{p.runAt(0, 0), p.runAt(len(p.old.ids)-1, len(p.new.ids)-1)}
	for i := 0; i < len(p.old.ids); i++ {
		if p.seed(i) {
			r := p.runAt(i, int(where[p.old.ids[i]]))
			runs = append(runs, r)
			i = r.i + r.n - 1
		}
	}
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(b.n, a.n) })
	// Cores go first: a body belongs to its own header, however long the run
	// that reaches it from a neighbouring function.
	for _, r := range runs {
		p.claim(r, p.core(r))
	}
	for _, r := range runs {
		p.claim(r, stretch{r.i, r.i + r.n})
	}
}

func (p *pair) seed(i int) bool {
	id := p.old.ids[i]
	return p.old.count[id] == 1 && p.new.count[id] == 1
}

// core returns the old rows of r that lie between its seeds, or in a block or
// paragraph with one.
func (p *pair) core(r run) stretch {
	first, last := r.i, r.i+r.n-1
	for first <= last && !p.seed(first) {
		first++
	}
	if first > last {
		return stretch{}
	}
	for !p.seed(last) {
		last--
	}
	s := stretch{first, last + 1}
	for level := p.old.indent(first); s.lo > r.i && !p.old.parts(s.lo, level); {
		s.lo--
	}
	for level := p.old.indent(last); s.hi < r.i+r.n && !p.old.parts(s.hi, level); {
		s.hi++
	}
	return s
}

// parts reports whether row i starts something new, indented by at most level.
func (d *doc) parts(i, level int) bool {
	prev, indent := d.rows[i-1], d.indent(i)
	if indent > level || oneOf(d.rows[i].text[0], ")]}") {
		return false
	}
	return prev.line+1 < d.rows[i].line || prev.text[0] == '}' && d.indent(i-1) == indent || d.indent(i-1) > indent+1
}

// claim links the old rows s of r, where both sides are still free.
func (p *pair) claim(r run, s stretch) {
	for i := s.lo; i < s.hi; i++ {
		if j := r.j + i - r.i; p.old.link[i] < 0 && p.new.link[j] < 0 {
			p.old.link[i], p.new.link[j] = int32(j), int32(i)
			p.old.run[i], p.new.run[j] = int32(r.n), int32(r.n)
		}
	}
}

// claimed reports whether a run links any of the new rows t to old rows outside s.
func (p *pair) claimed(s, t stretch) bool {
	for j := t.lo; j < t.hi; j++ {
		if i := int(p.new.link[j]); i >= 0 && !s.has(i) && p.new.run[j] > 1 {
			return true
		}
	}
	return false
}

// linked returns where s is if it lies in one run, with margin rows to spare
// on each side. The ends of a run are in doubt: the next function may well
// begin with the same lines as the one inserted before it.
func (p *pair) linked(s stretch, margin int) (stretch, bool) {
	shift := int(p.old.link[s.lo]) - s.lo
	wide := p.old.around(s, margin)
	for i := wide.lo; i < wide.hi; i++ {
		if j := int(p.old.link[i]); j < 0 || j != i+shift {
			return stretch{}, false
		}
	}
	return stretch{s.lo + shift, s.hi + shift}, true
}

// overwritten returns where s is if the links on both sides of it agree, as
// they do when rows were replaced one for one.
func (p *pair) overwritten(s stretch) (stretch, bool) {
	link := p.old.link
	above, below := p.old.linksAround(s.lo, s.hi)
	shift, end := 0, len(p.new.link)
	if above >= 0 {
		shift = int(link[above]) - above
	}
	if below < len(link) {
		end = int(link[below])
	}
	return stretch{s.lo + shift, s.hi + shift}, end == below+shift
}

// expected returns the new row at which the nearest link would put old row i.
func (p *pair) expected(i int) int {
	above, below := p.old.linksAround(i, i)
	nearest := below
	if above >= 0 && (below == len(p.old.link) || i-above < below-i) {
		nearest = above
	}
	if nearest == len(p.old.link) {
		return i
	}
	return int(p.old.link[nearest]) + i - nearest
}
