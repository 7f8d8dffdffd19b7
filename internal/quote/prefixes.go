package quote

import (
	"sort"

	"github.com/sayswho-dev/sayswho/internal/gutter"
)

// barrier stands where text was not shown. No quote can be read across it.
const barrier = "\x00"

// prefixCuts leaves a listing as its file reads: without the prefixes of its
// lines, and without the lines that a diff removes. It also returns the prefixes.
func prefixCuts(text string) (cuts []cut, prefixes []region) {
	var last gutter.Line
	for line := range gutter.Lines(text) {
		if line.Kind != gutter.None {
			prefix := region{line.Start, line.Start + line.Len}
			prefixes = append(prefixes, prefix)
			switch {
			case line.Sign == '-':
				cuts = append(cuts, cut{region{line.Start, line.End}, " ", foldLinePrefixes})
			case line.Kind == gutter.Diff || follows(last, line):
				cuts = append(cuts, cut{prefix, " ", foldLinePrefixes})
			default:
				cuts = append(cuts, cut{prefix, barrier + " ", foldLinePrefixes})
			}
		}
		last = line
	}
	return cuts, prefixes
}

// follows reports whether two lines of a listing are neighbours in their file.
func follows(above, below gutter.Line) bool {
	samePath := above.Path == below.Path || below.Kind == gutter.Blame
	return above.Kind == below.Kind && samePath && below.Number == above.Number+1
}

// prefixAt returns the last prefix of a line that starts at or before a raw offset.
func (s *Source) prefixAt(at int) region {
	i := sort.Search(len(s.prefixes), func(i int) bool { return s.prefixes[i].from > at })
	if i == 0 {
		return region{}
	}
	return s.prefixes[i-1]
}

// afterPrefix moves a raw offset that is in the prefix of a line to the end of it.
func (s *Source) afterPrefix(at int) int { return max(at, s.prefixAt(at).to) }

// IsListing reports whether the source is Output in which lines have prefixes.
func (s *Source) IsListing() bool {
	s.prepare()
	return s.unprefixed != nil
}
