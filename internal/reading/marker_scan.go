package reading

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
)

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
