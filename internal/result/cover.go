package result

import (
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/quote"
)

// A Cover is the parts of a result that an excerpt matched.
type Cover struct {
	// Values has the nodes that were matched whole, and Keys those whose names were.
	Values, Keys map[*Node]bool
	// Words has the ranges, in order, of the strings that were matched in part.
	Words map[*Node][]quote.Range
}

// Cover returns what m matched.
func (m *Match) Cover() Cover {
	c := Cover{map[*Node]bool{}, map[*Node]bool{}, map[*Node][]quote.Range{}}
	switch {
	case m.keyOnly:
		c.Keys[m.Node] = true
	case m.members != nil:
		for _, member := range m.members {
			c.Keys[member] = true
			c.Values[member] = true
		}
	case m.Pieces == nil:
		c.Values[m.Node] = true
	case m.as == streams:
		stdout, stderr := m.Node.Member("stdout"), m.Node.Member("stderr")
		size := len(strings.TrimSuffix(stdout.Value, "\n"))
		c.Words[stdout] = within(m.Pieces, 0, size)
		c.Words[stderr] = within(m.Pieces, size+len("\n"), len(stderr.Value))
	case m.as == jsonLines:
		c.addJSON(m.Node, 0, m.Pieces)
	default:
		c.Words[m.Node] = m.Pieces
	}
	return c
}

// within returns the parts of pieces that lie in the size bytes at start, counted from there.
func within(pieces []quote.Range, start, size int) (parts []quote.Range) {
	for _, p := range pieces {
		if from, to := max(p.From-start, 0), min(p.To-start, size); from < to {
			parts = append(parts, quote.Range{From: from, To: to})
		}
	}
	return parts
}

// addJSON covers what pieces touch of n, which starts at an offset in the text of
// the form jsonLines. It returns where n ends there.
func (c Cover) addJSON(n *Node, at int, pieces []quote.Range) int {
	const separator = len(",\n") // or a colon
	if len(n.Children) == 0 {
		written := n.JSON()
		parts := within(pieces, at, len(written))
		unescaped := n.Kind == String && len(written) == len(n.Value)+len(`""`)
		if unescaped && !slices.Contains(parts, quote.Range{To: len(written)}) {
			c.Words[n] = within(pieces, at+len(`"`), len(n.Value))
		} else {
			c.Values[n] = parts != nil
		}
		return at + len(written)
	}
	at += len("[")
	for i, child := range n.Children {
		if i > 0 {
			at += separator
		}
		if n.Kind == Object {
			size := len(appendQuoted(nil, child.Key))
			c.Keys[child] = within(pieces, at, size) != nil
			at += size + separator
		}
		at = c.addJSON(child, at, pieces)
	}
	return at + len("]")
}
