package result

import (
	"strings"
	"unicode"
)

// Near returns a string in n that would hold an excerpt but for case and
// punctuation, or nil. That is never a match.
func (f *Finder) Near(n *Node, excerpt string) *Node {
	loose, looseWithDashes := loosen(excerpt, ""), loosen(excerpt, "-")
	for v := range n.All() {
		if !v.Scalar() {
			continue
		}
		as, words := loosened, loose
		if hasSigns(v.Value) {
			as, words = signed, looseWithDashes
		}
		if f.holds(v, as, words) {
			return v
		}
	}
	return nil
}

func (f *Finder) holds(n *Node, as form, excerpt string) bool {
	m := f.occurrence(n, as, excerpt)
	return m != nil && m.Negation == ""
}

// hasSigns reports whether text shows changes, as a diff or a plan does. A dash
// there says the opposite of a plus.
func hasSigns(text string) bool {
	for line := range strings.Lines(text) {
		body := strings.TrimLeft(line, " ")
		if strings.HasPrefix(body, "@@") || strings.HasPrefix(body, "+") && !strings.HasPrefix(body, "+--") {
			return true
		}
	}
	return false
}

// loosen drops case, and the punctuation that is no part of a number, a word,
// an operator or an ellipsis, and is not in kept.
func loosen(text, kept string) string {
	runes := []rune(" " + strings.ToLower(text) + " ")
	var b strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		before, r, after := runes[i-1], runes[i], runes[i+1]
		switch {
		case !unicode.IsPunct(r), strings.ContainsRune("%*&#@…", r), strings.ContainsRune(kept, r),
			unicode.IsDigit(after) && (unicode.IsDigit(before) && r != '"' || r == '-' || r == '.'),
			r == '-' && unicode.Is(unicode.Sc, after),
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
func (f *Finder) Nearest(n *Node, excerpt string) (quoted, actual string, ok bool) {
	excerpt = strings.TrimSpace(excerpt)
	if _, wrong := n.pairs(excerpt); wrong.member != nil {
		return wrong.text, wrong.name + wrong.member.spelledLike(wrong.text[len(wrong.name):]), true
	}
	as := scalars
	if n.Scalar() {
		as = asIs
	} else if strings.Contains(excerpt, `":`) {
		as = jsonWords
	}
	near, ok := f.read(n, as).Nearest(excerpt, nil)
	return near.Quoted, near.Text, ok
}

// spelledLike gives the value of n with quotation marks if other has them.
func (n *Node) spelledLike(other string) string {
	if n.Scalar() && !strings.HasPrefix(other, `"`) {
		return n.Value
	}
	return n.JSON()
}
