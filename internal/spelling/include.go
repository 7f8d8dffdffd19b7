package spelling

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// Included reads what mdBook and MkDocs include: a path, perhaps followed by ":2:3", ":2",
// ":2:", "::3" or a list of those. Anything else after the colon names a region. Lines that
// are counted from the end, and "::", cite only the file.
func Included(text string, at Extent) (ref Ref, region string) {
	name, selector, selects := strings.Cut(at.In(text), ":")
	ref = Ref{At: at, Name: Name{clean(name, false), Extent{at.From, at.From + len(name)}}}
	if !selects || strings.Trim(selector, ":") == "" || strings.Contains(selector, "-") && strings.Trim(selector, "-:,0123456789") == "" {
		return ref, ""
	}
	r := reader{text[:at.To], ref.PathAt.To + 1}
	for {
		l, ok := r.between(":")
		if !ok {
			ref.Lines = nil
			return ref, selector
		}
		ref.Lines = append(ref.Lines, l)
		if r.rest() == "" {
			return ref, ""
		}
		r.take(",")
	}
}

// IncludedLines reads a list of ranges whose ends joiner parts, as in Sphinx's "2-3,7" and
// AsciiDoc's "2..3;7". It returns nil for anything else.
func IncludedLines(text string, at Extent, joiner string) []Range {
	var list []Range
	r := reader{text[:at.To], at.From}
	for r.rest() != "" && len(list) < maxRanges {
		l, ok := r.between(joiner)
		if !ok {
			return nil
		}
		list = append(list, l)
		r.take(",", ";")
		r.spaces()
	}
	return list
}

// between consumes a range with a joiner between its ends. Of one that is open at an end,
// only the line that it gives is cited, and it cannot grow.
func (r *reader) between(joiner string) (Range, bool) {
	start, startAt, hasStart := r.number("")
	joined := r.take(joiner)
	r.take("-1") // AsciiDoc's way to say "to the end"
	end, endAt, hasEnd := r.number("")
	switch {
	case hasStart && hasEnd && joined:
		return Range{Span: lines.Span{Start: start, End: end}, startAt: startAt, endAt: endAt}, true
	case hasStart && !joined && !hasEnd:
		return Range{Span: lines.Span{Start: start, End: start}, startAt: startAt, joiner: joiner}, true
	case hasStart && !hasEnd:
		return Range{Span: lines.Span{Start: start, End: start}, startAt: startAt}, true
	}
	return Range{Span: lines.Span{Start: end, End: end}, startAt: endAt, fromTop: true}, joined && hasEnd
}

// BareLines reads all of a code span or a cell as lines with no path: ":7-8", "L7" or "7-8, 12".
// marked says whether a colon or an L shows that they are lines.
func BareLines(text string, at Extent) (list []Range, marked bool) {
	r := reader{text[:at.To], at.From}
	style := words
	if r.take(":") {
		style = colons
	}
	marked = style == colons || r.peek(0) == 'L'
	list = r.spans(style, false)
	if list == nil || r.rest() != "" || list[0].Start == 0 {
		return nil, false
	}
	return list, marked
}

// WordedLines reads "lines 3-9" at text[at:], unless they are said to be of something, and
// returns where they end.
func WordedLines(text string, at int) ([]Range, int) {
	r := reader{text, at}
	if !r.take("lines ", "Lines ", "line ", "Line ") {
		return nil, at
	}
	list := r.spans(words, true)
	if list == nil || list[0].Start == 0 || r.take(" of ", " in ", " from ", "+") {
		return nil, at
	}
	return list, r.at
}

// Files returns the words of a part of text that are the paths of usual kinds of file.
func Files(text string, part Extent) []Name {
	var names []Name
	text = text[:part.To]
	for i := part.From; i < part.To; i++ {
		if text[i] != '.' || i == part.From {
			continue
		}
		r := reader{text, i}
		word := r.while(func(c byte) bool { return isIdent(c) || c == '.' || c == '-' })
		end := word.From + len(strings.TrimRight(word.In(text), ".-_"))
		if r.peek(0) == '/' || end <= i+1 {
			i = word.To
			continue
		}
		ref, ok := nameBefore(text, part.From, end, r.rest(), false)
		if ok && !doubtful(ref.Path, 0) {
			names = append(names, ref.Name)
		}
		i = word.To
	}
	return names
}
