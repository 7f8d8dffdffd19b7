package spelling

import (
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// A reader steps through text, which ends where the enclosing construct does.
type reader struct {
	text string
	at   int
}

func (r *reader) rest() string { return r.text[r.at:] }

// take consumes the first of options that comes next.
func (r *reader) take(options ...string) bool {
	for _, o := range options {
		if strings.HasPrefix(r.rest(), o) {
			r.at += len(o)
			return true
		}
	}
	return false
}

func (r *reader) spaces() bool {
	from := r.at
	for r.at < len(r.text) && (r.text[r.at] == ' ' || r.text[r.at] == '\n') {
		r.at++
	}
	return r.at > from
}

func (r *reader) while(ok func(byte) bool) Extent {
	from := r.at
	for r.at < len(r.text) && ok(r.text[r.at]) {
		r.at++
	}
	return Extent{from, r.at}
}

func (r *reader) peek(ahead int) byte {
	if r.at+ahead < len(r.text) {
		return r.text[r.at+ahead]
	}
	return 0
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isAlnum(c byte) bool  { return isDigit(c) || isLetter(c) }
func isIdent(c byte) bool  { return isAlnum(c) || c == '_' || c == '$' }

// number consumes one of the prefixes and a number, or nothing at all.
func (r *reader) number(prefixes ...string) (int, Extent, bool) {
	const maxDigits = 9
	start := r.at
	if r.take(prefixes...) {
		if at := r.while(isDigit); at.From < at.To && at.To-at.From <= maxDigits {
			n, _ := strconv.Atoi(at.In(r.text))
			return n, at, true
		}
	}
	r.at = start
	return 0, Extent{}, false
}

// A style is a family of spellings for a range.
type style uint8

const (
	colons style = iota // 12, 12:5, 10-20, 96:3-125:9
	hashes              // L10, L10C3, L10-L20, L10-20
	words               // 3-9, 3 to 9, L12-34
)

func (r *reader) span(s style) (Range, bool) {
	start, startAt, ok := r.number("L", "")
	if !ok {
		return Range{}, false
	}
	out := Range{Span: lines.Span{Start: start, End: start}, startAt: startAt, joiner: "-"}
	marked := r.text[startAt.From-1] == 'L'
	if marked && s != words {
		out.joiner = "-L"
	}
	_, _, column := r.number("C", ":")
	single := r.at
	if r.take("-", "–", "—", "‑", "−", "..") || s == words && r.take(" - ", " – ", " to ", " through ") {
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

// Version reads " @ 3f2a9c1" at text[at:], with or without backticks, and
// returns where it ends. ok is true if there is an "@", whatever follows it.
func Version(text string, at int) (version string, end int, ok bool) {
	r := reader{text, at}
	r.spaces()
	if !r.take("@") {
		return "", at, false
	}
	r.spaces()
	if r.take("`") {
		version = r.while(func(c byte) bool { return c != '`' && c != '\n' }).In(text)
		r.take("`")
		return strings.TrimSpace(version), r.at, true
	}
	word := r.while(func(c byte) bool { return c > ' ' && strings.IndexByte("`)],;<", c) < 0 })
	version = strings.TrimRight(word.In(text), ".:")
	return version, word.From + len(version), true
}

// IsCommit reports whether version is a commit id, whole or abbreviated.
func IsCommit(version string) bool {
	return len(version) >= 7 && len(version) <= 64 && strings.Trim(version, "0123456789abcdefABCDEF") == ""
}

// IsDigest reports whether version is "sha256:" and 64 hex digits.
func IsDigest(version string) bool {
	hex, ok := strings.CutPrefix(version, "sha256:")
	return ok && len(hex) == 64 && IsCommit(hex)
}

// IsRevision reports whether version is a commit id, or could be a tag's or a
// branch's name.
func IsRevision(version string) bool {
	r := reader{text: version}
	r.while(func(c byte) bool { return isAlnum(c) || strings.IndexByte("._/-+", c) >= 0 })
	return r.rest() == "" && version != "" && isAlnum(version[0]) && !strings.Contains(version, "..")
}
