package redact

import "strings"

// A record is an object, a mapping or a tag in which one member says that another
// is a secret, as in {"name": "DB_PASSWORD", "type": "string", "value": "x"}.

// The keys of members that can say so.
const (
	namingKeys  = " name key field label parameterkey parametername optionname " // its value is a telling name
	targetKeys  = " element selector locator "                                   // a browser tool types into it
	markingKeys = " sensitive secret issecret masked "                           // its value is true
	cookieKeys  = " httponly samesite "                                          // only a cookie has it
)

// secretTypes are the values of "type" that say so.
const secretTypes = " securestring password concealed "

// The keys of the member that is then the secret.
const (
	valueKeys   = " value parametervalue stringvalue "
	typedKeys   = " value text "
	defaultKeys = " value default "
)

// A wanted is what a record was found to hold.
type wanted struct {
	kind kind
	name string
	keys string // those that may have it; any, if it is empty
	// commas means that a line which ends with none is the last of the record.
	commas bool
}

// How far a record is read, in bytes or in lines of YAML.
const (
	longestRecord = 4 * window
	recordLines   = 12
)

// member masks the secret of the record that has the key s[start:end], if that
// member says that there is one.
func (sc *scanner) member(start, end int) {
	s := sc.s
	i := valueOfKey(s, end)
	if i == 0 {
		return
	}
	key := s[start:end]
	if among(key, " cookies ") && oneOf(at(s, i), "[{") {
		sc.cookieList(i)
		return
	}
	w := describedBy(key, sc.shortValue(i))
	if w.kind == plain {
		return
	}
	sc.goesByLayout(start, end+reach)
	if s[end] == '=' && among(key, namingKeys) {
		sc.elementText(w.kind, w.name, start)
	}
	w.commas = s[end] == ':'
	if s[end] == ':' && isBreak(at(s, skipBack(s, start, isMargin)-1)) {
		sc.inMapping(w, start, end)
	} else if !sc.inBrackets(w, key, end) {
		sc.earlierInBrackets(w, key, start)
	}
}

// valueOfKey returns where the value of the key that ends at s[end] starts, or 0
// if that word is no key.
func valueOfKey(s string, end int) int {
	i := skip(s, end+len(quoteAt(s, end)), isBlank)
	switch {
	case !oneOf(at(s, i), ":="), at(s, i+1) == s[i]:
		return 0
	case at(s, i+1) == '>':
		i++
	}
	return skip(s, i+1, isBlank)
}

// shortValue returns the value at s[i], if it is short enough to be a name.
func (sc *scanner) shortValue(i int) string {
	s := sc.s[:min(len(sc.s), i+longestName)]
	quote := quoteAt(s, i)
	if quote == "" {
		return s[i:skip(s, i, func(c byte) bool { return isWord(c) || c == '/' })]
	}
	i += len(quote)
	value, _, _ := strings.Cut(s[i:lineEnd(s, i)], quote)
	return value
}

// describedBy says what a member makes of the other members of its record.
func describedBy(key, value string) wanted {
	switch {
	case among(key, namingKeys):
		k := classify(value)
		if k == parameter && among(value, " sessionid sid ") {
			k = doubtful
		}
		if k > suspect && among(key, " label ") {
			k = suspect // the options of a menu have a label and a value too
		}
		if k > parameter {
			return wanted{kind: k, name: value, keys: valueKeys}
		}
	case among(key, " type ") && among(value, secretTypes), among(key, markingKeys) && among(value, " true "):
		return wanted{kind: password, name: "password", keys: valueKeys}
	case among(key, targetKeys) && AsksForSecret(value):
		return wanted{kind: password, name: "password", keys: typedKeys}
	case among(key, cookieKeys):
		return wanted{kind: credential, name: "cookie", keys: valueKeys}
	}
	return wanted{}
}

// take masks the value of the key s[start:end] if that is a wanted one, and
// reports whether it is.
func (sc *scanner) take(w wanted, start, end int) bool {
	s := sc.s
	if w.keys != "" && !among(s[start:end], w.keys) {
		return false
	}
	i := valueOfKey(s, end)
	switch {
	case i == 0:
		return false
	case quoteAt(s, i) != "":
		sc.value(w.kind, loose, w.name, i)
	case s[end] == '=':
		sc.value(w.kind, tight, w.name, i)
	case s[end] == ':' && oneOf(at(s, i), "|>"):
		sc.block(w.kind, start, i)
	case s[end] == ':':
		sc.value(w.kind, yaml, w.name, i)
	}
	return true
}

// inBrackets reads on from s[i] to the bracket that closes the record, or to
// where the key comes again. It reports whether it met a wanted key.
func (sc *scanner) inBrackets(w wanted, key string, i int) bool {
	s := sc.s[:min(len(sc.s), i+longestRecord)]
	for depth := 0; i < len(s) && depth >= 0; {
		end := skip(s, i, isWord)
		switch {
		case s[i] == '\n' && depth == 0 && w.commas && !oneOf(at(s, skipBack(s, i, isSpace)-1), ",{"):
			return false
		case end == i:
			depth += nesting(s, i)
			end = escapeEnd(s, i)
		case depth > 0:
		case s[i:end] == key && valueOfKey(s, end) > 0:
			return false
		case sc.take(w, i, end):
			return true
		}
		i = end
	}
	return false
}

// earlierInBrackets reads the record from its opening bracket up to the key at
// s[i]. Without that bracket, an earlier value may be another record's.
func (sc *scanner) earlierInBrackets(w wanted, key string, i int) {
	floor := max(0, i-longestRecord)
	for depth := 0; i > floor; i-- {
		depth += nesting(sc.s, i-1)
		if depth > 0 {
			sc.inBrackets(w, key, i)
			return
		}
	}
}

// nesting returns 1 if s[i] opens a record, and -1 if it closes one.
func nesting(s string, i int) int {
	switch c := s[i]; {
	case c == '{', c == '<' && isLetter(at(s, i+1)):
		return 1
	case c == '}', c == '>' && !oneOf(at(s, i-1), "=-"):
		return -1
	}
	return 0
}

// isMargin reports whether c can be indentation, or the mark of a list, a diff or a comment.
func isMargin(c byte) bool { return isBlank(c) || oneOf(c, "-+#") }

// A yamlLine is a line as far as its key.
type yamlLine struct {
	start, key, keyEnd int
	item               bool // it starts an item of a list
}

func yamlLineAt(s string, start int) yamlLine {
	key := skip(s, start, isMargin)
	return yamlLine{start, key, skip(s, key, isWord), strings.HasSuffix(s[start:key], "- ")}
}

func (l yamlLine) column() int { return l.key - l.start }

// inMapping reads the YAML mapping that has the key s[start:end].
func (sc *scanner) inMapping(w wanted, start, end int) {
	s := sc.s
	own := yamlLineAt(s, skipBack(s, start, isMargin))
	if sc.linesBelow(w, own, s[start:end]) {
		return
	}
	// Only a mapping's first line shows that the lines above belong to it.
	first := own
	for range recordLines {
		if first.item || first.start == 0 {
			break
		}
		above := yamlLineAt(s, strings.LastIndexByte(s[:first.start-1], '\n')+1)
		if above.column() < own.column() {
			break
		}
		if above.column() == own.column() && s[above.key:above.keyEnd] == s[start:end] {
			return
		}
		above.item = above.item && above.column() == own.column()
		first = above
	}
	if first != own && first.column() == own.column() && !sc.take(w, first.key, first.keyEnd) {
		sc.linesBelow(w, first, s[start:end])
	}
}

// linesBelow reads the rest of a mapping, or up to where the key comes again. It
// reports whether it met a wanted key, of which a diff may show two.
func (sc *scanner) linesBelow(w wanted, own yamlLine, key string) (found bool) {
	s := sc.s
	line := own
	for range recordLines {
		n := strings.IndexByte(s[line.key:], '\n')
		if n < 0 {
			break
		}
		line = yamlLineAt(s, line.key+n+1)
		if line.column() > own.column() {
			continue
		}
		if line.column() < own.column() || line.item || s[line.key:line.keyEnd] == key {
			break
		}
		found = sc.take(w, line.key, line.keyEnd) || found
	}
	return found
}

// nested masks the value or default in a record that stands under the telling
// name s[start:end], as in variable "db_password" { default = "x" }.
func (sc *scanner) nested(k kind, start, end int) {
	s := sc.s
	w := wanted{kind: min(k, suspect), name: s[start:end], keys: defaultKeys}
	i := max(valueOfKey(s, end), skip(s, end+len(quoteAt(s, end)), isBlank))
	if at(s, i) == '{' {
		sc.inBrackets(w, w.name, i+1)
		return
	}
	margin := skipBack(s, start, isMargin)
	if s[end] != ':' || !isBreak(at(s, i)) || !isBreak(at(s, margin-1)) {
		return
	}
	first := yamlLineAt(s, skip(s, i, isBreak))
	if first.column() > start-margin && !first.item && !sc.take(w, first.key, first.keyEnd) {
		sc.linesBelow(w, first, "")
	}
}

// cookieList masks the values in the list of cookies, or the map of them, that opens at s[i].
func (sc *scanner) cookieList(i int) {
	s := sc.s
	isMap := s[i] == '{'
	for i++; i < len(s); {
		if strings.HasPrefix(s[i:], Marker) {
			i += len(Marker)
			continue
		}
		if oneOf(s[i], "[]") || isMap && oneOf(s[i], "{}") {
			return
		}
		end := skip(s, i, isWord)
		switch {
		case end == i:
			end = escapeEnd(s, i)
		case among(s[i:end], " cookies "): // its own turn comes next
			return
		case isMap:
			sc.take(wanted{kind: suspect, name: "cookie"}, i, end)
		default:
			sc.take(wanted{kind: credential, name: "cookie", keys: valueKeys}, i, end)
		}
		i = end
	}
}
