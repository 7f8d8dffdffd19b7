package reading

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzMarkers(f *testing.F) {
	f.Add("It says \"a b c\" [1][2], and [3] says “d e f”.\n\nSources:\n1. faq\n[2]: https://a.example/b")
	f.Add("According to [1-3]:\n\n> a b\n\n> c 【2】\n> — ([faq](https://a.example/b))\n\nx[1] = [0, 1] [^2]")
	isName := func(name string) bool { return name == "faq" || name != "" && strings.Trim(name, "0123456789") == "" }
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		page := ReadPage(text, Context{IsTool: func(string) bool { return false }})
		last := 0
		for _, m := range page.Markers(isName) {
			if m.Start < last || m.Start >= len(page.Text) || len(m.Names) == 0 || !strings.Contains(page.Text, m.Claim) {
				t.Fatalf("misplaced: %+v", m)
			}
			last = m.Start
		}
		if page.Text != "" {
			page.QuotationsAt(len(page.Text)/2, len(page.Text))
		}
	})
}
