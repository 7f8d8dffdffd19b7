package result

import (
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/gutter"
	"github.com/sayswho-dev/sayswho/internal/quote"
)

// HasWithoutPrefixes reports whether a listing in n would hold an excerpt but for
// what the prefixes of its lines say: that a diff removes them, or that other
// lines lie between them. That is never a match.
func (f *Finder) HasWithoutPrefixes(n *Node, excerpt string) bool {
	for v := range n.All() {
		if v.Kind != String || !strings.Contains(v.Value, "\n") || !f.read(v, asIs).IsListing() {
			continue
		}
		if f.holds(v, oldLines, excerpt) || f.holds(v, newLines, excerpt) {
			return true
		}
	}
	return false
}

// HasWithoutNumbers reports whether n would hold an excerpt but for the numbers
// before its lines. A host adds those when it shows a file, and they are not
// recorded. A number that is recorded, such as a count, must be right.
func (f *Finder) HasWithoutNumbers(n *Node, excerpt string) bool {
	numbers, bare := cutNumbers(excerpt)
	if bare == "" {
		return false
	}
	for v := range n.All() {
		if v.Kind != String {
			continue
		}
		h := f.read(v, asIs)
		for _, m := range h.Find(bare, nil).Matches {
			if m.Negation == "" && h.mayBeNumbered(m, numbers) {
				return true
			}
		}
	}
	return false
}

// cutNumbers parts the lines of an excerpt from their numbers. It returns nothing
// unless each has one.
func cutNumbers(excerpt string) (numbers []int, bare string) {
	_, listed := gutter.Strip(excerpt)
	var b strings.Builder
	for line := range strings.SplitSeq(strings.TrimSpace(excerpt), "\n") {
		p := gutter.Of(line)
		content := line[p.Len:]
		// By itself, "404: Not Found" is no numbered line.
		if p.Kind != gutter.Numbered || !listed && content != "" && line[p.Len-1] != '\t' {
			return nil, ""
		}
		if strings.TrimSpace(content) != "" {
			numbers = append(numbers, p.Number)
		}
		b.WriteString(content + "\n")
	}
	return numbers, strings.TrimSpace(b.String())
}

// mayBeNumbered reports whether the lines of a match have the given numbers, or
// have no number before them at all.
func (h haystack) mayBeNumbered(m quote.Match, numbers []int) bool {
	from, to := h.Lines.Bounds(m.Lines)
	matched := strings.Split(h.text[from:to], "\n")
	if _, size := leadingNumber(matched[0]); size == 0 || from+size > m.Pieces[0].From {
		return true
	}
	for _, line := range matched {
		number, size := leadingNumber(line)
		if strings.TrimSpace(line[size:]) == "" {
			continue
		}
		if len(numbers) == 0 || number != numbers[0] {
			return false
		}
		numbers = numbers[1:]
	}
	return true
}

// leadingNumber returns the number in a line's prefix, or else the count that it
// starts with, and how many bytes that takes.
func leadingNumber(line string) (number, size int) {
	if p := gutter.Of(line); p.Kind != gutter.None {
		return p.Number, p.Len
	}
	fields := strings.Fields(line)
	if len(fields) == 0 {
		return 0, 0
	}
	count, err := strconv.Atoi(fields[0])
	if err != nil {
		return 0, 0
	}
	return count, strings.Index(line, fields[0]) + len(fields[0])
}
