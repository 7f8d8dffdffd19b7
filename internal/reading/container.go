package reading

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// A container holds blocks that CommonMark would take for code, and a dialect does not.
// Each of these parsers makes one, so that no dialect hides a quote.
type container struct {
	ast.BaseBlock
	// indent is that of its lines. A container in a fence has the fence instead.
	indent int
	fence  string
}

var containerKind = ast.NewNodeKind("Container")

func (*container) Kind() ast.NodeKind { return containerKind }

func (c *container) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(c, nil) }

func newContainer(indent int, fence string) *container {
	c := &container{indent: indent, fence: fence}
	c.Init(c)
	return c
}

// codeIndent is the indentation that makes code in CommonMark.
const codeIndent = 4

// containing is what the parsers of containers share.
type containing struct{}

func (containing) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	c := node.(*container)
	line, _ := reader.PeekLine()
	if c.fence != "" && closes(string(line), c.fence) {
		reader.AdvanceToEOL()
		return parser.Close
	}
	if util.IsBlank(line) || skipIndent(reader, c.indent) {
		return parser.Continue | parser.HasChildren
	}
	return parser.Close
}

func (containing) Close(ast.Node, text.Reader, parser.Context) {}
func (containing) CanInterruptParagraph() bool                 { return true }
func (containing) CanAcceptIndentedLine() bool                 { return false }

// skipIndent steps over so much indentation, and reports whether the line has it.
func skipIndent(reader text.Reader, indent int) bool {
	line, _ := reader.PeekLine()
	pos, padding := util.IndentPosition(line, reader.LineOffset(), indent)
	if pos >= 0 {
		reader.AdvanceAndSetPadding(pos, padding)
	}
	return pos >= 0
}

// asides parses the admonitions and tabs of MkDocs, the definitions in a list of terms,
// and footnotes. Their later lines are indented.
type asides struct{ containing }

var asideMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^ {0,3}(?:(?:!!!|\?\?\?\+?) +[A-Za-z]+|===[!+]* +"[^"]*"|\[\^[^\]\s]+\]:|:(?:   |\t))`)
})

func (asides) Trigger() []byte { return []byte("!?=[:") }

func (asides) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	start := bytes.TrimLeft(line, " ")
	if len(start) < 2 || start[0] != ':' && start[1] != start[0] && start[1] != '^' {
		return nil, parser.NoChildren // most lines that open with a bracket are links
	}
	mark := asideMark().Find(line)
	if mark == nil {
		return nil, parser.NoChildren
	}
	reader.Advance(len(mark))
	return newContainer(codeIndent, ""), parser.HasChildren
}

// directives parses the fences in which MyST puts prose, as in ```{note}.
type directives struct{ containing }

func (directives) Trigger() []byte { return []byte("`~") }

func (directives) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	marks, info, _ := bytes.Cut(bytes.TrimLeft(line, " "), []byte("{"))
	name, _, _ := bytes.Cut(info, []byte("}"))
	if !proseDirectives.has(string(name)) || fenceOf(string(marks)) != string(marks) || len(marks) == 0 {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return newContainer(0, string(marks)), parser.HasChildren
}

// proseDirectives are the directives of Sphinx whose body is prose.
const proseDirectives wordList = " admonition attention caution danger error hint important note tip warning seealso" +
	" todo topic sidebar epigraph pull-quote dropdown tab tab-item tab-set tabs only versionadded versionchanged deprecated "

// indents parses indented lines where indentation is only layout: anywhere in some
// dialects, and in all of them a block quote right below a tag.
type indents struct{ containing }

func (indents) Trigger() []byte             { return nil }
func (indents) CanInterruptParagraph() bool { return true }
func (indents) CanAcceptIndentedLine() bool { return true }

func (indents) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	indent, pos := util.IndentWidth(line, reader.LineOffset())
	if indent < codeIndent || util.IsBlank(line) {
		return nil, parser.NoChildren
	}
	x := pc.Get(extractorKey).(*extractor)
	last := pc.LastOpenedBlock().Node
	_, belowTag := last.(*ast.HTMLBlock)
	inParagraph := last != nil && ast.IsParagraph(last) && last == parent.LastChild()
	opensBlock := opensQuoteOrFence(line[pos:])
	isLayout := x.indentIsLayout && (opensBlock || !inParagraph) || belowTag && opensBlock
	if !isLayout {
		return nil, parser.NoChildren
	}
	skipIndent(reader, indent)
	return newContainer(indent, ""), parser.HasChildren
}

func opensQuoteOrFence(line []byte) bool {
	line = bytes.TrimLeft(line, " \t")
	return bytes.HasPrefix(line, []byte("> ")) || fenceOf(string(line[:min(len(line), maxLabel)])) != ""
}

// longComments parses a comment of MDX that runs over several lines, as a block with nothing in it.
type longComments struct{ containing }

func (longComments) Trigger() []byte { return []byte("{") }

func (longComments) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if pc.Get(extractorKey).(*extractor).accepting != mdxComment || !opensLongComment(string(line)) {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return newContainer(0, ""), parser.NoChildren
}

func (longComments) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	if end := bytes.Index(line, []byte("*/")); end >= 0 {
		reader.Advance(end + len("*/"))
		return parser.Close
	}
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// opensLongComment leaves a comment that speaks to sayswho to be read with its paragraph.
func opensLongComment(line string) bool {
	rest, opens := strings.CutPrefix(strings.TrimLeft(line, " "), mdxComment.Open)
	return opens && !strings.Contains(rest, "*/") && !strings.Contains(rest, ourName)
}

// shortHTML ends a block of tags where a block quote or a fence starts. CommonMark asks
// for a blank line first, which authors leave out and MDX does not need.
type shortHTML struct{ parser.BlockParser }

func (s shortHTML) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	line, _ := reader.PeekLine()
	kind := node.(*ast.HTMLBlock).HTMLBlockKind
	if (kind == ast.HTMLBlockKind6 || kind == ast.HTMLBlockKind7) && opensQuoteOrFence(line) && !inPre(node, reader) {
		return parser.Close
	}
	return s.BlockParser.Continue(node, reader, pc)
}

// inPre reports whether a block of tags has left a <pre> open, in which a quote is a sample.
func inPre(block ast.Node, reader text.Reader) bool {
	_, line := reader.Position()
	above := reader.Source()[max(min(block.Pos(), line.Start), line.Start-maxCode, 0):line.Start]
	opened := max(bytes.LastIndex(above, []byte("<pre>")), bytes.LastIndex(above, []byte("<pre ")))
	return opened > bytes.LastIndex(above, []byte("</pre>"))
}
