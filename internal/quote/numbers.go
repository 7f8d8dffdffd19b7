package quote

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
)

// splitsNumber reports whether the gap in z a | b c lies inside a number.
func splitsNumber(z, a, b, c rune) bool {
	inner := func(r rune) bool { return strings.ContainsRune(".,:/", r) }
	sign := strings.ContainsRune("+-−±", a)
	if unicode.IsDigit(b) {
		return sign || inner(a) && unicode.IsDigit(z) || a == '.' && !isWord(z) && z != '.'
	}
	return unicode.IsDigit(c) && (inner(b) && unicode.IsDigit(a) || b == '.' && sign)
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
