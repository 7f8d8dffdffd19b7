package reading

import "github.com/sayswho-dev/sayswho/internal/filekind"

// A dialect is how a kind of document differs from CommonMark. Its zero value is CommonMark.
type dialect struct {
	// indentIsLayout is set if indented lines are not code.
	indentIsLayout bool
	// accepting is the comment in which a review is recorded.
	accepting filekind.Pair
}

var (
	htmlComment = filekind.Pair{Open: "<!--", Close: "-->"}
	mdxComment  = filekind.Pair{Open: "{/*", Close: "*/}"}
)

// dialectOf goes by a document's name. Any that we do not know is read as Markdown.
func dialectOf(name string) dialect {
	if filekind.Of(name).Markup == filekind.MDX {
		return dialect{indentIsLayout: true, accepting: mdxComment}
	}
	return dialect{accepting: htmlComment}
}
