package quote

import (
	"html"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// The marks that are part of a number.
const (
	signs = "+-−±－＋﹣"
	// decimalMarks stand between its digits.
	decimalMarks = ".,:/·⋅․．：／٫٬⁄×"
	raisedSigns  = "⁻⁺"
)

// splitsNumber reports whether the gap between two texts lies inside a number.
func splitsNumber(left, right string) bool {
	a, aSize := utf8.DecodeLastRuneInString(left)
	b, bSize := utf8.DecodeRuneInString(right)
	z, c := lastRune(left[:len(left)-aSize]), firstRune(right[bSize:])
	signed := func(r rune) bool { return strings.ContainsRune(signs, r) }
	inner := func(r rune) bool { return strings.ContainsRune(decimalMarks, r) }
	switch {
	case signed(a) && opensAmount(right), signed(z) && unicode.Is(unicode.Sc, a) && unicode.IsDigit(b):
		return true
	case unicode.IsDigit(z) && partsFields(left[:len(left)-aSize], a, right), unicode.IsDigit(a) && partsFields(left, b, right[bSize:]):
		return false
	case unicode.IsDigit(b) && (inner(a) && unicode.IsDigit(z) || a == '.' && !isWord(z) && z != '.'):
		return true
	case unicode.IsDigit(c) && (inner(b) && unicode.IsDigit(a) || b == '.' && signed(a)):
		return true
	case strings.ContainsRune(raisedSigns, b) && isRaisedDigit(c), strings.ContainsRune(raisedSigns, a) && isRaisedDigit(b):
		return true
	}
	return splitsPower(left, right)
}

// maxField is the most that is read on each side of a mark to tell what it parts.
const maxField = 64

// partsFields reports whether a mark after a digit parts two values, and not the digits of one.
func partsFields(left string, mark rune, right string) bool {
	if mark != ',' && mark != ':' {
		return false
	}
	left = left[max(0, len(left)-maxField):]
	right = right[:min(len(right), maxField)]
	if mark == ',' {
		return partsCells(left, right)
	}
	return partsPort(left, right)
}

// partsCells reports whether a comma is one of a row's, as in web,2024,17. Another comma
// must touch a letter. One that may set off thousands is taken to.
func partsCells(left, right string) bool {
	lead := len(left) - len(strings.TrimRightFunc(left, unicode.IsDigit))
	group := len(right) - len(strings.TrimLeftFunc(right, unicode.IsDigit))
	right, _, _ = strings.Cut(right, " ")
	row := strings.TrimRight(left[strings.LastIndexByte(left, ' ')+1:]+","+right, ",")
	if lead <= 3 && group == 3 || strings.ContainsAny(row, `";=`) {
		return false
	}
	for i, c := range row {
		if c == ',' && (unicode.IsLetter(lastRune(row[:i])) || unicode.IsLetter(firstRune(row[i+1:]))) {
			return true
		}
	}
	return false
}

// partsPort reports whether a colon stands between a host and its port. After a name, the
// port must be too long for the minutes of a time.
func partsPort(left, right string) bool {
	rest := strings.TrimRightFunc(left, func(r rune) bool { return isWord(r) || r == '.' || r == '-' })
	host := left[len(rest):]
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	after := strings.TrimLeftFunc(right, unicode.IsDigit)
	inIPv6 := strings.HasSuffix(rest, ":") || strings.HasPrefix(after, ":") && !strings.HasPrefix(after, ": ")
	return unicode.IsLetter(firstRune(host)) && len(right)-len(after) >= len("8080") && !inIPv6
}

// opensAmount reports whether text starts with a digit, perhaps after a currency's sign.
func opensAmount(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return unicode.IsDigit(r) || unicode.Is(unicode.Sc, r) && unicode.IsDigit(firstRune(text[size:]))
}

// power matches a number with an exponent, as in 10^6, 2**-3 and 5 × 10⁶.
var power = sync.OnceValue(func() *regexp.Regexp {
	const exponent = `(?:(?:\^[{(]?|\*\*|<sup>)[-+−]?\d+|[` + raisedSigns + `]?[` + raisedDigits + `]+)`
	return regexp.MustCompile(`(?:\d ?[×*·] ?10|\d x 10|\d)` + exponent)
})

// splitsPower reports whether the gap between two texts lies inside a power.
func splitsPower(left, right string) bool {
	const reach = 16
	left = left[max(0, len(left)-reach):]
	right = right[:min(len(right), reach)]
	if !mayRaise(left) && !mayRaise(right) {
		return false
	}
	return slices.ContainsFunc(power().FindAllStringIndex(left+right, -1), func(at []int) bool {
		return at[0] < len(left) && len(left) < at[1]
	})
}

// mayRaise is a quick test for the mark of an exponent.
func mayRaise(text string) bool {
	for i := range len(text) {
		if c := text[i]; c == '^' || c == '*' || c == '<' || c == "²"[0] || c == "⁴"[0] {
			return true
		}
	}
	return false
}

// groupsDigits reports whether the space at text[at] is a thin or no-break one
// that sets off the thousands of a number.
func (v *view) groupsDigits(at int) bool {
	left := strings.TrimRightFunc(v.text[max(0, at-4):at], unicode.IsDigit)
	right := v.text[at+1 : min(len(v.text), at+5)]
	lead, group := min(at, 4)-len(left), len(right)-len(strings.TrimLeftFunc(right, unicode.IsDigit))
	if lead == 0 || lead > 3 || group != 3 || isWord(lastRune(v.text[:at-lead])) {
		return false
	}
	raw := v.rawRegion(region{at, at + 1})
	switch html.UnescapeString(v.raw[raw.from:raw.to]) {
	case "\u00A0", "\u2007", "\u2009", "\u202F":
		return true
	}
	return false
}

// afterBound reports whether text[at:] is a number without the mark that makes
// it a bound or a guess: the 100ms of <100ms. Between two operands, as in x<100,
// the mark is no part of the number, and nor is the end of a tag or an arrow.
func (v *view) afterBound(at int) bool {
	before, after := v.text[:at], v.text[at:]
	mark, size := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, "="))
	if !strings.ContainsRune("<>~≤≥≠≈", mark) {
		return false
	}
	start := len(strings.TrimSuffix(before, "=")) - size
	bare := start+size == at
	number := after
	if bare {
		number = strings.TrimPrefix(number, "=")
		bare = number == after
	}
	if r, n := utf8.DecodeRuneInString(number); unicode.Is(unicode.Sc, r) || r == '.' {
		number = number[n:]
	}
	lead := lastRune(v.text[:start])
	if !unicode.IsDigit(firstRune(number)) || isWord(lead) && lead != '_' || strings.ContainsRune(`)]}<>~-/`, lead) {
		return false
	}
	switch {
	case !bare:
		return true
	case mark == '>':
		return lead != '=' && !endsTag(v.text[:start]) && !v.quotesLine(start)
	case mark == '<':
		return !encloses(number, '>')
	}
	return mark != '~' || !encloses(number, '~')
}

// endsTag reports whether a > after text would close a tag.
func endsTag(text string) bool {
	text = text[max(0, len(text)-maxInline):]
	open := strings.LastIndexAny(text, "<>")
	if open < 0 || text[open] != '<' {
		return false
	}
	name := tagName(text[open+1:])
	return name > 0 && strings.HasPrefix(text[open+1+name:], " ") && strings.Contains(text[open:], "=")
}

// quotesLine reports whether the > at text[at] marks a quoted line. A text of
// one line is a value, and quotes nothing.
func (v *view) quotesLine(at int) bool {
	raw := v.rawStart(at)
	before := strings.TrimRight(v.raw[:raw], "> \t")
	return v.raw[raw] == '>' && (strings.HasSuffix(before, "\n") || before == "" && strings.Contains(v.raw, "\n"))
}

// encloses reports whether text goes on to closer without a break, as <1> does.
func encloses(text string, closer byte) bool {
	text = text[:min(len(text), maxInline)]
	at := strings.IndexAny(text, " <>~")
	return at >= 0 && text[at] == closer && !unicode.IsDigit(firstRune(text[at+1:]))
}
