package redact

import "strings"

// typingMethods are those by which Playwright, Puppeteer, Cypress, Selenium and
// WebdriverIO type into a field.
const typingMethods = " fill type sendkeys presssequentially setvalue fillasync "

// typed masks what the method that ends s[start:end] types, if the statement
// names a password field: getByLabel('Password').fill('x') or fill('#password', 'x').
func (sc *scanner) typed(start, end int) {
	s := sc.s
	method := methodOf(s[start:end])
	if s[end] != '(' || method == s[start:end] || !among(strings.ReplaceAll(method, "_", ""), typingMethods) {
		return
	}
	text, next, ok := sc.stringAt(end + 1)
	if !ok {
		return
	}
	field := s[statementStart(s, start) : end-len(method)]
	if at(s, next) == ',' {
		if second, _, ok := sc.stringAt(next + 1); ok {
			field = s[text.start:text.end]
			text = second
		}
	}
	if namesSecretField(field) && !placeholder(s[text.start:text.end]) {
		sc.add(text.start, text.end)
	}
}

// stringAt returns the text of the string literal that is next from s[i] on, and
// the position after it.
func (sc *scanner) stringAt(i int) (text span, next int, ok bool) {
	i = skip(sc.s, i, isBlank)
	quote := quoteAt(sc.s, i)
	if quote == "" {
		return span{}, 0, false
	}
	end, closed := sc.literal(quote, i+len(quote))
	return span{start: i + len(quote), end: end}, end + len(quote), closed
}

// statementStart returns where the statement around s[i] starts. A line that
// starts with a dot goes on from the one above.
func statementStart(s string, i int) int {
	floor := max(0, i-window)
	for ; i > floor && s[i-1] != ';'; i-- {
		lineEnded := s[i-1] == '\n' || strings.HasSuffix(s[:i], `\n`)
		if lineEnded && at(s, skip(s, i, isBlank)) != '.' {
			break
		}
	}
	return i
}

// namesSecretField reports whether some code that finds a field, or a string in
// it, names one that asks for a secret.
func namesSecretField(code string) bool {
	for part := range strings.FieldsFuncSeq(code, func(r rune) bool { return strings.ContainsRune("\"'`\\()[]", r) }) {
		if AsksForSecret(part) {
			return true
		}
	}
	return false
}
