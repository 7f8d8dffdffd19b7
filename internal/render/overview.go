package render

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/dated"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// tallies has how many findings there are of each name.
type tallies map[string]int

// largestFirst returns the names in order of their counts.
func (c tallies) largestFirst() []string {
	return slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(c[b]-c[a], strings.Compare(a, b)) })
}

// String lists the largest few.
func (c tallies) String() string {
	const shown = 6
	var parts []string
	rest := 0
	for i, name := range c.largestFirst() {
		if i < shown {
			parts = append(parts, fmt.Sprintf("%s %d", Safe(name), c[name]))
		} else {
			rest += c[name]
		}
	}
	if rest > 0 {
		parts = append(parts, fmt.Sprintf("others %d", rest))
	}
	return strings.Join(parts, ", ")
}

// overview stands in for the findings that a terminal is spared.
func (p printer) overview(findings []cite.Finding, unshown int) {
	byFolder, byKind := tallies{}, tallies{}
	for i := range findings {
		if f := &findings[i]; f.Level == cite.Error || f.Level == cite.Warning {
			top, _, nested := strings.Cut(f.File, "/")
			if nested {
				top += "/"
			}
			byFolder[top]++
			byKind[kindOf(f)]++
		}
	}
	fmt.Fprintf(p, "… and %s. Of all errors and warnings:\n", wording.Count(unshown, "more finding"))
	p.field("folders", byFolder.String())
	p.field("kinds", byKind.String())
	p.field("hint", "to see the rest, name a file or folder, or run: sayswho check | less")
	p.WriteByte('\n')
}

func kindOf(f *cite.Finding) string {
	if f.Basis == cite.ByRange {
		return f.Code()
	}
	return string(f.Basis) + " " + f.Code()
}

// offerDated gives the setting that would quiet a folder from which most warnings come.
func (p printer) offerDated(findings []cite.Finding) {
	const many = 5
	total, byFolder := 0, tallies{}
	for i := range findings {
		f := &findings[i]
		if f.Level != cite.Warning {
			continue
		}
		total++
		if f.Outcome != cite.Match || f.Basis == cite.ByRecord || !reading.IsDocument(f.File) || path.IsAbs(f.File) {
			continue
		}
		if dated.IsGuide(f.File) {
			continue
		}
		for dir := path.Dir(f.File); dir != "."; dir = path.Dir(dir) {
			byFolder[dir]++
		}
	}
	// The deepest such folder leaves the most documents living.
	best := ""
	for dir, n := range byFolder {
		if n >= many && 2*n > total && len(dir) > len(best) {
			best = dir
		}
	}
	if best != "" {
		fmt.Fprintf(p, "next: %d of the warnings are in %s/. If it describes the past, add to sayswho.toml: dated = [%q]\n", byFolder[best], Safe(best), best)
	}
}
