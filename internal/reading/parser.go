package reading

import (
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// maxNesting keeps a line of a million ">" from exhausting the stack.
const maxNesting = 64

var extractorKey = parser.NewContextKey()

// blockParser knows CommonMark's blocks and the containers of its dialects, and no
// inlines. It leaves link definitions as text.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
		util.Prioritized[parser.BlockParser](shallow{asides{}}, 50),
		util.Prioritized[parser.BlockParser](shallow{directives{}}, 60),
		util.Prioritized[parser.BlockParser](longComments{}, 70),
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized[parser.BlockParser](shallow{parser.NewListParser()}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized[parser.BlockParser](shallow{indents{}}, 450),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized[parser.BlockParser](draining{rowRecorder{shallow{parser.NewBlockquoteParser()}}}, 800),
		util.Prioritized[parser.BlockParser](shortHTML{parser.NewHTMLBlockParser()}, 900),
		util.Prioritized[parser.BlockParser](draining{parser.NewParagraphParser()}, 1000),
	))
})

func (x *extractor) parse() ast.Node {
	x.rows = map[ast.Node][]extent{}
	pc := parser.NewContext()
	pc.Set(extractorKey, x)
	return blockParser().ParseStringSource(x.text[x.base:], parser.WithContext(pc))
}

func (x *extractor) extentOf(segments []text.Segment) extent {
	if len(segments) == 0 {
		return extent{}
	}
	return extent{From: x.base + segments[0].Start, To: x.base + segments[len(segments)-1].Stop}
}

type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) >= maxNesting {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// A draining parser has the finished blocks read and dropped whenever it opens
// one at the top level, so the tree of a long document is never all in memory.
type draining struct{ parser.BlockParser }

func (d draining) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	// The last two may be open still: a paragraph and its setext heading.
	for parent.Kind() == ast.KindDocument && parent.ChildCount() > 2 {
		done := parent.FirstChild()
		pc.Get(extractorKey).(*extractor).block(done)
		parent.RemoveChild(done)
	}
	return d.BlockParser.Open(parent, reader, pc)
}

// A rowRecorder notes where each line of a block quote starts once its marks
// are read, which the syntax tree does not keep.
type rowRecorder struct{ parser.BlockParser }

func (r rowRecorder) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	node, state := r.BlockParser.Open(parent, reader, pc)
	if node != nil {
		record(node, reader, pc)
	}
	return node, state
}

func (r rowRecorder) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	state := r.BlockParser.Continue(node, reader, pc)
	if state&parser.Continue != 0 {
		record(node, reader, pc)
	}
	return state
}

func record(node ast.Node, reader text.Reader, pc parser.Context) {
	x := pc.Get(extractorKey).(*extractor)
	_, position := reader.Position()
	from := min(x.base+position.Start, len(x.text))
	x.rows[node] = append(x.rows[node], extent{From: from, To: lineEnd(x.text, from)})
}
