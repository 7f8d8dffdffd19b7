package history

import (
	"slices"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/reading"
)

func TestCarry(t *testing.T) {
	marks := func(text string) []reading.Mark { return reading.Marks(text, reading.Extract("", text)) }
	for _, c := range []struct {
		name, older, newer string
		want               []int
	}{
		{"sentence edited", "See a.go:1.", "All of it is in `a.go:1`, they say.", []int{0}},
		{"made a link", "See a.go:1.", "See [it](a.go#L1).", []int{0}},
		{"renumbered", "See a.go:1.", "See a.go:2.", []int{none}},
		{"reordered", "- a.go:1\n- a.go:2", "- a.go:2\n- a.go:1", []int{1, 0}},
		{"renumbered onto a neighbour", "- a.go:1\n- a.go:2", "- a.go:2\n- a.go:3", []int{none, none}},
		{"and reworded too", "The pump starts at a.go:1\n\nA valve shuts, a.go:2", "The pump starts up at a.go:2\n\nA valve shuts tight, a.go:3", []int{none, none}},
		{"list shifted", "- a.go:1\n- b.go:2", "- b.go:2\n- c.go:3", []int{1, none}},
		{"written again above", "Old words a.go:1", "New claim a.go:1\n\nOld words a.go:1", []int{none, 0}},
		{"accepted", "a.go:1", "a.go:1<!-- sayswho:ok 12ab34cd -->", []int{none}},
		{"quote rewrapped", "> a b\n> --- `a.go`", "> a\n> b\n> --- `a.go`", []int{0}},
		{"quote altered", "> a b\n> --- `a.go`", "> a c\n> --- `a.go`", []int{none}},
	} {
		if got := carry(marks(c.newer), marks(c.older)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
