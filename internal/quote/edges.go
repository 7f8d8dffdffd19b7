package quote

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// splits reports whether offset at in the text lies inside a word or number.
func (v *view) splits(at int) bool {
	if at <= 0 || at >= len(v.text) {
		return false
	}
	left, right := v.text[:at], v.text[at:]
	a, aSize := utf8.DecodeLastRuneInString(left)
	b, bSize := utf8.DecodeRuneInString(right)
	switch {
	case a == ' ':
		return v.groupsDigits(at-1) || splitsPower(left, right)
	case b == ' ':
		return v.groupsDigits(at) || splitsPower(left, right)
	}
	if a == '-' && v.isPause(at-1) || b == '-' && v.isPause(at) {
		return false
	}
	z, c := lastRune(left[:len(left)-aSize]), firstRune(right[bSize:])
	return isWord(a) && isWord(b) || a == '-' && b == '-' && isWord(c) ||
		unicode.IsMark(b) && !unspaced(b) ||
		isWord(a) && joins(b) && isWord(c) && !possessive(right) ||
		isWord(z) && joins(a) && isWord(b) ||
		splitsNumber(left, right)
}

// splitsWord reports whether offset at in v lies inside a word or number, or in a
// word that is hyphenated at a line end. A row that ends in a hyphen, as a name's
// prefix does, is not carried on by the next row.
func (s *Source) splitsWord(v *view, at int) bool {
	j, ok := v.jointBefore(at)
	if !ok || at > int(j.to) || !j.lineEnd || j.before || v.isPause(int(j.from)) {
		return v.splits(at)
	}
	gap := region{v.rawEnd(int(j.from) + 1), v.rawStart(int(j.to))}
	end := strings.IndexByte(s.raw[gap.from:gap.to], '\n')
	if at == int(j.from) || end < 0 || s.inPageBreak(gap.from+end+1) {
		return true
	}
	above, below := strings.TrimSpace(s.lineBefore(gap.from)), strings.TrimSpace(s.lineAfter(gap.to))
	return !opensItem(below) && !s.proseLineEnds(above, below)
}

// betweenLetters is the commonest case of splits, and is quick enough to ask of
// each of a million occurrences.
func (v *view) betweenLetters(at int) bool {
	letter := func(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
	return 0 < at && at < len(v.text) && letter(v.text[at-1]) && letter(v.text[at])
}

// joins reports whether r is part of a word when it stands inside one.
func joins(r rune) bool { return strings.ContainsRune("-‐‑'’\u00AD", r) }

func possessive(text string) bool {
	for _, suffix := range []string{"'s", "’s", "'S", "’S"} {
		if rest, ok := strings.CutPrefix(text, suffix); ok {
			return !isWord(firstRune(rest))
		}
	}
	return false
}

// wholeWords reports whether a match in v keeps to word edges, both there and
// as rendered: un&shy;safe does not hold "safe".
func (s *Source) wholeWords(v *view, text, raw region) bool {
	if s.splitsWord(v, text.from) || s.splitsWord(v, text.to) || v.afterBound(text.from) {
		return false
	}
	if s.syntax < Text {
		return true
	}
	seen := s.rendered()
	splitAsSeen := func(offset int) bool {
		at, exact := seen.textAt(offset)
		return exact && (seen != v && s.splitsWord(seen, at) || boldInWord(seen.text, at))
	}
	if splitAsSeen(raw.to) {
		return false
	}
	if v == s.unprefixed && s.prefixAt(raw.from).to == raw.from {
		return true // a prefix is no part of the word or number that it touches
	}
	at, exact := seen.textAt(raw.from)
	return !splitAsSeen(raw.from) && (!exact || !seen.afterBound(at))
}

// boldInWord reports whether at is beside the marks in a word like un**safe**.
func boldInWord(text string, at int) bool {
	left, before := strings.CutSuffix(text[:at], "**")
	right, after := strings.CutPrefix(text[at:], "**")
	a, b := lastRune(left), firstRune(right)
	return before != after && isWord(a) && isWord(b) && unicode.IsLetter(a) && unicode.IsLetter(b)
}
