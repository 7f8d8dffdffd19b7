package reading

import (
	"slices"
	"sort"
	"strings"
)

// A Marker is where an answer cites sources that it was given: [1], [2][3], [faq-7], or an address.
type Marker struct {
	// Start is its offset, or that of the block quote that it ends.
	Start int
	// Names are as written, but for a number that the answer itself lists with an address or a name.
	Names []string
	// Sureness is Guess for what may well be no citation, such as a link in running text.
	Sureness Sureness
	// Listed is set for an entry in a list of sources, which claims nothing.
	Listed bool
	// Embedded is set for brackets inside a clause or a path, where they may mark a placeholder.
	Embedded bool
	// Renumbered says that the answer lists sources under numbers of its own, which may not be those that it was given.
	Renumbered bool
	// Claim is the part of its sentence that leads up to it.
	Claim string
	// Words are the quotations that go with it.
	Words []Words

	end int
}

// Markers returns those of a page. isName reports whether what stands in brackets may name a source.
func (p *Page) Markers(isName func(string) bool) []Marker {
	m := markerReader{Page: p, isName: isName}
	m.notes, m.entries = p.notes(isName)
	var markers []Marker
	for _, paragraph := range p.Paragraphs {
		markers = append(markers, m.inParagraph(paragraph)...)
	}
	running := len(markers)
	for _, d := range p.Displays {
		if d.Form == Block {
			markers = append(markers, m.inBlockQuote(d, markers[:running])...)
		}
	}
	slices.SortStableFunc(markers, func(a, b Marker) int { return a.Start - b.Start })
	return markers
}

type markerReader struct {
	*Page
	isName func(string) bool
	notes  map[string]note
	// entries has the rows under a heading such as "Sources", in order.
	entries []extent
}

// citesWithin reports whether a citation of a file or a call touches a part of the page.
func (p *Page) citesWithin(from, to int) bool {
	i := sort.Search(len(p.Citations), func(i int) bool { return p.Citations[i].At.To > from })
	return i < len(p.Citations) && p.Citations[i].At.From < to
}

func (m *markerReader) inParagraph(paragraph Passage) []Marker {
	part := extent{From: paragraph.Start, To: paragraph.Start + len(paragraph.Text)}
	phrases := phrasesIn(m.Text, part)
	markers := slices.DeleteFunc(m.scan(m.Text[:part.To], part.From, phrases), func(k Marker) bool { return m.citesWithin(k.Start, k.end) })
	from := part.From
	for i := range markers {
		k := &markers[i]
		k.Claim = strings.TrimSpace(sentenceBefore(strings.TrimRight(m.Text[from:k.Start], " .(\n")))
		from = k.end
		if k.Listed && m.isEntry(k.Start) {
			k.Sureness = Sure
		}
	}
	ends := listEnds(m.Text, phrases)
	for i, marked := range phrases {
		if !marked.code {
			m.tie(marked, ends[i], markers, part.From)
		}
	}
	return markers
}

// QuotationsAt returns the quotations that touch a part of the page, for which a provider
// has given a citation.
func (p *Page) QuotationsAt(from, to int) []Words {
	paragraph := p.ParagraphAt(to - 1)
	part := extent{From: paragraph.Start, To: paragraph.Start + len(paragraph.Text)}
	if p.phrases[part.From] == nil {
		p.phrases[part.From] = append([]phrase{}, phrasesIn(p.Text, part)...)
	}
	phrases := p.phrases[part.From]
	var found []Words
	for _, marked := range phrases[sort.Search(len(phrases), func(i int) bool { return phrases[i].To > from }):] {
		if marked.From >= to {
			break
		}
		t := tie{phrase: marked, before: p.Text[max(part.From, marked.From-reach):marked.From], own: true}
		if marked.To >= to || isTight(p.Text[marked.To:to]) {
			t.bond = tight
		}
		if w, ok := sourceQuotation(p.Text, t); ok && !marked.code {
			found = append(found, w)
		}
	}
	return found
}

// inBlockQuote returns the marker that ends a block quote. If it has none, its words go
// to the one that leads into it.
func (m *markerReader) inBlockQuote(d Passage, running []Marker) []Marker {
	phrases := phrasesIn(d.Text, extent{To: len(d.Text)})
	markers := m.scan(d.Text, 0, phrases)
	w := Words{Quote: d.Text, Start: d.Start, Form: Block, Sureness: Likely}
	if strings.HasPrefix(d.Text, "**") || strings.HasPrefix(d.Text, "[!") {
		w.Sureness = Guess // it is a callout
	}
	if len(markers) == 0 {
		i := sort.Search(len(running), func(i int) bool { return running[i].Start >= d.Start }) - 1
		if i >= 0 && d.Start-running[i].end <= reach {
			lead := strings.TrimRight(m.Text[running[i].end:d.Start], " \n>")
			if strings.HasSuffix(lead, ":") && oneSentence(lead) && !strings.Contains(lead, "\n") {
				running[i].Words = append(running[i].Words, w)
			}
		}
		return nil
	}
	last := markers[len(markers)-1]
	row := lineStart(d.Text, last.Start)
	lead := d.Text[row:last.Start]
	switch {
	case len(markers) > 1 || !isTight(strings.TrimRight(d.Text[last.end:], ")")):
		return nil // the marks are those of the text that is quoted
	case len(phrases) > 0 && phrases[0].From == 0 && !phrases[0].code:
		w.Quote = phrases[0].inner.In(d.Text)
	case row > 0 && (opensAttribution(lead) || strings.HasPrefix(strings.ToLower(strings.TrimLeft(lead, "*_(")), "source")):
		w.Quote = d.Text[:row]
	default:
		w.Quote = strings.TrimRight(d.Text[:last.Start], " \n(—–-")
	}
	w.Quote = strings.TrimSpace(w.Quote)
	return []Marker{{Start: d.Start, Names: last.Names, Renumbered: last.Renumbered, Words: []Words{w}}}
}
