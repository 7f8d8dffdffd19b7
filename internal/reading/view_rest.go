package reading

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// restView blanks out the literal blocks, code and comments of reStructuredText.
func restView(_, text string) string {
	view := mask(text)
	// hidden is the indentation of the line that opened what is being blanked, or -1.
	hidden, inDoctest := -1, false
	for _, row := range rowsOf(text) {
		line := row.In(text)
		words, indent := strings.TrimSpace(line), lines.Indent(line)
		inDoctest = words != "" && (inDoctest || strings.HasPrefix(words, ">>>"))
		if words == "" {
			continue
		}
		if hidden >= 0 && indent > hidden || inDoctest {
			view.blank(row)
			continue
		}
		hidden = -1
		switch markup, isMarkup := strings.CutPrefix(words+" ", ".. "); {
		case isAdornment(words):
			copy(view[row.From+indent:], strings.Repeat("=", len(words))) // some would open a fence
		case isMarkup && hidesBody(markup):
			hidden = indent
			view.blank(row)
		case !isMarkup && strings.HasSuffix(words, "::"):
			hidden = indent
		}
		unwrapLinks(view[row.From:row.To])
	}
	return string(view)
}

func isAdornment(line string) bool {
	return len(line) >= 3 && strings.IndexByte("=-~`^\"'*+#_", line[0]) >= 0 && strings.Trim(line, line[:1]) == ""
}

// hidesBody reports whether what follows ".. " opens a comment, or a directive whose body
// is no prose.
func hidesBody(markup string) bool {
	const verbatim wordList = " math raw doctest testoutput testsetup parsed-literal graphviz digraph mermaid uml" +
		" productionlist ipython jupyter-execute console prompt program-output command-output plot csv-table "
	name, _, isDirective := strings.Cut(markup, "::")
	if !isDirective || strings.Contains(name, " ") {
		return !strings.HasPrefix(markup, "[") && !strings.HasPrefix(markup, "_") && !strings.HasPrefix(markup, ourName)
	}
	return strings.Contains(name, "code") || verbatim.has(name)
}

// unwrapLinks takes the ticks off `label <target>`_, which would make it a code span.
func unwrapLinks(line mask) {
	for i := 0; i+2 < len(line); i++ {
		if string(line[i:i+3]) != ">`_" {
			continue
		}
		line[i+1], line[i+2] = ' ', ' '
		if open := strings.LastIndexByte(string(line[max(0, i-maxTarget):i]), '`'); open >= 0 {
			line[max(0, i-maxTarget)+open] = ' '
		}
	}
}
