package quote

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Fold is a set of differences between a quote and its source that prose
// forgives.
type Fold uint16

const (
	foldUnicode Fold = 1 << iota
	foldLigatures
	foldSoftHyphens
	foldQuotes
	foldDashes
	foldEntities
	foldMarkup
	foldHyphenation
	foldPages
	foldOuterQuotes
	foldCommentMarks
	foldFootnotes
	foldLinePrefixes
)

var foldNames = [...]string{
	"unicode", "ligatures", "soft_hyphens", "quotes", "dashes",
	"entities", "markup", "hyphenation", "page_breaks", "outer_quotes", "comment_marks",
	"footnotes", "line_prefixes",
}

// Names lists the folds in the set, in a fixed order.
func (f Fold) Names() []string {
	var names []string
	for i, name := range foldNames {
		if f&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

var ligatures = [...]string{"ff", "fi", "fl", "ffi", "ffl", "st", "st"}

// foldRune returns the plain spelling of r, and 0 if r is already plain.
// Compatibility normalisation is avoided: it would turn 10² into 102.
func foldRune(r rune) (string, Fold) {
	switch r {
	case '‘', '’', '‚', '‛', 'ʼ', '‹', '›', '＇':
		return "'", foldQuotes
	case '“', '”', '„', '‟', '«', '»', '「', '」', '『', '』', '＂':
		return `"`, foldQuotes
	case '‐', '‑', '‒', '–', '—', '―', '−':
		return "-", foldDashes
	case '\u00AD':
		return "", foldSoftHyphens
	case '\u200B', '\u2060', '\uFEFF':
		return "", foldUnicode
	case '\u200E', '\u200F', '\u061C', '\u202A', '\u202B', '\u202C', '\u2066', '\u2067', '\u2068', '\u2069':
		// These give the direction of writing. The overrides reverse letters, and stay.
		return "", foldUnicode
	}
	if 'ﬀ' <= r && r <= 'ﬆ' {
		return ligatures[r-'ﬀ'], foldLigatures
	}
	return "", 0
}

// mayFold reports whether foldProse could differ from foldSpace on text.
func mayFold(text string) bool {
	for i := range len(text) {
		if c := text[i]; c >= utf8.RuneSelf || c == '&' || c == '-' {
			return true
		}
	}
	return false
}

// entity decodes the HTML entity that text starts with. Its size is 0 if there
// is none.
func entity(text string) (decoded string, size int) {
	const longest = 34
	end := strings.IndexByte(text[:min(len(text), longest)], ';')
	if end < 2 || strings.ContainsAny(text[1:end], " \n&") {
		return "", 0
	}
	decoded = html.UnescapeString(text[:end+1])
	if len(decoded) > 1 && strings.HasSuffix(decoded, ";") {
		return "", 0
	}
	return decoded, end + 1
}

// unspaced reports whether r belongs to a script that puts no spaces between
// words. Such text has no word edges, and may be wrapped anywhere.
func unspaced(r rune) bool {
	if r < 0x0E00 {
		return false
	}
	if 0x3001 <= r && r <= 0x30FF || 0xFF01 <= r && r <= 0xFF0F || 0xFF1A <= r && r <= 0xFF1F {
		return true
	}
	return unicode.In(r, unicode.Han, unicode.Katakana, unicode.Thai, unicode.Lao,
		unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}

func isWord(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)) && !unspaced(r)
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// unwrap removes quotation marks around the whole of text.
func unwrap(text string) (string, bool) {
	const opening, closing = `"'“‘„«»‹‚「『”`, `"'”’“‘»«›」』`
	first, last := firstRune(text), lastRune(text)
	if utf8.RuneCountInString(text) < 3 || !strings.ContainsRune(opening, first) || !strings.ContainsRune(closing, last) {
		return text, false
	}
	return strings.TrimSpace(text[utf8.RuneLen(first) : len(text)-utf8.RuneLen(last)]), true
}

// doubleInnerQuotes undoes what putting a text in quotation marks does to those
// inside it: it makes each pair of single marks around words double.
func doubleInnerQuotes(text string) string {
	runes := []rune(" " + text + " ")
	open := 0
	for i := 1; i < len(runes)-1; i++ {
		switch before, after := runes[i-1], runes[i+1]; {
		case !strings.ContainsRune("'‘’‚‹›", runes[i]):
		case unicode.IsSpace(before) && !unicode.IsSpace(after):
			open = i
		case open > 0 && !isWord(after):
			runes[open] = '"'
			runes[i] = '"'
			open = 0
		}
	}
	return string(runes[1 : len(runes)-1])
}
