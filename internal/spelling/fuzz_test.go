package spelling

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// readers read a text from its second byte, as they would after an opening mark.
var readers = map[string]func(text string) (Ref, bool){
	"Whole":   func(text string) (Ref, bool) { return Whole(text, Extent{1, len(text)}), true },
	"Target":  func(text string) (Ref, bool) { return Target(text, Extent{1, len(text)}) },
	"Fence":   func(text string) (Ref, bool) { return Fence(text, Extent{1, len(text)}) },
	"Markup":  func(text string) (Ref, bool) { return Markup(text, 1) },
	"LinesOf": func(text string) (Ref, bool) { return LinesOf(text, 1) },
	"Around": func(text string) (Ref, bool) {
		if n := strings.IndexAny(text[1:], ":# "); n > 0 {
			return Around(text, 1, 1+n, true)
		}
		return Ref{}, false
	},
}

// Each part of a reference is where it says it is, and one that is renumbered
// reads back as the same file at the new lines. No password is kept.
func FuzzRef(f *testing.F) {
	for _, seed := range []string{
		"a.go:12", "a.go:10–20,82-88", "a.rs:96:3-125:9", "a.js#L10C3", "a.py:symbol:73", `C:\repo\a.rs:12`, "a.go (lines 3 to 9)",
		"a.go L215-235 @ e5145ff", "guide.md#4.1", "?a", "lines 3-9 of `a.go`", "12:15:app/[id]/page.tsx", "../a%20b.md#L1-L5",
		"【F:a.md†L5-L14】", `<ref_snippet file="a" lines="38-78" />`, ":codex-file-citation{path=a line_range_start=1 line_range_end=2}",
		"https://u:p@github.com/o/r/blob/3f2a9c1/a.go#L1-L2", "https://gitlab.com/g/o/r/-/blob/main/a#L1-2",
		"https://bitbucket.org/o/r/src/main/a#lines-22:27,30", "https://git.sr.ht/~o/r/tree/v1/item/a#L3", "https://g.example/r/+/3f2a9c1/a#7",
		"https://sourcegraph.com/github.com/o/r@v1/-/blob/a#L1", "https://dev.azure.com/o/_git/r?path=/a&version=GC3f2a9c1&line=1&lineEnd=2",
	} {
		f.Add(seed, uint8(7))
	}
	f.Fuzz(func(t *testing.T, spelled string, shift uint8) {
		if spelled == "" || len(spelled) > maxPath || !utf8.ValidString(spelled) {
			t.Skip()
		}
		if address := "https://u:hunter2@a.example" + spelled; !strings.Contains(spelled, "hunter2") {
			if ref, _ := Target(address, Extent{0, len(address)}); strings.Contains(ref.Remote.Origin, "hunter2") {
				t.Fatalf("%q keeps its password in %q", address, ref.Remote.Origin)
			}
		}
		text := "`" + spelled
		for name, read := range readers {
			ref, ok := read(text)
			if !ok {
				continue
			}
			for _, e := range append(ref.Numbers(), ref.PathAt) {
				if e != (Extent{}) && (e.From < ref.At.From || e.From > e.To || e.To > ref.At.To || e.To > len(text)) {
					t.Fatalf("%s(%q): %v lies outside %v", name, spelled, e, ref.At)
				}
			}
			if moved, want, ok := shifted(text, ref, int(shift)); ok {
				if back, _ := read(moved); back.Path != ref.Path || back.Version != ref.Version || !slices.Equal(back.Spans(), want) {
					t.Fatalf("%s(%q) is renumbered to %q, which reads as %s %v", name, spelled, moved[1:], back.Path, back.Spans())
				}
			}
		}
	})
}

// shifted moves every range of ref down, as --fix would.
func shifted(text string, ref Ref, by int) (moved string, spans []lines.Span, ok bool) {
	var all []textfile.Edit
	for i, span := range ref.Spans() {
		to := lines.Span{Start: span.Start + by, End: span.End + by}
		edits, ok := ref.Renumber(i, to)
		if !ok || !span.Fits(1<<20) {
			return "", nil, false
		}
		all, spans = append(all, edits...), append(spans, to)
	}
	return textfile.Apply(text, textfile.Sorted(all)), spans, len(spans) > 0
}
