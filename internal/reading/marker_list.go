package reading

import (
	"strconv"
	"strings"
)

// A note is an entry in an answer's own list of sources.
type note struct {
	// name is the address or the source that it gives, or is empty if its words name none.
	name string
	// cites says that it gives a file or a call, which are read as such.
	cites bool
}

// notes returns the entries of that list by their marks.
func (p *Page) notes(isName func(string) bool) map[string]note {
	const headings wordList = " sources source references citations footnotes bibliography "
	notes := map[string]note{}
	end := 0
	underHeading := false
	for line := range strings.Lines(p.Text) {
		start := end
		end += len(line)
		underHeading = underHeading || headings.has(strings.ToLower(strings.Trim(line, "#*_: \n")))
		mark, rest, ok := cutMark(line, underHeading)
		if !ok {
			continue
		}
		n := note{}
		words := strings.Trim(rest, " :.*_`\"\n")
		url, hasURL := bareURL(rest, max(0, strings.Index(rest, "http")))
		switch {
		case hasURL:
			n.name = url.In(rest)
		case p.citesWithin(start, end):
			n.cites = true
		case isName(words):
			n.name = words
		case isSaying(rest):
			continue
		}
		notes[mark] = n
	}
	return notes
}

// cutMark parts a line that begins "[1]" or "[^1]", or in a numbered list "1.".
func cutMark(line string, numbered bool) (mark, rest string, ok bool) {
	line = strings.TrimLeft(line, "-* ")
	if inner, opens := strings.CutPrefix(line, "["); opens {
		mark, rest, ok = strings.Cut(inner, "]")
		return strings.TrimPrefix(mark, "^"), rest, ok && !strings.HasPrefix(rest, "(")
	}
	mark, rest, _ = strings.Cut(line, ". ")
	_, err := strconv.Atoi(mark)
	return mark, rest, numbered && err == nil
}

// isSaying reports whether what follows a mark at the start of a row is a sentence about it, and no entry.
func isSaying(rest string) bool {
	words := wordsOf(sentenceAfter(rest))
	return len(words) == 0 || sayingVerbs.has(words[0])
}
