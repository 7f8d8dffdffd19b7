package redact

import "strings"

// window bounds how far a rule reads before it decides. A rule reads further
// only to find the end of a secret, which the scanner then skips, so the whole
// scan is linear.
const window = 160

// A scanner collects the secrets in s. A rule that is offered a position returns
// the position at which to go on, or 0 if it found nothing.
type scanner struct {
	s     string
	spans []span

	firstEdition bool   // see Redactor.FirstEdition
	laidOut      []span // where a rule went by the layout of lines, in order
	tabled       int    // how far table has read
	peeled       int    // how many prefixes were taken off the lines of s

	counted int  // how far inString has read
	open    bool // whether a double quote is open there

	decoded int // how far percentEncoded has read
	depth   int // how often s has been percent-decoded
}

// over returns a scanner like sc for a text that was derived from its own.
func (sc *scanner) over(s string) scanner {
	return scanner{s: s, firstEdition: sc.firstEdition, depth: sc.depth}
}

// scan applies all the built-in rules.
func (sc *scanner) scan() {
	sc.words()
	sc.privateKeys()
	sc.kubernetes()
	if len(sc.laidOut) > 0 && !sc.firstEdition {
		sc.withoutPrefixes()
	}
}

// words offers each word of the text to the rules that can start with one.
func (sc *scanner) words() {
	s := sc.s
	table := cues()
	var always cue
	if sc.firstEdition {
		always = keywordCue // it goes by no cues, and is offered every word
	}
	for i := 0; i < len(s); {
		start, end, found := nextNotable(s, i, table, always)
		if start == len(s) {
			return
		}
		if start == end {
			if s[start] == '%' {
				sc.percentEncoded(start)
			}
			i = escapeEnd(s, start)
			continue
		}
		i = end
		if end-start >= shortestToken {
			i = max(i, sc.tokens(start, end))
		}
		if sc.firstEdition && i == end && strings.HasPrefix(s[start:], "-p") {
			i = max(i, sc.passwordFlag(start+2))
		}
		if i == end && end < len(s) && end-start >= 2 {
			i = max(i, sc.afterWord(start, end, found))
		}
		// Other rules need something after their word, but this secret comes before it.
		if end == len(s) && !sc.firstEdition && readsInput(s[start:]) {
			sc.echoed(start)
		}
	}
}

// nextNotable returns the first word from s[i] on that some rule could care about, and its
// cues. At an escape, or at the end of s, the word is empty. Most of the time goes here.
func nextNotable(s string, i int, table *[trigrams]cue, always cue) (start, end int, found cue) {
	for i < len(s) {
		class := byteClasses[s[i]]
		if class == escapeByte {
			break
		}
		if class != wordByte {
			i++
			continue
		}
		start, found = i, always
		var last trigram
		for ; i < len(s) && isWord(s[i]); i++ {
			last = last.then(s[i])
			found |= table[last]
		}
		if found != 0 || i-start >= shortestToken || byteClasses[at(s, i)] == tellingByte && tellsByPlace(s, start, i) {
			return start, i, found
		}
	}
	return i, i, 0
}

// tellsByPlace reports whether the tellingByte after a word with no cue could lead to a secret.
func tellsByPlace(s string, start, end int) bool {
	switch s[end] {
	case ':':
		next := at(s, end+1)
		return next == '/' || next == '\\' || next == 'A'
	case '=':
		return inQuery(s, start)
	}
	return true
}

// afterWord looks for a secret that the word s[start:end] announces.
func (sc *scanner) afterWord(start, end int, found cue) int {
	if next := sc.keyword(start, end); next > 0 {
		return next
	}
	if sc.firstEdition {
		return sc.firstEditionWord(start, end)
	}
	if sc.s[end] == '=' && inQuery(sc.s, start) {
		found |= nameCue
	}
	// These rules read around the word, and the scan goes on through what they read.
	if found&commandCue != 0 {
		sc.command(start, end)
	}
	if found&memberCue != 0 {
		sc.member(start, end)
	}
	if found&typingCue != 0 {
		sc.typed(start, end)
	}
	if found&nameCue != 0 {
		return sc.named(start, end)
	}
	return 0
}

// keywords are those that keyword looks for by their letters. The rest go by the byte after them.
const keywords = " textbox searchbox url bearer basic -u --user --proxy-user by password oracle "

// keyword looks for a secret after a word of some format's own.
func (sc *scanner) keyword(start, end int) int {
	s := sc.s
	word := s[start:end]
	switch word {
	case "textbox", "searchbox":
		if opensElement(s, start) {
			return sc.snapshotField(end)
		}
	case "URL", "url":
		if strings.HasSuffix(s[:start], "- Page ") || strings.HasSuffix(s[:start], "- /") {
			sc.snapshotAddress(min(len(s), end+len(": ")))
		}
	}
	switch s[end] {
	case ':':
		c := at(s, end+1)
		switch {
		case c == '/' || c == '\\':
			return sc.url(end + 1)
		case c == 'A' && isDigit(s[end-1]):
			return sc.telegram(start, end)
		case word == "oracle" && !sc.firstEdition:
			return sc.oracle(end + 1)
		}
	case ' ':
		switch word {
		case "Bearer", "bearer", "Basic":
			return sc.scheme(word, end+1)
		case "-u", "--user", "--proxy-user":
			return sc.userFlag(end + 1)
		case "BY", "by", "PASSWORD", "password":
			return sc.announced(start, end)
		}
	case '\t':
		if (word == "TRUE" || word == "FALSE") && !sc.firstEdition {
			return sc.cookieJar(end + 1)
		}
	case '@':
		return sc.dsn(start, end)
	}
	return 0
}

// escapeEnd returns the end of the backslash, percent or colour escape at s[i],
// whose letters must not be taken for the start of the next word.
func escapeEnd(s string, i int) int {
	switch next := at(s, i+1); {
	case s[i] == '%' && isDigit(next) && isHex(at(s, i+2)):
		return i + 3
	case s[i] == 0x1b && next == '[':
		return skip(s, i+2, func(c byte) bool { return isDigit(c) || c == ';' }) + 1
	case s[i] != '\\':
		return i + 1
	}
	// Each level of nesting doubles the backslashes.
	i = skip(s, i, func(c byte) bool { return c == '\\' })
	switch {
	case at(s, i) == 'u' && i+5 <= len(s) && all(s[i+1:i+5], isHex):
		return i + 5
	case oneOf(at(s, i), "nrtbf/"):
		return i + 1
	}
	return i
}

// inString reports whether s[i] follows an unclosed double quote on its line.
// It reads on from where it was last asked, so nearby calls are cheap.
func (sc *scanner) inString(i int) bool {
	s := sc.s
	if strings.Contains(s[min(i, sc.counted):max(i, sc.counted)], "\n") {
		sc.counted = strings.LastIndexByte(s[:i], '\n') + 1
		sc.open = false
	}
	for j := min(i, sc.counted); j < max(i, sc.counted); j++ {
		if s[j] == '\n' {
			sc.open = false
		} else if s[j] == '"' && (j-skipBack(s, j, isBackslash))%2 == 0 {
			sc.open = !sc.open
		}
	}
	sc.counted = i
	return sc.open
}

// quoteAt returns the quotation mark at s[i] with the backslashes that escape
// it, one level of nesting after another, or "".
func quoteAt(s string, i int) string {
	n := 0
	for n < 8 && at(s, i+n) == '\\' {
		n++
	}
	if n&(n+1) != 0 || !isQuote(at(s, i+n)) {
		return ""
	}
	return s[i : i+n+1]
}

// literal returns the end of the text that the quote before s[i] opens, or false
// if its line or an enclosing string ends first.
func (sc *scanner) literal(quote string, i int) (end int, ok bool) {
	s, mark, depth := sc.s, quote[len(quote)-1], len(quote)
	enclosed := sc.inString(i - len(quote))
	if enclosed && mark == '"' && oneOf(at(s, i), " \t,:;)]}+.\\") && (depth == 1 || s[i] != '\\') {
		return 0, false // the quote closes a string, as in "password: " + x
	}
	slashes := 0
	for ; i < len(s) && !isBreak(s[i]); i++ {
		switch c := s[i]; {
		case c == '\\':
			slashes++
			continue
		case c == mark && slashes%(2*depth) == depth-1:
			return i - (depth - 1), true
		case c == mark && slashes%depth != depth-1, c == '"' && enclosed && slashes%2 == 0:
			return 0, false
		}
		slashes = 0
	}
	return 0, false
}
