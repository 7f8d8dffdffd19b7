package gutter

import (
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	for _, c := range []struct {
		prefix, content, path string
		kind                  Kind
		number                int
	}{
		{"    12\t", "\tx := 1", "", Numbered, 12},
		{"  12→", "x", "", Numbered, 12},
		{"L12:", " x", "", Numbered, 12},
		{"12 | ", "x", "", Numbered, 12},
		{"00012| ", "x", "", Numbered, 12},
		{"13-", "x", "", Numbered, 13},
		{"src/a-1-b.go:12:", "x", "src/a-1-b.go", Grep, 12},
		{"a.go-13-", "key: 1", "a.go", Grep, 13},
		{`C:\src\a.go:7:`, "x", `C:\src\a.go`, Grep, 7},
		{"Makefile:3:", "all:", "Makefile", Grep, 3},
		{"^1a2b3c4 (Ann Lee 2024-01-02 10:00:00 +0000  12) ", "f(x)", "", Blame, 12},
		{"1a2b3c4d old.go (Ann 2024-01-02 9) ", "x", "old.go", Blame, 9},
		{"1a2b3c4d 9) ", "x", "", Blame, 9},
		{"", "12:30:45 started", "", None, 0},
		{"", "2024-01-15T10:30:45Z started", "", None, 0},
		{"", "10.0.0.1:8080: refused", "", None, 0},
		{"", "1a2b3c4d Mend the pool (part 2)", "", None, 0},
		{"", "      3 apples", "", None, 0},
		{"", "db.password: x", "", None, 0},
		{"", "- item", "", None, 0},
	} {
		p := Of(c.prefix + c.content)
		if p.Kind != c.kind || p.Len != len(c.prefix) || p.Path != c.path || p.Number != c.number {
			t.Errorf("Of(%q) = %+v", c.prefix+c.content, p)
		}
	}
}

func TestStrip(t *testing.T) {
	for text, want := range map[string]string{
		"     7\ta\n    40\tb\n":             "a\nb\n",
		"7\ta\r\n8\r\n9\tb\r\n":              "a\r\n\r\nb\r\n",
		"$ cat -n f\n1\ta\n2\tb\ndone":       "$ cat -n f\na\nb\ndone",
		"12:2024-05-01 10:00:00 up\n":        "2024-05-01 10:00:00 up\n",
		"3:a\n4-b\n--\n90:c":                 "a\nb\n--\nc",
		"p.py-1-a\np.py:2:b\nq.py:9:c":       "a\nb\nc",
		"d.yaml:env:\nd.yaml-  a: 1\n":       "env:\n  a: 1\n",
		"   |\n11 | a\n12 | b":               "   |\na\nb",
		"@@ -1 +1 @@\n a\n-b\n+c\nend\n- d":  "@@ -1 +1 @@\na\nb\nc\nend\n- d",
		"@@ -1 +1 @@\n-a\n--- x\n+++ y\n":    "@@ -1 +1 @@\na\n--- x\n+++ y\n",
		"@@@ -1 -1 +1 @@@\n  a\n +b\n++c\n":  "@@@ -1 -1 +1 @@@\na\nb\nc\n",
		"@@ -1 +1 @@\n-a\n\\ No newline\n+b": "@@ -1 +1 @@\na\n\\ No newline\nb",
	} {
		if got, ok := Strip(text); got != want || !ok {
			t.Errorf("Strip(%q) = %q, %v", text, got, ok)
		}
	}
}

func TestContentIsNoGutter(t *testing.T) {
	for _, text := range []string{
		"120\t./logs\n8\t./src\n",
		"4\t./a\n8\t./b\n120\t./c\n",
		"120\t./logs\n",
		"      1 a\n      2 b\n",
		"id\tname\n1\tann\n2\tbob\n",
		" id | name\n----+-----\n  1 | ann\n  2 | bob\n",
		"1\n2\n3\n",
		"404: Not Found\n",
		"16:9 screens\n",
		"80:8080\n81:8081\n",
		"09:15 up\n10:20 down\n",
		"- a\n+ b\n",
		"app.io/name: web\napp.io/part: shop\n",
		"web-1-abc Running\nweb-2-abc Running\n",
	} {
		if got, ok := Strip(text); ok {
			t.Errorf("Strip(%q) = %q", text, got)
		}
	}
}

func FuzzLines(f *testing.F) {
	f.Add("@@@\n+\n1\ta\r\n2\nx.go:1:\nx.go-\n--\n1a2b3c4d 9)")
	f.Fuzz(func(t *testing.T, text string) {
		next := 0
		for line := range Lines(text) {
			if line.Start != next || line.Start+line.Len > line.End {
				t.Fatalf("%+v follows offset %d", line, next)
			}
			rest, _, _ := strings.Cut(text[line.Start:], "\n")
			next += len(rest) + 1
		}
		if next < len(text) {
			t.Fatalf("the lines end at %d of %d", next, len(text))
		}
	})
}

func TestGuesses(t *testing.T) {
	for line, want := range map[string]string{
		"3:a: b": "a: b", "> a": "a", "web-1  |   a": "  a", "[pod/web/app] a": "a",
		"2026-03-01T12:00:00Z  a": " a", "build\ttest\t2026-03-01T12:00:00.1Z a": "a",
		"- a": "- a", "| a | b |": "| a | b |", "a b": "a b",
	} {
		for guessed := range Guesses(line) {
			if got := line[guessed.Len:]; got != want {
				t.Errorf("%q has the content %q, want %q", line, got, want)
			}
		}
	}
}
