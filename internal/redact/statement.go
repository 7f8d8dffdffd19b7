package redact

import (
	"slices"
	"strings"
)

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
