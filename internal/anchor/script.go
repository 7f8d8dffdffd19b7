package anchor

import "strings"

// A script describes a language that the rule for indentation reads.
type script struct {
	// skip returns the end of the comment or string at i, or i if there is none.
	skip func(text string, i int) (end int, comment bool)
	// heredoc returns the label of the here-document that code opens.
	heredoc func(code string) string
	// classify is given a line without indentation or comments, and with each
	// string reduced to "".
	classify func(code string) logicalLine
	// bracketsJoin says that a line continues while a bracket is open.
	bracketsJoin bool
}

// scan splits text into logical lines, leaving out blank ones.
func (s script) scan(text string) []logicalLine {
	var lines []logicalLine
	for i, number := 0, 1; i < len(text); {
		start := i
		for i < len(text) && (text[i] == ' ' || text[i] == '\t') {
			i++
		}
		code, end := s.read(text, i)
		last := number + strings.Count(strings.TrimSuffix(text[start:end], "\n"), "\n")
		if end > i && !strings.HasPrefix(text[i:], "#!") {
			line := logicalLine{shape: shapeComment}
			if code = strings.TrimSpace(code); code != "" {
				line = s.classify(code)
			}
			line.first, line.last, line.indent = number, last, i-start
			lines = append(lines, line)
		}
		i, number = end+1, last+1
	}
	return lines
}

// read returns the code of the logical line that starts at i, and its end.
func (s script) read(text string, i int) (string, int) {
	var code strings.Builder
	var labels []string
	for open := 0; i < len(text); {
		if end, comment := s.skip(text, i); end > i {
			if !comment {
				code.WriteString(`""`)
			}
			i = min(end, len(text))
			continue
		}
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			code.WriteByte(' ')
			i += 2
			continue
		case c == '(' || c == '[' || c == '{':
			open++
		case c == ')' || c == ']' || c == '}':
			open--
		case c == '<' && s.heredoc != nil && strings.HasPrefix(text[i:], "<<") && (i == 0 || text[i-1] != '<'):
			if label := s.heredoc(text[i+2:]); label != "" && !strings.HasSuffix(code.String(), "class ") {
				labels = append(labels, label)
			}
		case c == '\n':
			// No bracket holds a def: one that is left open must not hide the rest.
			if open <= 0 || !s.bracketsJoin || startsPythonBlock(text[i+1:]) {
				for _, label := range labels {
					i = heredocEnd(text, i, label, true)
				}
				return code.String(), i
			}
		}
		code.WriteByte(text[i])
		i++
	}
	return code.String(), len(text)
}

// stringEnd returns the end of the string whose body starts at i. One that may
// not span lines stops at the end of its line.
func stringEnd(text string, i int, closer string, multiline bool) int {
	for ; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '\n' && !multiline:
			return i
		case strings.HasPrefix(text[i:], closer):
			return i + len(closer)
		}
	}
	return len(text)
}

// isAssignment reports whether what follows a name assigns to it.
func isAssignment(rest string) bool {
	return strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==") && !strings.HasPrefix(rest, "=>") && !strings.HasPrefix(rest, "=~")
}

// bracketShape classifies a line that starts by closing a bracket, as the last
// line of a long parameter list does.
func bracketShape(code string) logicalLine {
	if strings.IndexByte(")]}", code[0]) >= 0 {
		return logicalLine{shape: shapeClause}
	}
	return logicalLine{}
}
