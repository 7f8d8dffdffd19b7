package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// goPromises lists the exported names of every package that others can import.
func goPromises(t *testing.T) (lines []string) {
	err := filepath.WalkDir("../..", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && path != "../.." && (d.Name() == "internal" || d.Name() == "testdata" || d.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(gotoken.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil || file.Name.Name == "main" {
			return err
		}
		for _, decl := range file.Decls {
			for _, line := range exported(decl) {
				lines = append(lines, "go "+file.Name.Name+" "+line)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func exported(decl ast.Decl) (lines []string) {
	switch d := decl.(type) {
	case *ast.FuncDecl:
		name := d.Name.Name
		if d.Recv != nil {
			name = types.ExprString(d.Recv.List[0].Type) + "." + name
		}
		if d.Name.IsExported() && gotoken.IsExported(strings.TrimPrefix(name, "*")) {
			lines = append(lines, "func "+name+strings.TrimPrefix(unnamed(d.Type), "func"))
		}
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch s := spec.(type) {
			case *ast.TypeSpec:
				if s.Name.IsExported() {
					lines = append(lines, typePromises(s)...)
				}
			case *ast.ValueSpec:
				lines = append(lines, valuePromises(d.Tok, s)...)
			}
		}
	}
	return lines
}

// typePromises has a line for each field, since a struct may gain some. An
// interface may not gain a method, so it is one line.
func typePromises(s *ast.TypeSpec) []string {
	fields, ok := s.Type.(*ast.StructType)
	if !ok {
		return []string{"type " + s.Name.Name + " " + unnamed(s.Type)}
	}
	lines := []string{"type " + s.Name.Name + " struct"}
	for _, f := range fields.Fields.List {
		kind := unnamed(f.Type)
		if f.Tag != nil {
			kind += " " + f.Tag.Value
		}
		if f.Names == nil {
			lines = append(lines, lines[0]+" embeds "+kind)
		}
		for _, name := range f.Names {
			if name.IsExported() {
				lines = append(lines, lines[0]+" has "+name.Name+" "+kind)
			}
		}
	}
	return lines
}

// valuePromises gives the value of a constant that has a type: those are codes.
func valuePromises(keyword gotoken.Token, s *ast.ValueSpec) (lines []string) {
	for i, name := range s.Names {
		line := fmt.Sprint(keyword, " ", name)
		if s.Type != nil {
			line += " " + types.ExprString(s.Type)
		}
		if s.Type != nil && keyword == gotoken.CONST {
			line += " = " + types.ExprString(s.Values[i])
		}
		if name.IsExported() {
			lines = append(lines, line)
		}
	}
	return lines
}

// unnamed writes a type without the names of parameters, which are no promise.
func unnamed(kind ast.Expr) string {
	strip := func(list *ast.FieldList) {
		if list == nil {
			return
		}
		var bare []*ast.Field
		for _, f := range list.List {
			bare = append(bare, slices.Repeat([]*ast.Field{{Type: f.Type}}, max(1, len(f.Names)))...)
		}
		list.List = bare
	}
	ast.Inspect(kind, func(n ast.Node) bool {
		if f, ok := n.(*ast.FuncType); ok {
			strip(f.Params)
			strip(f.Results)
		}
		return true
	})
	return types.ExprString(kind)
}
