package anchor

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// goFile adds Go declarations to a table. It counts lines from offsets, since
// the positions of go/token obey //line directives.
type goFile struct {
	*table
	lines lines.Table
	shift int // from a token.Pos to an offset in the text
	limit int // the last offset of the part that was parsed
}

func parseGo(text string) *table {
	g := &goFile{table: newTable(), lines: lines.NewTable(text)}
	file, err := g.parse("", text, 0)
	g.modules = [][]string{{file.Name.Name}}
	if err == nil {
		g.decls(file)
		return g.table
	}
	// One missing brace makes the parser swallow all that follows, so a broken
	// file is read a declaration at a time.
	starts := goDeclStarts(text)
	for i, start := range starts[:len(starts)-1] {
		file, _ := g.parse("package p\n", strings.TrimRight(text[start:starts[i+1]], " \t\n"), start)
		g.decls(file)
	}
	return g.table
}

func (g *goFile) parse(prefix, part string, offset int) (*ast.File, error) {
	files := token.NewFileSet()
	g.shift, g.limit = offset-files.Base()-len(prefix), offset+len(part)-1
	mode := parser.ParseComments | parser.SkipObjectResolution
	if prefix != "" {
		mode |= parser.AllErrors // or else ten errors discard the result
	}
	return parser.ParseFile(files, "", prefix+part, mode)
}

// goDeclStarts returns the offsets of the unindented declarations, each with
// the comments above it, and then the length of the text.
func goDeclStarts(text string) []int {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), nil, scanner.ScanComments)
	var starts []int
	comment := -1
	for {
		pos, tok, _ := s.Scan()
		if tok == token.EOF {
			return append(starts, len(text))
		}
		at := file.Offset(pos)
		switch {
		case at > 0 && text[at-1] != '\n':
			comment = -1
		case tok == token.COMMENT:
			if comment < 0 {
				comment = at
			}
		case tok == token.FUNC || tok == token.TYPE || tok == token.VAR || tok == token.CONST:
			if comment >= 0 {
				at = comment
			}
			starts, comment = append(starts, at), -1
		default:
			comment = -1
		}
	}
}

func (g *goFile) decls(file *ast.File) {
	for _, decl := range file.Decls {
		switch d := decl.(type) {
		case *ast.FuncDecl:
			parent := fileScope
			if d.Recv != nil && len(d.Recv.List) > 0 {
				parent = g.scope(parent, receiverName(d.Recv.List[0].Type))
			}
			g.add(parent, d.Name, d.Doc, d)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				g.spec(d, spec)
			}
		}
	}
}

func (g *goFile) spec(d *ast.GenDecl, spec ast.Spec) {
	add := func(name *ast.Ident, doc *ast.CommentGroup) int {
		if d.Lparen.IsValid() {
			return g.add(fileScope, name, doc, spec)
		}
		return g.add(fileScope, name, d.Doc, d)
	}
	switch s := spec.(type) {
	case *ast.TypeSpec:
		g.members(add(s.Name, s.Doc), s.Type, 0)
	case *ast.ValueSpec:
		for _, name := range s.Names {
			if id := add(name, s.Doc); len(s.Names) == 1 {
				g.members(id, s.Type, 0)
			}
		}
	}
}

// members adds named fields and methods. An embedded type is defined elsewhere.
func (g *goFile) members(parent int, typ ast.Expr, depth int) {
	var fields *ast.FieldList
	switch t := typ.(type) {
	case *ast.StructType:
		fields = t.Fields
	case *ast.InterfaceType:
		fields = t.Methods
	}
	if fields == nil || depth > maxDepth {
		return
	}
	for _, field := range fields.List {
		for _, name := range field.Names {
			if id := g.add(parent, name, field.Doc, field); len(field.Names) == 1 {
				g.members(id, field.Type, depth+1)
			}
		}
	}
}

func (g *goFile) add(parent int, name *ast.Ident, doc *ast.CommentGroup, node ast.Node) int {
	line := func(p token.Pos) int { return g.lines.At(min(int(p)+g.shift, g.limit)) }
	s := symbol{name: name.Name, parent: parent, line: line(name.Pos()), start: line(node.Pos())}
	s.end = max(s.line, line(node.End()-1))
	if doc != nil {
		s.start = line(doc.Pos())
	}
	return g.define(s)
}

func receiverName(typ ast.Expr) string {
	for {
		switch t := typ.(type) {
		case *ast.Ident:
			return t.Name
		case *ast.StarExpr:
			typ = t.X
		case *ast.ParenExpr:
			typ = t.X
		case *ast.IndexExpr:
			typ = t.X
		case *ast.IndexListExpr:
			typ = t.X
		default:
			return "_"
		}
	}
}
