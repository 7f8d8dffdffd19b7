package anchor

import "strings"

func python() script {
	return script{skip: skipPython, classify: classifyPython, bracketsJoin: true}
}

func skipPython(text string, i int) (end int, comment bool) {
	switch c := text[i]; {
	case c == '#':
		return lineEnd(text, i), true
	case c != '"' && c != '\'':
		return i, false
	case run(text[i:], c) >= 3:
		return stringEnd(text, i+3, text[i:i+3], true), false
	}
	return stringEnd(text, i+1, text[i:i+1], false), false
}

func startsPythonBlock(line string) bool {
	word, _ := cutWord(line)
	return word == "def" || word == "class"
}

func classifyPython(code string) logicalLine {
	word, rest := cutWord(code)
	if word == "async" {
		word, rest = cutWord(rest)
	}
	name, afterName := cutWord(rest)
	switch word {
	case "":
		if code[0] == '@' {
			return logicalLine{shape: shapeDecorator}
		}
		return logicalLine{}
	case "def":
		return logicalLine{shape: shapeFunction, name: name}
	case "class":
		return logicalLine{shape: shapeType, name: name}
	case "if", "elif", "else", "try", "except", "finally":
		if strings.HasPrefix(rest, "__name__") {
			return logicalLine{} // a script's main function in all but name
		}
		return logicalLine{shape: shapeConditional}
	case "lambda":
		return logicalLine{}
	}
	annotated := func(rest string) bool { return len(rest) > 1 && rest[0] == ':' }
	switch {
	case word == "type" && name != "" && (isAssignment(afterName) || strings.HasPrefix(afterName, "[")):
		return logicalLine{shape: shapeVariable, name: name}
	case word == "self" && strings.HasPrefix(rest, "."):
		if name, rest := cutWord(rest[1:]); isAssignment(rest) || annotated(rest) {
			return logicalLine{shape: shapeAttribute, name: name}
		}
	case isAssignment(rest) && strings.HasSuffix(rest, "."+word): // join = path.join imports a name
	case isAssignment(rest) || annotated(rest):
		return logicalLine{shape: shapeVariable, name: word}
	}
	return logicalLine{}
}
