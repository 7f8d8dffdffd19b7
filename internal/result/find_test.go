package result

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

func TestAStringIsPassedOverOnlyIfItCannotMatch(t *testing.T) {
	pieces := []string{
		"ab", "ab", "cd", "cd", "abcd", "7", " ", " ", " ", "-", "- ", "-\n", "_", "__", "*", "`", "[", "]", "(", ")", "](x)", "![", "<b>", "&#97;", "...", "[...]",
		`"`, "'", ".", ",", "#", "1. ", "> ", "|", "^", "[^1]", "{", "}", "$", "=", ":", "//", "\u00ad",
	}
	random := rand.New(rand.NewPCG(1, 2))
	soup := func(most int) (text string) {
		for range 1 + random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	passedOver := 0
	for range 200_000 {
		text, excerpt := soup(7), soup(4)
		if !lacks(text, plainWords(excerpt)) {
			continue
		}
		if passedOver++; new(Finder).occurrence(Plain(text), asIs, excerpt) != nil {
			t.Errorf("%q is in %q", excerpt, text)
		}
	}
	if passedOver == 0 {
		t.Error("no string was passed over")
	}
}

func TestMissesDoNotNormaliseALongTextAgain(t *testing.T) {
	var log strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&log, "worker %d finished job %d\n", i%97, i)
	}
	const excerpt = "worker 12 abandoned job 15047"
	for _, root := range []*Node{Plain(log.String()), {Kind: Array, Children: []*Node{Plain(log.String())}}} {
		var finder Finder
		miss := func() (allocated uint64) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			if _, actual, _ := finder.Nearest(root, excerpt); actual != "worker 12 finished job 15047" || finder.Find(root, excerpt) != nil || finder.Near(root, excerpt) != nil {
				t.Fatalf("it was found, or the nearest text is %q", actual)
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		miss()
		if again := miss(); again > uint64(log.Len()) {
			t.Errorf("a second miss in %d bytes allocates %d", log.Len(), again)
		}
	}
}
