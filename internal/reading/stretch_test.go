package reading

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// parsesAlike fails unless text, parsed a piece at a time, cites what it does whole.
func parsesAlike(t interface{ Fatalf(string, ...any) }, text string) {
	whole, apart := extractor{whole: text, text: text}, extractor{whole: text, text: text}
	whole.blocks(whole.parse())
	apart.readCitingPieces(-1)
	if !reflect.DeepEqual(whole.found, apart.found) {
		t.Fatalf("%q cites %+v, but piece by piece %+v", text, whole.found, apart.found)
	}
}

func TestPiecesParseAsTheWholeDoes(t *testing.T) {
	marks := []string{"", "", "", " ", "   ", "    ", "\t", "- ", "1. ", "> ", "> - "}
	rows := []string{
		"", "", "", "words", "`a.go:1`", "--- `a.go`", "```", "````", "``` ", "```go", "```x`", "~~~", "```1:2:a.go", "===", "---",
		"<div>", "</div>", "<b>", "<!--", "-->", "<!-- x -->", "!!! note", "[^a]: b", "```{note}", "<!-->", "<pre>", "</pre>", "<?", "?>",
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			var text strings.Builder
			for range rapid.IntRange(1, 12).Draw(t, "lines") {
				if row := rapid.SampledFrom(rows).Draw(t, "row"); row != "" {
					text.WriteString(rapid.SampledFrom(marks).Draw(t, "mark") + row)
				}
				text.WriteByte('\n')
			}
			parsesAlike(t, text.String()+"\n`b.go:2`\n")
		}
	})
}

func FuzzPieces(f *testing.F) {
	f.Add("```\n\na.go:1\n\n```\n\n- b\n  ```\n\nb.go:2\n\n<div>\n```\n\nc.go:3\n\n<!--\n\nd.go:4\n-->\n\n> q\n> --- `e.go`\n")
	f.Add("a\n\n~~~~\n~~~\n\na.go:1\n~~~~ \n\n“x”\n\n(b.go:2)\n\n<!-- a -->\n```1:2:c.go\nx\n\ny\n```\n")
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) {
			parsesAlike(t, text)
		}
	})
}
