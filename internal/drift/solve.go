package drift

import (
	"math/bits"
	"slices"
	"sync"
)

// How a cell was reached, in its low bits, and whether its gaps were already open.
const (
	fromStart byte = iota
	fromPair
	fromDrop
	fromInsert
	dropOpen   = 4
	insertOpen = 8
)

// A columns is a set of the columns of a grid.
type columns []uint64

func newColumns(n int) columns { return make(columns, n/64+1) }

func (c columns) add(x int)      { c[x/64] |= 1 << (x % 64) }
func (c columns) has(x int) bool { return c[x/64]&(1<<(x%64)) != 0 }

// from returns the first column that is x or after it, or else one beyond the grid.
func (c columns) from(x int) int {
	for ; x/64 < len(c); x += 64 - x%64 {
		if rest := c[x/64] >> (x % 64); rest != 0 {
			return x + bits.TrailingZeros64(rest)
		}
	}
	return x
}

// likes are the rows in a window of the other side that may be like one row.
type likes struct {
	window stretch
	columns
}

// alike returns the columns in which old row i may gain. They are kept, since a row is
// aligned several times for its own span, and again as the context of others.
func (g *grid) alike(i int) columns {
	if g.old.likes == nil {
		g.old.likes = map[int32]likes{}
	}
	id := g.old.ids[i]
	if known := g.old.likes[id]; known.window == g.window && known.columns != nil {
		return known.columns
	}
	found, from := newColumns(g.window.len()), *g.old.sketch(i)
	for j := g.window.lo; j < g.window.hi; {
		block := g.new.sketchesFrom(j)
		block = block[:min(len(block), g.window.hi-j)]
		for k := range block {
			if mayMatch(from.shared(&block[k]), from.n, block[k].n) {
				found.add(j + k - g.window.lo)
			}
		}
		j += len(block)
	}
	g.old.likes[id] = likes{g.window, found}
	return found
}

// A room is the memory in which one grid after another is solved.
type room struct {
	trail      []byte
	best, drop []float32
}

var rooms = sync.Pool{New: func() any { return new(room) }}

func zeroed[T any](buffer *[]T, n int) []T {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	clear(*buffer)
	return *buffer
}

// solve returns, for each row of the query, the new row paired with it or -1, and their score.
// Few rows are alike, so nearly every cell is zero. It visits only those that may not be: where
// the rows are alike, and next to a cell that has some score to pass on.
func (g *grid) solve() ([]int, float32) {
	rows, cols := g.query.len(), g.window.len()
	room := rooms.Get().(*room)
	defer rooms.Put(room)
	trail, best, drop := zeroed(&room.trail, rows*cols), zeroed(&room.best, cols), zeroed(&room.drop, cols)
	due, next := newColumns(cols), newColumns(cols)
	var top float32
	r, c := -1, -1
	for y := range rows {
		i := g.query.lo + y
		alike, steps := g.alike(i), trail[y*cols:(y+1)*cols]
		for k := range due {
			due[k], next[k] = next[k]|alike[k], 0
		}
		var diagonal, left, insert float32
		for x := due.from(0); x < cols; {
			var step byte
			if open := best[x] - gapOpen; drop[x]-gapExtend > open {
				drop[x], step = drop[x]-gapExtend, dropOpen
			} else {
				drop[x] = open
			}
			if open := left - gapOpen; insert-gapExtend > open {
				insert, step = insert-gapExtend, step|insertOpen
			} else {
				insert = open
			}
			score, how := diagonal-mismatch, fromPair
			if alike.has(x) {
				score = diagonal + g.gain(i, g.window.lo+x)
			}
			if drop[x] > score {
				score, how = drop[x], fromDrop
			}
			if insert > score {
				score, how = insert, fromInsert
			}
			if score <= 0 {
				score, how = 0, fromStart
			} else {
				next.add(x)
				next.add(x + 1)
			}
			if score > top {
				top, r, c = score, y, x
			}
			diagonal, best[x], left, steps[x] = best[x], score, score, step|how
			x++
			if score == 0 && !due.has(x) {
				diagonal, insert, x = 0, 0, due.from(x)
			}
		}
	}
	return g.retrace(trail, r, c), top
}

func (g *grid) retrace(trail []byte, r, c int) []int {
	to := slices.Repeat([]int{-1}, g.query.len())
	for inGap := fromStart; r >= 0 && c >= 0; {
		step, how := trail[r*g.window.len()+c], inGap
		if how == fromStart {
			how = step & 3
		}
		inGap = fromStart
		switch how {
		case fromStart:
			return to
		case fromPair:
			if i, j := g.query.lo+r, g.window.lo+c; g.gain(i, j) > 0 {
				to[r] = j
			}
			r, c = r-1, c-1
		case fromDrop:
			if r--; step&dropOpen != 0 {
				inGap = fromDrop
			}
		case fromInsert:
			if c--; step&insertOpen != 0 {
				inGap = fromInsert
			}
		}
	}
	return to
}
