package textfile

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"
)

// An Edit replaces bytes [From, To) of a decoded text with text that has no
// line break.
type Edit struct {
	From, To int
	With     string
}

// Sorted returns edits in order, each once.
func Sorted(edits []Edit) []Edit {
	return slices.Compact(slices.SortedFunc(slices.Values(edits), func(a, b Edit) int { return cmp.Or(a.From-b.From, a.To-b.To) }))
}

// Apply makes edits, which are in order and do not overlap, to text.
func Apply(text string, edits []Edit) string {
	var b strings.Builder
	at := 0
	for _, e := range edits {
		b.WriteString(text[at:e.From])
		b.WriteString(e.With)
		at = e.To
	}
	b.WriteString(text[at:])
	return b.String()
}

// Patch makes edits of the decoded text in raw itself, so that the encoding,
// the BOM and each line's ending stay as they were.
func Patch(raw []byte, edits []Edit) ([]byte, error) {
	text, err := toUTF8(raw)
	if err != nil {
		return nil, err
	}
	at, decoded := len(text)-len(strings.TrimPrefix(text, bom)), 0
	seek := func(offset int) int {
		for ; decoded < offset; at, decoded = at+1, decoded+1 {
			if strings.HasPrefix(text[at:], "\r\n") {
				at++
			}
		}
		return at
	}
	moved := make([]Edit, len(edits))
	for i, e := range edits {
		moved[i] = Edit{seek(e.From), seek(e.To), e.With}
	}
	text = Apply(text, moved)
	order := byteOrder(raw)
	if order == nil {
		return []byte(text), nil
	}
	out := make([]byte, 0, len(raw))
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return out, nil
}
