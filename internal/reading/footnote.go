package reading

import (
	"strings"
	"unicode/utf8"
)

const longestMark = 40

// tieFootnotes gives each place in a footnote the phrases that carry its mark.
func (p *paragraph) tieFootnotes() {
	for i := range p.places {
		place := &p.places[i]
		row := p.rowAt(place.At.From)
		// The mark of a footnote stands before its paragraph.
		mark, _, isNote := strings.Cut(p.text[lineStart(p.text, row.From):min(place.At.From, row.From+longestMark)], "]:")
		if !isNote {
			mark, isNote = strings.CutSuffix(strings.TrimRight(p.text[row.From:place.At.From], " `"), "]") // [1] a.go:3
		}
		if !isNote || !strings.HasPrefix(mark, "[") || place.Form != Reference || place.Beside != nil {
			continue
		}
		if i > 0 && p.places[i-1].At.From >= row.From {
			continue
		}
		shared := i+1 < len(p.places) && p.places[i+1].At.From < row.To
		for _, end := range p.markedPhrases()[mark+"]"] {
			if l := p.listEndingAt(end); l != nil {
				p.give(l, place, tie{bond: given, shared: shared})
			}
		}
	}
}

// markedPhrases returns, for each mark of a footnote, the ends of the phrases that
// it stands right after.
func (x *extractor) markedPhrases() map[string][]int {
	const mostUses = 20
	if x.marked != nil {
		return x.marked
	}
	x.marked = map[string][]int{}
	each(x.whole, '[', func(i int) bool {
		size := strings.IndexByte(x.whole[i:min(len(x.whole), i+longestMark)], ']') + 1
		mark := x.whole[i : i+size]
		before := strings.TrimRight(x.whole[max(0, i-4):i], " .,*_")
		end := max(0, i-4) + len(before)
		last, _ := utf8.DecodeLastRuneInString(x.whole[:end])
		if size > 0 && strings.ContainsRune(quotationMarks+"`", last) && len(x.marked[mark]) < mostUses {
			x.marked[mark] = append(x.marked[mark], end)
		}
		return false
	})
	return x.marked
}

// listEndingAt returns the phrases that end at an offset, or nil.
func (x *extractor) listEndingAt(end int) list {
	if end > len(x.text) {
		return nil // a footnote that stands above its mark
	}
	from := max(0, end-maxPhrase)
	from += strings.LastIndex(x.text[from:end], "\n\n") + 1
	lists := x.lists(phrasesIn(x.text, extent{From: from, To: end}))
	if len(lists) == 0 || lists[len(lists)-1].extent().To != end {
		return nil
	}
	return lists[len(lists)-1]
}
