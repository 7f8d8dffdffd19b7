package quote

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// closers may stand after the mark that ends a sentence, and belong to it.
const closers = "\"')]”’*_"

// Sentence returns the sentence that has the byte at an offset, as far as it lies within some
// bytes. It runs on over a page break, and leaves out the mark of its list item.
func (s *Source) Sentence(at int, within Range) Range {
	s.prepare()
	from := s.sentenceStart(region{within.From, at})
	if from > within.From && s.raw[from-1] != '\n' {
		from = min(at, s.pastClosers(from))
	}
	to := at
	for to < within.To {
		c, size := utf8.DecodeRuneInString(s.raw[to:])
		to += size
		if !s.sentenceEnds(c, to) {
			continue
		}
		if !unicode.IsSpace(c) {
			to = min(within.To, s.pastClosers(to))
		}
		break
	}
	parts := s.OnPage(Range{from, to})
	from, to = parts[0].From, parts[len(parts)-1].To
	text := strings.TrimRight(s.raw[from:to], " \t\n|")
	to = from + len(text)
	text = strings.TrimLeft(text, " \t\n>")
	if mark, rest, _ := strings.Cut(text, " "); opensItem(text) || mark == "o" {
		text = strings.TrimLeft(rest, " ")
	}
	return Range{min(at, to-len(text)), to}
}

func (s *Source) pastClosers(at int) int {
	return len(s.raw) - len(strings.TrimLeft(s.raw[at:], closers))
}

// OneLine returns some bytes of the source with single spaces, and without page breaks.
func (s *Source) OneLine(r Range) string {
	var b strings.Builder
	for _, part := range s.OnPage(r) {
		for line := range strings.Lines(s.raw[part.From:part.To]) {
			if b.Len() > 0 && s.syntax == Markdown {
				line = strings.TrimLeft(line, " >")
			}
			line = strings.Join(strings.Fields(line), " ")
			if line != "" && b.Len() > 0 && !endsInHyphen(b.String()) {
				b.WriteByte(' ')
			}
			b.WriteString(line)
		}
	}
	return b.String()
}

// Passage returns some bytes of the source with their line ends, but without indentation or page breaks.
func (s *Source) Passage(r Range) string {
	var rows []string
	for _, part := range s.OnPage(r) {
		for line := range strings.Lines(s.raw[part.From:part.To]) {
			rows = append(rows, strings.TrimSpace(line))
		}
	}
	return strings.Trim(strings.Join(rows, "\n"), "\n")
}

// endsInHyphen reports whether a line was broken inside a word such as ack-eliciting.
func endsInHyphen(line string) bool {
	word, ok := strings.CutSuffix(line, "-")
	return ok && isWord(lastRune(word))
}

// OnPage returns the parts of some bytes that are not the footer or header of a page.
func (s *Source) OnPage(r Range) []Range {
	return s.without(r, func(e edit) bool { return e.fold == foldPages })
}

// Shown returns the parts of some bytes that a reader sees as the text: neither markup nor a page break.
func (s *Source) Shown(r Range) []Range {
	return s.without(r, func(e edit) bool { return e.fold == foldPages || e.size == 0 && e.fold != 0 })
}

func (s *Source) without(r Range, drop func(edit) bool) []Range {
	s.prepare()
	edits := s.rendered().edits
	first := sort.Search(len(edits), func(i int) bool { return int(edits[i].to) > r.From })
	var parts []Range
	for _, e := range edits[first:] {
		if int(e.from) >= r.To {
			break
		}
		if !drop(e) {
			continue
		}
		if int(e.from) > r.From {
			parts = append(parts, Range{r.From, int(e.from)})
		}
		r.From = min(r.To, int(e.to))
	}
	if r.From < r.To || parts == nil {
		parts = append(parts, r)
	}
	return parts
}
