// Package shell says which programs a command line runs, with which arguments and in
// which folder. It runs nothing, and does no I/O.
//
// A line is flattened into steps in the order written. What only a running shell could
// tell, such as the value of a variable, is marked as unknown and never guessed.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in a word for a part that is only known when the shell runs.
const Unknown = "\uFFFD"

// maxLine is the length in bytes of the longest command line that is read.
const maxLine = 256 << 10

// A Command is one program with its arguments.
type Command struct {
	// Program is the last part of its path.
	Program string
	Args    []string
	// Input is the file after "<", and Output the one that takes its standard output.
	Input, Output string
}

// A Link is the condition on which a step runs after the one before it.
type Link uint8

const (
	// Always is for the first step, and one after ";" or a line break.
	Always Link = iota
	// OnSuccess is for a step after "&&".
	OnSuccess
	// OnFailure is for a step after "||".
	OnFailure
)

// A Step is a pipeline.
type Step struct {
	// Commands has one or more, each reading what the one before it prints.
	Commands []Command
	Link     Link
	// Dir is the folder that earlier steps changed to, or "." if none did.
	Dir string
	// Unsure marks a step that may run in the background, many times or never.
	Unsure bool
}

// A Script is a command line, taken apart.
type Script struct {
	// Steps leaves out "cd" and the setting of variables.
	Steps []Step
	// Dir is the folder that the shell is left in.
	Dir string
}

// Parse reads a command line. It reports false for one that bash would refuse.
func Parse(line string) (Script, bool) {
	w := walker{Script: Script{Dir: "."}}
	ok := w.line(line, Always)
	return w.Script, ok
}

// Within returns where a name leads from a folder.
func Within(dir, name string) string {
	if path.IsAbs(name) || strings.HasPrefix(name, "~") || len(name) > 2 && name[1] == ':' {
		return path.Clean(name)
	}
	if strings.Contains(dir, Unknown) {
		return dir + "/" + name // ".." must not take the unknown part away
	}
	return path.Join(dir, name)
}

// A walker gathers the steps of a script.
type walker struct {
	Script
	unsure bool
	depth  int
}

func (w *walker) line(line string, link Link) bool {
	const maxDepth = 4
	if len(line) > maxLine || w.depth == maxDepth {
		return false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return false
	}
	w.depth++
	w.statements(file.Stmts, link)
	w.depth--
	return true
}

func (w *walker) statements(list []*syntax.Stmt, link Link) {
	for _, stmt := range list {
		w.statement(stmt, link)
		link = Always
	}
}

func (w *walker) statement(stmt *syntax.Stmt, link Link) {
	wasUnsure := w.unsure
	defer func() { w.unsure = wasUnsure }()
	w.unsure = wasUnsure || stmt.Background || stmt.Negated
	switch node := stmt.Cmd.(type) {
	case nil, *syntax.DeclClause, *syntax.FuncDecl, *syntax.TestClause:
	case *syntax.CallExpr:
		w.call(commandOf(node, stmt.Redirs), link)
	case *syntax.BinaryCmd:
		w.binary(node, link)
	case *syntax.Block:
		w.statements(node.Stmts, link)
	case *syntax.Subshell:
		dir := w.Dir
		w.statements(node.Stmts, link)
		w.Dir = dir
	case *syntax.TimeClause:
		if node.Stmt != nil {
			w.statement(node.Stmt, link)
		}
	default:
		w.unsure = true
		w.inside(node)
	}
}

// inside takes the statements of a loop or a condition.
func (w *walker) inside(node syntax.Node) {
	syntax.Walk(node, func(child syntax.Node) bool {
		stmt, isStatement := child.(*syntax.Stmt)
		if isStatement {
			w.statement(stmt, Always)
		}
		return !isStatement
	})
}

func (w *walker) binary(node *syntax.BinaryCmd, link Link) {
	w.statement(node.X, link)
	switch node.Op {
	case syntax.AndStmt:
		w.statement(node.Y, OnSuccess)
	case syntax.OrStmt:
		w.statement(node.Y, OnFailure)
	default:
		w.pipe(node.Y)
	}
}

// pipe adds what reads a pipe to the step that writes it.
func (w *walker) pipe(reader *syntax.Stmt) {
	before := len(w.Steps)
	w.statement(reader, Always)
	if before == 0 {
		return
	}
	writer := &w.Steps[before-1]
	for _, step := range w.Steps[before:] {
		writer.Commands = append(writer.Commands, step.Commands...)
		writer.Unsure = writer.Unsure || step.Unsure
	}
	w.Steps = w.Steps[:before]
}

func (w *walker) call(c Command, link Link) {
	switch c.Program {
	case "":
		return
	case "cd", "pushd", "popd":
		w.changeDir(c.Args)
		return
	case "sh", "bash", "zsh", "dash":
		dir := w.Dir
		isScript := len(c.Args) == 2 && strings.HasPrefix(c.Args[0], "-") && strings.HasSuffix(c.Args[0], "c")
		if isScript && c.Output == "" && w.line(c.Args[1], link) {
			w.Dir = dir
			return
		}
	}
	w.Steps = append(w.Steps, Step{Commands: []Command{c}, Link: link, Dir: w.Dir, Unsure: w.unsure})
}

func (w *walker) changeDir(args []string) {
	if len(args) != 1 || args[0] == "-" || w.unsure {
		w.Dir = Unknown
		return
	}
	w.Dir = Within(w.Dir, args[0])
}

func commandOf(call *syntax.CallExpr, redirects []*syntax.Redirect) Command {
	var c Command
	for _, word := range call.Args {
		c.Args = append(c.Args, textOf(word.Parts, false))
	}
	if len(c.Args) > 0 {
		c.Program, c.Args = path.Base(c.Args[0]), c.Args[1:]
	}
	for _, r := range redirects {
		writes := slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll}, r.Op)
		switch {
		case r.Op == syntax.RdrIn:
			c.Input = textOf(r.Word.Parts, false)
		case writes && (r.N == nil || r.N.Value == "1"):
			c.Output = textOf(r.Word.Parts, false)
		}
	}
	return c
}

// textOf returns a word without its quotes and escapes.
func textOf(parts []syntax.WordPart, inQuotes bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value, inQuotes))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(textOf(part.Parts, true))
		default:
			text.WriteString(Unknown)
		}
	}
	return text.String()
}

func unescape(literal string, inQuotes bool) string {
	var text strings.Builder
	for i := 0; i < len(literal); i++ {
		escapes := literal[i] == '\\' && i+1 < len(literal)
		if escapes && (!inQuotes || strings.IndexByte("\"\\$`", literal[i+1]) >= 0) {
			i++
		}
		text.WriteByte(literal[i])
	}
	return text.String()
}
