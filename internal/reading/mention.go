package reading

import (
	"iter"
	"strings"
)

// A Wording tells one mention of a name from the others, through the versions of a document.
// It is the text of a code span, with the words on one side of it. Punctuation and the ends
// of lines are left out, so that filling or restyling a paragraph changes nothing.
type Wording struct{ Before, Span, After string }

// Wordings returns those of the name in its document, one for each side. A version that has
// either has this mention.
func (n *Name) Wordings(document string) [2]Wording { return wordingsAt(document, n.Span, n.At) }

// WordingsIn yields those of every code span in text that is wanted. It needs no parser,
// because it tries what stands between each tick and the next.
func WordingsIn(text string, wanted func(span string) bool) iter.Seq[Wording] {
	return func(yield func(Wording) bool) {
		open := -1
		for tick := range occurrences(text, "`") {
			span := strings.Trim(text[open+1:tick], " \n")
			if open >= 0 && wanted(span) {
				both := wordingsAt(text, span, extent{From: open, To: tick + 1})
				if !yield(both[0]) || !yield(both[1]) {
					return
				}
			}
			open = tick
		}
	}
}

func wordingsAt(text, span string, at extent) [2]Wording {
	const count, near = 2, 80
	before := wordsOf(text[max(0, at.From-near):at.From])
	after := wordsOf(text[at.To:min(len(text), at.To+near)])
	// The marks keep a side with no words from fitting the other side.
	return [2]Wording{
		{Before: "^" + strings.Join(before[max(0, len(before)-count):], " "), Span: span},
		{Span: span, After: strings.Join(after[:min(len(after), count)], " ") + "$"},
	}
}
