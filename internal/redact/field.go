package redact

import "strings"

// A binding is how a value is tied to its name. It decides how much an unquoted
// value must look like a secret, since it may as well be code or prose.
type binding uint8

const (
	loose binding = iota // name = value, --name value, or a colon in running text
	yaml                 // name: value, first on its line
	tight                // name=value
	env                  // NAME=value, --name=value
	query                // ?name=value
)

// named masks the value of the word s[start:end], if that is a telling name.
func (sc *scanner) named(start, end int) int {
	k := inContext(sc.s, start, end)
	if k == plain {
		return 0
	}
	sc.table(start)
	if k == parameter {
		return sc.field(k, start, end)
	}
	inProse := sc.s[end] == ' ' && isLower(at(sc.s, end+1))
	if !inProse && sc.s[end] != '=' {
		sc.goesByLayout(start, end+reach)
	}
	sc.replacement(k, start, end)
	sc.nested(k, start, end)
	if oneOf(at(sc.s, start-1), "<:") {
		sc.elementText(k, sc.s[start:end], start)
	}
	if strings.HasSuffix(sc.s[:start], "${") && strings.HasPrefix(sc.s[end:], ":-") {
		return sc.shellDefault(k, start, end)
	}
	if sc.mayBind(start, end) {
		if next := sc.field(k, start, end); next > 0 {
			return next
		}
	}
	if k < cookie {
		return sc.joined(k, start, end)
	}
	return 0
}

// inContext classifies the name s[start:end] with the help of what comes before it.
func inContext(s string, start, end int) kind {
	name := s[start:end]
	k := classify(name)
	switch {
	case k == parameter && among(name, " key ") && among(wordBefore(s, start), secretKeys):
		return suspect // a label, such as "API key"
	case k != plain && inARN(s, start, end):
		return plain
	case k != token:
	case among(name, " token ") && among(wordBefore(s, start), lexerWords) && isIdentifierAt(s, valueOfKey(s, end)):
		return plain
	case among(name, " pwd ") && (at(s, start-1) == ';' || strings.HasPrefix(s[end:], "={")):
		return password // in a connection string, and so no working directory
	}
	return k
}

// inARN reports whether s[start:end] is a field of an Amazon resource name, and another follows.
func inARN(s string, start, end int) bool {
	if at(s, end) != ':' || !isWord(at(s, end+1)) {
		return false
	}
	before := s[max(0, start-window):start]
	return strings.Contains(before[skipBack(before, len(before), func(c byte) bool { return isWord(c) || oneOf(c, ":/*") }):], "arn:aws")
}

// isIdentifierAt reports whether the value at s[i] is words and at most a small number.
func isIdentifierAt(s string, i int) bool {
	if i == 0 {
		return false
	}
	i += len(quoteAt(s, i))
	letters := skip(s, i, func(c byte) bool { return isLetter(c) || c == '_' })
	end := skip(s, letters, isDigit)
	return letters > i && end-letters <= 3 && !isSlug(at(s, end)) && !random(s[i:end])
}

// mayBind reports whether what follows the word s[start:end] could be an assignment.
func (sc *scanner) mayBind(start, end int) bool {
	s := sc.s
	if s[end] == ' ' {
		// Prose is the commonest case. An s may start "string =".
		next := at(s, end+1)
		return !isLower(next) || next == 's' || s[start] == '-'
	}
	return oneOf(s[end], ":=\"'\\\t\n\r>]")
}

// field masks the value of the name s[start:end].
func (sc *scanner) field(k kind, start, end int) int {
	s := sc.s
	name := s[start:end]
	if s[end] == '=' && inQuery(s, start) {
		return sc.bare(k, query, name, end+1)
	}
	if k == parameter {
		return 0
	}
	if s[end] == '>' {
		return sc.element(k, start, end)
	}
	quote := quoteAt(s, end)
	i := end + len(quote)
	if at(s, i) == ']' {
		i++ // config["password"] = or user[password]=
	}
	i = skip(s, i, isBlank)
	how := loose
	switch c, next := at(s, i), at(s, i+1); {
	case c == ':' && next == '=', c == '=' && next == '>':
		i += 2
	case c == next && (c == '=' || c == ':'):
		return 0
	case c == '=':
		if i++; isBlank(s[i-2]) {
			break
		}
		if isBlank(next) && quoteAt(s, skip(s, i, isBlank)) == "" {
			return 0 // an empty value, then the next field
		}
		if how = tight; isEnvName(name) || name[0] == '-' {
			how = env
		}
	case c == ':':
		before := s[:skipBack(s, start, func(c byte) bool { return isBlank(c) || isQuote(c) })]
		if strings.HasSuffix(before, "?") || strings.HasSuffix(before, "case") || name == "PASS" {
			return 0 // a conditional, a switch or a test result
		}
		if i++; quote == "" && isBlank(next) && firstOnLine(s, start) {
			how = yaml
		}
		i = afterType(s, i)
	case name[0] == '-' && c == ',' && quote != "":
		if i = skip(s, i+1, isBlank); quoteAt(s, i) == "" || at(s, i+len(quote)) == '-' {
			return 0
		}
	case name[0] == '-' && quote == "" && c != '-':
	case afterType(s, i) > i:
		i = afterType(s, i)
	default:
		return sc.pairedValue(k, name, i)
	}
	i = skip(s, i, isBlank)
	if digits := skip(s, i, isDigit); digits > i && quote != "" {
		if k >= credential && k <= password && digits-i >= 4 && !isWord(at(s, digits)) && strings.HasSuffix(s[:start], quote) {
			sc.spans = append(sc.spans, span{i, digits, quote})
		}
		return digits
	}
	if how == yaml && oneOf(at(s, i), "|>") {
		return sc.block(k, start, i)
	}
	return sc.value(k, how, name, i)
}

// value masks the quoted or unquoted value at s[i].
func (sc *scanner) value(k kind, how binding, name string, i int) int {
	s := sc.s
	if c := at(s, i); (c == '[' || c == 'b' || c == 'r') && quoteAt(s, i+1) != "" {
		i++ // a list of header values, or a Python prefix
	}
	if strings.HasPrefix(s[i:], `"""`) || strings.HasPrefix(s[i:], "'''") {
		i += 2
	}
	quote := quoteAt(s, i)
	i += len(quote)
	switch {
	case k == authorization:
		return sc.credentials(name, i)
	case k == cookie || k == setCookie:
		return sc.cookies(k, i)
	case quote == "":
		return sc.bare(k, how, name, i)
	}
	end, ok := sc.literal(quote, i)
	switch {
	case !ok && isAlnum(at(s, i)):
		return sc.bare(k, loose, name, i) // a line that was cut short
	case !ok, !sc.secret(k, name, s[i:end]):
		return 0
	case isBlank(s[i]) && isBlank(s[end-1]), s[i] == '+' && s[end-1] == '+':
		return 0 // the code between two strings
	}
	return sc.add(i, end)
}

// afterType skips the type in `password: str = "x"` or `password string = "x"`.
func afterType(s string, i int) int {
	from := skip(s, i, isBlank)
	to := skip(s, from, isLetter)
	if among(s[from:to], " str string ") && strings.HasPrefix(s[to:], " = ") {
		return to + len(" = ")
	}
	return i
}

// pairedValue masks the value that follows a name given as data, as in
// {"name": "DB_PASSWORD", "value": "x"} and the same in YAML or HTML.
func (sc *scanner) pairedValue(k kind, name string, i int) int {
	s := sc.s
	i = skip(s, i, func(c byte) bool { return c <= ' ' || c == ',' })
	if strings.HasPrefix(s[i:], `\n`) {
		i = skip(s, i+2, isBlank)
	}
	i += len(quoteAt(s, i))
	end := skip(s, i, isLetter)
	if !among(s[i:end], " value ") {
		return 0
	}
	quote := quoteAt(s, end)
	end += len(quote)
	if c := at(s, end); c != ':' && c != '=' {
		return 0
	}
	if i = skip(s, end+1, isBlank); quote != "" && quoteAt(s, i) == "" {
		return 0
	}
	return sc.value(k, yaml, name, i)
}

// element masks the text of <password>x</password>.
func (sc *scanner) element(k kind, start, end int) int {
	s, name := sc.s, sc.s[start:end]
	if at(s, start-1) != '<' {
		return 0
	}
	stop := skip(s, end+1, func(c byte) bool { return c != '<' && c != '"' && !isBreak(c) })
	if !strings.HasPrefix(s[stop:], "</") || !strings.HasPrefix(s[stop+2:], name) || !secretLiteral(k, name, s[end+1:stop]) {
		return 0
	}
	return sc.add(end+1, stop)
}

// elementText masks the text of the element whose opening tag has a telling name at s[i]:
// as its own name, or in an attribute, as in <entry key="db.password">x</entry>.
func (sc *scanner) elementText(k kind, name string, i int) {
	s := sc.s[:min(len(sc.s), i+longestRecord)]
	floor := max(0, i-window)
	open := floor + strings.LastIndexAny(s[floor:i], "<>")
	if open < floor || s[open] != '<' {
		return
	}
	tag := s[open+1 : skip(s, open+1, func(c byte) bool { return isWord(c) || c == ':' })]
	shut := skip(s, i, func(c byte) bool { return c != '<' && c != '>' })
	if tag == "" || at(s, shut) != '>' || s[shut-1] == '/' {
		return
	}
	// Text with spaces in it is a label, or documents a parameter.
	from := skip(s, shut+1, isSpace)
	to := skip(s, from, func(c byte) bool { return !isSpace(c) && c != '<' && c != '"' })
	if to == from || !strings.HasPrefix(s[skip(s, to, isSpace):], "</"+tag+">") {
		return
	}
	how := likely // <string name="password"> may hold a translation
	if strings.HasSuffix(tag, name) || among(tag, " property prop entry parameter setting ") {
		how = certain
	}
	sc.tied(k, how, name, from, to)
}

// block masks the lines of the YAML block scalar whose indicator is at s[i].
func (sc *scanner) block(k kind, name, i int) int {
	s := sc.s
	end := skip(s, i+1, func(c byte) bool { return c == '-' || c == '+' })
	if k != password && k != credential || !isBreak(at(s, end)) {
		return 0
	}
	column := name - strings.LastIndexByte(s[:name], '\n') - 1
	for {
		line := skip(s, end, isBreak)
		text := skip(s, line, isBlank)
		if text-line <= column || placeholder(s[text:lineEnd(s, text)]) {
			return end
		}
		end = sc.add(text, lineEnd(s, text))
	}
}

func inQuery(s string, name int) bool {
	return oneOf(at(s, name-1), "?&") || strings.HasSuffix(s[:name], "&amp;") || strings.HasSuffix(s[:name], `\u0026`)
}

// firstOnLine reports whether only indentation, a list or diff mark or a line
// number comes before s[i], on a real line or one inside a JSON string.
func firstOnLine(s string, i int) bool {
	i = skipBack(s, i, func(c byte) bool { return isBlank(c) || isDigit(c) || c == '-' || c == '+' || c >= 0x80 })
	return isBreak(at(s, i-1)) || strings.HasSuffix(s[:i], `\n`)
}
