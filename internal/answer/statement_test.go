package answer

import (
	"strings"
	"testing"
)

func FuzzStatements(f *testing.F) {
	f.Add("**Done.** All 1,200 tests pass (`go test`), lint: 0 issues.\n\n| Commit |\n|-|\n| 4be19d0 |\n\n```\n1 ok\n```")
	f.Add("No type errors; it compiles — pushed to “main”. Opened PR #7.")
	f.Add("Checks passed:\n\n```\n$ go test\n```\n\nBefore: on failure, 92% für 失败 — want more?")
	f.Fuzz(func(t *testing.T, text string) {
		a, err := Read(Lines(text), func(string) bool { return false })
		if err != nil {
			return
		}
		a.Shown()
		for _, s := range a.Sentences() {
			if s.Claim == InProse && !strings.Contains(a.Prose.Text[s.Start:], s.Text) {
				t.Errorf("%q is not at %d", s.Text, s.Start)
			}
			for _, statement := range s.Statements() {
				if len(statement.Kind.Each()) != 1 {
					t.Errorf("%q has the kinds %v", s.Text, statement.Kind)
				}
			}
			s.IDs()
			s.Admits()
		}
	})
}
