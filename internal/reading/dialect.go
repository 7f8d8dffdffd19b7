package reading

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// A dialect is how a kind of document differs from CommonMark. Its zero value is CommonMark.
type dialect struct {
	// view, if set, returns a text of the same length in which all that is not prose is
	// blanked out, and the rest reads as Markdown. Offsets in it are those of the document.
	view func(name, text string) string
	// includes finds the directives that bring in another file.
	includes func(text string) []Citation
	// copies finds the labelled blocks of code that its view blanks out.
	copies func(text string) []Citation
	// indentIsLayout is set if indented lines are not code.
	indentIsLayout bool
	// accepting is the comment in which a review is recorded. It is zero if no comment
	// can stand in a line.
	accepting filekind.Pair
	// lineComment opens the comment that records a review then, on a line of its own.
	lineComment string
	// bareDirectives is set if what speaks to sayswho needs no comment of Markdown's.
	bareDirectives bool
	// inComments is set for a source file, whose view is that of commentView.
	inComments bool
}

var (
	htmlComment = filekind.Pair{Open: "<!--", Close: "-->"}
	mdxComment  = filekind.Pair{Open: "{/*", Close: "*/}"}
	// aside stands in a comment of a source file, which needs no marks to hide it.
	aside = filekind.Pair{Open: " (", Close: ")"}
)

// dialectOf goes by a document's name. Any that we do not know is read as Markdown.
func dialectOf(name string) dialect {
	switch kind := filekind.Of(name); {
	case kind.Markup == filekind.MDX:
		return dialect{includes: markdownIncludes, indentIsLayout: true, accepting: mdxComment}
	case kind.Markup == filekind.ReST:
		return dialect{view: restView, includes: sphinxIncludes, copies: restCopies, indentIsLayout: true, bareDirectives: true, lineComment: ".. "}
	case kind.Markup == filekind.AsciiDoc:
		return dialect{view: asciiDocView, includes: asciiDocIncludes, copies: asciiDocCopies, bareDirectives: true, lineComment: "// "}
	case hasComments(kind):
		return dialect{indentIsLayout: true, accepting: aside, bareDirectives: true, inComments: true}
	}
	return dialect{includes: markdownIncludes, accepting: htmlComment}
}

// IsDocument reports whether a file is written in a markup that we read.
func IsDocument(name string) bool {
	kind := filekind.Of(name)
	return kind.IsMarkdown() || kind.Markup == filekind.ReST || kind.Markup == filekind.AsciiDoc
}

// IsSource reports whether it is a file's comments that are read.
func IsSource(name string) bool { return hasComments(filekind.Of(name)) }

func hasComments(kind filekind.Kind) bool {
	isSettings := kind.Language == "yaml" || kind.Language == "toml"
	return kind.Class == filekind.Code || isSettings
}

// A mask is a copy of a text in which parts are blanked out.
type mask []byte

// blank leaves only the line ends of a part.
func (m mask) blank(part extent) {
	for i := part.From; i < part.To; i++ {
		if m[i] != '\n' {
			m[i] = ' '
		}
	}
}

// rowsOf returns the lines of text, without their ends.
func rowsOf(text string) []extent {
	rows := make([]extent, 0, strings.Count(text, "\n")+1)
	for from := 0; from < len(text); {
		rows = append(rows, extent{From: from, To: lineEnd(text, from)})
		from = rows[len(rows)-1].To + 1
	}
	return rows
}
