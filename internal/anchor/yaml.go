package anchor

import "strings"

// scanYAML makes each key of a block mapping a definition. Sequences add
// nothing to a name, and a value's own lines hold no keys.
func scanYAML(text string) []logicalLine {
	var lines []logicalLine
	number := 0
	valueIndent := -1 // deeper lines continue a value, if this is not negative
	for raw := range strings.Lines(text) {
		number++
		code := strings.TrimSpace(raw)
		line := logicalLine{first: number, last: number, indent: len(raw) - len(strings.TrimLeft(raw, " "))}
		switch {
		case code == "":
			continue
		case valueIndent >= 0 && line.indent > valueIndent:
			lines[len(lines)-1].last = number
			continue
		case code[0] == '#':
			line.shape, valueIndent = shapeComment, -1
			lines = append(lines, line)
			continue
		}
		dash := line.indent
		for code == "-" || strings.HasPrefix(code, "- ") {
			item := strings.TrimLeft(code[1:], " ")
			dash, line.indent, code = line.indent, line.indent+len(code)-len(item), item
		}
		key, value, ok := cutYAMLKey(code)
		valueIndent = -1
		switch {
		case ok:
			line.shape, line.name = shapeType, key
			if hasYAMLValue(value) {
				valueIndent = line.indent
			}
		case hasYAMLValue(code) && !strings.HasPrefix(code, "---"):
			valueIndent = dash
		}
		lines = append(lines, line)
	}
	return lines
}

func cutYAMLKey(code string) (key, value string, ok bool) {
	if code == "" || strings.IndexByte("[{&*!|>%?<", code[0]) >= 0 {
		return "", "", false
	}
	if code[0] == '"' || code[0] == '\'' {
		key, value, _ = strings.Cut(code[1:], code[:1])
		value, ok = strings.CutPrefix(value, ":")
		return key, value, ok
	}
	code, _, _ = strings.Cut(code, " #")
	key, value, ok = strings.Cut(code+" ", ": ")
	return strings.TrimSpace(key), value, ok
}

// hasYAMLValue reports whether there is more than anchors, tags and a comment.
func hasYAMLValue(value string) bool {
	for word := range strings.FieldsSeq(value) {
		if word[0] != '&' && word[0] != '!' {
			return word[0] != '#'
		}
	}
	return false
}
