package quote

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

var vocabulary = strings.Fields(`the a sender pump retries well-kept it's can’t “quoted” café naïve ﬂat
	**bold** _it_ ` + "`code`" + ` [link](u) <b>x</b> &amp; rows[2] 30 0.5 -7 1,000 10² 09:15 - — and, end. (so) 连接池 f(x) a_b 2*3*4`)

// sample makes a text in which every third word is unique.
func sample(r *rand.Rand) []string {
	words := make([]string, 20+r.IntN(900))
	for i := range words {
		if words[i] = vocabulary[r.IntN(len(vocabulary))]; i%3 == 0 {
			words[i] = fmt.Sprintf("w%dx", i)
		}
	}
	return words
}

// wrap joins words with random whitespace, and returns the line of each.
func wrap(r *rand.Rand, words []string) (text string, lineOf []int) {
	var b strings.Builder
	line := 1
	for _, w := range words {
		gap := []string{" ", " ", " ", "  ", "\t", "\n", "\n    ", " \n\n"}[r.IntN(8)]
		b.WriteString(w + gap)
		lineOf = append(lineOf, line)
		line += strings.Count(gap, "\n")
	}
	return b.String(), lineOf
}

func TestTrueSpansAreFoundAndAlteredOnesAreNot(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		words := sample(r)
		text, lineOf := wrap(r, words)
		source := New(text, []Syntax{Code, Verbatim, Text, Output, Markdown, HTML}[r.IntN(6)])
		for range 20 { // enough to use both the scan and the index
			from := r.IntN(len(words) - 3)
			to := from + 3 + r.IntN(min(40, len(words)-from-2))
			quote, _ := wrap(r, words[from:to])
			want := lines.Span{Start: lineOf[from], End: lineOf[to-1]}
			if got := source.Find(quote, nil); len(got.Matches) != 1 || got.Matches[0].Lines != want || got.Matches[0].Folds != 0 {
				t.Fatalf("%q: got %+v, want lines %v\nsource: %q", quote, got, want, text)
			}
			if got := source.Find(quote, []lines.Span{want}); len(got.Matches) != 1 {
				t.Fatalf("%q is not within its own lines %v", quote, want)
			}

			altered := slices.Clone(words[from:to])
			at := r.IntN(len(altered))
			altered[at] = alter(r, altered[at])
			quote, _ = wrap(r, altered)
			if got := source.Find(quote, nil); len(got.Matches) != 0 {
				t.Fatalf("altered quote %q matches %+v\nsource: %q", quote, got, text)
			}
		}
	}
}

// alter changes a digit, drops one, or swaps the word for another.
func alter(r *rand.Rand, word string) string {
	i := strings.LastIndexAny(word, "0123456789")
	switch {
	case i < 0:
		return "other"
	case r.IntN(2) == 0 && i > 0 && word[i-1] != '-' && word[i-1] != '*':
		return word[:i] + word[i+1:]
	}
	return word[:i] + string(rune('0'+(int(word[i]-'0')+1+r.IntN(9))%10)) + word[i+1:]
}

func FuzzFind(f *testing.F) {
	f.Add("keep it **dry**\n\n[Page 1]\n\fHead\n\nwell-\nkept &amp; <b>x</b>", "it dry ... well-kept", uint8(Markdown))
	f.Add("连接 池 e\u0301 ﬂat", "“连接池 é,”", uint8(Text))
	f.Add("f() {\n\t// no\n}", "f() {\n// ...\n}", uint8(Code))
	f.Add("~~a~~ <del>b</del> [c][d] <a href=e>f</a>\n\n[d]: g", "[c](g) ... [f](../e)", uint8(Markdown))
	f.Add("in <=1\u202F000 ms\n>2 不可用", "000 ms ... 可用", uint8(Text))
	digits := func(s string) string {
		return strings.Map(func(r rune) rune {
			if '0' <= r && r <= '9' {
				return r
			}
			return -1
		}, s)
	}
	f.Fuzz(func(t *testing.T, text, quote string, syntax uint8) {
		if !utf8.ValidString(text) || !utf8.ValidString(quote) {
			t.Skip()
		}
		s := New(text, Syntax(syntax%uint8(HTML+1)))
		for _, m := range s.Find(quote, nil).Matches {
			if !m.Lines.Fits(s.Lines.Count()) {
				t.Fatalf("match at %v of %d lines", m.Lines, s.Lines.Count())
			}
			if found := s.Lines.Text(m.Lines); !s.syntax.folds() && len(s.pieces(quote)) == 1 &&
				!strings.Contains(digits(found), digits(s.pieces(quote)[0])) {
				t.Fatalf("%q matched %q", quote, found)
			}
		}
		if near, ok := s.Nearest(quote, nil); ok {
			if !near.Lines.Fits(s.Lines.Count()) || !strings.Contains(text, near.Text) {
				t.Fatalf("nearest %+v is not in the source", near)
			}
		}
		const linked = "\n\nqq [label](a.md) qq"
		if !strings.Contains(text, "q") && len(New(text+linked, s.syntax).Find("qq [label](b.md) qq", nil).Matches) > 0 {
			t.Fatalf("a link with another target matches after %q", text)
		}
		if strings.TrimSpace(text) != "" && !s.syntax.folds() && len(s.Find(text, nil).Matches) != 1 {
			t.Fatalf("%q is not found in itself", text)
		}
	})
}
