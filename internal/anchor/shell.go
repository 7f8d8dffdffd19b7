package anchor

import "strings"

func shell() script { return script{skip: skipShell, heredoc: shellHeredoc, classify: classifyShell} }

func skipShell(text string, i int) (end int, comment bool) {
	switch rest := text[i:]; {
	case rest[0] == '#' && (i == 0 || text[i-1] <= ' ' || text[i-1] == ';'):
		return lineEnd(text, i), true
	case rest[0] == '\'':
		return after(text, i+1, "'"), false
	case strings.HasPrefix(rest, "$'"):
		return stringEnd(text, i+2, "'", true), false
	case rest[0] == '"':
		return shellStringEnd(text, i+1, 0), false
	case strings.HasPrefix(rest, "(("): // arithmetic, where << is a shift
		return stringEnd(text, i, "))", false), false
	}
	return i, false
}

// shellStringEnd reads a double-quoted string, in which $(…) has quotes of its own.
func shellStringEnd(text string, i, depth int) int {
	for open := 0; i < len(text); {
		c := text[i]
		switch i++; {
		case c == '\\':
			i++
		case c == '"' && (open == 0 || depth >= maxDepth):
			return i
		case c == '(' && (open > 0 || text[i-2] == '$' && text[max(0, i-3)] != '\\'):
			open++
		case open == 0:
		case c == ')':
			open--
		case c == '"':
			i = shellStringEnd(text, i, depth+1)
		case c == '\'':
			i = after(text, i, "'")
		}
	}
	return len(text)
}

func shellHeredoc(code string) string {
	label, _ := cutName(strings.TrimLeft(strings.TrimPrefix(code, "-"), " \t\\'\""), "-.")
	return label
}

func classifyShell(code string) logicalLine {
	const nameBytes = "-:."
	word, rest := cutName(code, nameBytes)
	function := word == "function"
	if function {
		word, rest = cutName(rest, nameBytes)
	}
	if inner, ok := strings.CutPrefix(rest, "("); ok && strings.HasPrefix(strings.TrimLeft(inner, " "), ")") {
		function = true
	}
	switch {
	case code[0] == '{':
		return logicalLine{shape: shapeClause}
	case code[0] == '}' || code[0] == ')':
		return logicalLine{shape: shapeCloser}
	case word == "":
		return logicalLine{}
	case function:
		oneLine := strings.Contains(rest, "}") || strings.Count(rest, ")") > 1
		return logicalLine{shape: shapeFunction, name: word, needsCloser: !oneLine}
	}
	for word == "export" || word == "readonly" || word == "declare" || strings.HasPrefix(word, "-") {
		word, rest = cutName(rest, "-")
	}
	// In A=1 command, the variable is the command's alone.
	if strings.HasPrefix(rest, "=") && (!strings.Contains(rest, " ") || strings.ContainsAny(strings.Fields(rest)[0], "({`;")) {
		return logicalLine{shape: shapeVariable, name: word}
	}
	return logicalLine{}
}
