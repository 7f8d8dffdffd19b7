package cite

import "testing"

// Whatever a file holds, the stored surroundings of a line lead back to it.
func FuzzSurroundings(f *testing.F) {
	f.Add("a\nb\na\n", 3)
	f.Add("}\n}\n\n}\n}", 2)
	f.Add("a/b,c/d/1/2", 1)
	f.Fuzz(func(t *testing.T, text string, line int) {
		if s, ok := parseSurroundings(text); ok {
			r := rowsOf(text)
			s.best(r, s.copies(r), line)
		}
		passages, err := NewText("a.go", text, Code).Select(t.Context(), Selector{Lines: []Span{{line, line}}})
		if err != nil || surroundingsOf(passages[0]) == "" {
			return
		}
		s, ok := parseSurroundings(surroundingsOf(passages[0]))
		r := rowsOf(text)
		if at, score := s.best(r, s.copies(r), line); !ok || r.lines[at] != line || score != s.full() || s.usurped(passages[0]) {
			t.Errorf("line %d of %q is found at %d, with %d of %d neighbours", line, text, r.lines[at], score, s.full())
		}
	})
}
