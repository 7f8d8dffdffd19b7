// Package markdown finds the citations in a Markdown document. It does no I/O.
//
// A CommonMark parser finds the blocks. Inline text is scanned here, as it was
// written, because a reference such as web/[id]/__main__.py:3 is not what
// Markdown would make of it. Nothing in a code block or an HTML comment is a
// citation, except for the fences with which Cursor quotes code.
package markdown

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/sayswho-dev/sayswho/internal/spelling"
)

type extent = spelling.Extent

// Form is the way in which a citation is written.
type Form uint8

const (
	// Reference names a place and has no quote.
	Reference Form = iota
	// Inline is a quote in quotation marks, followed by its reference.
	Inline
	// Fence is a code fence whose info string names the lines that it quotes.
	Fence
	// Block is a block quote with an attribution.
	Block
)

// A Citation is one citation in a document.
type Citation struct {
	spelling.Ref
	// Quote is the quoted text, as written. An Inline one has no marks around it.
	Quote string
	// Before is the text before an Inline quote, and Lead its last word.
	Before, Lead string
	// Line and Column are where the attribution or reference starts.
	Line, Column int
	// Accepted is the fingerprint in a sayswho:ok comment after the citation.
	// AcceptedAt is that comment, or else the empty place where one would go.
	Accepted   string
	AcceptedAt spelling.Extent
	Form       Form
	// Loose marks an Inline quote that more than a bracket parts from its
	// reference, or that several references follow.
	Loose bool
	// Ignored is set by a sayswho:ignore comment.
	Ignored bool
}

// Extract returns the citations of text, which is UTF-8 with LF line ends, in
// order.
func Extract(text string) []Citation {
	_, body := FrontMatter(text)
	whole := text
	if text = text[:body+citingPart(text[body:])]; len(text) == body {
		return nil
	}
	// Room for the quotes from the start: growing a long list would double it.
	x := extractor{whole: whole, text: text, base: body, found: make([]Citation, 0, strings.Count(text, "\n> --- "))}
	x.readWhere(mayCite)
	x.number()
	x.applyComments()
	return x.found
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
	whole string
	text  string // as much of whole as may cite something
	base  int    // the parser's offsets count from here

	rows     map[ast.Node][]extent // the lines of each block quote, without its marks
	quoted   int                   // text before this is part of a quote, and cites nothing itself
	found    []Citation
	comments []extent // those that speak to sayswho
	// claims makes the scan take claim ids, and no references.
	claims bool
}

func (x *extractor) blocks(parent ast.Node) {
	for node := range parent.Children() {
		x.block(node)
	}
}

func (x *extractor) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Blockquote:
		x.blockQuote(node)
		delete(x.rows, node)
		x.blocks(node)
	case *ast.CodeBlock:
		x.fence(node)
	case *ast.HTMLBlock:
		if node.HTMLBlockKind != ast.HTMLBlockKind1 { // pre, script, style
			x.inline(x.extentOf(node.Value.Segments()))
		}
	case *ast.Paragraph:
		x.inline(x.extentOf(node.Source()))
	case *ast.Heading:
		x.inline(x.extentOf(node.Source()))
	default:
		x.blocks(node)
	}
}

func (x *extractor) fence(node *ast.CodeBlock) {
	if node.CodeBlockKind != ast.CodeBlockKindFenced || node.Info.IsEmpty() || x.base+node.Pos() < x.quoted {
		return
	}
	info := node.Info.Index()
	ref, ok := spelling.Fence(x.text, extent{From: x.base + info.Start, To: x.base + info.Stop})
	if !ok {
		return
	}
	var body strings.Builder
	for _, line := range node.Value.Segments() {
		body.WriteString(x.text[x.base+line.Start : x.base+line.Stop])
	}
	if quote := strings.TrimRight(body.String(), "\n"); strings.TrimSpace(quote) != "" {
		x.found = append(x.found, Citation{Ref: ref, Form: Fence, Quote: quote})
	}
}

// number gives each citation its line and column.
func (x *extractor) number() {
	line, column, at := 1, 1, 0
	for i := range x.found {
		c := &x.found[i]
		passed := x.text[at:c.At.From]
		if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
			line, column, passed = line+strings.Count(passed, "\n"), 1, passed[last+1:]
		}
		column, at = column+utf8.RuneCountInString(passed), c.At.From
		c.Line, c.Column = line, column
	}
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(text)
}
