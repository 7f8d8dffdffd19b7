package spelling

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// A style is a family of spellings for a range.
type style uint8

const (
	colons style = iota // 12, 12:5, 10-20, 96:3-125:9
	hashes              // L10, L10C3, L10-L20, L10-20
	words               // 3-9, 3 to 9, L12-34
)

// dashes join the ends of a range.
func dashes() []string {
	return []string{"-", "–", "—", "‑", "−", "－", "~", "～", "〜", "..=", "..", "&ndash;", "&mdash;", "&#8211;"}
}

func (r *reader) span(s style) (Range, bool) {
	start, startAt, ok := r.number("L", "")
	if !ok {
		return Range{}, false
	}
	out := Range{Span: lines.Span{Start: start, End: start}, startAt: startAt, joiner: "-"}
	marked := strings.HasSuffix(r.text[:startAt.From], "L")
	if marked && s != words {
		out.joiner = "-L"
	}
	var column bool
	out.Column, _, column = r.number("C", ":")
	single := r.at
	if r.take(dashes()...) || s == words && r.take(" - ", " – ", " to ", " through ") {
		end, endAt, ok := r.number("L", "")
		_, _, endColumn := r.number("C", ":")
		switch {
		case !ok:
			r.at = single
		case !column || endColumn || marked: // else a range of columns, as in 12:5-9
			out.End, out.endAt = end, endAt
			return out, true
		}
	}
	if column {
		out.joiner = "" // an end cannot be added after a column
	}
	return out, true
}

// maxRanges is more than any list of lines has. A longer one is data.
const maxRanges = 200

// spans consumes a list of ranges. In prose, where "a.go:21, 3 times" must not
// be a list, an item after a space has to ascend and end the phrase.
func (r *reader) spans(s style, prose bool) []Range {
	first, ok := r.span(s)
	if !ok || !r.atEdge() {
		return nil
	}
	list := []Range{first}
	for len(list) < maxRanges {
		mark := r.at
		if !r.take(",") && (s != words || !r.take(" and", " &")) {
			return list
		}
		spaced := r.spaces()
		if s == words {
			r.take("and ")
		}
		next, ok := r.span(s)
		if !ok || !r.atEdge() || r.text[next.startAt.From] == '0' ||
			prose && spaced && (next.Start <= list[len(list)-1].End || !r.endsPhrase()) {
			r.at = mark
			return list
		}
		list = append(list, next)
	}
	return nil
}

// atEdge reports whether a number may end here. It may not in a version
// (18.2), a tag (18-alpine), a URL (80/api) or a size (5MB).
func (r *reader) atEdge() bool {
	c, next := r.peek(0), r.peek(1)
	switch c {
	case '.':
		return !isDigit(next) && (next != 'x' || isAlnum(r.peek(2)))
	case '-', '/', '_':
		return !isAlnum(next)
	case '%':
		return false
	}
	return !isAlnum(c)
}

func (r *reader) endsPhrase() bool {
	rest := strings.TrimLeft(r.rest(), " ")
	return rest == "" || strings.HasPrefix(rest, "and ") || !isAlnum(rest[0])
}

// locator consumes what follows a path: ":12", "#L12" or ":symbol:12".
func (r *reader) locator(ref *Ref, prose bool) bool {
	start := r.at
	switch {
	case r.peek(0) == '#' && r.peek(1) == 'L':
		r.at++
		ref.Lines = r.spans(hashes, prose)
	case r.take(":"):
		if ref.Lines = r.spans(colons, prose); ref.Lines != nil {
			break
		}
		r.at = start + 1
		name := r.while(func(c byte) bool { return isIdent(c) || c == '.' })
		if name.From < name.To && !isDigit(r.text[name.From]) && r.take(":") {
			if ref.Lines = r.spans(colons, prose); ref.Lines != nil {
				ref.Symbol = name.In(r.text)
			}
		}
	}
	if ref.Lines == nil {
		r.at = start
	}
	return ref.Lines != nil
}

// WordLines reads lines that stand apart from their path at text[at:], as in
// " (lines 3-9)", " L12-34" or ":12", and returns where they end.
func WordLines(text string, at int) ([]Range, int) {
	r := reader{text, at}
	if ref := (Ref{}); isDigit(r.peek(1)) && r.locator(&ref, true) {
		return ref.Lines, r.at
	}
	r.take(",", ":")
	r.spaces()
	bracket := r.take("(")
	worded := r.take("lines", "Lines", "line", "Line", "ll.")
	if worded {
		r.take(":")
		r.spaces()
	} else if r.peek(0) != 'L' || r.at == at {
		return nil, at
	}
	list := r.spans(words, true)
	switch {
	case list == nil:
		return nil, at
	case strings.HasPrefix(r.rest(), " of ") || strings.HasPrefix(r.rest(), " in "):
		return nil, at // lines of something else
	case !worded && len(list) == 1 && list[0].endAt.To == 0 && list[0].Start < 10 && !r.endsPhrase():
		return nil, at // an L2 cache
	}
	if bracket {
		r.take(")")
	}
	return list, r.at
}
