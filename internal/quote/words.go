package quote

import (
	"strings"
	"unicode"
)

// A Word is a word of a text, in the form in which a quote has to agree with it.
type Word struct {
	Range
	text   string
	broken bool   // hyphenated at a line end
	target string // of the link that it ends
}

// Key is shared by all words that are Same, and by few others.
func (w Word) Key() string {
	if w.text == "-" {
		return w.text
	}
	return strings.ReplaceAll(w.text, "-", "")
}

// Same reports whether either word would do for the other in a quote.
func (w Word) Same(other Word) bool {
	if w.target != "" && other.target != "" && !sameTarget(w.target, other.target) {
		return false
	}
	return w.text == other.text || (w.broken || other.broken) && w.Key() == other.Key()
}

// Words splits a text into words, in order. If it is prose, what prose forgives
// is folded in them, and page headers are left out.
func Words(text string, prose bool) []Word {
	if !prose {
		var words []Word
		for _, r := range splitLong(text, splitWords(text)) {
			words = append(words, Word{Range: Range{r.from, r.to}, text: text[r.from:r.to]})
		}
		return words
	}
	_, pages := pageCuts(text)
	markup := render(text, Markdown)
	if markup.structured {
		markup.cuts = nil // it has to be as the source has it
	}
	v := foldProse(text, mergeCuts(pages, markup.cuts))
	var words []Word
	end := 0
	for _, r := range splitLong(v.text, splitWords(v.text)) {
		bare := v.rawRegion(r)
		raw := v.withMarkup(bare)
		w := Word{Range: Range{max(end, raw.from), max(end, raw.to)}, text: v.text[r.from:r.to]}
		for ; len(markup.links) > 0 && markup.links[0].label.to <= raw.to; markup.links = markup.links[1:] {
			w.target = markup.links[0].target
		}
		end = w.To
		if j, ok := v.jointBefore(r.from); ok && int(j.to) == r.from && j.lineEnd && !j.before && len(words) > 0 {
			first := words[len(words)-1]
			words = words[:len(words)-1]
			w = Word{Range{first.From, w.To}, first.text + w.text, true, w.target}
		}
		words = append(words, w)
	}
	return words
}

// splitWords splits at whitespace, and around each character of a script that
// has no spaces.
func splitWords(text string) []region {
	var words []region
	open := false
	for i, r := range text {
		single := unspaced(r)
		if open && (single || unicode.IsSpace(r)) {
			words[len(words)-1].to, open = i, false
		}
		if single {
			words = append(words, region{i, i + len(string(r))})
		} else if !open && !unicode.IsSpace(r) {
			words, open = append(words, region{i, len(text)}), true
		}
	}
	return words
}

// splitLong parts words that are too long to compare by eye, such as compact JSON,
// after their punctuation.
func splitLong(text string, words []region) []region {
	const longest = 60
	parts := make([]region, 0, len(words))
	for _, w := range words {
		if w.to-w.from > longest {
			for i := w.from; i < w.to-1; i++ {
				if strings.IndexByte(",;:/&=(", text[i]) >= 0 {
					parts = append(parts, region{w.from, i + 1})
					w.from = i + 1
				}
			}
		}
		parts = append(parts, w)
	}
	return parts
}
