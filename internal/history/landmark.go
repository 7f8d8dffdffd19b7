package history

import (
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/reading"
)

// A method is how citations are looked for in an older version.
type method uint8

const (
	// parsing reads the citations of each version.
	parsing method = iota
	// landmarks skips the versions that keep a citation's lines. Those may have been no
	// citation then, as in a code block, so what it ends on must be confirmed by parsing.
	landmarks
)

// A landmark finds a citation in a version without parsing that, if it has surroundings.
type landmark struct {
	reading.Surroundings
	nth int
	key string
}

// landmarkOf copies the lines, which would else keep their whole version in memory.
func landmarkOf(m reading.Mark) *landmark {
	lines := reading.Surroundings{Above: strings.Clone(m.Surroundings.Above), Line: strings.Clone(m.Surroundings.Line)}
	return &landmark{lines, m.Nth, m.Key}
}

// handOverByLandmark moves the claims whose surroundings stand in the text of older. Most commits
// to a file touch none of its citations, and so need no parser. No other line may open as the
// claim's does, since lines that differ only in their numbers may have been renumbered onto each other.
func handOverByLandmark(t, older *thread, text string) {
	starts := make(map[string][]int, len(t.claims))
	var hasLength [256]bool // spares hashing most lines
	for _, c := range t.claims {
		if c.landmark.Line != "" {
			opening := openingOf(c.landmark.Line)
			starts[opening] = nil
			hasLength[uint8(len(opening))] = true
		}
	}
	if len(starts) == 0 {
		return
	}
	end := 0
	for line := range strings.SplitSeq(text, "\n") {
		start := end
		end += len(line) + 1
		opening := openingOf(line)
		if !hasLength[uint8(len(opening))] {
			continue
		}
		if found, wanted := starts[opening]; wanted {
			starts[opening] = append(found, start)
		}
	}
	t.claims = slices.DeleteFunc(t.claims, func(c claim) bool {
		found := starts[openingOf(c.landmark.Line)]
		if c.landmark.Line == "" || len(found) != 1 {
			return false
		}
		line, _, _ := strings.Cut(text[found[0]:], "\n")
		stands := line == c.landmark.Line && strings.HasSuffix(text[:found[0]], c.landmark.Above)
		if stands {
			older.claims = append(older.claims, claim{index: none, baseline: c.baseline, landmark: c.landmark})
		}
		return stands
	})
}

// openingOf returns a line up to its first digit.
func openingOf(line string) string {
	end := 0
	for end < len(line) && line[end]-'0' > 9 {
		end++
	}
	return strings.TrimSpace(line[:end])
}

// unconfirmed returns the claims that came by their landmarks and are not those citations in t.
func (t *thread) unconfirmed() []claim {
	hasNoIndex := func(c claim) bool { return c.index == none }
	if !slices.ContainsFunc(t.claims, hasNoIndex) {
		return nil
	}
	_ = t.load() // in a version that cannot be read, none is confirmed
	return slices.DeleteFunc(slices.Clone(t.claims), func(c claim) bool { return !hasNoIndex(c) })
}
