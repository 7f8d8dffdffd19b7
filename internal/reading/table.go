package reading

import (
	"slices"
	"sort"
	"strings"
)

// isRow reports whether an offset lies in a row of a table.
func (p *paragraph) isRow(offset int) bool {
	_, inTable := p.header()
	return inTable && strings.Contains(p.rowAt(offset).In(p.text), "|")
}

func (p *paragraph) rowAt(offset int) extent {
	return extent{From: max(p.From, lineStart(p.text, offset)), To: min(p.To, lineEnd(p.text, offset))}
}

// header returns the cells of the first row, if the paragraph is a table. A line of
// text may stand above it.
func (p *paragraph) header() ([]string, bool) {
	const rowsTried = 3
	rows := strings.SplitN(p.In(p.text), "\n", rowsTried+1)
	for i := 1; i < min(len(rows), rowsTried); i++ {
		if strings.Contains(rows[i], "|") && strings.Contains(rows[i], "-") && strings.Trim(rows[i], "|-:> \t") == "" {
			return strings.Split(rows[i-1], "|"), true
		}
	}
	return nil, false
}

// giveInRow gives phrases to the nearest place in their row.
func (p *paragraph) giveInRow(l list) {
	span := l.extent()
	row := p.rowAt(span.From)
	first := sort.Search(len(p.places), func(i int) bool { return p.places[i].At.From >= row.From })
	end := sort.Search(len(p.places), func(i int) bool { return p.places[i].At.From >= row.To })
	if first == end || span.To > row.To {
		return
	}
	before, after := p.text[row.From:span.From], p.text[span.To:row.To]
	title := p.columnTitle(strings.Count(before, "|"))
	cellBefore := before[strings.LastIndexByte(before, '|')+1:]
	cellAfter, _, _ := strings.Cut(after, "|")
	const (
		wanted wordList = " new after expected target desired correct corrected "
		// own are the titles of columns that hold the author's own words, marked or not.
		own wordList = " question finding issue problem bug test case scenario input query prompt title name example "
		// copied are those that hold a source's.
		copied wordList = " quote text excerpt evidence says reads "
	)
	if proposingWords.occursIn(title+" "+cellBefore) || wanted.occursIn(title) {
		return
	}
	t := tie{bond: apart, shared: end-first > 1}
	if strings.Trim(cellBefore+cellAfter, " \t*_.>") == "" || sayingVerbs.has(strings.TrimRight(leadOf(cellBefore), ":")) {
		t.bond = given
	}
	if copied.occursIn(title) {
		t.said = l[0].code && t.bond == given
	} else if own.occursIn(title) && !sayingVerbs.occursIn(cellBefore) {
		t.bond = apart
	}
	nearest := first
	for nearest+1 < end && p.places[nearest+1].At.To <= span.From {
		nearest++
	}
	p.give(l, &p.places[nearest], t)
}

// columnTitle returns the heading of the cell that follows so many bars.
func (p *paragraph) columnTitle(bars int) string {
	titles, _ := p.header()
	return slices.Concat(titles, make([]string, bars+1))[bars]
}
