package anchor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

func spell(defs []Def) string {
	var parts []string
	for _, d := range defs {
		parts = append(parts, fmt.Sprintf("%s %d %d-%d", d.Name, d.Line, d.Start, d.End))
	}
	return strings.Join(parts, ", ")
}

// wantFinds checks each name against its definitions, as "name line start-end".
func wantFinds(t *testing.T, path, text string, want map[string]string) {
	t.Helper()
	o := Parse(path, text)
	for name, defs := range want {
		if got := spell(o.Find(name)); got != defs {
			t.Errorf("%s: Find(%q) = %q, want %q", path, name, got, defs)
		}
	}
}

type sample struct{ path, text, want string }

// samples reads testdata/samples.txt, where each file follows "=== path" and
// is followed by "--- defines" and every one of its definitions.
func samples(tb testing.TB) []sample {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "samples.txt"))
	if err != nil {
		tb.Fatal(err)
	}
	var all []sample
	for _, part := range strings.Split("\n"+strings.ReplaceAll(string(data), "\r\n", "\n"), "\n=== ")[1:] {
		path, rest, _ := strings.Cut(part, "\n")
		text, want, _ := strings.Cut(rest, "--- defines\n")
		all = append(all, sample{path, text, strings.TrimSpace(want)})
	}
	return all
}

// allDefs returns every definition in a code file.
func allDefs(o *Outline) []Def {
	var defs []Def
	if t, ok := o.index.(*table); ok {
		for id, s := range t.symbols {
			if s.line > 0 {
				defs = append(defs, Def{t.qualified(id), s.line, s.start, s.end})
			}
		}
	}
	slices.SortStableFunc(defs, func(a, b Def) int { return a.Line - b.Line })
	return defs
}

func TestSamples(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.path, func(t *testing.T) {
			o := Parse(s.path, s.text)
			defs := allDefs(o)
			if got := strings.ReplaceAll(spell(defs), ", ", "\n"); got != s.want {
				t.Errorf("got\n%s\nwant\n%s", got, s.want)
			}
			for _, d := range defs {
				if !slices.Contains(o.FindAll(d.Name), d) {
					t.Errorf("%s is not found by its own name", d.Name)
				}
			}
		})
	}
}

func TestSymbolSpellings(t *testing.T) {
	const text = "package web\nfunc Do() {}\nfunc (c *Client) Do() {}\nfunc (Pool[T]) Get() {}\nfunc (Client) Get() {}\n"
	wantFinds(t, "net/client.go", text, map[string]string{
		"Do":               "Do 2 2-2",
		"web.Do()":         "Do 2 2-2",
		"Client.Do":        "Client.Do 3 3-3",
		"Client::Do":       "Client.Do 3 3-3",
		"Client#Do":        "Client.Do 3 3-3",
		"(*Client).Do":     "Client.Do 3 3-3",
		"web.(*Client).Do": "Client.Do 3 3-3",
		"(*Pool[T]).Get":   "Pool.Get 4 4-4",
		"Get":              "Pool.Get 4 4-4, Client.Get 5 5-5",
		"http.Do":          "",
		"Client":           "",
		"do":               "",
		"":                 "",
	})
	if got, want := spell(Parse("a.go", text).FindAll("Do")), "Do 2 2-2, Client.Do 3 3-3"; got != want {
		t.Errorf("FindAll = %q, want %q", got, want)
	}
	wantFinds(t, "app/util.py", "def join(): pass\n", map[string]string{
		"app.util.join": "join 1 1-1",
		"os.path.join":  "",
	})
}

func TestMinorDefinitionsGiveWay(t *testing.T) {
	wantFinds(t, "a.cc", "int f();\nint g();\nint f() {}\nnamespace n { class A {\nA() {}\n}; }\n", map[string]string{
		"f":    "f 3 3-3",
		"g":    "g 2 2-2",
		"A":    "n.A 4 4-6",
		"A::A": "n.A.A 5 5-5",
	})
}

func TestKnown(t *testing.T) {
	for _, tt := range []struct {
		path, text string
		want       bool
	}{
		{"notes.txt", "def f(): pass", false},
		{"tool", "#!/usr/bin/env python3\n", true},
		{"README.MD", "", true},
	} {
		if got := Parse(tt.path, tt.text).Known(); got != tt.want {
			t.Errorf("Known for %s = %v, want %v", tt.path, got, tt.want)
		}
	}
}

func extensions() []string {
	return strings.Fields("md go c java cs dart ts rs kt scala swift php py rb lua sh yml")
}

func TestDeepNesting(t *testing.T) {
	for _, ext := range extensions() {
		for _, unit := range []string{"class a {", "`${", `"$(`, "function f(){"} {
			if defs := Parse("a."+ext, "<?php "+strings.Repeat(unit, 5000)).Find("a"); len(defs) > maxDepth {
				t.Errorf("%s: %d nested definitions", ext, len(defs))
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(markdownSample)
	for _, s := range samples(f) {
		f.Add(s.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		lines := lines.NewTable(text).Count()
		for _, ext := range extensions() {
			o := Parse("a."+ext, text)
			defs := append(allDefs(o), o.Find(text[:min(len(text), 8)])...)
			if d, ok := o.index.(*document); ok {
				defs = d.sections
			}
			for _, d := range defs {
				if d.Start < 1 || d.Start > d.Line || d.Line > d.End || d.End > lines {
					t.Errorf("%s: %+v is out of order, or outside %d lines", ext, d, lines)
				}
			}
		}
	})
}
