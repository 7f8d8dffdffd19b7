package anchor

import "strings"

func ruby() script { return script{skip: skipRuby, heredoc: rubyHeredoc, classify: classifyRuby} }

func skipRuby(text string, i int) (end int, comment bool) {
	c := text[i]
	if i == 0 || text[i-1] == '\n' {
		if strings.HasPrefix(text[i:], "=begin") {
			return lineEnd(text, after(text, i, "\n=end")), true
		}
		if strings.HasPrefix(text[i:], "__END__\n") {
			return len(text), true
		}
	}
	switch c {
	case '#':
		return lineEnd(text, i), true
	case '"', '\'':
		// Held to one line, since a quote in a regular expression looks the same.
		return stringEnd(text, i+1, text[i:i+1], false), false
	}
	return i, false
}

func rubyHeredoc(code string) string {
	marked := strings.HasPrefix(code, "~") || strings.HasPrefix(code, "-")
	code = strings.TrimLeft(code, `~-'"`)
	if label := code[:wordEnd(code, 0)]; label != "" && !isDigit(label[0]) && (marked || isMacroName(label)) {
		return label
	}
	return ""
}

func classifyRuby(code string) logicalLine {
	word, rest := cutWord(code)
	if next, afterNext := cutWord(rest); next == "def" { // private def
		word, rest = next, afterNext
	}
	if strings.HasPrefix(rest, ": ") { // a hash key
		return logicalLine{}
	}
	switch word {
	case "def":
		name, _ := cutName(strings.TrimPrefix(rest, "self."), ".?!=")
		return logicalLine{shape: shapeFunction, name: name}
	case "class", "module":
		name, _ := cutName(rest, ":")
		return logicalLine{shape: shapeType, name: name}
	case "attr_reader", "attr_writer", "attr_accessor":
		if name, _ := cutWord(strings.TrimPrefix(rest, ":")); name != "" {
			return logicalLine{shape: shapeVariable, name: name}
		}
	case "end":
		return logicalLine{shape: shapeCloser}
	case "rescue", "ensure", "else", "elsif", "when":
		return logicalLine{shape: shapeClause}
	case "private", "protected", "public":
		// Some styles put these at the indentation of their class.
		return logicalLine{shape: shapeLabel}
	case "if", "unless", "begin":
		return logicalLine{shape: shapeConditional}
	case "":
		if name, rest := cutWord(code[1:]); code[0] == '@' && isAssignment(rest) {
			return logicalLine{shape: shapeAttribute, name: name}
		}
		return bracketShape(code)
	default:
		if isUpper(word[0]) && isAssignment(rest) {
			return logicalLine{shape: shapeVariable, name: word}
		}
	}
	return logicalLine{}
}
