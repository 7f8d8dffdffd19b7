package drift

import (
	"math"
	"slices"
)

const (
	contextRows = 12  // neighbours aligned on each side of a span
	maxRows     = 400 // longer spans are aligned by their two ends

	// Scores are in units of one ordinary line matched exactly.
	gapOpen     = 0.25
	gapExtend   = 0.02
	mismatch    = 0.05
	contextFade = 0.9  // for each row away from the span
	blankFade   = 0.65 // for each paragraph away
	minLikeness = 0.3  // rows less alike than this are not a match
	firmRun     = 4    // rows in a run that is unlikely to be chance
)

// An alignment pairs the rows of a span, and of its context, with new rows.
type alignment struct {
	at      stretch // the new rows that stand for the span; empty if it was dropped
	body    float32 // how much of the span is found there, from 0 to 1
	score   float32
	support float32 // the part of score that the context earned
	flanks  int     // sides on which the very next row is paired too, or the file ends
}

// weight is how much a match of the row says: more if it is long and rare.
func (p *pair) weight(i int) float32 {
	id := p.old.ids[i]
	length := 0.2 + 0.8*float64(min(len(p.old.rows[i].text), 30))/30
	return float32(length / math.Sqrt(math.Sqrt(float64(max(p.old.count[id], p.new.count[id])))))
}

// A grid is one local alignment of old rows with new rows, by the method of
// Smith and Waterman with affine gaps.
type grid struct {
	*pair
	span    stretch
	query   stretch   // span and its context
	window  stretch   // the new rows tried
	weights []float32 // by row of query
	barred  []stretch // new rows that are ruled out
}

// align finds the best place for s outside the barred rows. Its context counts
// pull times as much as usual.
func (p *pair) align(s stretch, pull float32, barred []stretch) alignment {
	if s.len() > maxRows {
		return p.alignEnds(s, pull, barred)
	}
	g := grid{pair: p, span: s, query: p.old.around(s, contextRows), barred: barred}
	g.weights = make([]float32, g.query.len())
	for k := range g.weights {
		g.weights[k] = p.weight(g.query.lo + k)
	}
	g.fade(s.lo, -1, pull)
	g.fade(s.hi-1, 1, pull)
	var best grid
	var bestRows []int
	top := float32(-1)
	for _, window := range p.windows(s, g.query) {
		g.window = window
		if to, score := g.solve(); score > top {
			best, bestRows, top = g, to, score
		}
	}
	return best.measure(bestRows)
}

func (g *grid) isBarred(j int) bool {
	return slices.ContainsFunc(g.barred, func(b stretch) bool { return b.has(j) })
}

// fade lowers the weights of the context, going from row edge in direction dir.
func (g *grid) fade(edge, dir int, factor float32) {
	for i := edge + dir; g.query.has(i); i += dir {
		if g.old.rows[i].line != g.old.rows[i-dir].line+dir {
			factor *= blankFade
		}
		g.weights[i-g.query.lo] *= factor
		factor *= contextFade
	}
}

func (p *pair) alignEnds(s stretch, pull float32, barred []stretch) alignment {
	const n = 40
	head, tail := p.align(stretch{s.lo, s.lo + n}, pull, barred), p.align(stretch{s.hi - n, s.hi}, pull, barred)
	switch {
	case head.at.len() == 0:
		head.at.lo = max(tail.at.hi-s.len(), 0)
		head.at.hi = head.at.lo
		if tail.at.len() == 0 {
			return alignment{}
		}
	case tail.at.len() == 0, tail.at.hi < head.at.hi:
		tail = alignment{at: stretch{hi: min(head.at.lo+s.len(), len(p.new.rows))}}
	}
	return alignment{
		at: stretch{head.at.lo, max(head.at.hi, tail.at.hi)}, body: (head.body + tail.body) / 2,
		score: head.score + tail.score, support: head.support + tail.support,
	}
}

// gain is the score for pairing old row i with new row j.
func (g *grid) gain(i, j int) float32 {
	like := g.old.sketch(i).likeness(g.new.sketch(j))
	if like < minLikeness || g.isBarred(j) {
		return -mismatch
	}
	gain := g.weights[i-g.query.lo] * like * like
	switch owner := int(g.new.link[j]); {
	case owner == i:
		if g.new.run[j] >= firmRun {
			gain *= 1.1
		}
	case owner >= 0 && g.new.ids[j] != g.old.ids[i]:
		gain *= 0.2 // j is another old row, unedited
	case owner >= 0 && g.new.run[j] >= firmRun:
		gain *= 0.6
	}
	return gain
}

// measure turns paired rows into a place for the span.
func (g *grid) measure(to []int) alignment {
	var a alignment
	var total float32
	none := run{}
	above, first, last, below := none, none, none, none // paired rows, as runs of one
	if g.query.lo == 0 && g.span.lo == 0 {
		above = run{-1, -1, 1}
	}
	for k, j := range to {
		i := g.query.lo + k
		if g.span.has(i) {
			total += g.weights[k]
		}
		if j < 0 {
			continue
		}
		gain := g.gain(i, j)
		a.score += gain
		switch here := (run{i, j, 1}); {
		case g.span.has(i):
			a.body += g.weights[k] * g.old.sketch(i).likeness(g.new.sketch(j))
			if last = here; first == none {
				first = here
			}
			continue
		case i < g.span.lo:
			above = here
		case below == none:
			below = here
		}
		a.support += gain
	}
	if below == none && g.span.hi == len(g.old.rows) {
		below = run{len(g.old.rows), len(g.new.rows), 1}
	}
	a.body /= total

	switch {
	case first != none:
		a.at = stretch{first.j - g.reach(first, above, -1), last.j + 1 + g.reach(last, below, 1)}
	case above != none && below != none:
		a.at = g.between(above, below)
	}
	if above != none && above.i == g.span.lo-1 && above.j == a.at.lo-1 {
		a.flanks++
	}
	if below != none && below.i == g.span.hi && below.j == a.at.hi {
		a.flanks++
	}
	return a
}

// vacant reports whether new row j could be a rewrite of part of the span.
func (g *grid) vacant(j int) bool {
	if !g.window.has(j) || g.isBarred(j) {
		return false
	}
	owner := int(g.new.link[j])
	return owner < 0 || g.span.has(owner)
}

// reach returns how many new rows beyond edge, the span's outermost paired row
// in direction dir, stand for the unpaired rows beyond it. fence is the nearest
// paired row of context.
func (g *grid) reach(edge, fence run, dir int) int {
	lost := g.span.hi - 1 - edge.i
	if dir < 0 {
		lost = edge.i - g.span.lo
	}
	limit := lost
	if fence.n > 0 {
		room := (fence.j-edge.j)*dir - 1
		if lost > 0 && (fence.i-edge.i)*dir-1 == lost && room <= lost+2 {
			limit = room
		}
		limit = min(limit, room)
	}
	n := 0
	for n < limit && g.vacant(edge.j+(n+1)*dir) {
		n++
	}
	// Code does not turn into a comment, nor the reverse.
	for n > 0 && g.new.remark(edge.j+n*dir) != g.old.remark(edge.i+lost*dir) {
		n--
	}
	return n
}

// cohesive reports whether now has no paragraph break, or was had one too.
func (g *grid) cohesive(was, now stretch) bool {
	split := func(d *doc, s stretch) bool { return s.len() > 0 && d.spanOf(s).End-d.spanOf(s).Start >= s.len() }
	return !split(g.new.doc, now) || split(g.old.doc, was)
}

// between returns the new rows that replaced a span of which no row is paired,
// if the context leaves no doubt about them.
func (g *grid) between(above, below run) stretch {
	was, now := stretch{above.i + 1, below.i}, stretch{above.j + 1, below.j}
	switch {
	case was == g.span && now.len() <= 2*was.len()+8 && g.cohesive(was, now):
	case was.len() == now.len():
		now = stretch{now.lo + g.span.lo - was.lo, now.hi + g.span.hi - was.hi}
	default:
		return stretch{}
	}
	for j := now.lo; j < now.hi; j++ {
		if !g.vacant(j) {
			return stretch{}
		}
	}
	return now
}
