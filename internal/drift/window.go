package drift

import (
	"cmp"
	"slices"
)

const (
	wholeRows  = 1600 // a file of more rows is aligned only in windows
	nearRows   = 400  // on each side of where the links would put a span
	aroundRows = 40   // on each side of where one of its rows occurs
	maxWindows = 8    // besides the expected one
)

// windows returns the new rows in which to align a query, which is the span s and its context.
// In a long file those are around where it is expected, and around its rarest rows, so that
// the work for one span does not grow with the file.
func (p *pair) windows(s, query stretch) []stretch {
	rows := len(p.new.rows)
	if rows <= wholeRows {
		return []stretch{{0, rows}}
	}
	at := func(start, slack int) stretch {
		lo := max(0, min(start-slack, rows-query.len()-2*slack))
		return stretch{lo, min(rows, lo+query.len()+2*slack)}
	}
	list := []stretch{at(p.expected(s.lo)-(s.lo-query.lo), nearRows)}
	for _, i := range p.rarestFirst(s, query) {
		for _, j := range p.new.rowsWith(p.old.ids[i]) {
			start := int(j) - (i - query.lo)
			needed := at(start, aroundRows/2)
			covers := func(w stretch) bool { return w.lo <= needed.lo && needed.hi <= w.hi }
			if len(list) <= maxWindows && !slices.ContainsFunc(list, covers) {
				list = append(list, at(start, aroundRows))
			}
		}
	}
	slices.SortFunc(list, func(a, b stretch) int { return a.lo - b.lo })
	joined := list[:1]
	for _, w := range list[1:] {
		if last := &joined[len(joined)-1]; w.lo <= last.hi {
			last.hi = max(last.hi, w.hi)
		} else {
			joined = append(joined, w)
		}
	}
	return joined
}

// rarestFirst returns the rows of a query that the new file has only a few times. Those of the span go before its context.
func (p *pair) rarestFirst(s, query stretch) []int {
	var rows []int
	for i := query.lo; i < query.hi; i++ {
		if count := p.new.count[p.old.ids[i]]; 0 < count && count <= maxWindows {
			rows = append(rows, i)
		}
	}
	rarity := func(i int) int32 {
		if s.has(i) {
			return p.new.count[p.old.ids[i]]
		}
		return p.new.count[p.old.ids[i]] + 1
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(rarity(a), rarity(b)) })
	return rows
}

// rowsWith returns the rows that have an id, in order.
func (s *side) rowsWith(id int32) []int32 {
	if s.byID == nil {
		s.ends = make([]int32, len(s.count))
		total := int32(0)
		for id, count := range s.count {
			s.ends[id] = total
			total += count
		}
		s.byID = make([]int32, total)
		for row, id := range s.ids {
			s.byID[s.ends[id]] = int32(row)
			s.ends[id]++
		}
	}
	return s.byID[s.ends[id]-s.count[id] : s.ends[id]]
}

// linksAround returns the nearest linked rows above row lo and from row hi on. Where there is
// none, that is -1 or the number of rows.
func (s *side) linksAround(lo, hi int) (above, below int) {
	if s.linked == nil {
		s.linked = []int{-1}
		for row, to := range s.link {
			if to >= 0 {
				s.linked = append(s.linked, row)
			}
		}
		s.linked = append(s.linked, len(s.link))
	}
	first, _ := slices.BinarySearch(s.linked, lo)
	next, _ := slices.BinarySearch(s.linked, hi)
	return s.linked[first-1], s.linked[next]
}
