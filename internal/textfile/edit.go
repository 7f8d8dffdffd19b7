package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// An Edit replaces bytes [From, To) of a decoded text.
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
	text := UTF8(raw)
	patched := Apply(text, acrossCRLF(text, edits))
	for _, form := range forms() {
		// Only a form that gives the very bytes back is trusted with the edited text.
		if same, err := form.encode(text); err == nil && bytes.Equal(same, raw) {
			return form.encode(patched)
		}
	}
	return nil, errors.New("it has a broken UTF-16 character, which rewriting would lose; save it as UTF-8")
}

// acrossCRLF moves edits from the decoded text to text, which still has its CRLFs. The
// lines that they add end as most of its lines do.
func acrossCRLF(text string, edits []Edit) []Edit {
	ending := "\n"
	if feeds := strings.Count(text, "\n"); 2*strings.Count(text, "\r\n") > feeds {
		ending = "\r\n"
	} else if strings.Count(text, "\r") > feeds {
		ending = "\r"
	}
	var at, decoded int
	seek := func(offset int) int {
		for ; decoded < offset; decoded++ {
			if strings.HasPrefix(text[at:], "\r\n") {
				at++
			}
			at++
		}
		return at
	}
	moved := make([]Edit, len(edits))
	for i, e := range edits {
		moved[i] = Edit{seek(e.From), seek(e.To), strings.ReplaceAll(e.With, "\n", ending)}
	}
	return moved
}

const bom = "\uFEFF"

// A form is one of the ways to save text that [UTF8] reads.
type form struct {
	mark     string
	encoding encoding.Encoding
}

func forms() []form {
	return []form{
		{"", encoding.Nop},
		{bom, encoding.Nop},
		{bom, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		{bom, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	}
}

func (f form) encode(text string) ([]byte, error) {
	return f.encoding.NewEncoder().Bytes([]byte(f.mark + text))
}
