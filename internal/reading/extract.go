package reading

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// Extract returns the citations of a document, which is UTF-8 with LF line ends, in
// order. Its name tells its dialect. styles are what duvet's config says of it, if anything.
func Extract(name, text string, styles ...Style) []Citation {
	annotated, isEntries := annotationsOf(name, text, styles)
	rest := withoutAnnotations(text, annotated)
	if len(styles) > 0 && !IsDocument(name) && !IsSource(name) {
		rest = "" // only the config made it a document
	}
	x := newExtractor(name, rest)
	if x.inComments {
		x.readComments()
	} else if x.mayCite(extent{From: x.base, To: len(x.whole)}) {
		// Room for the quotes from the start: growing a long list would double it.
		x.found = make([]Citation, 0, strings.Count(text, "\n> --- "))
		x.readCitingPieces(pieceGap)
	}
	x.addIncludes()
	if x.copies != nil {
		x.found = append(x.found, x.copies(rest)...)
	}
	if isEntries {
		x.found = nil
	}
	if annotated != nil {
		x.found = append(x.found, annotated...)
		x.text += strings.Repeat(" ", len(text)-len(x.text)) // a view ends with its last comment
	}
	x.finish(text)
	return x.found
}

func newExtractor(name, text string) *extractor {
	x := &extractor{dialect: dialectOf(name), whole: text}
	switch {
	case x.inComments && !mayCite(text):
		x.whole = "" // most source files need not be lexed
	case x.inComments:
		x.whole, x.parts = commentView(name, text)
	case x.view != nil:
		x.whole = x.view(name, text)
	default:
		_, x.base = FrontMatter(text)
	}
	x.text = x.whole
	return x
}

// mayCite reports whether a part of the text is worth parsing.
func (x *extractor) mayCite(part extent) bool {
	return mayCite(part.In(x.whole)) || mayCopy(x.whole, part)
}

// finish puts the citations in order, numbers them and applies the comments. document
// is the text as it was given.
func (x *extractor) finish(document string) {
	if !slices.IsSortedFunc(x.found, byPlace) {
		slices.SortStableFunc(x.found, byPlace)
	}
	if x.inComments {
		x.found = slices.DeleteFunc(x.found, x.isSampleInComment)
	}
	for i := range x.found {
		if x.accepting.Open == "" {
			x.found[i].AcceptedAt = extent{}
		}
	}
	x.number(document)
	x.applyComments()
}

// FrontMatter returns the YAML between the --- lines that open text, and the
// offset of what follows them.
func FrontMatter(text string) (yaml string, body int) {
	first, rest, _ := strings.Cut(text, "\n")
	if strings.TrimRight(first, " \t") != "---" {
		return "", 0
	}
	start := len(text) - len(rest)
	at := start
	for line := range strings.Lines(rest) {
		trimmed := strings.TrimRight(line, " \t\n")
		if trimmed == "---" || trimmed == "..." {
			return text[start:at], at + len(line)
		}
		// Front matter opens with a key. Otherwise the first line was a rule.
		if strings.TrimSpace(text[start:at]) == "" && trimmed != "" && trimmed[0] != '#' && !strings.Contains(trimmed, ":") || strings.HasPrefix(line, ">") {
			break
		}
		at += len(line)
	}
	return "", 0
}

type extractor struct {
	dialect
	whole string
	text  string // whole, as far as the end of the part that is being parsed
	base  int    // the parser's offsets count from here
	// parts are the comments of a source file that whole has.
	parts []extent

	rows     map[ast.Node][]extent // the lines of each block quote, without its marks
	quoted   int                   // text before this is part of a quote, and cites nothing itself
	found    []Citation
	comments []directive

	// depth counts the block quotes around the block that starts at blockStart.
	depth, blockStart int
	// lead and above are what the last block leaves for the next.
	lead  *leadIn
	above *display
	// marked is the index that markedPhrases makes.
	marked map[string][]int

	// answer is set if the text is an agent's.
	answer *answer
	// claims makes the scan take claim ids, and no references.
	claims bool
	// naming, if set, makes the scan take names, and no references.
	naming *naming
}

func (x *extractor) blocks(parent ast.Node) {
	for node := range parent.Children() {
		x.block(node)
	}
}

func (x *extractor) block(node ast.Node) {
	if x.naming != nil {
		x.noteSetting(node)
	}
	switch node := node.(type) {
	case *ast.Blockquote:
		x.quotedBlocks(node)
	case *ast.CodeBlock:
		x.codeBlock(node)
	case *ast.HTMLBlock:
		if node.HTMLBlockKind != ast.HTMLBlockKind1 { // pre, script, style
			x.paragraph(x.extentOf(node.Value.Segments()))
		}
	case *ast.Paragraph:
		x.paragraph(x.extentOf(node.Source()))
	case *ast.Heading:
		x.paragraph(x.extentOf(node.Source()))
	default:
		x.blocks(node)
	}
}

// paragraph finds the places in running text, and then the words that go with them.
func (x *extractor) paragraph(block extent) {
	block.From = max(block.From, x.quoted)
	if block.From >= block.To {
		return
	}
	if x.claims {
		x.claimIDs(block)
		return
	}
	if x.naming != nil {
		x.names(block)
		return
	}
	first := len(x.found)
	x.blockStart = block.From
	x.inline(block)
	if calls := x.calls(block); calls != nil {
		x.found = append(x.found, calls...)
	}
	p := paragraph{x, block, x.found[first:]}
	x.found = append(x.found[:first], p.nameFiles()...)
	p.places = x.found[first:]
	if len(p.places) > 0 {
		p.weighPlaces()
		p.tiePhrases()
		p.tieFootnotes()
	}
	p.tieNeighbours(first)
	p.noteOnPage()
}

// quotedBlocks reads a block quote: its attributions, and the blocks in what they leave.
func (x *extractor) quotedBlocks(node *ast.Blockquote) {
	lead := x.lead
	rows := x.attributions(node)
	delete(x.rows, node)
	first := len(x.found)
	x.lead, x.above = nil, nil
	x.depth++
	x.blocks(node)
	x.depth--
	if x.claims || x.naming != nil {
		return
	}
	left := x.displayOf(x.tieWithin(rows, x.found[first:]))
	x.noteDisplay(left)
	x.lead = lead
	x.meet(left)
}

func (x *extractor) codeBlock(node *ast.CodeBlock) {
	start := x.base + node.Pos()
	body := x.extentOf(node.Value.Segments())
	if start < x.quoted || body.To == 0 || x.claims || x.naming != nil {
		return
	}
	var code strings.Builder
	for _, line := range node.Value.Segments() {
		code.WriteString(x.text[x.base+line.Start : x.base+line.Stop])
	}
	d := display{extent: extent{From: min(start, body.From), To: body.To}}
	d.Words = Words{Quote: strings.TrimRight(code.String(), "\n"), Start: body.From, Form: Fence}
	if node.CodeBlockKind == ast.CodeBlockKindFenced && !node.Info.IsEmpty() {
		index := node.Info.Index()
		info := extent{From: x.base + index.Start, To: x.base + index.Stop}
		if ref, ok := spelling.Fence(x.text, info); ok && strings.TrimSpace(d.Quote) != "" {
			x.found = append(x.found, Citation{Ref: ref, Words: d.Words})
			x.lead, x.above = nil, nil
			return
		}
		language, _, _ := strings.Cut(info.In(x.text), " ")
		d.language = strings.ToLower(language)
	}
	x.noteDisplay(d)
	if x.lead == nil || !x.found[x.lead.place].OfCall() {
		d.Quote = withoutNumbers(d.Quote)
	}
	x.meet(d)
	if node.CodeBlockKind == ast.CodeBlockKindFenced && x.above != nil {
		x.takeCopy(d)
	}
	x.callsInCode(d)
}

// number gives each citation its line and column.
func (x *extractor) number(document string) {
	at := position{text: document, line: 1, column: 1}
	for i := range x.found {
		c := &x.found[i]
		c.Line, c.Column = at.advance(c.At.From)
		spelled, _, _ := strings.Cut(c.At.In(x.text), "\n")
		c.EndColumn = c.Column + utf8.RuneCountInString(spelled)
	}
}

// A position moves forward through a text.
type position struct {
	text                 string
	offset, line, column int
}

func (p *position) advance(to int) (line, column int) {
	passed := p.text[p.offset:to]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		p.line, p.column, passed = p.line+strings.Count(passed, "\n"), 1, passed[last+1:]
	}
	p.column, p.offset = p.column+utf8.RuneCountInString(passed), to
	return p.line, p.column
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(text)
}
