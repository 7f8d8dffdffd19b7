package reading

import (
	"slices"
	"strings"
	"testing"
)

var currentNames = []struct{ file, text, want string }{
	{"a.md", "Call `a_b()`, in `a.go`.", "a_b a.go"},
	{"a.md", "`a_b` was here. Now it is `c_d`.", "c_d"},
	{"a.md", "Use `a_b`, not `c_d`.", "a_b"},
	{"a.md", "Add a suffix (e.g. `a_b` or `c/d.go`).", "c/d.go"},
	{"a.md", "- [x] Write `a_b`\n- [ ] Write `c_d`\n- 2026-03-01: check `e_f`", "c_d"},
	{"a.md", "## Removed\n\n`a_b`\n\n### More\n\n`c_d`\n\n## Kept\n\n`e_f`", "e_f"},
	{"a.md", "These are deprecated:\n\n- `a_b`\n\nThis is `c_d`.", "c_d"},
	{"a.md", "| Name | Note |\n|---|---|\n| `a_b` | renamed |\n| `c_d` | fast |", "c_d"},
	{"a.md", "    `a_b`\n\n<!-- `c_d` -->\n\n> `e_f`\n> --- `a.go`\n\n\\`g_h`", ""},
	{"a.md", "<!-- sayswho:ignore-file -->\n\n`a_b`", ""},
	{"a.md", "`a_b` `c_d` <!-- sayswho:ignore -->\n`e_f`", "e_f"},
	{"a.rst", "Set ``A_B``, as :func:`c_d` does::\n\n    `e_f`\n", "A_B"},
	{"a.adoc", "Set `A_B`.\n\n----\n`c_d`\n----\n", "A_B"},
	{"a.go", "// Call `a_b`.", ""},
}

func TestCurrentNames(t *testing.T) {
	for _, c := range currentNames {
		var words []string
		for _, n := range Names(c.file, c.text) {
			if n.IsCurrent() && !n.Ignored {
				words = append(words, n.Word)
			}
		}
		if got := strings.Join(words, " "); got != c.want {
			t.Errorf("%q has the names %q, want %q", c.text, got, c.want)
		}
	}
}

func TestAMentionOutlivesAnEditOnOneSide(t *testing.T) {
	const now = "First call `a_b` and then wait."
	mine := Names("a.md", now)[0].Wordings(now)
	for older, want := range map[string]bool{
		"First\ncall: `a_b`, at once.":  true,
		"Run ``a_b`` -- and then stop.": true,
		"We dropped `a_b` at last.":     false,
		"First call `a_c` and then":     false,
	} {
		found := slices.Collect(WordingsIn(older, func(span string) bool { return span == "a_b" }))
		if got := slices.Contains(found, mine[0]) || slices.Contains(found, mine[1]); got != want {
			t.Errorf("%q has the mention: %t, want %t", older, got, want)
		}
	}
}

func FuzzNames(f *testing.F) {
	for _, c := range currentNames {
		f.Add(c.file, c.text)
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		for _, n := range Names(file, text) {
			n.IsCurrent()
			n.Wordings(text)
			if got := n.WordAt.In(text); got != n.Word || n.Line != 1+strings.Count(text[:n.At.From], "\n") {
				t.Errorf("%q is said to be on line %d, where %q is", n.Word, n.Line, got)
			}
		}
	})
}
