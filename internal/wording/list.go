package wording

import (
	"slices"
	"strings"
)

// A List is a set of words, parted by single spaces. It is a constant, and so costs
// nothing when the program starts.
type List string

// Has reports whether a word is in the list.
func (l List) Has(word string) bool {
	for rest := string(l); word != ""; {
		at := strings.Index(rest, word)
		if at < 0 {
			break
		}
		end := at + len(word)
		if (at == 0 || rest[at-1] == ' ') && (end == len(rest) || rest[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		_, rest, _ = strings.Cut(rest[at:], " ")
	}
	return false
}

// HasAny reports whether any of some words is in the list.
func (l List) HasAny(words []string) bool { return slices.ContainsFunc(words, l.Has) }

// HasAll reports whether all of some words are in the list.
func (l List) HasAll(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !l.Has(word) })
}
