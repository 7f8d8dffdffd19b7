package anchor

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An ietfDocument holds the sections of an RFC, an Internet-Draft or a text laid out like them.
type ietfDocument struct {
	*document
	// passedOver has the numbers of lines that might have been headings.
	passedOver map[string]bool
}

func (d ietfDocument) fits(name string) []fit {
	if number, ok := SectionNumber(name); ok {
		// Only the whole number fits: by its letters alone, 1.2 would be 12.
		return d.fitsID(number)
	}
	return d.document.fits(name)
}

func (d ietfDocument) fitsID(id string) []fit {
	var fits []fit
	for _, section := range d.byID[id] {
		fits = append(fits, fit{Def: d.sections[section]})
	}
	return fits
}

// Lacks reports whether name is the number of a section that a plain text surely does
// not have. Other fragments of an RFC's address, such as page-12, are the web page's business.
func (o *Outline) Lacks(name string) bool {
	d, isIETF := o.index.(ietfDocument)
	number, ok := SectionNumber(name)
	return isIETF && ok && !d.passedOver[number] && len(d.fits(name)) == 0
}

// IsIETF reports whether the file is a plain text with numbered sections.
func (o *Outline) IsIETF() bool {
	_, ok := o.index.(ietfDocument)
	return ok
}

// SectionNumber returns the "4.1" of section-4.1, of its paragraph section-4.1-3, and of 4.1
// itself. The prefixes section- and appendix- may stand for each other.
func SectionNumber(name string) (string, bool) {
	lower := strings.ToLower(name)
	for _, prefix := range []string{"section-", "appendix-"} {
		if strings.HasPrefix(lower, prefix) {
			name, _, _ = strings.Cut(strings.ToUpper(name[len(prefix):]), "-")
			break
		}
	}
	name = strings.TrimSuffix(name, ".")
	return name, parseNumber(name) != nil
}

// A number is that of a section, part by part.
type number []int

// firstAppendix is the part that stands for A, and sorts after every section.
const firstAppendix = 1000

// parseNumber reads 4.1 or A.1, and returns nil for anything else.
func parseNumber(text string) number {
	var n number
	for part := range strings.SplitSeq(text, ".") {
		if n == nil && len(part) == 1 && isUpper(part[0]) {
			n = append(n, firstAppendix+int(part[0]-'A'))
			continue
		}
		if part == "" || len(part) > 3 || strings.Trim(part, "0123456789") != "" {
			return nil
		}
		value, _ := strconv.Atoi(part)
		n = append(n, value)
	}
	return n
}

// follows reports whether n can come right after another number, with none left out.
func (n number) follows(before number) bool {
	last := len(n) - 1
	switch {
	case len(n) == 1 && n[0] == firstAppendix:
		return true
	case len(n) == len(before)+1:
		return n[last] <= 1 && slices.Equal(n[:last], before)
	}
	return len(n) <= len(before) && n[last] == before[last]+1 && slices.Equal(n[:last], before[:last])
}

// A heading is a line that may open a section.
type heading struct {
	line   int
	label  string // the number as written, or "" for a title such as Abstract
	number number
	title  string
	// doubtful is set if it is a heading only where it continues the numbering.
	doubtful bool
}

// parsePlainText outlines a .txt file, or returns nil. duvet keeps Markdown under that extension too.
func parsePlainText(text string) index {
	opening := strings.TrimLeft(text, " \t\n")
	if strings.HasPrefix(opening, "# ") || strings.HasPrefix(opening, "[//]:") || strings.Contains(text, "\n\n## ") {
		return parseMarkdown(text)
	}
	rows := strings.Split(text, "\n")
	d := ietfDocument{passedOver: map[string]bool{}}
	var numbered, named []heading
	for i, row := range rows {
		h, ok := numberedHeading(row)
		h.line = i + 1
		switch {
		case !ok && isNamedHeading(rows, i):
			named = append(named, heading{line: i + 1, title: strings.TrimSpace(row)})
		case ok && h.standsOut(rows):
			numbered = append(numbered, h)
			d.passedOver[h.label] = true
		case ok && (len(h.number) > 1 || !isIndented(row)):
			d.passedOver[h.label] = true
		}
	}
	numbered = inSequence(numbered)
	if len(numbered) == 0 {
		return nil
	}
	headings := slices.Concat(numbered, named)
	slices.SortFunc(headings, func(a, b heading) int { return a.line - b.line })
	s := newSectioner(text)
	for _, h := range headings {
		h.open(s)
	}
	d.document = s.finish()
	return d
}

func (h heading) open(s *sectioner) {
	byTitle := "name-" + strings.Join(slugWords(h.title), "-")
	id := byTitle
	switch {
	case h.number == nil:
	case h.number[0] < firstAppendix:
		id = "section-" + h.label
	default:
		id = "appendix-" + h.label
	}
	def := Def{Name: h.title, Line: h.line, Start: h.line}
	s.titled(def, min(quotedLevel, max(1, len(h.number))), id, h.label, byTitle)
	s.headings[len(s.headings)-1].Number = h.label
}

func isIndented(row string) bool { return strings.HasPrefix(row, " ") || strings.HasPrefix(row, "\t") }

func isBlankRow(rows []string, i int) bool {
	return i < 0 || i >= len(rows) || strings.TrimSpace(rows[i]) == ""
}

// numberedHeading reads a line as "4.1.  Title" or "Appendix A.  Title".
func numberedHeading(row string) (heading, bool) {
	rest := strings.TrimSpace(row)
	worded := false
	for _, word := range []string{"Appendix ", "APPENDIX ", "Annex "} {
		if after, ok := strings.CutPrefix(rest, word); ok {
			rest, worded = strings.TrimLeft(after, " "), true
		}
	}
	if rest == "" || !isDigit(rest[0]) && !worded && (len(rest) < 2 || rest[1] != '.') {
		return heading{}, false
	}
	written := rest
	if end := strings.IndexAny(rest, " \t\u00a0"); end >= 0 {
		written = rest[:end]
	}
	h := heading{label: strings.TrimRight(written, ".:"), title: strings.TrimLeft(rest[len(written):], " \t\u00a0-:")}
	h.number = parseNumber(h.label)
	if h.number == nil {
		return heading{}, false
	}
	// "28 August 1980" and "A. Smith" are not headings, where "2 Terms" and "A. Examples" are.
	h.doubtful = len(h.number) == 1 && !worded && (h.label == written || !isDigit(written[0]))
	return h, true
}

// standsOut reports whether a numbered line is set as a heading, and not as an entry of
// the contents, an item of a list or the start of a wrapped line. It may add a doubt.
func (h *heading) standsOut(rows []string) bool {
	i := h.line - 1
	inContents := strings.Contains(h.title, "....") || strings.Contains(h.title, ". . ") || strings.Contains(h.title, "     ")
	if inContents {
		return false
	}
	above, below := isBlankRow(rows, i-1), isBlankRow(rows, i+1)
	first, _ := utf8.DecodeRuneInString(h.title)
	isSentence := strings.HasSuffix(h.title, ".") || strings.HasSuffix(h.title, ";") || strings.HasSuffix(h.title, ",")
	if isIndented(rows[i]) {
		// Early RFCs indent their subsections, and centre the titles of their chapters.
		h.doubtful = true
		isChapter := h.title == strings.ToUpper(h.title) && len(h.title) > 3 && !strings.ContainsAny(h.title, "_=(")
		return above && below && !isSentence && unicode.IsUpper(first) && (len(h.number) > 1 || isChapter)
	}
	apart := below || isIndented(rows[i+1])
	mayBeItem := len(h.number) == 1 && h.number[0] < firstAppendix && (isSentence || h.title == "")
	h.doubtful = h.doubtful || !above || !apart || mayBeItem
	return len(h.number) > 1 || above || apart
}

// isNamedHeading reports whether a row is one of the titles that RFCs do not number.
func isNamedHeading(rows []string, i int) bool {
	const longest = len("Intellectual Property Statement")
	if len(rows[i]) > longest || rows[i] == "" || !isUpper(rows[i][0]) || !isBlankRow(rows, i-1) || !isBlankRow(rows, i+1) {
		return false
	}
	switch fold(rows[i]) {
	case "abstract", "status of this memo", "copyright notice", "table of contents", "appendix", "index",
		"acknowledgment", "acknowledgments", "acknowledgement", "acknowledgements", "contributors",
		"author's address", "authors' addresses", "editor's address", "editors' addresses", "working group information",
		"references", "normative references", "informative references", "security considerations", "iana considerations",
		"full copyright statement", "intellectual property", "intellectual property statement":
		return true
	}
	return false
}

// inSequence keeps the headings that make the longest rising sequence, so that a stray
// number hides none of the sections after it. Of two with one number it prefers the later,
// since the contents come first. Doubtful ones then fill the gaps.
func inSequence(candidates []heading) []heading {
	var ends []int // ends[n] is the last heading of the best sequence of n+1
	before := make([]int, len(candidates))
	for i, h := range candidates {
		if h.doubtful {
			continue
		}
		n, _ := slices.BinarySearchFunc(ends, h.number, func(end int, n number) int { return slices.Compare(candidates[end].number, n) })
		before[i] = -1
		if n > 0 {
			before[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	var sure []int // from the last to the first
	if len(ends) > 0 {
		for i := ends[len(ends)-1]; i >= 0; i = before[i] {
			sure = append(sure, i)
		}
	}
	var kept []heading
	var last number
	for i, h := range candidates {
		next := len(sure) - 1
		switch {
		case next >= 0 && sure[next] == i:
			sure = sure[:next]
		case !h.doubtful || !h.number.follows(last) || slices.Compare(h.number, last) <= 0:
			continue
		case next >= 0 && slices.Compare(h.number, candidates[sure[next]].number) >= 0:
			continue
		}
		kept, last = append(kept, h), h.number
	}
	return kept
}
