package redact

import "strings"

// yamlSecrets reads mappings by their indentation.
func (sc *scanner) yamlSecrets() {
	var open []object
	for s, next := sc.s, 0; next < len(s); {
		line, end := next, lineEnd(s, next)
		if sc.firstEdition {
			line = afterLineNumber(s, line)
		}
		next = end + 1
		// The marks of a list or a diff count as indentation.
		start := skip(s, line, func(c byte) bool { return isBlank(c) || c == '-' || c == '+' })
		column, text := start-line, s[start:end]
		divider := strings.HasPrefix(s[line:end], "---")
		if n := len(open); n > 0 && !divider && open[n-1].inData() && column > open[n-1].column {
			open[n-1].entry(s, line, start, end)
			continue
		}
		if !divider && (text == "" || text[0] == '#' || strings.HasPrefix(text, "{{")) {
			continue
		}
		key, value, _ := strings.Cut(text, ":")
		item := strings.HasSuffix(s[line:start], "- ")
		for n := len(open); n > 0; n = len(open) {
			// Files are also shown one after another, with no divider.
			another := item || key == "kind" && open[n-1].kind != "" || key == "apiVersion" && open[n-1].versioned
			if !divider && (open[n-1].column < column || open[n-1].column == column && !another) {
				break
			}
			open = sc.leave(open)
		}
		if divider {
			continue
		}
		if n := len(open); n == 0 || open[n-1].column < column {
			open = append(open, object{column: column})
		}
		o := &open[len(open)-1]
		o.key, o.entries, o.versioned = key, 0, o.versioned || key == "apiVersion"
		if value, _, _ = strings.Cut(value, " #"); key == "kind" {
			o.kind = strings.Trim(value, ` "'`)
		} else if o.inData() && strings.HasPrefix(value, " {") && !strings.HasPrefix(value, " {{") {
			o.flow(s, start+len(key)+len(": {"), start+len(key)+len(":")+len(strings.TrimRight(value, " }")))
		}
	}
	for len(open) > 0 {
		open = sc.leave(open)
	}
}

// entry reads a line of data, whose text is s[start:end].
func (o *object) entry(s string, line, start, end int) {
	switch column := start - line; {
	case start == end:
	case o.entries > 0 && column > o.entries: // more of the value above
		if text := skip(s, line+o.entries, isBlank); !strings.HasPrefix(s[text:], "-----") { // left to privateKeys
			o.data = append(o.data, span{start: text, end: end})
		}
	case s[start] != '#' && s[start] != '{':
		o.entries = column
		o.pair(s, start, end)
	}
}

// flow reads the pairs of data that is written in braces.
func (o *object) flow(s string, start, end int) {
	for start < end {
		pair, _, _ := strings.Cut(s[start:end], ",")
		o.pair(s, start, start+len(pair))
		start += len(pair) + 1
	}
}

// pair notes the value of the key: value in s[start:end].
func (o *object) pair(s string, start, end int) {
	_, value, _ := strings.Cut(s[start:end], ": ")
	value = strings.TrimLeft(value, " ")
	start = end - len(value)
	if quote := at(value, 0); quote == '"' || quote == '\'' {
		start, value = start+1, value[1:]
		if closing := strings.LastIndexByte(value, quote); closing >= 0 {
			value = value[:closing]
		}
	} else if value, _, _ = strings.Cut(value, " #"); oneOf(at(value, 0), "|>#") {
		return
	}
	o.data = append(o.data, span{start: start, end: start + len(strings.TrimRight(value, " "))})
}
