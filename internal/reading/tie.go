package reading

import (
	"slices"
	"sort"
	"strings"
)

// A paragraph is one block of running text, with the places that it cites.
type paragraph struct {
	*extractor
	extent
	places []Citation
}

// A list is phrases that only commas and "and" part, so that they share a source.
type list []phrase

func (l list) extent() extent { return extent{From: l[0].From, To: l[len(l)-1].To} }

// tiePhrases gives each phrase to the place that it stands beside, if there is one.
func (p *paragraph) tiePhrases() {
	// quoted is the last place that has its words before it, and so takes none after it.
	quoted := -1
	p.tieLabels()
	for _, l := range p.lists(p.phrases(p.extent)) {
		span := l.extent()
		next := sort.Search(len(p.places), func(i int) bool { return p.places[i].At.From >= span.To })
		previous := sort.Search(len(p.places), func(i int) bool { return p.places[i].At.To > span.From }) - 1
		var gapBefore, gapAfter string
		follows, isFollowed := apart, false
		if next < len(p.places) {
			gapAfter = p.text[span.To:p.places[next].At.From]
			follows, isFollowed = p.bondAcross(gapAfter, &p.places[next])
		}
		isIntroduced := false
		if previous >= 0 && previous != quoted {
			gapBefore = p.text[p.places[previous].At.To:span.From]
			isIntroduced = p.introduces(gapBefore)
		}
		switch {
		case isFollowed && (follows != linked || !isIntroduced || strings.ContainsAny(gapAfter, "([")):
			p.give(l, &p.places[next], tie{bond: follows, said: sayingVerbs.occursIn(gapAfter), shared: p.opensSeveral(gapAfter, next)})
			quoted = next
		case isIntroduced:
			p.giveIntroduced(l, &p.places[previous], gapBefore)
		case p.isRow(span.From):
			p.giveInRow(l)
		default:
			p.giveInSentence(l, previous, next)
		}
	}
}

// tieLabels gives a link the words in quotation marks that are its whole label.
func (p *paragraph) tieLabels() {
	for i := range p.places {
		place := &p.places[i]
		if p.text[place.At.From] != '[' {
			continue
		}
		inside := phrasesIn(p.text, place.At)
		if len(inside) > 0 && !inside[0].code && inside[0].From == place.At.From+1 && at(p.text, inside[0].To) == ']' {
			p.give(inside[:1], place, tie{bond: linked})
		}
	}
}

// phrases returns the phrases of a part of the text, other than the parts of a place.
func (p *paragraph) phrases(part extent) []phrase {
	return slices.DeleteFunc(phrasesIn(p.text, part), func(marked phrase) bool {
		i := sort.Search(len(p.places), func(i int) bool { return p.places[i].At.To > marked.From })
		if i < len(p.places) && p.places[i].At.From < marked.To && (marked.code || p.places[i].At.From <= marked.inner.From) {
			return true
		}
		return p.answer != nil && p.answer.isNoQuotation(marked.inner.In(p.text))
	})
}

func (x *extractor) lists(phrases []phrase) []list {
	var lists []list
	for i, p := range phrases {
		if i > 0 && p.code == phrases[i-1].code && continuesList(x.text[phrases[i-1].To:p.From]) {
			lists[len(lists)-1] = append(lists[len(lists)-1], p)
		} else {
			lists = append(lists, list{p})
		}
	}
	return lists
}

func continuesList(gap string) bool {
	const joining wordList = " and or then also but later "
	if len(gap) > 24 || strings.ContainsAny(gap, "|.:()→>=") || strings.Contains(gap, "\n-") {
		return false
	}
	return !slices.ContainsFunc(wordsOf(gap), func(word string) bool { return !joining.has(word) })
}

// bondAcross says how closely a phrase is tied to the place that follows it after gap.
func (x *extractor) bondAcross(gap string, place *Citation) (bond, bool) {
	const space = " \n>\u00A0"
	if len(gap) > reach {
		return apart, false
	}
	bare := strings.TrimLeft(gap, "*_")
	if slices.Contains([]string{" (see ", " (from ", " (in ", " (at ", " in ", " at ", " from ", ". (", ", ("}, bare) {
		return loose, true
	}
	bare = strings.Trim(bare, space)
	// A link and an agent's markup bring brackets of their own.
	bracketed := strings.IndexByte("[<:"+"【"[:1], x.text[place.At.From]) >= 0
	if strings.Trim(bare, "([（—–-") == "" && (bare != "" || bracketed) {
		return tight, true
	}
	stops := strings.Contains(gap, ".") && !strings.ContainsAny(gap, "([") || strings.ContainsAny(gap, "|;")
	return linked, x.links(gap) && !stops
}

// introduces reports whether a place before gap is the source of the phrase after it.
func (x *extractor) introduces(gap string) bool {
	if strings.ContainsAny(gap, ".;|") {
		return false
	}
	if verb := wordsOf(gap); len(verb) == 1 && yieldingVerbs.has(verb[0]) {
		return true
	}
	// After a closing bracket, the place belonged to what came before.
	closed := strings.ContainsAny(gap, ")]") && !strings.Contains(gap, ":") && len(wordsOf(gap)) == 0
	return x.links(gap) && !closed
}

// opensSeveral reports whether the ith place is the first of a list in brackets.
func (p *paragraph) opensSeveral(gap string, i int) bool {
	after := at(p.text, p.places[i].At.To)
	return strings.HasSuffix(gap, "(") && (after == ',' || after == ';')
}

func (p *paragraph) giveIntroduced(l list, place *Citation, gap string) {
	t := tie{bond: linked, said: sayingVerbs.occursIn(gap)}
	lead := sentenceBefore(p.text[p.From:place.At.From])
	clause := lead[strings.LastIndexAny(lead, ",;:—")+1:]
	switch {
	case place.OfCall():
	case absentWords.occursIn(clause), isPlan(wordsOf(strings.ToLower(lead)), nil):
		return
	case t.said:
	case proposingWords.occursIn(lead):
		return
	case yieldingVerbs.occursIn(gap):
		t.bond = apart
	}
	p.give(l, place, t)
}

// giveInSentence gives reported words to a place that is elsewhere in their sentence, or
// that ends the one before.
func (p *paragraph) giveInSentence(l list, previous, next int) {
	span := l.extent()
	before := sentenceBefore(p.text[p.From:span.From])
	if !sayingVerbs.has(strings.TrimRight(leadOf(before), ":,")) || proposingWords.occursIn(before) {
		return
	}
	switch {
	case next < len(p.places) && oneSentence(p.text[span.To-1:p.places[next].At.From]):
		p.give(l, &p.places[next], tie{bond: apart})
	case previous >= 0 && oneSentence(p.text[p.places[previous].At.To:span.From]):
		p.give(l, &p.places[previous], tie{bond: apart})
	case previous >= 0 && p.links(before) && p.links(p.text[p.places[previous].At.To:span.From]):
		p.give(l, &p.places[previous], tie{bond: apart}) // See a.go:1. It says "…".
	}
}

// give adds to a place those phrases of a list that are quotations of it.
func (x *extractor) give(l list, place *Citation, t tie) {
	t.said = t.said || sayingVerbs.has(strings.TrimRight(leadOf(x.text[:l[0].From]), ":,"))
	for i, p := range l {
		t.phrase, t.own = p, i == len(l)-1 && place.Form == Reference
		t.before = x.text[min(p.From, max(x.blockStart, p.From-reach)):p.From]
		words, ok := quotation(x.text, t, place)
		switch {
		case !ok:
			continue
		case words.Sureness == Sure:
			place.Words = words
		case place.Form == Reference || place.Form == Inline:
			place.Beside = append(place.Beside, words)
		}
		x.noteSourced(words, place)
	}
}
