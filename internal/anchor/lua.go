package anchor

import "strings"

func lua() script { return script{skip: skipLua, classify: classifyLua} }

func skipLua(text string, i int) (end int, comment bool) {
	switch c := text[i]; {
	case c == '"' || c == '\'':
		return stringEnd(text, i+1, text[i:i+1], false), false
	case strings.HasPrefix(text[i:], "--"):
		if end := longBracketEnd(text, i+2); end > i+2 {
			return end, true
		}
		return lineEnd(text, i), true
	}
	return longBracketEnd(text, i), false
}

// longBracketEnd returns the end of the [==[…]==] at i, or i if there is none.
func longBracketEnd(text string, i int) int {
	if strings.HasPrefix(text[i:], "[") {
		if n := i + 1 + run(text[i+1:], '='); strings.HasPrefix(text[n:], "[") {
			return after(text, n+1, "]"+text[i+1:n]+"]")
		}
	}
	return i
}

func classifyLua(code string) logicalLine {
	word, rest := cutName(code, ".")
	local := word == "local"
	if local {
		word, rest = cutName(rest, ".")
	}
	switch {
	case word == "function":
		if name, _ := cutName(rest, ".:"); name != "" {
			return logicalLine{shape: shapeFunction, name: name}
		}
	case word == "end":
		return logicalLine{shape: shapeCloser}
	case word == "":
		return bracketShape(code)
	case isAssignment(rest):
		switch value, _ := cutName(rest[1:], "."); {
		case value == "require", value == word, strings.HasSuffix(value, "."+word): // imports
		case value == "function":
			return logicalLine{shape: shapeFunction, name: word}
		case local || strings.Count(word, ".") <= 1:
			return logicalLine{shape: shapeVariable, name: word}
		}
	}
	return logicalLine{}
}
