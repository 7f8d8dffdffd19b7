package reading

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/callid"
	"github.com/sayswho-dev/sayswho/internal/lines"
)

// A Page is an agent's words, taken apart. Unlike a document it may cite tool calls
// in passing, and it cannot excuse itself by a comment or by front matter.
type Page struct {
	Text      string
	Citations []Citation
	// Paragraphs are its running text: paragraphs, headings, tables and the items of lists.
	Paragraphs []Passage
	// Displays are its block quotes and code blocks, less what is quoted with a source.
	Displays []Passage
	// Unsourced is what it presents as someone else's words, with no source.
	Unsourced []Passage

	lines lines.Table
	// phrases has those of each paragraph that has been asked for, by its offset.
	phrases map[int][]phrase
}

// A Passage is some text of a page.
type Passage struct {
	// Start is its offset, and Line the line that it starts on.
	Start, Line int
	Text        string
	Form        Form
}

// A Context is what is known of an answer besides its text.
type Context struct {
	// IsTool reports whether the session has a tool with a name.
	IsTool func(name string) bool
	// HasSource, if set, reports whether a phrase has its source elsewhere in the answer.
	HasSource func(phrase string) bool
}

// An answer is a page while it is being read.
type answer struct {
	Context
	page Page
	// sourced has the offsets of the words that were given to a place.
	sourced map[int]bool
}

// ReadPage reads text, which is UTF-8 with LF line ends.
func ReadPage(text string, context Context) *Page {
	a := &answer{Context: context, page: Page{Text: text, lines: lines.NewTable(text), phrases: map[int][]phrase{}}, sourced: map[int]bool{}}
	x := extractor{whole: text, text: text, answer: a}
	x.blocks(x.parse())
	x.number(text)
	page := &a.page
	page.Citations = x.found
	isSourced := func(p Passage) bool { return a.sourced[p.Start] }
	page.Displays = slices.DeleteFunc(page.Displays, isSourced)
	page.Unsourced = slices.DeleteFunc(page.Unsourced, isSourced)
	return page
}

// LineAt returns the line that holds an offset.
func (p *Page) LineAt(offset int) int { return p.lines.At(offset) }

// ParagraphAt returns the paragraph that holds an offset, or else the last before it.
func (p *Page) ParagraphAt(offset int) Passage {
	i := sort.Search(len(p.Paragraphs), func(i int) bool { return p.Paragraphs[i].Start > offset })
	if i == 0 {
		return Passage{}
	}
	return p.Paragraphs[i-1]
}

// WithoutPlaces returns a paragraph without what only says where: its citations, JSON
// paths, the marks of footnotes, and the number of a list's item.
func (p *Page) WithoutPlaces(paragraph Passage) string {
	text := []byte(paragraph.Text)
	first := sort.Search(len(p.Citations), func(i int) bool { return p.Citations[i].At.From >= paragraph.Start })
	for _, c := range p.Citations[first:] {
		if c.At.To > paragraph.Start+len(text) {
			break
		}
		copy(text[c.At.From-paragraph.Start:], strings.Repeat(" ", c.At.To-c.At.From))
	}
	return placeMark().ReplaceAllString(string(text), " ")
}

var placeMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\d+\. |\b` + callid.Prefix + `\w+|\[\^\w+\]|\[\d+(?:[,-] ?\d+)*\]|https?://\S+|` + jsonPathSyntax)
})

// isNoQuotation reports whether marks hold a part of a reference to a call, or words
// that have their source already.
func (a *answer) isNoQuotation(inner string) bool {
	isPath := inner == "$" || strings.HasPrefix(inner, "$.") || strings.HasPrefix(inner, "$[")
	return isPath || strings.HasPrefix(inner, callid.Prefix) || a.IsTool(inner) || a.HasSource != nil && a.HasSource(inner)
}

func (a *answer) passage(start int, text string, form Form) Passage {
	return Passage{Start: start, Line: a.page.LineAt(start), Text: text, Form: form}
}

// noteSourced remembers that words have a source. What is only guessed to come from
// a call that has no path is still without one.
func (x *extractor) noteSourced(w Words, place *Citation) {
	if x.answer != nil && (w.Sureness != Guess || !place.OfCall() || place.Remote.JSONPath != "") {
		x.answer.sourced[w.Start] = true
	}
}

func (p *paragraph) noteOnPage() {
	a := p.answer
	if a == nil || p.depth > 0 {
		return
	}
	a.page.Paragraphs = append(a.page.Paragraphs, a.passage(p.From, strings.TrimRight(p.In(p.text), " \n"), Reference))
	for _, marked := range p.phrases(p.extent) {
		if marked.standsOut(p.text) {
			a.page.Unsourced = append(a.page.Unsourced, a.passage(marked.From, marked.quote(p.text), Inline))
		}
	}
}

func (x *extractor) noteDisplay(d display) {
	a := x.answer
	if a == nil || x.depth > 0 || strings.TrimSpace(d.Quote) == "" {
		return
	}
	shown := a.passage(d.Start, strings.TrimSpace(d.Quote), d.Form)
	a.page.Displays = append(a.page.Displays, shown)
	if d.isQuotation() {
		a.page.Unsourced = append(a.page.Unsourced, shown)
	}
}
