// Package anchor finds what a name stands for in a file: path#Heading in
// a document, path#Symbol in code and path#key in data. It does no I/O.
//
// Markdown, Go, JSON and TOML are read by their parsers. Other languages, known by file
// extension or #! line, are read by one rule for braces and one for
// indentation. Calls, control statements, imports, parameters and local
// variables are not definitions, and where a rule is unsure it finds nothing:
// a false definition would accuse a true citation.
//
// A heading fits, from most to least exact: its GitHub slug or an explicit id;
// its text or its section number; any of these in another case; the slug of another
// site generator. Names may be percent-encoded.
// A plain text that is laid out like an RFC has the ids of the RFC's web page:
// section-4.1, appendix-A and name-flow-control.
//
// A symbol fits, from most to least exact: its whole qualified name; the end of
// that name (Do for Client.Do); its name behind the file's own package or
// module (http.Get). Qualifiers are joined by ".", "::" or "#", a trailing "()"
// is ignored, and case matters. Prototypes, constructors and attributes set in
// a constructor give way to any other definition that fits.
package anchor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// A Def is a definition in code or a section of a document.
type Def struct {
	Name string // qualified with dots, as in Client.Do; or a heading's text
	Line int    // the line that has the name

	// Start and End are its first and last lines, counted from 1. They take in
	// the doc comment, decorators and annotations above it.
	Start, End int
}

// An Outline holds the definitions of one file. It is safe for concurrent use.
type Outline struct {
	index index
}

type index interface {
	fits(name string) []fit
	anchors() []Def
}

// A fit is a definition that a name may mean. Zero looseness is an exact fit.
type fit struct {
	Def
	looseness int
}

// Parse outlines text, which is UTF-8 with LF line ends. The path chooses the
// language and names the module. Text with syntax errors yields what can be read.
func Parse(filePath, text string) *Outline {
	filePath = strings.ReplaceAll(filePath, `\`, "/")
	text = strings.TrimPrefix(text, "\uFEFF")
	outline := filekind.OfText(filePath, text).Outline
	switch outline {
	case filekind.MarkdownOutline:
		return &Outline{parseMarkdown(text)}
	case filekind.ReSTOutline:
		return &Outline{parseReST(text)}
	case filekind.PlainTextOutline:
		return &Outline{parsePlainText(text)}
	case filekind.GoOutline:
		return &Outline{parseGo(text)}
	}
	t := newTable(modulesOf(filePath)...)
	if outline == filekind.JSONOutline {
		parseJSON(t, text)
	} else if outline == filekind.TOMLOutline {
		parseTOML(t, text)
	} else if d := braceDialect(outline); d != nil {
		parseBraces(t, d, text)
	} else if scan := indentScanner(outline); scan != nil {
		parseIndented(t, scan(text))
	} else {
		return &Outline{}
	}
	return &Outline{t}
}

// Known reports whether the file is in a language that Parse reads. If it is
// not, finding nothing says nothing about the file.
func (o *Outline) Known() bool { return o.index != nil }

// Find returns the definitions that name fits best, in file order.
func (o *Outline) Find(name string) []Def {
	fits := o.fits(name)
	if len(fits) == 0 {
		return nil
	}
	best := slices.MinFunc(fits, func(a, b fit) int { return a.looseness - b.looseness }).looseness
	return inFileOrder(slices.DeleteFunc(fits, func(f fit) bool { return f.looseness > best }))
}

// FindAll is like Find, but exact fits hide nothing: Close yields the function
// Close and the method File.Close. An author may have meant any of them.
func (o *Outline) FindAll(name string) []Def { return inFileOrder(o.fits(name)) }

// Anchors returns every definition, in file order, under the name that would follow "#".
func (o *Outline) Anchors() []Def {
	if o.index == nil {
		return nil
	}
	defs := o.index.anchors()
	slices.SortStableFunc(defs, func(a, b Def) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Name, b.Name)) })
	return defs
}

func (o *Outline) fits(name string) []fit {
	if o.index == nil {
		return nil
	}
	return o.index.fits(strings.TrimSpace(name))
}

func inFileOrder(fits []fit) []Def {
	var defs []Def
	for _, f := range fits {
		defs = append(defs, f.Def)
	}
	slices.SortStableFunc(defs, func(a, b Def) int { return a.Line - b.Line })
	return slices.Compact(defs)
}
