package render

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
)

// lineHashes returns the primaryLocationLineHash of each line of a text, by which
// GitHub follows an alert from one commit to the next. They are those that its
// upload-sarif action would fill in, since that warns of any others.
//
// A hash is a polynomial over the first 100 UTF-16 units from the line's start,
// without blanks. After it stands the count of the lines so far that have it.
func lineHashes(text string) []string {
	const width, base, endOfFile = 100, 37, 0xffff
	text = strings.NewReplacer(" ", "", "\t", "", "\r\n", "\n", "\r", "\n").Replace(text)
	units := append(utf16.Encode([]rune(text)), endOfFile)
	padded := slices.Concat(units, make([]uint16, width))
	var hashes []string
	seen := map[uint64]int{}
	for start := range units {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for _, unit := range padded[start : start+width] {
			hash = hash*base + uint64(unit)
		}
		seen[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, seen[hash]))
	}
	return hashes
}
