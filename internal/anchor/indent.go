package anchor

import "github.com/sayswho-dev/sayswho/internal/filekind"

// A shape is what a line is to the lines indented under it.
type shape int

const (
	shapeOther       shape = iota // variables under it are not definitions
	shapeComment                  // joins the definition right below it
	shapeDecorator                // joins the next definition
	shapeConditional              // its lines belong to the scope around it
	shapeClause                   // continues the block at its own indentation: rescue
	shapeLabel                    // continues a type at its own indentation: private
	shapeCloser                   // ends the block at its own indentation: end
	shapeType
	shapeFunction
	shapeVariable
	shapeAttribute // self.x = … in a method
)

// A logicalLine is a line together with the lines that continue it.
type logicalLine struct {
	first, last int
	indent      int
	shape
	name        string
	needsCloser bool // its block runs to a closer, however its lines are indented
}

func indentScanner(outline filekind.Outline) func(text string) []logicalLine {
	switch outline {
	case filekind.PythonOutline:
		return python().scan
	case filekind.RubyOutline:
		return ruby().scan
	case filekind.LuaOutline:
		return lua().scan
	case filekind.ShellOutline:
		return shell().scan
	case filekind.YAMLOutline:
		return scanYAML
	}
	return nil
}

type indentedBlock struct {
	logicalLine
	symbol  int  // what it defines, or else the scope around it
	defines bool // symbol is its own
	local   bool // variables in it are not definitions
	class   int  // the type whose constructor it is in, or fileScope
}

// An indentParser applies the rule for indentation: a definition runs until the
// next line that is indented no deeper than it is.
type indentParser struct {
	table *table
	open  []indentedBlock // the file, then each block around the current line
	end   int             // the last line of code so far
}

func parseIndented(t *table, lines []logicalLine) {
	p := &indentParser{table: t, open: []indentedBlock{{symbol: fileScope, class: fileScope}}}
	var above logicalLine // the comments and decorators that lead up to this line
	for _, line := range lines {
		joins := above.first > 0 && above.indent == line.indent && (above.shape == shapeDecorator || above.last+1 == line.first)
		if !joins {
			above = line
		}
		if line.shape == shapeComment || line.shape == shapeDecorator {
			above.last, above.shape = line.last, max(above.shape, line.shape)
			continue
		}
		p.line(line, above.first)
		above = logicalLine{}
	}
	for len(p.open) > 1 {
		p.pop()
	}
}

func (p *indentParser) top() *indentedBlock { return &p.open[len(p.open)-1] }

func (p *indentParser) pop() {
	if b := p.top(); b.defines {
		p.table.symbols[b.symbol].end = p.end
	}
	p.open = p.open[:len(p.open)-1]
}

func (p *indentParser) line(line logicalLine, start int) {
	for len(p.open) > 1 && p.top().indent >= line.indent {
		b := p.top()
		continues := line.shape == shapeClause || line.shape == shapeCloser || line.shape == shapeLabel && b.shape == shapeType
		if b.indent == line.indent && continues {
			p.end = line.last
			if line.shape == shapeCloser {
				p.pop()
			}
			return
		}
		if b.needsCloser && (line.shape != shapeFunction || b.indent > line.indent) && line.shape != shapeCloser {
			break
		}
		p.pop()
	}
	p.end = line.last
	if len(p.open) > maxDepth {
		return
	}

	outer := *p.top()
	b := indentedBlock{logicalLine: line, symbol: outer.symbol, local: true, class: outer.class}
	s := symbol{name: line.name, parent: outer.symbol, line: line.first, start: start}
	switch line.shape {
	case shapeConditional:
		b.local = outer.local
	case shapeType:
		b.defines, b.local, b.class = line.name != "", false, fileScope
	case shapeFunction:
		b.defines, b.class = true, fileScope
		if line.name == "__init__" || line.name == "initialize" {
			b.class = outer.symbol
		}
	case shapeVariable:
		b.defines = !outer.local
	case shapeAttribute:
		b.defines, s.parent, s.minor = outer.class != fileScope, outer.class, true
	default:
	}
	if b.defines {
		b.symbol = p.table.define(s)
	}
	p.open = append(p.open, b)
}
