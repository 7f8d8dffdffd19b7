package result

import (
	"math/rand/v2"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/quote"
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
		if passedOver++; occurrence(nil, quote.New(text, quote.Text), text, excerpt) != nil {
			t.Errorf("%q is in %q", excerpt, text)
		}
	}
	if passedOver == 0 {
		t.Error("no string was passed over")
	}
}
