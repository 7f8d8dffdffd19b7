package reading

import (
	"slices"
	"strings"
)

// A display is a block quote or a code block that no attribution has claimed.
type display struct {
	extent
	Words
	// language is the first word of a fence's info string, in lower case.
	language string
}

// A leadIn is a place whose paragraph presents the block below it.
type leadIn struct {
	// place is the index of the citation, and end is where its paragraph ends.
	place, end int
	// said is set if the paragraph does nothing but name the source, or has a verb of saying.
	said bool
}

// adjacent reports whether only the marks of blocks stand between two offsets.
func (x *extractor) adjacent(from, to int) bool {
	return from <= to && to-from < reach && strings.Trim(x.text[from:to], " \t\n>`~-*") == ""
}

// meet ties a block to the paragraph that leads into it, or keeps it for a source below.
func (x *extractor) meet(d display) {
	lead := x.lead
	x.lead, x.above = nil, nil
	if strings.TrimSpace(d.Quote) == "" {
		return
	}
	if lead == nil || !x.adjacent(lead.end, d.From) || !x.show(d, &x.found[lead.place], lead.said) {
		x.above = &d
	}
}

// show adds a block to a place, if it may be a quotation of it. said tells whether
// the text says so.
func (x *extractor) show(d display, place *Citation, said bool) bool {
	words := d.Words
	words.Sureness = Guess
	switch {
	case place.Form != Reference:
		return false
	case place.OfCall():
		if !d.isQuotation() && d.language != "json" || strings.Contains(d.Quote, place.Remote.Invocation) {
			return false
		}
		words.Sureness = Likely
	case d.Form == Fence:
		if !d.mayBeCopy() {
			return false
		}
	case !d.isQuotation():
		return false
	case said:
		words.Sureness = Likely
	}
	place.Beside = append(place.Beside, words)
	x.noteSourced(words, place)
	return true
}

// isQuotation reports whether d is a block of output, or a block quote that is not
// its author's own note.
func (d *display) isQuotation() bool {
	const outputs wordList = " text txt plain plaintext console output log logs terminal shell-session stdout stderr "
	if d.Form == Fence {
		return d.language == "" || outputs.has(d.language)
	}
	label, _, _ := strings.Cut(d.Quote, ":")
	labelled := strings.HasPrefix(label, "**") && len(label) < min(len(d.Quote), 30)
	return !labelled && !strings.HasPrefix(d.Quote, "[!")
}

// tieNeighbours gives a paragraph that only names a source the block above it, and
// notes a place that leads into the block below. first is the index of its first place.
func (p *paragraph) tieNeighbours(first int) {
	if alone, ok := p.loneQuotation(); ok {
		p.meet(alone)
		return
	}
	above := p.above
	p.lead, p.above = nil, nil
	if len(p.places) == 0 {
		return
	}
	last := len(p.places) - 1
	place := &p.places[last]
	if place.Form != Reference || place.Beside != nil {
		return
	}
	before, after := p.text[p.From:place.At.From], strings.TrimRight(p.text[place.At.To:p.To], "*_ \n")
	if last > 0 && (!place.OfCall() || p.links(p.text[p.places[last-1].At.To:place.At.From])) &&
		oneSentence(p.text[p.places[last-1].At.To:place.At.From]) {
		return // there is no telling which of them is meant
	}
	onlyNames := p.links(before) && p.links(after)
	switch {
	case strings.HasSuffix(after, ":"):
		if p.links(after) || !place.OfCall() && oneSentence(after) {
			p.leadInto(first+last, before+" "+after, onlyNames || p.links(after) && sayingVerbs.occursIn(after))
		}
	case above != nil && p.adjacent(above.To, p.From) && p.namesSource(before, after, place):
		p.show(*above, place, true)
		p.nameTool(place, p.In(p.text))
	case above != nil && p.adjacent(above.To, p.From) && before == "(" && strings.TrimSuffix(after, ".") == ")":
		p.show(*above, place, false)
	case onlyNames && !place.OfCall() && !pointingWords.occursIn(before):
		p.leadInto(first+last, "", false)
	}
}

// loneQuotation returns a paragraph as a display, if all it has is words in quotation marks.
func (p *paragraph) loneQuotation() (display, bool) {
	if len(p.places) > 0 || p.depth > 0 || p.To-p.From > maxPhrase || !strings.ContainsAny(p.In(p.text), `"“`) {
		return display{}, false
	}
	marked := p.phrases(p.extent)
	if len(marked) != 1 || marked[0].code || !p.links(p.text[p.From:marked[0].From]) || wordsOf(p.text[marked[0].To:p.To]) != nil {
		return display{}, false
	}
	words := Words{Quote: marked[0].quote(p.text), Start: marked[0].From, Form: Inline}
	return display{extent: p.extent, Words: words}, isLong(words.Quote)
}

func (p *paragraph) leadInto(place int, sentence string, said bool) {
	if p.found[place].OfCall() || !proposingWords.occursIn(sentence) {
		p.lead = &leadIn{place: place, end: p.To, said: said}
	}
}

// namesSource reports whether the text around a place does nothing but give it as
// the source of what stands above.
func (x *extractor) namesSource(before, after string, place *Citation) bool {
	if !x.links(after) {
		return false
	}
	if place.OfCall() {
		return opensWithDash(before) || x.links(before)
	}
	const sourcing wordList = " source from per "
	return x.links(before) && !pointingWords.occursIn(before) && (opensWithDash(before) || sourcing.occursIn(before))
}

func opensWithDash(text string) bool {
	text = strings.TrimLeft(text, "*_ \\")
	return slices.ContainsFunc([]string{"—", "–", "―", "--", "&mdash;"}, func(dash string) bool { return strings.HasPrefix(text, dash) })
}

// tieWithin gives the rows of a block quote to a place below or at the end of them,
// and returns the rows that are left.
func (x *extractor) tieWithin(rows []extent, places []Citation) []extent {
	first := 0
	for i, row := range rows {
		for len(places) > 0 && places[0].At.From < row.From {
			places = places[1:]
		}
		if len(places) == 0 || places[0].At.To > row.To {
			continue
		}
		place := &places[0]
		before, after := x.text[row.From:place.At.From], x.text[place.At.To:row.To]
		quoted, said := rows[first:i], true
		bare := !place.OfCall() && i == len(rows)-1 && wordsOf(before+after) == nil
		if start := x.sourceStart(before); start > 0 && x.links(after) && (place.OfCall() || i == len(rows)-1) {
			quoted, said = append(slices.Clone(quoted), extent{From: row.From, To: row.From + start}), false
		} else if !x.namesSource(before, after, place) && !bare && (!place.OfCall() || !opensWithDash(before)) {
			continue
		}
		if d := x.displayOf(quoted); strings.TrimSpace(d.Quote) != "" && x.showAlone(d, place, said && !bare) {
			x.nameTool(place, x.text[d.To:row.To])
			first = i + 1
		}
	}
	return rows[first:]
}

// showAlone is show for a block whose phrases may have been tied already. Those of a
// call give way to the whole block.
func (x *extractor) showAlone(d display, place *Citation, said bool) bool {
	if place.OfCall() {
		place.Beside = nil
	}
	return place.Beside == nil && x.show(d, place, said)
}

// sourceStart returns where a source is opened by a bracket or a dash in the text
// before a place, or 0 if it is not.
func (x *extractor) sourceStart(before string) int {
	start := 0
	for _, opening := range []string{" (", " [", " —", " –", " --"} {
		i := strings.LastIndex(before, opening)
		if i > 0 && x.links(before[i:]) && !pointingWords.occursIn(before[i:]) && !x.links(before) && (start == 0 || i < start) {
			start = i
		}
	}
	if opensWithDash(before) {
		return 0
	}
	return start
}

// displayOf makes a display of rows of a block quote.
func (x *extractor) displayOf(rows []extent) display {
	if len(rows) == 0 {
		return display{}
	}
	words := Words{Quote: x.quoteOf(rows), Start: rows[0].From, Form: Block}
	if first := strings.TrimSpace(rows[0].In(x.text)); strings.HasPrefix(first, "[!") {
		words.Quote = first + "\n" + words.Quote // an alert is its author's own note
	}
	return display{extent: extent{From: rows[0].From, To: rows[len(rows)-1].To}, Words: words}
}
