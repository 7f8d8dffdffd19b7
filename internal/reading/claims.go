package reading

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A Mention is the id of a ledger's claim or evidence in a document.
type Mention struct {
	// ID is as written, as in CLM-0007 or evd-7.
	ID           string
	At           spelling.Extent
	Line, Column int
	Ignored      bool
}

// OfClaim reports whether m names a claim, and not evidence.
func (m Mention) OfClaim() bool { return strings.EqualFold(m.ID[:len("CLM")], "CLM") }

// Mentions returns the ids that a document has outside code blocks, quotes with an
// attribution, and comments.
func Mentions(name, text string) []Mention {
	if IsSource(name) || !MayMention(text) {
		return nil
	}
	x := newExtractor(name, text)
	x.claims = true
	x.blocks(x.parse())
	x.finish(text)
	var mentions []Mention
	for _, c := range x.found {
		if c.Form == Reference {
			mentions = append(mentions, Mention{c.At.In(text), c.At, c.Line, c.Column, c.Ignored})
		}
	}
	return mentions
}

// MayMention reports whether text has anything like such an id.
func MayMention(text string) bool {
	return each(text, '-', func(i int) bool { return isDigit(at(text, i+1)) && claimID(text, i).To > 0 })
}

// claimID returns the id whose hyphen is text[i], or the zero extent.
func claimID(text string, i int) extent {
	start, end := i-len("CLM"), len(text)-len(strings.TrimLeft(text[i+1:], "0123456789"))
	if start < 0 || end == i+1 || !strings.EqualFold(text[start:i], "CLM") && !strings.EqualFold(text[start:i], "EVD") ||
		isAlnum(at(text, start-1)) || isAlnum(at(text, end)) {
		return extent{}
	}
	return extent{From: start, To: end}
}

func (x *extractor) claimIDs(block extent) {
	text := x.text[:block.To]
	for i := block.From; i < block.To; i++ {
		if end := x.skipComment(block, i); end > 0 {
			i = end - 1
		} else if text[i] == '-' && claimID(text, i).To > 0 {
			x.found = append(x.found, Citation{Ref: spelling.Ref{At: claimID(text, i)}})
		}
	}
}
