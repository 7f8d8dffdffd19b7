package reading

import "strings"

// asciiDocView blanks out the listings, literal blocks and comments of AsciiDoc. An include
// is kept wherever it stands, but for a comment.
func asciiDocView(_, text string) string {
	view := mask(text)
	// delimiter is the line that will close the open block, and styled is set in a
	// paragraph that an attribute made a listing.
	delimiter, styled := "", false
	for _, row := range rowsOf(text) {
		line := strings.TrimRight(row.In(text), " \t")
		styled = line != "" && (styled || strings.HasPrefix(line, "[source") || line == "[listing]" || line == "[literal]")
		switch {
		case delimiter != "" && line == delimiter:
			delimiter, styled = "", false
			view.blank(row)
		case delimiter == "" && isDelimiter(line):
			delimiter = line
			view.blank(row)
		case strings.HasPrefix(line, "include::") && !strings.HasPrefix(delimiter, "/"):
		case delimiter == "" && strings.HasPrefix(line, "// "+ourName):
		case delimiter != "", styled, strings.HasPrefix(line, "//"), strings.HasPrefix(line, " ") && !isListItem(line):
			view.blank(row)
		default:
			endURLs(view[row.From:row.To])
		}
	}
	return string(view)
}

// isDelimiter reports whether a line opens or closes a block that is not prose.
func isDelimiter(line string) bool {
	return len(line) >= 4 && strings.IndexByte("-./+", line[0]) >= 0 && strings.Trim(line, line[:1]) == ""
}

func isListItem(line string) bool {
	return strings.IndexByte("*-.", strings.TrimLeft(line, " ")[0]) >= 0
}

// endURLs parts each target from its label, which follows it in brackets.
func endURLs(line mask) {
	isTarget := false
	for i, c := range line {
		switch {
		case c == ' ':
			isTarget = false
		case c == ':' && (string(line[i:min(len(line), i+3)]) == "://" || string(line[max(0, i-4):i]) == "link"):
			isTarget = true
		case c == '[' && isTarget:
			line[i], isTarget = ' ', false
		}
	}
}
