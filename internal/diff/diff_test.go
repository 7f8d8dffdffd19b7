package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// bracketed writes spans with their marks as brackets.
func bracketed(spans []Span) (text string) {
	for _, s := range spans {
		if s.Marked {
			text += "⟦" + s.Shown() + "⟧"
		} else {
			text += s.Text
		}
	}
	return text
}

func TestMarks(t *testing.T) {
	for _, c := range []struct {
		rules Rules
		a, b  string
	}{
		{Prose, "retry ⟦three⟧ times", "retry\n  ⟦five⟧ times"},
		{Prose, "MUST retry", "MUST ⟦NOT⟧ retry"},
		{Prose, "it's a well-kept ⟦3⟧", "it’s a **well-\nkept** ⟦4⟧"},
		{Prose, "a light-\nhouse of ⟦30⟧ m", "a lighthouse of ⟦40⟧ m"},
		{Prose, "we ⟦re-sign⟧ on day ⟦1⟧", "we ⟦resign⟧ on day ⟦2⟧"},
		{Prose, "⟦it's⟧", "⟦it’s⟧"},
		{Prose, "a ⟦*⟧ b + ⟦1⟧", "a ⟦**⟧ b + ⟦2⟧"},
		{Prose, "[the ⟦guide](a.md)⟧ has ⟦1⟧", "[the ⟦guide](b.md)⟧ has ⟦2⟧"},
		{Words, "x = ⟦`a`⟧ + ⟦1⟧", "x = ⟦a⟧ + ⟦2⟧"},
		{Words, "a⟦·⟧b", "a⟦··⟧b"},
		{Exact, "if a:\n⟦····⟧b()\nn = ⟦1⟧", "if a:\nb()\nn = ⟦2⟧"},
		{Exact, "⟦··⟧port: ⟦1⟧", "⟦····⟧port: ⟦2⟧"},
		{Exact, "a:\n⟦··⟧b: 1", "a:\n  ⟦c:⟧\n⟦····⟧b: 1"},
		{Exact, "a\n⟦→⟧b", "a\n⟦··⟧b"},
		{Exact, "return⟦·⟧x", "return⟦↵\n⟧x"},
	} {
		unmark := strings.NewReplacer("⟦", "", "⟧", "", "·", " ", "→", "\t", "↵", "").Replace
		whole := Compare(unmark(c.a), unmark(c.b), c.rules).Whole()
		if a, b := bracketed(whole.A), bracketed(whole.B); a != c.a || b != c.b {
			t.Errorf("got %q and %q, want %q and %q", a, b, c.a, c.b)
		}
	}
}

func TestUnseen(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{"5 \u00B5g", "5 \u03BCg", "\u00B5 (U+00B5) for \u03BC (U+03BC)"},
		{"a p\u0430th", "a path", "\u0430 (U+0430) for a (U+0061)"},
		{"x \u2013 1", "x - 1", "\u2013 (U+2013) for - (U+002D)"},
		{"a\u200Db", "ab", "U+200D for nothing"},
		{"caf\u00E9", "cafe\u0301", "\u00E9 (U+00E9) for U+0065 U+0301"},
		{"a\u00A0b", "a b", "U+00A0 for U+0020"},
		{"one", "two", ""},
		{"три", "два", ""},
		{"a b", "a  b", ""},
	} {
		if got := Compare(c.a, c.b, Words).Unseen(); got != c.want {
			t.Errorf("%q and %q: got %q, want %q", c.a, c.b, got, c.want)
		}
	}
}

func TestHunksShowEveryChangeOfALongText(t *testing.T) {
	for _, separator := range []string{" ", "\n", ","} {
		words := make([]string, 20_000)
		for i := range words {
			words[i] = fmt.Sprint("w", i)
		}
		edited := slices.Concat(words[:5], []string{"first"}, words[5:9_000], words[9_001:19_990], []string{"last"}, words[19_991:])
		hunks := Compare(strings.Join(words, separator), strings.Join(edited, separator), Exact).Hunks(4, false)
		if len(hunks) != 3 {
			t.Fatalf("with %q there are %d hunks", separator, len(hunks))
		}
		for i, want := range []string{"⟦first", "⟦w9000", "⟦last"} {
			a, b := bracketed(hunks[i].A), bracketed(hunks[i].B)
			if !strings.Contains(a+b, want) || a[:8] != b[:8] || len(a) > 200 {
				t.Errorf("hunk %d has %q and %q", i, a, b)
			}
		}
	}
}

// checkDiff holds a diff to its promises: different texts have a mark, marks add
// and drop nothing, and the hunks have every mark.
func checkDiff(t *testing.T, a, b string, rules Rules) {
	t.Helper()
	d := Compare(a, b, rules)
	read := func(spans []Span) (text, marked string) {
		for _, s := range spans {
			text += s.Text
			if s.Marked {
				marked += s.Text
			}
		}
		return text, marked
	}
	textA, markedA := read(d.Whole().A)
	textB, markedB := read(d.Whole().B)
	if textA != a || textB != b || (markedA+markedB == "") != (a == b) || !utf8.ValidString(markedA+markedB) {
		t.Fatalf("%q and %q became %q and %q", a, b, bracketed(d.Whole().A), bracketed(d.Whole().B))
	}
	d.Unseen()
	for _, byLine := range []bool{false, true} {
		var all Hunk
		for _, h := range d.Hunks(2, byLine) {
			all = Hunk{append(all.A, h.A...), append(all.B, h.B...)}
		}
		_, shownA := read(all.A)
		_, shownB := read(all.B)
		if len(a)+len(b) < 1800 && (shownA != markedA || shownB != markedB) {
			t.Fatalf("the hunks of %q and %q mark %q and %q", a, b, shownA, shownB)
		}
	}
}

func TestDifferentTextsAlwaysHaveAMark(t *testing.T) {
	pieces := []string{
		"a", "b", "cd", "7", " ", " ", " ", "  ", "\t", "\n", "\n", "\n\n", "-", "-\n", "*", "**", "`", "’", "'", "é", "e\u0301", "\u200B", "\u00A0",
		"[", "](u)", "](v)", "<b>", "</b>", "&amp;", "&", "池", "\f", "\n12\n\f", "«", "»", "\u00AD", strings.Repeat("x,", 20),
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		text := make([]string, 1+random.IntN(20))
		for i := range text {
			text[i] = pieces[random.IntN(len(pieces))]
		}
		a := strings.Join(text, "")
		for range 1 + random.IntN(3) {
			text[random.IntN(len(text))] = append(pieces, "")[random.IntN(len(pieces)+1)]
		}
		checkDiff(t, a, strings.Join(text, ""), Rules(random.IntN(3)))
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("\ta = 3\n\tb  c", "a = 5\nb c d ", uint8(Exact))
	f.Add("重试三次 é [a-\nb](c)", "重试五次", uint8(Prose))
	f.Add("", " x ", uint8(Words))
	f.Fuzz(func(t *testing.T, a, b string, rules uint8) {
		if !utf8.ValidString(a) || !utf8.ValidString(b) {
			t.Skip()
		}
		checkDiff(t, a, b, Rules(rules%3))
	})
}
