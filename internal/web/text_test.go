package web

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/diff"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// bracketed writes spans with their marks as brackets.
func bracketed(all spans) (text string) {
	for _, s := range all {
		if s.Marked {
			text += "⟦" + s.Text + "⟧"
		} else {
			text += s.Text
		}
	}
	return strings.Join(strings.Fields(text), " ")
}

func TestAnAnswerMarksWhatTheGateMatched(t *testing.T) {
	for _, c := range []struct{ recorded, excerpt, want string }{
		{"took 300 ms, then took 30", "took 30", "took 300 ms, then ⟦took 30⟧"},
		{"not ready now, but ready now", "ready now", "not ready now, but ⟦ready now⟧"},
		{"the “dock” is **shut** for a week", `"dock" is shut ... week`, "the ⟦“dock” is **shut⟧** for a ⟦week⟧"},
		{`{"id": 5, "idle": 50}`, "idle=50", `{ "id": 5, ⟦"idle": 50⟧ }`},
		{`{"a": {"n": 1}, "n": 1}`, "a.n=1", `{ "a": { ⟦"n": 1⟧ }, "n": 1 }`},
		{`{"n": 443, "ports": [8, 80, 443]}`, "80, 443]", `{ "n": 443, "ports": [ 8, ⟦80⟧, ⟦443⟧ ] }`},
		{`{"stdout": "one\ntwo\n", "stderr": "three four"}`, "two\nthree", `{ "stdout": "one ⟦two⟧ ", "stderr": "⟦three⟧ four" }`},
		{`{"tide": "low"}`, "tide", `{ ⟦"tide": ⟧"low" }`},
	} {
		b := binding{Binding: &gate.Binding{Excerpt: c.excerpt}}
		if got := bracketed(b.recorded(treeOf(c.recorded), new(result.Finder)).Spans); got != c.want {
			t.Errorf("%q in %s: got %s", c.excerpt, c.recorded, got)
		}
	}
}

func TestClippingKeepsEveryMark(t *testing.T) {
	filler := diff.Span{Text: strings.Repeat("潮 ", 5000)}
	got := bracketed(clip(spans{filler, {Text: "a", Marked: true}, filler, {Text: "b", Marked: true}, filler}, 1000))
	if !strings.Contains(got, "⟦a⟧") || !strings.Contains(got, "⟦b⟧") || len(got) > 1000 || !utf8.ValidString(got) {
		t.Errorf("got %q", got)
	}
}

func TestAChartCountsEveryAnswerOnce(t *testing.T) {
	end := time.Date(2026, 3, 4, 5, 6, 7, 8, time.UTC)
	for gap := time.Millisecond; gap < 1000*24*time.Hour; gap *= 3 {
		var all []run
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
