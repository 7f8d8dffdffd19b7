package reading

import (
	"sort"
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

// notes returns the entries of that list by their marks, and the rows that stand right under its heading.
func (p *Page) notes(isName func(string) bool) (notes map[string]note, entries []extent) {
	const headings wordList = " sources source references citations footnotes bibliography "
	notes = map[string]note{}
	end := 0
	underHeading := false
	inList := false
	for line := range strings.Lines(p.Text) {
		start := end
		end += len(line)
		isHeading := headings.has(strings.ToLower(strings.Trim(line, "#*_: \n")))
		underHeading = underHeading || isHeading
		inList = isHeading || inList && staysInList(line)
		if inList {
			entries = append(entries, extent{From: start, To: end})
		}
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
	return notes, entries
}

// staysInList reports whether a row is blank or an item, and no heading or sentence.
func staysInList(line string) bool {
	line = strings.TrimSpace(line)
	unmarked := strings.TrimLeft(line, "-*.)0123456789")
	return line == "" || strings.HasPrefix(unmarked, " ") || line[0] == '[' || isURL(line)
}

func (m *markerReader) isEntry(offset int) bool {
	i := sort.Search(len(m.entries), func(i int) bool { return m.entries[i].To > offset })
	return i < len(m.entries) && m.entries[i].From <= offset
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
