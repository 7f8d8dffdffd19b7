package history

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestALandmarkLeadsWhereParsingDoes(t *testing.T) {
	forms := []string{"- `a.go:%d`", "Retry is at `a.go:%d`.", "It waits in `a.go:%d` and `b.go:2`.", "- line %d: opens", "## `a%d.go`", "```%d"}
	random := rand.New(rand.NewPCG(1, 1))
	line := func() string { return fmt.Sprintf(forms[random.IntN(len(forms))], 10+2*random.IntN(3)) }
	version := func(lines []string) *thread {
		text := strings.Join(lines, "\n\n")
		return &thread{path: "d.md", text: func() (string, error) { return text, nil }}
	}
	confirmed := 0
	for range 3000 {
		now := []string{line(), line(), line()}
		at := random.IntN(len(now))
		was := slices.Replace(slices.Clone(now), at, at+random.IntN(2), line())
		newer, older := version(now), version(was)
		_ = newer.load()
		indexOf := map[*Baseline]int{}
		for i, m := range newer.marks {
			c := claim{index: i, baseline: new(Baseline), landmark: landmarkOf(m)}
			newer.claims = append(newer.claims, c)
			indexOf[c.baseline] = i
		}
		text, _ := older.text()
		handOverByLandmark(newer, older, text)
		older.parse(text)
		want := carry(newer.marks, older.marks)
		for _, c := range older.claims {
			if c.index != want[indexOf[c.baseline]] {
				t.Fatalf("from %q to %q, citation %d goes to %d, and by parsing to %d", now, was, indexOf[c.baseline], c.index, want[indexOf[c.baseline]])
			}
			if c.index != none {
				confirmed++
			}
		}
	}
	if confirmed < 1000 {
		t.Errorf("only %d citations went by their landmarks", confirmed)
	}
}
