package quote

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file finds the marks of footnotes, which a quote may leave out. A power
// looks the same, and may not be left out.

const raisedDigits = "⁰¹²³⁴⁵⁶⁷⁸⁹"

func noteCut(from, to int) cut { return cut{region{from, to}, "", foldFootnotes} }

// bracketNote notes the mark between the brackets at open and end: Markdown's
// [^a], reST's [1]_, or [12] straight after punctuation.
func (m *markup) bracketNote(open, end int) {
	label, before, after := m.text[open+1:end], m.text[:open], m.text[end+1:]
	name, caret := strings.CutPrefix(label, "^")
	if name == "" || len(name) > maxNote || before == "" || strings.HasSuffix(before, "\n") {
		return
	}
	switch {
	case caret:
		// Outside Markdown, [^a-z] is more likely a pattern.
		named := m.syntax == Markdown && !strings.ContainsFunc(name, func(r rune) bool { return !isWord(r) && r != '-' })
		if (named || isNoteNumber(name)) && !strings.ContainsRune("*+{", firstRune(after)) {
			m.notes = append(m.notes, noteCut(open, end+1))
		}
	case strings.HasPrefix(after, "_") && !isWord(firstRune(after[1:])) && (isNoteNumber(name) || name[0] == '#'):
		m.notes = append(m.notes, noteCut(len(strings.TrimRight(before, " ")), end+2))
	case isNoteNumber(name) && !strings.HasPrefix(after, "("):
		n := len(m.notes)
		if endsClause(before) || n > 0 && m.notes[n-1].to == open {
			m.notes = append(m.notes, noteCut(open, end+1))
		}
	}
}

// maxNote is the longest mark, with any link around it.
const maxNote = 256

// raisedNote notes the <sup> element that starts at from, if it is a footnote's mark.
func (m *markup) raisedNote(from, inside int) {
	inner, _, closed := strings.Cut(m.text[inside:min(len(m.text), inside+maxNote)], "</sup>")
	if !closed || strings.Contains(inner, "<sup") {
		return
	}
	label := strings.Trim(foldProse(inner, render(inner, Markdown).cuts).text, "[] ")
	lettered := among(" a b c d e f * † ‡ § ", label)
	linked := strings.ContainsAny(inner, "[<") && strings.Contains(inner, "#") || strings.HasPrefix(inner, "[")
	if (isNoteNumber(label) || lettered) && (linked || !takesPower(m.text[:from], label)) {
		m.notes = append(m.notes, noteCut(from, inside+len(inner)+len("</sup>")))
	}
}

// raisedDigitNotes finds the marks that are written as raised digits.
func raisedDigitNotes(text string) (notes []cut) {
	// Each raised digit starts with one of these, and a search for bytes is quick.
	if strings.IndexByte(text, "²"[0]) < 0 && !strings.Contains(text, "⁴"[:2]) {
		return nil
	}
	for at := 0; ; {
		n := strings.IndexFunc(text[at:], isRaisedDigit)
		if n < 0 {
			return notes
		}
		from := at + n
		rest := strings.TrimLeftFunc(text[from:], func(r rune) bool { return isRaisedDigit(r) || r == ',' })
		mark := strings.TrimRight(text[from:len(text)-len(rest)], ",")
		at = from + len(mark)
		next := firstRune(text[at:])
		if !isWord(next) && next != '⁺' && next != '⁻' && !takesPower(text[:from], mark) {
			notes = append(notes, noteCut(from, at))
		}
	}
}

func isRaisedDigit(r rune) bool { return r >= '²' && strings.ContainsRune(raisedDigits, r) }

// isNoteNumber reports whether a label is like 12, "1,2" or 3–5.
func isNoteNumber(label string) bool {
	return unicode.IsDigit(firstRune(label)) && unicode.IsDigit(lastRune(label)) && strings.Trim(label, "0123456789,-– ") == ""
}

// endsClause reports whether text ends in the punctuation of a sentence.
func endsClause(text string) bool {
	rest := strings.TrimRight(text, `.,;:!?"”’。，`)
	last := lastRune(rest)
	return rest != text && (isWord(last) || unspaced(last) || last == ')' || last == '%')
}

// takesPower reports whether a raised mark after text may be a power: after a
// number, a symbol or a unit, or in a formula.
func takesPower(text, mark string) bool {
	const (
		longestSymbol = 2
		units         = " sec min mol rad deg sin cos tan log inch inches foot feet yard yards mile miles chi sigma "
	)
	if endsClause(text) {
		return false
	}
	rest, word := lastWord(text[max(0, len(text)-maxNote):])
	small := among(" 2 3 ² ³ ", mark)
	switch {
	case strings.HasSuffix(text, ")"):
		return small || strings.ContainsAny(rest[strings.LastIndexByte(rest, '(')+1:], "+-*/")
	case unspaced(lastRune(text)):
		return small
	case utf8.RuneCountInString(word) <= longestSymbol, !unicode.IsLetter(lastRune(word)):
		return true
	}
	unit := among(units, word) || strings.Contains(word, "meter") || strings.Contains(word, "metre")
	return small && unit || strings.ContainsRune("/*×·=+", lastRune(strings.TrimRight(rest, " "))) && !strings.HasSuffix(text, "*")
}
