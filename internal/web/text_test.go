package web

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/quote"
)

func joined(all spans) (text string) {
	for _, s := range all {
		text += s.Text
	}
	return text
}

// Marks must add nothing to a text and take nothing away, and a cut must not
// split a character.
func FuzzMarks(f *testing.F) {
	f.Add("\ta = 3\n\tb  c", "a = 5\nb c d ", uint8(7))
	f.Add("重试三次 é", "重试五次", uint8(4))
	f.Add("", " x ", uint8(0))
	f.Fuzz(func(t *testing.T, a, b string, most uint8) {
		if !utf8.ValidString(a) || !utf8.ValidString(b) {
			t.Skip()
		}
		words, _ := quote.Diff(a, b)
		for _, marked := range []spans{markWords(a, words, func(w quote.Word) bool { return w.Differs }), highlight(a, b, quote.Match{})} {
			if joined(marked) != a {
				t.Fatalf("%q became %q", a, joined(marked))
			}
			cut := joined(clip(marked, int(most)))
			if !utf8.ValidString(cut) || len(cut) > int(most)+12 || !strings.Contains(a, strings.Trim(cut, "… ")) {
				t.Fatalf("%q was cut to %q", a, cut)
			}
		}
	})
}

func TestAChartCountsEveryAnswerOnce(t *testing.T) {
	end := time.Date(2026, 3, 4, 5, 6, 7, 8, time.UTC)
	for gap := time.Millisecond; gap < 1000*24*time.Hour; gap *= 3 {
		var all runs
		for i := range 30 {
			all = append(all, run{&gate.Evaluation{Time: end.Add(-time.Duration(i) * gap / 2), Verdict: verdicts()[i%3]}})
		}
		c, total := newChart(all, nil), 0.0
		for _, b := range c.Bars {
			for _, p := range b.Parts {
				total += p.Height * float64(c.Peak) / 100
			}
		}
		if total < 29.99 || total > 30.01 || c.From.After(all[29].Time) || !c.To.After(end) {
			t.Errorf("with a gap of %s, it shows %.2f from %s to %s", gap, total, c.From, c.To)
		}
	}
}
