package redact

import (
	"slices"
	"strings"
)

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
	if v := s[i:end]; all(v, func(c byte) bool { return isDigit(c) || c == ':' }) || among(v, " rint rint0 rune ath erm ") {
		return 0 // a port, or an option of find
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

// announced masks a password that only words lead up to, the last of which is
// s[start:end]: in SQL, or in a .netrc file.
func (sc *scanner) announced(start, end int) int {
	s := sc.s
	lead := s[max(0, start-len("identified ")):start]
	if quoteAt(s, end+1) != "" {
		if end-start == len("by") && hasSuffixFold(lead, "identified ") && (s[start] == 'B' || grants(s[max(0, start-200):start])) ||
			end-start > len("by") && (hasSuffixFold(lead, "with ") || hasSuffixFold(lead, "encrypted ") || strings.HasSuffix(lead, "LOGIN ")) {
			return sc.quotedPassword(end + 1)
		}
		return 0
	}
	if s[start] != 'p' {
		return 0
	}
	row := s[lineStart(s, start):start]
	if i := strings.LastIndex(row, "machine "); i < 0 || strings.Count(row[i:], " ") != 4 || !strings.Contains(row[i:], " login ") {
		return 0
	}
	return sc.loginPassword(end+1, skip(s, end+1, isURL))
}

// quotedPassword masks the literal whose opening quote is at s[i].
func (sc *scanner) quotedPassword(i int) int {
	quote := quoteAt(sc.s, i)
	i += len(quote)
	if end, ok := sc.literal(quote, i); ok {
		return sc.loginPassword(i, end)
	}
	return 0
}

// grants reports whether text ends in SQL that makes an account. Prose has things
// that are "identified by" a name too.
func grants(text string) bool {
	statement := strings.ToLower(text[strings.LastIndexAny(text, ";\n")+1:])
	return slices.ContainsFunc([]string{"create user", "alter user", "create role", "alter role", "grant ", "connect to"}, func(verb string) bool {
		return strings.Contains(statement, verb)
	})
}
