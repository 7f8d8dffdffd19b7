package redact

import "strings"

// A tie is how surely something other than an assignment ties a value to a name.
// The weaker it is, the more the value must look like a secret.
type tie uint8

const (
	untied   tie = iota
	adjacent     // the value must be random
	likely       // it must be like a password
	certain      // the name alone decides
)

// joiners are what may stand between a name and its value, longest first.
var joiners = [...]struct {
	text string
	tie  tie
}{
	{"||=", certain}, {"??=", certain}, {"?=", certain}, {"+=", certain}, {"<-", certain},
	{"===", likely}, {"!==", likely}, {"==", likely}, {"!=", likely}, {"=>", likely}, {"->", likely}, {"→", likely},
	{"::", untied}, {":=", likely}, {":", likely}, {"：", likely}, {"=", likely}, {"|", likely}, {"│", likely},
	{"is set to ", likely}, {"set to ", likely}, {"is: ", likely}, {"is ", likely}, {"was ", likely},
	{"to ", adjacent}, {"- ", adjacent}, {",", adjacent}, {"(", adjacent},
}

// setters are the words that take a name and then its value, with only a blank between.
const setters = " env arg set setx setenv export define config "

// joined masks a value that something other than a plain assignment ties to the
// name s[start:end]: a blank, a comma, a word, an operator or markup.
func (sc *scanner) joined(k kind, start, end int) int {
	s := sc.s[:min(len(sc.s), end+2*window)]
	name := s[start:end]
	if name[0] == '-' && at(s, start-1) != '}' { // and no tail of ${name}-token
		if next := sc.flagValue(k, start, end); next > 0 {
			return next
		}
	}
	if strings.HasPrefix(s[end:], "={") && k == password {
		return sc.braced(start, end+len("={"))
	}

	joiner, how, i := joinerAt(s, end)
	if how == untied || k == token && hasSuffixFold(name, "pass") && !isEnvName(name) { // more often a run, or a success
		return 0
	}
	quote := quoteAt(s, i)
	if quote != "" {
		from := i + len(quote)
		to, closed := sc.literal(quote, from)
		// In JSON, what follows a comma may be the next key.
		if !closed || at(sc.s, to+len(quote)) == ':' {
			return 0
		}
		if joiner == "," {
			how = untied // a list may be one of names
		}
		return sc.tied(k, max(how, tieOfQuoted(s, start, end, joiner)), name, from, to)
	}

	to := skip(s, i, isURL)
	to = i + len(strings.TrimRight(s[i:to], ",;.:)]}*|"))
	v := s[i:to]
	isPair := strings.Contains(strings.TrimRight(v, "="), "=")
	if v == "" || isPair || expression(v, loose) && (!random(v) || strings.Contains(v, ".")) || joiner == "(" {
		return 0
	}
	return sc.tied(k, tieOfBare(sc.s, start, end, to, joiner, how), name, i, to)
}

// joinerAt reads what follows the name that ends at s[end], and returns where a
// value would start. A blank is the joiner "".
func joinerAt(s string, end int) (joiner string, how tie, value int) {
	i := end + len(quoteAt(s, end))
	i = skip(s, i, func(c byte) bool { return c == ']' || c == '*' })
	spaced := afterMarkup(s, i)
	for _, j := range joiners {
		if !strings.HasPrefix(s[spaced:], j.text) {
			continue
		}
		value = afterMarkup(s, spaced+len(j.text))
		if j.text == ":" && isBreak(at(s, value)) {
			return "\n", likely, skip(s, value, isSpace)
		}
		if j.text == "(" || j.text == "," {
			value = skip(s, value, isSpace)
		}
		return j.text, j.tie, value
	}
	switch {
	case spaced == i:
		return "", untied, 0
	case strings.HasPrefix(s[i:], "</"):
		return "<", likely, spaced
	}
	return "", adjacent, spaced
}

// afterMarkup skips blanks, the stars of bold text and tags, as in
// <key>password</key> <string>. Tags may be on lines of their own.
func afterMarkup(s string, i int) int {
	for {
		i = skip(s, i, isBlank)
		if strings.HasPrefix(s[i:], "**") {
			i += len("**")
			continue
		}
		tag := i
		if at(s, skipBack(s, i, isBlank)-1) == '>' {
			tag = skip(s, i, isSpace)
		}
		name := skip(s, tag+1, func(c byte) bool { return c == '/' })
		end := skip(s, name, isLetter)
		if at(s, tag) != '<' || at(s, end) != '>' || !among(s[name:end], " key name string value td th dt dd b strong code ") {
			return i
		}
		i = end + 1
	}
}

// tieOfQuoted judges what stands around a name whose value is in quotes.
func tieOfQuoted(s string, start, end int, joiner string) tie {
	name := s[start:end]
	lead := skipBack(s, start, func(c byte) bool { return isQuote(c) || c == '\\' })
	switch joiner {
	case "":
		if afterSetter(s, lead) {
			return certain
		}
		if isEnvName(name) || isBreak(at(s, skipBack(s, lead, isBlank)-1)) {
			return likely
		}
	case ",":
		// The first argument of a call, as in define('DB_PASSWORD', 'x').
		if lead == start || at(s, skipBack(s, lead, isBlank)-1) != '(' {
			return untied
		}
		if sets(methodOf(wordBefore(s, skipBack(s, lead, isBlank)-1))) {
			return certain
		}
		if classify(name) != suspect {
			return likely
		}
	case "(":
		if sets(methodOf(name)) {
			return certain
		}
		if among(methodOf(name), " password ") {
			return likely
		}
	}
	return untied
}

// tieOfBare judges a name whose value, which ends at s[to], is not in quotes. That
// may as well be code or prose, so it is never certain but after a setter.
func tieOfBare(s string, start, end, to int, joiner string, how tie) tie {
	rest := skip(s, to, func(c byte) bool { return isBlank(c) || oneOf(c, ".*") })
	last := oneOf(at(s, rest), "\r\n;&|#<\"\\`") || strings.HasPrefix(s[rest:], "│")
	name := s[start:end]
	switch {
	case joiner == "" && afterSetter(s, start) && (last || at(s, rest) == '-') && strings.ContainsAny(name, "_.-"):
		return certain
	case joiner == "" && last && (isEnvName(name) || firstOnLine(s, start)):
		return likely
	case joiner == "\n" && (!last || at(s, to) == ':'):
		return untied // the first key of a mapping
	case how >= likely && (last || strings.HasSuffix(joiner, " ")) && !strings.HasSuffix(joiner, "=="):
		return likely
	}
	return adjacent
}

// afterSetter reports whether a setter, and perhaps its flags, come before s[i].
func afterSetter(s string, i int) bool {
	for range 3 {
		word := wordBefore(s, i)
		if !strings.HasPrefix(word, "-") {
			return among(word, setters)
		}
		i = skipBack(s, i, isBlank) - len(word)
	}
	return false
}

// methodOf returns the last part of a name such as os.Setenv.
func methodOf(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// sets reports whether a function's name says that it stores its argument.
func sets(method string) bool {
	first := method[:skip(method, min(1, len(method)), isLower)]
	return among(first, " set setenv put putenv define with ")
}

// tied masks s[from:to] if it looks enough like a secret for how it is tied to its name.
func (sc *scanner) tied(k kind, how tie, name string, from, to int) int {
	v := sc.s[from:to]
	if k == authorization {
		if how < likely || !isQuote(at(sc.s, from-1)) {
			return 0
		}
		return sc.credentials(name, from)
	}
	_, word := lastWord(name)
	switch {
	case !sc.secret(k, name, v):
		return 0
	case how == certain:
	case hasSuffixFold(v, word) && all(v, isWord):
		return 0 // a variable, as in PrivateKey: testP256Key
	case how == likely && likePassword(v):
	case how == adjacent && likePassword(v) && random(v) && has(v, isUpper) && has(v, isLower) && has(v, isDigit):
	default:
		return 0
	}
	return sc.add(from, to)
}

// shellDefault masks the default in ${NAME:-default}.
func (sc *scanner) shellDefault(k kind, start, end int) int {
	from := end + len(":-")
	to := skip(sc.s[:min(len(sc.s), from+window)], from, func(c byte) bool { return isURL(c) && c != '}' })
	return sc.tied(k, certain, sc.s[start:end], from, to)
}

// flagValue masks the argument after the flag s[start:end] in a list, or on the next line.
func (sc *scanner) flagValue(k kind, start, end int) int {
	if readsInput(sc.s[start:end]) {
		sc.echoed(start)
		return 0
	}
	args := sc.argumentsAfter(start, end)
	value, ok := args.next()
	if !ok || args.form == inShell && !strings.Contains(sc.s[end:value.start], "\n") || at(sc.s, value.start) == '-' {
		return 0
	}
	if args.form != inYAML && !isQuote(at(sc.s, value.start-1)) {
		return sc.tied(k, likely, sc.s[start:end], value.start, value.end) // perhaps a variable, or the prefix of a line
	}
	return sc.tied(k, certain, sc.s[start:end], value.start, value.end)
}

// readsInput reports whether a flag has its command read a secret from standard input.
func readsInput(flag string) bool {
	return strings.HasPrefix(flag, "-") && strings.HasSuffix(flag, "-stdin") && classify(flag) > parameter || flag == "--with-token"
}

// echoed masks what echo or printf pipes into the command that has a flag at s[i].
func (sc *scanner) echoed(i int) {
	from := lineStart(sc.s, i)
	start := max(strings.LastIndex(sc.s[from:i], "echo "), strings.LastIndex(sc.s[from:i], "printf "))
	if start < 0 {
		return
	}
	args := sc.argumentsAfter(from+start, skip(sc.s, from+start, isLetter))
	text, ok := args.next()
	if first := sc.s[text.start:text.end]; first == "-n" || strings.HasPrefix(first, "%s") {
		text, ok = args.next()
	}
	if ok && at(sc.s, skip(sc.s, args.i, isBlank)) == '|' {
		sc.loginPassword(text.start, text.end)
	}
}

// replacement masks the new value in a plan's name = "old" -> "new".
func (sc *scanner) replacement(k kind, start, end int) {
	s := sc.s
	i := skip(s, end+len(quoteAt(s, end)), isBlank)
	if !oneOf(at(s, i), "=:") {
		return
	}
	i = skip(s, i+1, isBlank)
	quote := quoteAt(s, i)
	switch {
	case quote != "":
		to, closed := sc.literal(quote, i+len(quote))
		if !closed {
			return
		}
		i = to + len(quote)
	case strings.HasPrefix(s[i:], "(sensitive value)"):
		i += len("(sensitive value)")
	default:
		i = skip(s[:min(len(s), i+window)], i, isURL)
	}
	for _, arrow := range [...]string{" -> ", " => ", " → "} {
		if strings.HasPrefix(s[i:], arrow) {
			sc.value(k, loose, s[start:end], i+len(arrow))
		}
	}
}

// braced masks a password that ODBC has put in braces, in which }} stands for }.
func (sc *scanner) braced(name, i int) int {
	s := sc.s[:min(len(sc.s), i+window)]
	for end := i; end < len(s) && !isBreak(s[end]) && s[end] != '"'; end++ {
		if strings.HasPrefix(s[end:], "}}") {
			end++
		} else if s[end] == '}' {
			v := s[i:end]
			// A template's field and an attribute in JSX have the same braces.
			amongPairs := at(s, end+1) == ';' || at(s, skipBack(s, name, isBlank)-1) == ';'
			if !amongPairs || expression(v+" ", loose) || all(v, isWord) && !likePassword(v) {
				return 0
			}
			return sc.loginPassword(i, end)
		}
	}
	return 0
}
