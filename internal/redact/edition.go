package redact

import "strings"

// FirstEdition returns a Redactor with r's patterns and the built-in rules as
// v0.1.0 had them. A ledger holds hashes of redacted text, so only the rules
// that made a hash can tell that its text is unchanged. It is for such
// comparisons alone: what it returns may hold secrets.
//
// A change to the rules must therefore leave this edition as it is. A rule that
// needs a cue does, since this edition reads none.
func (r *Redactor) FirstEdition() *Redactor {
	first := &Redactor{firstEdition: true}
	if r != nil {
		first.patterns = r.patterns
	}
	return first
}

// firstEditionWord stands for all the rules that go by cues. It knows a name only
// by its ending.
func (sc *scanner) firstEditionWord(start, end int) int {
	if !sc.mayBind(start, end) {
		return 0
	}
	k := classifyEnding(sc.s[start:end])
	if k == plain {
		return 0
	}
	return sc.field(k, start, end)
}

// passwordFlag masks the value of the -p that ends at s[i], for the commands in
// which that is a password.
func (sc *scanner) passwordFlag(i int) int {
	s := sc.s
	command := s[lineStart(s, i) : i-len("-p")]
	if !strings.HasSuffix(command, " ") {
		return 0
	}
	command = command[strings.LastIndexAny(command, "|;&")+1:]
	if strings.HasSuffix(command, "sshpass ") {
		i = skip(s, i, isBlank)
	} else if !runsMySQL(command) {
		return 0
	}
	if quoteAt(s, i) != "" {
		return sc.quotedPassword(i)
	}
	end := skip(s, i, func(c byte) bool { return isURL(c) && !oneOf(c, ";|)") })
	if isOtherOption(s[i:end]) {
		return 0
	}
	return sc.loginPassword(i, end)
}

func runsMySQL(command string) bool {
	for word := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune(" \t\"'`/(", r) }) {
		if among(word, " mysql mysqldump mysqladmin mariadb mariadb-dump ") {
			return true
		}
	}
	return false
}

// afterLineNumber skips what cat -n or a host's reader puts before the line at s[i].
func afterLineNumber(s string, i int) int {
	digits := skip(s, i, isBlank)
	if end := skip(s, digits, isDigit); end > digits {
		for _, mark := range [...]string{"\t", "→"} {
			if strings.HasPrefix(s[end:], mark) {
				return end + len(mark)
			}
		}
	}
	return i
}
