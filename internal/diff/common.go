package diff

import "slices"

// maxEdits bounds the work and memory of one alignment, which grow with its square.
const maxEdits = 2000

// A pair is the index of one word in each of two lists.
type pair struct{ i, j int }

// common returns a longest common subsequence of two lists. If they differ in more
// than maxEdits words, it has only their common start and end.
func common(a, b []string) []pair {
	var pairs []pair
	head := 0
	for head < len(a) && head < len(b) && a[head] == b[head] {
		pairs = append(pairs, pair{head, head})
		head++
	}
	tail := 0
	for head+tail < len(a) && head+tail < len(b) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for _, p := range myers(a[head:len(a)-tail], b[head:len(b)-tail]) {
		pairs = append(pairs, pair{head + p.i, head + p.j})
	}
	for ; tail > 0; tail-- {
		pairs = append(pairs, pair{len(a) - tail, len(b) - tail})
	}
	return pairs
}

// myers is the greedy algorithm of "An O(ND) Difference Algorithm and Its
// Variations". rounds[d][n] is how far into a one gets with d edits, n of them deletions.
func myers(a, b []string) []pair {
	var rounds [][]int32
	for d := 0; d <= maxEdits; d++ {
		round := make([]int32, d+1)
		for n := range round {
			i := 0
			if d > 0 {
				i, _ = afterEdit(rounds[d-1], n)
			}
			j := i + d - 2*n
			for i < len(a) && j < len(b) && a[i] == b[j] {
				i++
				j++
			}
			round[n] = int32(i)
			if i == len(a) && j == len(b) {
				return retrace(append(rounds, round), n)
			}
		}
		rounds = append(rounds, round)
	}
	return nil
}

// afterEdit returns how far into a one more edit gets, if that makes n deletions,
// and how many deletions came before it.
func afterEdit(previous []int32, n int) (i, before int) {
	if n == 0 || n < len(previous) && previous[n-1] < previous[n] {
		return int(previous[n]), n
	}
	return int(previous[n-1]) + 1, n - 1
}

// retrace lists the shared words on the path that ends with n deletions.
func retrace(rounds [][]int32, n int) []pair {
	var pairs []pair
	for d := len(rounds) - 1; d >= 0; d-- {
		start, before := 0, 0
		if d > 0 {
			start, before = afterEdit(rounds[d-1], n)
		}
		for i := int(rounds[d][n]) - 1; i >= start; i-- {
			pairs = append(pairs, pair{i, i + d - 2*n})
		}
		n = before
	}
	slices.Reverse(pairs)
	return pairs
}
