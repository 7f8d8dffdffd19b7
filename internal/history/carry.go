package history

import (
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/reading"
)

// none is the index of a citation that an older version does not have.
const none = -1

// carry returns, for each citation of a newer version of a document, its index
// in an older one, or none.
//
// Equal text is not enough. When a.go:10 and a.go:12 are corrected to a.go:12
// and a.go:14, the older version has an "a.go:12" too, but it is another
// citation. So citations are paired by the sentence around them first, and by
// their text only among those left over.
func carry(newer, older []reading.Mark) []int {
	from := partners(newer, older)
	for i, j := range from {
		if j != none && newer[i].Key != older[j].Key {
			from[i] = none
		}
	}
	return from
}

// partners is like carry, but also pairs a citation with its renumbering.
func partners(newer, older []reading.Mark) []int {
	type context struct {
		text string
		nth  int
	}
	groups := map[context][2][]int{}
	for side, marks := range [2][]reading.Mark{newer, older} {
		for i, m := range marks {
			group := groups[context{m.Context, m.Nth}]
			group[side] = append(group[side], i)
			groups[context{m.Context, m.Nth}] = group
		}
	}
	p := pairing{newer, older, slices.Repeat([]int{none}, len(newer)), make([]bool, len(older))}
	for _, group := range groups {
		p.pairWithin(group[0], group[1])
	}
	p.pairLeftovers()
	return p.partner
}

type pairing struct {
	newer, older []reading.Mark
	partner      []int
	taken        []bool
}

func (p *pairing) pair(i, j int) { p.partner[i], p.taken[j] = j, true }

// pairWithin pairs citations whose sentences are alike but for line numbers.
func (p *pairing) pairWithin(mine, theirs []int) {
	byKey := map[string][]int{}
	for _, j := range theirs {
		byKey[p.older[j].Key] = append(byKey[p.older[j].Key], j)
	}
	paired := 0
	for _, i := range mine {
		if same := byKey[p.newer[i].Key]; len(same) > 0 {
			p.pair(i, same[0])
			byKey[p.newer[i].Key], paired = same[1:], paired+1
		}
	}
	if paired < len(mine) && len(mine) == len(theirs) { // renumbered, not reordered
		for k, i := range mine {
			p.pair(i, theirs[k])
		}
	}
}

// pairLeftovers pairs citations whose sentences were edited.
func (p *pairing) pairLeftovers() {
	const maxCompared = 64
	byKey, rivals := map[string][]int{}, map[string][]int{}
	for j, m := range p.older {
		if !p.taken[j] {
			byKey[m.Key] = append(byKey[m.Key], j)
		}
	}
	for i, m := range p.newer {
		if p.partner[i] == none && len(rivals[m.Path]) < maxCompared {
			rivals[m.Path] = append(rivals[m.Path], i)
		}
	}
	for i, m := range p.newer {
		if p.partner[i] != none {
			continue
		}
		best, bestScore := none, -1.0
		for _, j := range byKey[m.Key][:min(len(byKey[m.Key]), maxCompared)] {
			if score := likeness(m.Context, p.older[j].Context); !p.taken[j] && score > bestScore {
				best, bestScore = j, score
			}
		}
		// The older one may plainly have become another of the newer ones.
		if best != none && (bestScore >= 0.7 || !slices.ContainsFunc(rivals[m.Path], func(k int) bool {
			return p.partner[k] == none && likeness(p.newer[k].Context, p.older[best].Context) > max(0.5, bestScore+0.25)
		})) {
			p.pair(i, best)
		}
	}
}

// likeness is the share of their words that two texts have in common.
func likeness(a, b string) float64 { return overlap(strings.Fields(a), strings.Fields(b)) }

func overlap(a, b []string) float64 {
	left := make(map[string]int, len(a))
	for _, item := range a {
		left[item]++
	}
	shared := 0
	for _, item := range b {
		if left[item] > 0 {
			left[item]--
			shared++
		}
	}
	return float64(2*shared) / float64(max(1, len(a)+len(b)))
}
