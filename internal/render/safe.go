package render

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Safe keeps the text of documents and sources from steering a terminal, or a
// CI job that reads its log.
func Safe(text string) string { return Visible(strings.ReplaceAll(text, "##[", `#\x23[`), "\t") }

// Visible spells out the characters that would hide or reorder the text around
// them, other than those of kept, and mends what is not UTF-8.
func Visible(text, kept string) string {
	steers := func(r rune) bool {
		return r < ' ' && !strings.ContainsRune(kept, r) || 0x7F <= r && r <= 0x9F || 0x202A <= r && r <= 0x202E || 0x2066 <= r && r <= 0x2069
	}
	if utf8.ValidString(text) && !strings.ContainsFunc(text, steers) {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	for _, r := range text {
		if steers(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
