package diff

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Unseen names, by code point, the first few differences that the eye would miss,
// as in "µ (U+00B5) for μ (U+03BC)". It returns "" if there are none.
func (d Diff) Unseen() string {
	const most = 3
	var notes []string
	for _, c := range d.Changes() {
		if note := c.unseen(); note != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
		if len(notes) == most {
			break
		}
	}
	return strings.Join(notes, ", ")
}

func (c Change) unseen() string {
	head, tail := sharedEnds(c.A, c.B)
	a, b := []rune(c.A[head:len(c.A)-tail]), []rune(c.B[head:len(c.B)-tail])
	if len(a) == len(b) {
		for i := range a {
			if a[i] != b[i] && looksAlike(a[i], b[i]) {
				return named(a[i:i+1]) + " for " + named(b[i:i+1])
			}
		}
	}
	// An accent may be a character of its own, and some characters show nothing.
	if appearance(c.A) != appearance(c.B) {
		return ""
	}
	return named(a) + " for " + named(b)
}

// appearance is the same for texts that differ only in how they are encoded.
func appearance(text string) string {
	return norm.NFKC.String(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, text))
}

// looksAlike reports whether two characters may be taken for each other: forms
// of one character, two dashes, spaces or quotation marks, or letters of two of
// the alphabets that share their shapes.
func looksAlike(a, b rune) bool {
	if a <= unicode.MaxASCII && b <= unicode.MaxASCII {
		return false
	}
	both := func(tables ...*unicode.RangeTable) bool { return unicode.In(a, tables...) && unicode.In(b, tables...) }
	return appearance(string(a)) == appearance(string(b)) ||
		both(unicode.Dash) || both(unicode.White_Space) || both(unicode.Quotation_Mark) ||
		both(unicode.Latin, unicode.Greek, unicode.Cyrillic) && !both(unicode.Latin) && !both(unicode.Greek) && !both(unicode.Cyrillic) ||
		unicode.IsPunct(a) != unicode.IsPunct(b) && both(unicode.P, unicode.S, unicode.Lm)
}

// named gives the code points of a few characters.
func named(runes []rune) string {
	const most = 4
	if len(runes) == 0 {
		return "nothing"
	}
	runes = runes[:min(len(runes), most)]
	points := make([]string, len(runes))
	for i, r := range runes {
		points[i] = fmt.Sprintf("%U", r)
	}
	if slices.ContainsFunc(runes, func(r rune) bool { return !unicode.IsGraphic(r) || unicode.In(r, unicode.Z, unicode.M) }) {
		return strings.Join(points, " ")
	}
	return fmt.Sprintf("%s (%s)", string(runes), strings.Join(points, " "))
}
