package drift

import "strings"

// A Comment is the part of one line that is the text of a comment or a docstring, without
// its marks. From and To are offsets in the file.
type Comment struct{ From, To int }

// Comments returns the comments of a source file, in order. What only looks like one,
// inside a string, is left out.
func Comments(path, text string) []Comment {
	var found []Comment
	syntax := syntaxOf(path)
	l := lexer{syntax: &syntax}
	start, end := 0, 0
	l.onComment = func(rest string, size int) {
		rest = trimEnd(rest)
		from := end - len(rest)
		found = append(found, Comment{from, from + min(size, len(rest))})
	}
	for line := range strings.Lines(text) {
		end = start + len(trimEnd(line))
		start += len(line)
		l.scan(strings.TrimSuffix(line, "\n"))
	}
	return found
}

func trimEnd(s string) string {
	for s != "" && (isSpace(s[len(s)-1]) || s[len(s)-1] == '\n') {
		s = s[:len(s)-1]
	}
	return s
}

// noteComment says that rest, the end of the line, opens with so many bytes of a comment.
func (l *lexer) noteComment(rest string, size int) {
	if l.onComment != nil {
		l.onComment(rest, size)
	}
}
