package anchor

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// fitsSlug finds the headings of which some site generator may have made a slug. They
// all keep a heading's letters and digits, and differ only in what they do with the rest.
func (d *document) fitsSlug(slug string) []fit {
	if strings.Contains(slug, " ") {
		return nil
	}
	for _, prefix := range []string{"user-content-", "markdown-header-"} { // GitHub's and Bitbucket's
		slug = strings.TrimPrefix(slug, prefix)
	}
	var fits []fit
	for _, section := range d.byLetters()[letters(slug)] {
		fits = append(fits, fit{Def: d.sections[section]})
	}
	return fits
}

// indexLetters lists the sections by the letters of each name that they have.
func (d *document) indexLetters() map[string][]int {
	index := map[string][]int{}
	for name, sections := range d.byFolded {
		// Some generators spell out "&", and some drop a number that comes first.
		for _, form := range []string{name, strings.ReplaceAll(name, "&", "and"), strings.TrimLeft(name, "0123456789.-) ")} {
			key := letters(form)
			if key != "" {
				index[key] = append(index[key], sections...)
			}
		}
	}
	for key, sections := range index {
		slices.Sort(sections)
		index[key] = slices.Compact(sections)
	}
	return index
}

// letters returns the letters and digits of a name, in lower case and without accents.
// Numbers are kept apart, so that 1.10 is not 11.0.
func letters(name string) string {
	var b strings.Builder
	afterDigit, apart := false, false
	for _, r := range norm.NFKD.String(strings.ToLower(name)) {
		isDigit := unicode.IsDigit(r)
		switch {
		case '\u0300' <= r && r <= '\u036F': // the accents of Latin, Greek and Cyrillic
		case isDigit || unicode.IsLetter(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r):
			if isDigit && afterDigit && apart {
				b.WriteByte('.')
			}
			b.WriteRune(r)
			afterDigit, apart = isDigit, false
		default:
			apart = true
		}
	}
	return b.String()
}
