package result

import (
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/quote"
)

// Near returns a string in n that would hold an excerpt but for case and
// punctuation, or nil. That is never a match.
func (n *Node) Near(excerpt string) *Node {
	excerpt = loosen(excerpt)
	for v := range n.All() {
		if v.Scalar() {
			text := loosen(v.Value)
			if m := occurrence(v, quote.New(text, quote.Text), text, excerpt); m != nil && m.Negation == "" {
				return v
			}
		}
	}
	return nil
}

// loosen drops case, and the punctuation that is no part of a number, a word,
// an operator or an ellipsis.
func loosen(text string) string {
	runes := []rune(" " + strings.ToLower(text) + " ")
	var b strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		before, r, after := runes[i-1], runes[i], runes[i+1]
		switch {
		case !unicode.IsPunct(r), strings.ContainsRune("%*&#@…", r),
			unicode.IsDigit(after) && (strings.ContainsRune(".,:/-", r) && unicode.IsDigit(before) || r == '-' || r == '.'),
			r == '!' && (after == '=' || unicode.IsLetter(after)),
			r == '.' && (before == '.' || after == '.'),
			strings.ContainsRune("'’-_", r) && unicode.IsLetter(before) && unicode.IsLetter(after):
		default:
			r = ' '
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Nearest explains a miss: it returns the part of an excerpt that went wrong,
// and the text in n that is most like it.
func (n *Node) Nearest(excerpt string) (quoted, actual string, ok bool) {
	excerpt = strings.TrimSpace(excerpt)
	if _, wrong := n.pairs(excerpt); wrong.member != nil {
		return wrong.text, wrong.name + wrong.member.spelledLike(wrong.text[len(wrong.name):]), true
	}
	var b strings.Builder
	for v := range n.All() {
		if v.Scalar() {
			b.WriteString(v.Value + "\n\n")
		}
	}
	text := b.String()
	if !n.Scalar() && strings.Contains(excerpt, `":`) {
		text = string(n.appendJSON(nil, " "))
	}
	near, ok := quote.New(text, quote.Text).Nearest(excerpt, nil)
	return near.Quoted, near.Text, ok
}

// spelledLike gives the value of n with quotation marks if other has them.
func (n *Node) spelledLike(other string) string {
	if n.Scalar() && !strings.HasPrefix(other, `"`) {
		return n.Value
	}
	return n.JSON()
}
