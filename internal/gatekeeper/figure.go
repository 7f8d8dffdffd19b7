package gatekeeper

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/gate"
)

var number = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([A-Za-z_][-:]?)?(\d+(?:,\d{3})*(?:\.\d+)*)`) })

// figures lists the numbers in text as written, and in a form to compare. Unless
// all is set, digits in a name such as p99 are left out.
func figures(text string, all bool) (written, plain []string) {
	for _, m := range number().FindAllStringSubmatch(text, -1) {
		if m[1] != "" && !all {
			continue
		}
		value := strings.TrimLeft(strings.ReplaceAll(m[2], ",", ""), "0")
		if strings.Count(value, ".") == 1 {
			value = strings.TrimSuffix(strings.TrimRight(value, "0"), ".")
		}
		written, plain = append(written, m[2]), append(plain, value)
	}
	return written, plain
}

// warnOfFigures finds the numbers of each statement that none of its excerpts has.
func (e *evaluation) warnOfFigures(ctx context.Context) {
	quoted := make([][]string, len(e.claims))
	for _, b := range e.bindings {
		if b.Claim != gate.WholeAnswer && b.Excerpt != "" {
			// A comma may part the elements of an array, or the thousands of a number.
			// The number that cites a source is no figure.
			_, plain := figures(b.Excerpt+" "+strings.ReplaceAll(b.Excerpt, ",", " ")+" "+b.Source, true)
			quoted[b.Claim] = append(append(quoted[b.Claim], plain...), "quoted")
		}
	}
	for claim, c := range e.claims {
		if quoted[claim] == nil {
			continue
		}
		written, plain := figures(c.bare, false)
		for i := range inTime(ctx, written) {
			if !slices.Contains(quoted[claim], plain[i]) {
				e.warn(claim, gate.UnsupportedFigure, "the figure %s is in none of the claim's excerpts", written[i])
			}
		}
	}
}
