package reading

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/quote"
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

// listEnds returns where the list that each phrase stands in ends, as in `"…" and "…"`.
// A short phrase ends by itself, since lists of those are mostly of terms.
func listEnds(text string, phrases []phrase) []int {
	gapAfter := func(i int) string { return text[phrases[i].To:phrases[i+1].From] }
	var ends []int
	for first := 0; first < len(phrases); first = len(ends) {
		last := first
		for last+1 < len(phrases) && !phrases[last+1].code && continuesList(gapAfter(last)) {
			last++
		}
		// Two phrases with a comma or a "but" between them are of different clauses.
		isList := last > first+1 || last > first && strings.Trim(gapAfter(first), " *_") == "and"
		for _, marked := range phrases[first : last+1] {
			end := marked.To
			if isList && isLong(marked.inner.In(text)) {
				end = phrases[last].To
			}
			ends = append(ends, end)
		}
	}
	return ends
}

// tie gives a phrase to the next marker of its sentence, or else to the one before it.
// listEnd is where the list of phrases that it stands in ends.
func (m *markerReader) tie(marked phrase, listEnd int, markers []Marker, floor int) {
	next := sort.Search(len(markers), func(i int) bool { return markers[i].Start >= marked.To })
	before := m.Text[max(floor, marked.From-reach):marked.From]
	var after, lead string
	follows := next < len(markers) && !markers[next].Listed
	if follows {
		after = m.Text[marked.To:markers[next].Start]
		// A marker may stand after the full stop.
		follows = isTight(after) || oneSentence(m.Text[marked.To-1:marked.To]+strings.TrimRight(after, " ."))
	}
	leads := next > 0 && markers[next-1].end <= marked.From
	if leads {
		lead = m.Text[markers[next-1].end:marked.From]
		leads = oneSentence(lead) && !strings.Contains(lead, "\n")
	}
	// In `[1] says "…", and [2] agrees` the words are the first's.
	isIntroduced := leads && len(lead) <= reach && !slices.ContainsFunc(wordsOf(lead), func(word string) bool { return !linkWords.has(word) })
	var k *Marker
	t := tie{phrase: marked, before: before, own: true}
	switch {
	case follows && isTight(after):
		k = &markers[next]
		t.bond = tight
	case isIntroduced:
		k = &markers[next-1]
		t.bond = linked
		t.said = endsIn(wordsOf(strings.ToLower(m.Text[max(floor, k.Start-reach):k.Start])), "according to") && isWholeClause(m.Text, marked)
	case follows && isTight(m.Text[listEnd:markers[next].Start]):
		k = &markers[next]
		t.bond = tight
	case follows:
		k = &markers[next]
		t.said = namesSpeaker(m.Text[marked.From:marked.To], after)
	case leads:
		k = &markers[next-1]
	default:
		return
	}
	if w, ok := sourceQuotation(m.Text, t); ok {
		k.Words = append(k.Words, w)
	}
}

// isTight reports whether only punctuation parts a phrase from its marker.
func isTight(gap string) bool {
	return strings.Trim(strings.TrimSuffix(gap, "<sup>"), " .,;*_(—–-\u00A0") == ""
}

// isWholeClause reports whether a phrase is all that is said, and not the subject of a sentence that goes on.
func isWholeClause(text string, marked phrase) bool {
	inner := marked.inner.In(text)
	return isLong(inner) && (strings.HasSuffix(inner, ".") || endsClause(text[marked.To:]))
}

// namesSpeaker reports whether the rest of a sentence says who spoke a phrase, as in `"…", the guide says`.
func namesSpeaker(marked, after string) bool {
	const mostWords = 4
	words := wordsOf(after)
	hasComma := strings.HasPrefix(after, ",") || strings.HasSuffix(strings.TrimRight(marked, `"”'’`), ",")
	if !hasComma || len(words) < 2 || len(words) > mostWords || words[0] != "the" && words[1] != "the" {
		return false
	}
	return words[0] == "the" && sayingVerbs.has(words[len(words)-1]) || sayingVerbs.has(words[0])
}

// sourceQuotation is quotation for a place that is a retrieved source.
func sourceQuotation(text string, t tie) (Words, bool) {
	t.said = t.said || sayingVerbs.has(strings.TrimRight(leadOf(t.before), ":,"))
	if t.said && t.bond == apart {
		t.bond = linked
	}
	w, ok := quotation(text, t, &Citation{})
	// In `it does not say "…"` the negation is the verb's.
	before := strings.TrimRight(t.before, " ")
	w.Negated = w.Negated || quote.EndsInNegation(before[:max(0, strings.LastIndexByte(before, ' '))])
	w.MayBeName = w.MayBeName || bringsInTerm(before)
	if isEdited(w.Quote) {
		w.Sureness = Guess
	}
	return w, ok
}

// bringsInTerm reports whether the words before a phrase make it the author's own name for a thing.
func bringsInTerm(before string) bool {
	return endsIn(wordsOf(strings.ToLower(before)), "known as", "referred to as", "thought of as", "kind of", "sort of", "so-called", "termed")
}

// isEdited reports whether its author has put words or letters into a quotation, as in "[t]he sender".
func isEdited(quotation string) bool {
	_, rest, _ := strings.Cut(quotation, "[")
	added, _, closed := strings.Cut(rest, "]")
	return closed && strings.ContainsFunc(added, unicode.IsLetter)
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

// scan finds the markers from an offset on, outside the phrases. Those that touch are one.
func (m *markerReader) scan(text string, from int, phrases []phrase) []Marker {
	var markers []Marker
	for i := from; i < len(text); i++ {
		if len(phrases) > 0 && i >= phrases[0].From {
			i = max(i, phrases[0].To) - 1
			phrases = phrases[1:]
			continue
		}
		k := m.markerAt(text, i)
		if k.end > i {
			i = k.end - 1
		}
		last := len(markers) - 1
		switch {
		case k.Names == nil:
		case last >= 0 && strings.Trim(text[markers[last].end:k.Start], " ,") == "":
			markers[last].Names = append(markers[last].Names, k.Names...)
			markers[last].Renumbered = markers[last].Renumbered || k.Renumbered
			markers[last].end = k.end
		default:
			markers = append(markers, k)
		}
	}
	return markers
}

// markerAt reads what starts at an offset. What is no marker has no names.
func (m *markerReader) markerAt(text string, i int) Marker {
	k := Marker{Start: i}
	if text[i] != '[' && text[i] != '(' && text[i] != 'h' && text[i] != "【"[0] {
		return k
	}
	before := text[max(0, i-reach):i]
	row := before[strings.LastIndexByte(before, '\n')+1:]
	opensRow := strings.Trim(row, "-*.) 0123456789") == ""
	url, isBare := bareURL(text, i)
	l, isLink := link{}, false
	if text[i] == '[' {
		l, isLink = parseLink(text, i)
	}
	switch {
	case isBare:
		k.end = url.To
		k.Names = []string{url.In(text)}
		k.Sureness = surenessOfAddress(k.Names[0], "", row, text[k.end:])
	case isLink:
		k.end = l.whole.To
		if isURL(l.target.In(text)) && at(text, i-1) != '!' {
			k.Names = []string{l.target.In(text)}
			k.Sureness = surenessOfAddress(k.Names[0], l.label.In(text), row, text[k.end:])
		}
	default:
		return m.bracketAt(text, k, row, opensRow)
	}
	k.Listed = opensRow || strings.HasPrefix(strings.TrimLeft(row, "-* "), "[")
	return k
}

// surenessOfAddress tells an address that is given as a source from one that the reader is sent to.
func surenessOfAddress(url, label, before, after string) Sureness {
	_, page, _ := strings.Cut(strings.TrimSuffix(url, "/"), "://")
	words := wordsOf(strings.ToLower(before))
	_, err := strconv.Atoi(strings.Trim(label, "[]^"))
	switch {
	case err == nil, endsIn(words, "source", "sources", "according to"), strings.EqualFold(label, "source"):
		return Sure
	case strings.HasSuffix(before, "(") && strings.Contains(page, "/") && endsClause(strings.TrimPrefix(after, ")")):
		return Sure
	}
	return Guess
}

// bracketAt reads names in brackets. before is their row so far.
func (m *markerReader) bracketAt(text string, k Marker, before string, opensRow bool) Marker {
	inner, size := bracketed(text[k.Start:])
	if size == 0 || strings.HasSuffix(before, `\`) || text[k.Start] == '(' && !isLabelled(inner) {
		return k
	}
	k.end = k.Start + size
	names := m.namesIn(strings.TrimPrefix(inner, "^"))
	if names == nil {
		k.end = 0 // there may be a marker inside
		return k
	}
	if isIndex(before, text[k.end:], names) {
		return k
	}
	k.Listed = opensRow && !isSaying(text[k.end:])
	k.Embedded = !k.Listed && !endsClause(text[k.end:]) || strings.HasSuffix(before, "/")
	for _, name := range names {
		n, isListed := m.notes[name]
		if !n.cites {
			k.Names = append(k.Names, cmp.Or(n.name, name))
			k.Renumbered = k.Renumbered || isListed && n.name == ""
		}
	}
	return k
}

// bracketed returns what stands in the brackets that text begins with, and their whole size, or 0.
func bracketed(text string) (inner string, size int) {
	const longest = 200
	text = text[:min(len(text), longest)]
	for _, pair := range [][2]string{{"[", "]"}, {"(", ")"}, {"【", "】"}} {
		if rest, opens := strings.CutPrefix(text, pair[0]); opens {
			if inner, _, closed := strings.Cut(rest, pair[1]); closed {
				return inner, len(pair[0]) + len(inner) + len(pair[1])
			}
		}
	}
	return "", 0
}

// isLabelled reports whether words say that they name a source. Parentheses hold much else,
// and an address is read as one wherever it stands.
func isLabelled(inner string) bool {
	const labels wordList = " source sources doc document "
	words := wordsOf(strings.ToLower(inner))
	return len(words) > 1 && labels.has(words[0]) && !strings.Contains(inner, "://")
}

// isLocator reports whether words say where in a source to look, as "p. 4" does.
func isLocator(item string) bool {
	const parts wordList = " p pp page pages para paragraph sec section ch chapter line lines "
	words := wordsOf(strings.ToLower(item))
	return strings.HasPrefix(item, "§") || len(words) > 1 && parts.has(words[0])
}

// namesIn reads "1", "1, 3", "1-3", "1, p. 4" or "source: faq". It returns nil unless each is a name.
func (m *markerReader) namesIn(inner string) []string {
	const longestRange = 20
	if m.isName(inner) {
		return []string{inner}
	}
	inner, _, _ = strings.Cut(inner, "†") // what follows is a locator
	if label, rest, _ := strings.Cut(inner, ":"); isLabelled(inner) && len(wordsOf(label)) == 1 {
		inner = strings.TrimSpace(rest)
	}
	if m.isName(inner) {
		return []string{inner}
	}
	var names []string
	for item := range strings.FieldsFuncSeq(inner, func(r rune) bool { return r == ',' || r == ';' }) {
		item = strings.TrimSpace(item)
		first, last, _ := strings.Cut(strings.ReplaceAll(item, "–", "-"), "-")
		from, _ := strconv.Atoi(first)
		to, _ := strconv.Atoi(last)
		switch {
		case m.isName(item):
			names = append(names, item)
		case names != nil && isLocator(item):
			return names // numbers after it are more pages
		case 0 < from && from < to && to <= from+longestRange && m.isName(last):
			for n := from; n <= to; n++ {
				names = append(names, strconv.Itoa(n))
			}
		default:
			return nil
		}
	}
	return names
}

// isIndex reports whether numbers in brackets are code or mathematics, as in argv[2] and "the range [1, 5]".
func isIndex(before, after string, names []string) bool {
	// Before one number, the words of the first list bring in a citation as often as not.
	const ofSeveral wordList = " range interval shape index in of between "
	const ofAny wordList = " = array list vector tuple returns returned is are equals "
	if _, err := strconv.Atoi(names[0]); err != nil {
		return false
	}
	if len(names) > 1 && (names[0] == "0" || ofSeveral.has(leadOf(before))) || ofAny.has(leadOf(before)) {
		return true
	}
	word := before[strings.LastIndexAny(before, " (")+1:]
	// Brackets that touch are all indexes or all markers.
	word, earlier, _ := strings.Cut(word, "[")
	if !isAlnum(at(word, len(word)-1)) || earlier != "" && !strings.HasSuffix(earlier, "]") {
		return false
	}
	// Some models put a marker right after the last word of a clause.
	isCode := len(word) == 1 || names[0] == "0" || strings.HasPrefix(earlier, "0]") || strings.ContainsAny(word, "_$") ||
		strings.ContainsFunc(word, unicode.IsLetter) && strings.Contains(word, ".")
	return isCode || !endsClause(pastBrackets(after))
}

// pastBrackets returns what follows the square brackets that text begins with.
func pastBrackets(text string) string {
	text = text[:min(len(text), reach)]
	for strings.HasPrefix(text, "[") {
		_, size := bracketed(text)
		if size == 0 {
			break
		}
		text = text[size:]
	}
	return text
}

// endsClause reports whether what follows a marker shows that a clause ends with it.
func endsClause(after string) bool {
	return after == "" || strings.IndexByte(".,;:[\n", after[0]) >= 0 && (after[0] != '.' || !isAlnum(at(after, 1)))
}
