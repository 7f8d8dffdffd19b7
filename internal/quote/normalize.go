package quote

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/unicode/norm"
)

// A cut replaces a region of the raw text that a reader does not see as words.
type cut struct {
	region
	with string
	fold Fold
}

func mergeCuts(a, b []cut) []cut {
	all := slices.Concat(a, b)
	slices.SortStableFunc(all, func(x, y cut) int { return cmp.Compare(x.from, y.from) })
	return all
}

// foldSpace makes the view in which only whitespace is folded.
func foldSpace(raw string) *view {
	b := builder{raw: raw}
	return b.build(nil)
}

// foldProse makes the view in which typography is folded too and cuts are made.
func foldProse(raw string, cuts []cut) *view {
	b := builder{raw: raw, prose: true, compose: !norm.NFC.IsNormalString(raw)}
	v := b.build(cuts)
	v.findJoints()
	return v
}

type builder struct {
	raw            string
	prose, compose bool
	out            []byte
	edits          []edit
	// wrap is 1 + the index of the edit that made the last byte of out, if
	// that is a space after a script that has none.
	wrap int
}

func (b *builder) build(cuts []cut) *view {
	b.out = make([]byte, 0, len(b.raw))
	for i := 0; i < len(b.raw); {
		limit := len(b.raw)
		if len(cuts) > 0 {
			limit = cuts[0].from
		}
		if i < limit {
			i = b.advance(i, limit)
			continue
		}
		if c := cuts[0]; c.to > i {
			b.replace(i, c.to, c.with, c.fold)
			i = c.to
		}
		cuts = cuts[1:]
	}
	// Nothing writes to out again, and a copy would double the peak for a large source.
	text := strings.TrimSuffix(unsafe.String(unsafe.SliceData(b.out), len(b.out)), " ")
	return &view{raw: b.raw, text: text, key: text, edits: b.edits}
}

func ordinary(c byte) bool { return c > ' ' && c < utf8.RuneSelf && c != '&' }

// advance consumes some of raw[i:limit] and returns where it stopped.
func (b *builder) advance(i, limit int) int {
	raw := b.raw[:limit]
	j := i
	for j < limit && (ordinary(raw[j]) || raw[j] == ' ' && j > i && j+1 < limit && ordinary(raw[j+1])) {
		j++
	}
	if b.compose && j > i && j < limit && raw[j] >= utf8.RuneSelf {
		j-- // it may be the base of an accent
	}
	if j > i {
		b.out, b.wrap = append(b.out, raw[i:j]...), 0
		return j
	}

	r, size := utf8.DecodeRuneInString(raw[i:])
	if unicode.IsSpace(r) {
		j = skipSpace(raw, i)
		if b.prose && padsGuillemet(b.raw[:i], b.raw[j:]) {
			b.replace(i, j, "", foldQuotes)
			return j
		}
		b.replace(i, j, " ", 0)
		return j
	}
	if b.prose {
		if j = b.foldTypography(raw, i, r, size); j > i {
			return j
		}
	}
	b.replace(i, i+size, raw[i:i+size], 0)
	return i + size
}

// foldTypography folds the character at raw[i], if it has a plainer spelling.
func (b *builder) foldTypography(raw string, i int, r rune, size int) int {
	var via Fold
	if r == '&' {
		decoded, n := entity(raw[i:])
		if n == 0 {
			return i
		}
		r, size, via = firstRune(decoded), n, foldEntities
		if unicode.IsSpace(r) {
			decoded = " "
		}
		if _, fold := foldRune(r); fold == 0 {
			b.replace(i, i+size, decoded, via)
			return i + size
		}
	}
	if with, fold := foldRune(r); fold != 0 {
		end := i + size
		if after := skipSpace(raw, end); fold == foldSoftHyphens && strings.Contains(raw[end:after], "\n") {
			end = after
		}
		b.replace(i, end, with, fold|via)
		// An en dash before a number is a range or a sign.
		b.edits[len(b.edits)-1].pause = r == '—' || r == '―' || r == '–' && !opensAmount(raw[end:])
		return end
	}
	if b.compose {
		end := i + norm.NFC.NextBoundaryInString(raw[i:], true)
		if composed := norm.NFC.String(raw[i:end]); composed != raw[i:end] {
			b.replace(i, end, composed, foldUnicode)
			return end
		}
	}
	return i
}

// padsGuillemet reports whether the space between two texts is the one that French
// sets inside « and ». In German, »these« point inwards and touch their words.
func padsGuillemet(before, after string) bool {
	if rest, ok := strings.CutSuffix(before, "«"); ok {
		return rest == "" || unicode.IsSpace(lastRune(rest)) || strings.ContainsRune("(['’", lastRune(rest))
	}
	rest, ok := strings.CutPrefix(after, "»")
	return ok && !isWord(firstRune(rest))
}

// replace writes with in place of raw[from:to], keeping spaces single.
func (b *builder) replace(from, to int, with string, fold Fold) {
	wraps := false
	switch {
	case with == "":
	case with != " ":
		if b.wrap > 0 && unspaced(firstRune(with)) {
			b.dropWrap()
		}
		b.wrap = 0
	case len(b.out) == 0 || b.out[len(b.out)-1] == ' ':
		with = ""
	case b.out[len(b.out)-1] >= utf8.RuneSelf:
		last, _ := utf8.DecodeLastRune(b.out)
		wraps = unspaced(last)
	}
	if fold != 0 || wraps || len(with) != to-from {
		b.edits = append(b.edits, edit{at: int32(len(b.out)), size: uint8(len(with)), from: int32(from), to: int32(to), fold: fold})
	}
	if wraps {
		b.wrap = len(b.edits)
	}
	b.out = append(b.out, with...)
}

func (b *builder) dropWrap() {
	b.out = b.out[:len(b.out)-1]
	b.edits[b.wrap-1].size = 0
	for i := b.wrap; i < len(b.edits); i++ {
		b.edits[i].at--
	}
}

func skipSpace(text string, i int) int {
	return len(text) - len(strings.TrimLeftFunc(text[i:], unicode.IsSpace))
}
