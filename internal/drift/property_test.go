package drift

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// check runs a property with a fixed seed, unless -rapid.seed gives another.
func check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// drawFile returns functions with distinct names and bodies that are much alike, and a span of them.
func drawFile(t *rapid.T) ([]string, Span) {
	statement := rapid.SampledFrom([]string{
		"\tlock.Acquire()", "\tretries = 2", "\tretries = 3", "\tsend(buffer, \"a b\")", "\treturn nil", "\t// keep the order",
	})
	var lines []string
	for i := range rapid.IntRange(1, 6).Draw(t, "functions") {
		lines = append(lines, fmt.Sprintf("func stage%d() {", i))
		lines = append(lines, rapid.SliceOfN(statement, 1, 6).Draw(t, "body")...)
		lines = append(lines, "}")
	}
	start := rapid.IntRange(1, len(lines)).Draw(t, "start")
	return lines, Span{start, rapid.IntRange(start, min(start+5, len(lines))).Draw(t, "end")}
}

func trackLines(old, now []string, span Span) Result {
	return new(Tracker).Track(File{"a.go", strings.Join(old, "\n")}, span, &memTree{now: files{"a.go": strings.Join(now, "\n")}})
}

func TestEditedSpanNeverPasses(t *testing.T) {
	check(t, func(t *rapid.T) {
		old, span := drawFile(t)
		now, i := slices.Clone(old), rapid.IntRange(span.Start, span.End).Draw(t, "line")-1
		at := rapid.IntRange(0, len(now[i])).Draw(t, "column")
		now[i] = now[i][:at] + rapid.SampledFrom([]string{"x", "0", "-", "?"}).Draw(t, "text") + now[i][at:]
		if got := trackLines(old, now, span); got.Status == Current || got.Status == Moved {
			t.Fatalf("got %v for %v of\n%s", got, span, strings.Join(now, "\n"))
		}
	})
}

func TestInsertedLinesMoveSpan(t *testing.T) {
	check(t, func(t *rapid.T) {
		old, span := drawFile(t)
		added := rapid.SliceOfN(rapid.SampledFrom([]string{"", "// note", "trace(1)"}), 1, 20).Draw(t, "added")
		now := slices.Insert(slices.Clone(old), rapid.IntRange(0, span.Start-1).Draw(t, "at"), added...)
		want := Result{Moved, "a.go", Span{span.Start + len(added), span.End + len(added)}}
		if got := trackLines(old, now, span); got != want {
			t.Fatalf("got %v, want %v, in\n%s", got, want, strings.Join(now, "\n"))
		}
	})
}

func FuzzTrack(f *testing.F) {
	paths := []string{"a.go", "a.py", "a.yml", "a.md", "a.sh", "a.js", "a.c", "a.php", "Makefile", "a"}
	for i := range paths {
		f.Add(head+dial+level, level+flush+dial, 5, 3, uint8(i), i%2 == 0)
		f.Add("a:\n  - b: '''c\n# d\n\t<<E \\\n", "/* e\n * f */ `g\n> ```\n", 1, 2, uint8(i), false)
	}
	f.Fuzz(func(t *testing.T, old, now string, start, length int, kind uint8, rename bool) {
		path, span := paths[int(kind)%len(paths)], Span{start, start + length}
		to := path
		if rename {
			to = "dir/" + path
		}
		tree := &memTree{now: files{to: now}}
		results := []Result{new(Tracker).Track(File{path, old}, span, tree)}
		if span.Start < 1 || span.End < span.Start || span.End > len(newDoc(path, old).lines) {
			return
		}
		excerpt := excerptOf(old, span)
		for _, r := range append(results, Find(excerpt, span, path, tree)) {
			if r.Status == Missing || r.Status == Unknown {
				if r != (Result{Status: r.Status}) {
					t.Fatalf("%v has a place", r)
				}
				continue
			}
			if r.Path != to || r.Span.Start < 1 || r.Span.End < r.Span.Start || r.Span.End > len(newDoc(path, now).lines) {
				t.Fatalf("%v is not in the file", r)
			}
			was, is := letters(nil, excerpt), letters(nil, excerptOf(now, r.Span))
			if r.Status != Changed && !strings.Contains(string(is), string(was)) {
				t.Fatalf("%v vouches for other text", r)
			}
		}
		if same(path, old, now) && !slices.Equal(letters(nil, old), letters(nil, now)) {
			t.Fatal("Same vouches for other text")
		}
	})
}

func TestSkippingPlainCodeLeavesTheStateThatItsTokensWould(t *testing.T) {
	part := rapid.SampledFrom([]string{
		" ", "  ", "\t", "a", "R", "r", "@", ":", "=", ",", "(", ")", "[", "]", "{", "}", "[[", "]]", `"`, "'", "`", `"""`, "''",
		"/", "//", "/*", "*/", "#", "--", ";", "%", "\\", "<<EOF", "EOF", "<b>", "- ", " |", "\n", "\n", "\n",
	})
	check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(part, 1, 60).Draw(t, "text"), "")
		for _, name := range strings.Fields("a.go a.py a.rs a.cpp a.cs a.tsx a.sh a.lua a.sql a.yml a.nix a.erl a.clj a.rb Makefile") {
			syntax := syntaxOf(name)
			skipping, keeping := lexer{syntax: &syntax}, lexer{syntax: &syntax, keep: true}
			for line := range strings.SplitSeq(text, "\n") {
				skipping.scan(line)
				keeping.scan(line)
				if skipping.state != keeping.state {
					t.Fatalf("%s: after %q the state is %+v, and with tokens %+v", name, line, skipping.state, keeping.state)
				}
			}
		}
	})
}
