package reading

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentences parts a paragraph of a page. A row of a table is one sentence, and so is a
// line that the next does not carry on in lower case.
func (p *Page) Sentences(paragraph Passage) []Passage {
	text := paragraph.Text
	var sentences []Passage
	start := 0
	inCode := false
	for i := range len(text) {
		ends := i == len(text)-1
		switch text[i] {
		case '`':
			inCode = !inCode
		case '\n':
			next, _ := utf8.DecodeRuneInString(strings.TrimLeft(text[i+1:], " \t"))
			ends = ends || !unicode.IsLower(next)
			inCode = false
		case '.', '!', '?', '*', ')':
			// Emphasis or a bracket may close after the full stop.
			stop := strings.TrimRight(text[max(start, i-8):i+1], "*)")
			probe := stop + text[i+1:min(len(text), i+2)]
			ends = ends || !inCode && text[start] != '|' && stop != "" && endsSentence(probe, len(stop)-1)
		}
		if !ends {
			continue
		}
		sentence := strings.TrimLeft(text[start:i+1], " \t\n")
		offset := paragraph.Start + i + 1 - len(sentence)
		if sentence != "" {
			sentences = append(sentences, Passage{Start: offset, Line: p.LineAt(offset), Text: strings.TrimSpace(sentence)})
		}
		start = i + 1
	}
	return sentences
}
