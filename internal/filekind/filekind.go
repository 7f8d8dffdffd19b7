// Package filekind says what a file is, by its name: its language, its markup,
// its comments and what its layout means. It does no I/O.
//
// Each format is one row of the table in formats.go. A whole name, such as
// CMakeLists.txt, outranks an extension, and case does not matter.
package filekind

// A Kind is what is known of a format. Callers must not change its slices.
type Kind struct {
	// Language names the format in lower case. For a format that the table
	// lacks, it is the file's extension, or else its name.
	Language string
	// Family is shared by languages between which text is moved, as C and C++.
	Family string

	Class   Class
	Markup  Markup
	Outline Outline
	Syntax
}

// IsProse reports whether the file is written to be read as sentences.
func (k Kind) IsProse() bool { return k.Class == Prose }

// IsMarkdown reports whether the file is in any dialect of Markdown.
func (k Kind) IsMarkdown() bool { return k.Markup == Markdown || k.Markup == MDX }

// A Class says what a file is for.
type Class uint8

// The classes.
const (
	Unknown Class = iota
	Prose
	Code // a program, which defines names
	Data // settings, tables, styles, logs and the like
)

// A Markup is the dialect that prose is written in.
type Markup uint8

// The dialects. Whatever is not prose has NoMarkup.
const (
	NoMarkup Markup = iota
	PlainText
	Markdown
	MDX
	ReST
	AsciiDoc //nolint:revive // as its makers spell it
	HTML
)

// An Outline names the reader, in package anchor, that finds a file's headings
// or definitions.
type Outline uint8

// The outlines.
const (
	NoOutline Outline = iota
	MarkdownOutline
	GoOutline
	COutline // with C++
	JavaOutline
	CSharpOutline
	DartOutline
	JSOutline // with TypeScript
	RustOutline
	KotlinOutline
	ScalaOutline
	SwiftOutline
	PHPOutline
	PythonOutline
	RubyOutline
	LuaOutline
	ShellOutline
	YAMLOutline
	JSONOutline
	TOMLOutline
	ReSTOutline
	PlainTextOutline // the numbered sections of an RFC
)

// A Syntax is as much of a language as it takes to tell code from comments and
// strings, and text from layout.
type Syntax struct {
	Layout       Layout
	LineComments []string // each opens a comment that ends with its line
	BlockComment Pair     // zero if the language has none
	Quotes       string   // each byte opens a string that ends on its line
	LongQuotes   string   // each byte opens a string that may span lines
	Traits       Trait
}

// A Pair is the marks around a block comment.
type Pair struct{ Open, Close string }

// CommentMarks are the bytes that most often lead the lines of a wrapped
// comment. They serve for a text whose language is not known.
const CommentMarks = "/#*;"

// A Layout says what line breaks and indentation mean.
type Layout uint8

// The layouts.
const (
	ByLine  Layout = iota // both matter; the safe choice for an unknown language
	Free                  // neither matters
	Blocks                // both matter outside brackets, as in Python
	Keys                  // both matter, and a key is known by its parents, as in YAML
	Recipes               // as ByLine, and a leading tab marks a recipe, as in make
	Flowing               // only headings, list items, tables and code blocks keep their lines
)

// A Trait is a set of lexical features.
type Trait uint16

// The traits.
const (
	TripleQuotes Trait = 1 << iota // """ ... """
	RawBackticks                   // a backslash escapes nothing between backticks
	Heredocs                       // <<END ... END
	Regexps                        // /.../
	Directives                     // a line that starts with # ends at its line break
	NoSemicolons                   // a line break can end a statement
	BareStrings                    // values need no quotes, so the space between words is text
	SpacedWords                    // a break next to an operator or dot is not the same as no space
	FlatLines                      // indentation means nothing, though line breaks do
)

// Has reports whether the language has any of the traits.
func (s Syntax) Has(t Trait) bool { return s.Traits&t != 0 }

// IndentationMatters reports whether moving a line sideways can change what it means.
func (s Syntax) IndentationMatters() bool { return s.Layout != Free && !s.Has(FlatLines) }
