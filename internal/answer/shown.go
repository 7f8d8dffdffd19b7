package answer

import (
	"slices"

	"github.com/sayswho-dev/sayswho/internal/reading"
)

// Shown lists the blocks that the prose presents as they are, with no source. One that is
// led into as an example, a proposal or a thing to expect is left out.
func (a *Answer) Shown() []reading.Passage {
	const supposing list = "like such sample format e.g something illustration instead change replace update add use set " +
		"becomes propose proposed suggest suggested roughly approximately combined total totals"
	page := a.Prose
	return slices.DeleteFunc(slices.Clone(page.Displays), func(block reading.Passage) bool {
		sentences := page.Sentences(page.ParagraphAt(block.Start))
		if len(sentences) == 0 {
			return false
		}
		lead := sentences[len(sentences)-1].Text
		words := wordsOf(lead)
		return unreal.HasAny(words) || elsewhere.HasAny(words) || supposing.HasAny(words)
	})
}
