package anchor

import (
	"slices"
	"sort"
	"strings"
	"unicode"
)

// A Section is a heading of a document, with all that is under it.
type Section struct {
	Def
	// ID is what follows "#" in a link to it, as in section-4.1 or flow-control.
	ID string
	// Number is the 4.1 or A.2 of a section of an RFC.
	Number string
	// Level is 1 for the outermost.
	Level int

	at int // its index among the document's definitions
}

// Sections returns the headings of a document, in order. Callers must not change them.
func (o *Outline) Sections() []Section {
	switch d := o.index.(type) {
	case *document:
		return d.headings
	case ietfDocument:
		return d.headings
	}
	return nil
}

// SectionAt returns the innermost section that has a line.
func (o *Outline) SectionAt(line int) (Section, bool) {
	sections := o.Sections()
	after := sort.Search(len(sections), func(i int) bool { return sections[i].Start > line })
	if after == 0 {
		return Section{}, false
	}
	return sections[after-1], true
}

// slugWords returns the runs of letters and digits in a title, in lower case.
func slugWords(title string) []string {
	return strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// SectionAfter returns the first section that starts below a line.
func (o *Outline) SectionAfter(line int) (Section, bool) {
	sections := o.Sections()
	after := sort.Search(len(sections), func(i int) bool { return sections[i].Start > line })
	if after == len(sections) {
		return Section{}, false
	}
	return sections[after], true
}

// SectionAround returns the innermost section that has all of some lines.
func (o *Outline) SectionAround(start, end int) (Section, bool) {
	for _, s := range slices.Backward(o.Sections()) {
		if s.Start <= start && end <= s.End {
			return s, true
		}
	}
	return Section{}, false
}
