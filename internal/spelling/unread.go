package spelling

import (
	"slices"
	"strings"
)

// Repeats reports whether r spells one of its lines once more, at a place where we did not
// read it as a line, as the label of [the loop at 12](a.go#L12) does. Renumbering r would
// leave that one behind.
func (r *Ref) Repeats(text string) bool {
	known := append(r.Numbers(), r.PathAt)
	if r.Label != nil {
		known = append(known, r.Label.PathAt)
	}
	scan := reader{text[:r.At.To], r.At.From}
	for scan.rest() != "" {
		from := scan.at
		n, at, ok := scan.number("L", "")
		if !ok {
			scan.at = max(from+1, scan.while(isAlnum).To)
			continue
		}
		isColumn := from > 1 && (text[from-1] == ':' || text[from-1] == '-') && isDigit(text[from-2])
		isKnown := slices.ContainsFunc(known, func(e Extent) bool { return e.From <= at.From && at.To <= e.To })
		isLine := slices.ContainsFunc(r.Lines, func(l Range) bool { return l.Start == n || l.End == n })
		if isLine && !isKnown && !isColumn && scan.atEdge() {
			return true
		}
		scan.while(isAlnum)
	}
	return false
}

// Trailing returns a number that is joined to the end of r and may be one more of its lines,
// as in "a.go:2 - 3" and "a.go:2 and 9". text ends where the next citation starts.
func (r *Ref) Trailing(text string) (line int, ok bool) {
	if len(r.Lines) == 0 || r.At.To > len(text) {
		return 0, false
	}
	// A code span may go on after the numbers that we read.
	last := r.Lines[len(r.Lines)-1]
	if line, ok := numberJoined(text, max(last.startAt.To, last.endAt.To), last.End); ok {
		return line, true
	}
	return numberJoined(text, r.At.To, last.End)
}

// numberJoined reads a number that is joined to the line that is given before text[at].
func numberJoined(text string, at, given int) (line int, ok bool) {
	scan := reader{text, min(at, len(text))}
	skip := func(set string) { scan.while(func(c byte) bool { return strings.IndexByte(set, c) >= 0 }) }
	joined := false
	for skip("`*_ ("); scan.take(joiners()...); skip("`*_ (\n") {
		joined = true
	}
	scan.take("lines ", "line ")
	skip("`#")
	line, _, ok = scan.number("L", ":", "")
	if at == 0 || !ok || !joined || !scan.atEdge() {
		return 0, false
	}
	// In "a.go:21, 3 times" the number counts what follows it.
	return line, line > given || scan.endsPhrase()
}

// joiners may stand between two lines of one file.
func joiners() []string {
	// Each comes before any that it starts with.
	return slices.Concat([]string{"...", "->", "=>"}, dashes(), []string{"→", "…", "=", ",", "，", "、", ";", "/", "&", "+",
		"to ", "through ", "thru ", "until ", "and ", "or ", "also "})
}
