package redact

import "strings"

// kubernetes masks the data of each Kubernetes Secret, whatever its keys are
// called. The kind may come after the data, so a text that names one is read whole.
func (sc *scanner) kubernetes() {
	const kind, deepest = "Secret", 8
	var done [deepest + 1]bool // by the length of the quotation mark
	for s, i := sc.s, 0; ; i += len(kind) {
		n := strings.Index(s[i:], kind)
		if n < 0 {
			return
		}
		i += n
		isMark := func(c byte) bool { return isQuote(c) || c == '\\' }
		colon := skipBack(s, skipBack(s, i, isMark), isBlank) - 1
		if at(s, colon) != ':' {
			continue
		}
		name := skipBack(s, skipBack(s, colon, isBlank), isMark)
		quote := quoteAt(s, name)
		if !strings.HasSuffix(s[:name], "kind") || done[len(quote)] {
			continue
		}
		sc.laidOut = append(sc.laidOut[:0], span{end: len(s)})
		switch {
		case quote == "":
			sc.yamlSecrets()
		case strings.HasSuffix(quote, `"`):
			sc.jsonSecrets(len(quote))
		default:
			continue
		}
		done[len(quote)] = true
	}
}

// An object is a mapping of YAML or JSON that is being read.
type object struct {
	// key is that of the member being read.
	key, kind string
	// data are the values under its "data", and items those of the objects under its "items".
	data, items []span
	// In YAML, column is that of its keys, and entries that of the keys of its data.
	column, entries int
	versioned       bool // it has had its apiVersion
}

func (o *object) inData() bool { return o.key == "data" || o.key == "stringData" }

// leave ends the innermost of the open objects, and masks its data if it is a Secret.
func (sc *scanner) leave(open []object) []object {
	o, open := open[len(open)-1], open[:len(open)-1]
	if o.kind == "SecretList" { // whose items name no kind
		o.kind, o.data = "Secret", o.items
	}
	if o.kind == "Secret" {
		for _, v := range o.data {
			if !placeholder(sc.s[v.start:min(v.end, v.start+window)]) {
				sc.add(v.start, v.end)
			}
		}
	} else if n := len(open); n > 0 && open[n-1].key == "items" {
		open[n-1].items = append(open[n-1].items, o.data...)
	}
	return open
}

// jsonSecrets reads the JSON whose quotation marks, with their backslashes, are
// so many bytes wide.
func (sc *scanner) jsonSecrets(width int) {
	const deepest = 300
	var open []object
	for s, i := sc.s, 0; i < len(s); i++ {
		switch n := len(open); {
		case s[i] == '{' && n < deepest:
			open = append(open, object{})
		case s[i] == '}' && n > 0:
			open = sc.leave(open)
		case s[i] == '"' && i-skipBack(s, i, isBackslash) == width-1:
			start := i + 1
			end, closed := stringEnd(s, start, width)
			if i = end; !closed {
				continue
			}
			switch i += width - 1; {
			case n == 0:
			case at(s, skip(s, i+1, isBlank)) == ':':
				open[n-1].key = s[start:end]
			case n > 1 && open[n-2].inData():
				open[n-2].data = append(open[n-2].data, span{start: start, end: end})
			case open[n-1].key == "kind":
				open[n-1].kind = s[start:end]
			}
		}
	}
	for len(open) > 0 {
		open = sc.leave(open)
	}
}

func isBackslash(c byte) bool { return c == '\\' }

// stringEnd returns the end of the JSON string that starts at s[i], or where its
// line or a string around it ended first.
func stringEnd(s string, i, width int) (end int, closed bool) {
	for slashes := 0; i < len(s) && !isBreak(s[i]); i++ {
		switch {
		case s[i] == '\\':
			slashes++
			continue
		case s[i] == '"' && slashes%(2*width) == width-1:
			return i - (width - 1), true
		case s[i] == '"' && slashes%width != width-1:
			return i, false
		}
		slashes = 0
	}
	return i, false
}
