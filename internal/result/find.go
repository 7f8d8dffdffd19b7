package result

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/quote"
)

// A Match is a place where an excerpt occurs. It holds unless it has a Negation.
type Match struct {
	quote.Match
	// Node is the value that has the excerpt, or the nearest around it.
	Node *Node
	// Elided means that an ellipsis in the excerpt stands for text.
	Elided bool

	as      form    // the text of the Node that the Pieces are ranges of
	members []*Node // those that an excerpt of pairs names
	keyOnly bool    // the excerpt is the Node's name
}

func (m *Match) exact() bool { return m != nil && m.Negation == "" && !m.Elided }

// better prefers an exact match, then an elided one, then the first.
func better(a, b *Match) *Match {
	if a == nil || b.exact() && !a.exact() || b != nil && b.Negation == "" && a.Negation != "" {
		return b
	}
	return a
}

// Find returns the best occurrence of an excerpt in n, or nil. It may be all of
// n, nothing but pairs of one object in n, words of one string, a key, or a
// stretch of n's JSON. Unlike a quote in a file, it may occur more than once.
func (f *Finder) Find(n *Node, excerpt string) *Match {
	excerpt = strings.TrimSpace(excerpt)
	m := f.find(n, excerpt)
	if inner := strings.Trim(excerpt, "`"); m == nil && inner != "" && excerpt[0] == '`' && len(inner)+2 <= len(excerpt) {
		return f.find(n, strings.TrimSpace(inner))
	}
	return m
}

func (f *Finder) find(n *Node, excerpt string) *Match {
	if n.Is(excerpt) {
		return &Match{Node: n}
	}
	if m, _ := n.pairs(excerpt); m != nil {
		return m
	}
	var best *Match
	words := plainWords(excerpt)
	for v := range n.All() {
		switch {
		case v.Kind == String && lacks(v.Value, words):
		case v.Kind == Literal && v.Value == excerpt:
			return &Match{Node: v}
		case v.Kind == String:
			if best = better(best, f.occurrence(v, asIs, excerpt)); best.exact() {
				return best
			}
		}
	}
	if n.hasBothStreams() {
		best = better(best, f.occurrence(n, streams, excerpt))
	}
	if member := n.keyed(excerpt); best == nil && member != nil {
		return &Match{Node: member, keyOnly: true}
	}
	if best != nil {
		return best
	}
	// Prose is not respaced: that would find 1,200 in "1, 200".
	if !strings.ContainsAny(excerpt, `"\[]{}`) && (n.Kind != Array || len(n.Children) == 0 || n.Children[0].Kind != Literal) {
		return nil
	}
	for _, inString := range []bool{false, true} {
		if spaced, ok := respace(excerpt, inString); ok {
			best = better(best, f.occurrence(n, jsonLines, spaced))
		}
	}
	return best
}

// isPlain reports whether text is one line in which no fold can join or respell a word.
func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || strings.IndexByte("&<*~`\\", c) >= 0 || c == '-' && strings.HasPrefix(text[i:], "- ") {
			return false
		}
	}
	return !strings.Contains(text, "](") && !strings.Contains(text, "][") && !strings.Contains(text, "[^") && !strings.Contains(text, "]_")
}

// plainWords returns the runs of letters and digits in a plain excerpt.
func plainWords(excerpt string) []string {
	if !isPlain(excerpt) {
		return nil
	}
	return strings.FieldsFunc(excerpt, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// lacks spares most of a large result's short strings from being normalised.
func lacks(text string, words []string) bool {
	const short = 1024
	return len(text) < short && slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(text, w) }) && isPlain(text)
}

func (f *Finder) occurrence(n *Node, as form, excerpt string) (best *Match) {
	h := f.read(n, as)
	for _, m := range h.Find(excerpt, nil).Matches {
		elided := len(m.Omitted) > 0 || hasEllipsis(excerpt) && !hasEllipsis(h.text)
		best = better(best, &Match{Match: m, Node: n, Elided: elided, as: as})
	}
	return best
}

func hasEllipsis(text string) bool {
	return strings.Contains(text, "...") || strings.Contains(text, "…")
}

// Is reports whether an excerpt is the whole of n.
func (n *Node) Is(excerpt string) bool {
	if excerpt = strings.TrimSpace(excerpt); n.Scalar() && strings.TrimSpace(n.Value) == excerpt {
		return true
	}
	given, err := Parse(excerpt)
	return err == nil && len(given.Children) == len(n.Children) && given.agrees(n)
}

// HasPairs reports whether an excerpt is nothing but pairs of one object in n.
func (n *Node) HasPairs(excerpt string) bool {
	m, _ := n.pairs(strings.TrimSpace(excerpt))
	return m != nil
}

// HasKey reports whether an excerpt is only the name of a member in n.
func (n *Node) HasKey(excerpt string) bool { return n.keyed(excerpt) != nil }

func (n *Node) keyed(excerpt string) *Node {
	name := strings.Trim(excerpt, "\"'`:= \t\n")
	for v := range n.All() {
		if v.Key == name && name != "" {
			return v
		}
	}
	return nil
}
