package redact

import "strings"

// longestLogin bounds user:password, whose password may be a long token.
const longestLogin = 4096

func isURL(c byte) bool { return c > ' ' && !oneOf(c, "\"'`\\<>") }

// url masks the credentials of the URL whose slashes are at s[i].
func (sc *scanner) url(i int) int {
	s := sc.s
	if next := sc.databaseLogin(i); next > 0 {
		return next
	}
	switch {
	case strings.HasPrefix(s[i:], "//"):
		i += 2
	case strings.HasPrefix(s[i:], `\/\/`):
		i += 4
	default:
		return 0
	}
	end := skip(s[:min(len(s), i+longestLogin)], i, func(c byte) bool { return isURL(c) && c != '/' })
	authority := s[i:end]
	colon := strings.IndexByte(authority, ':')
	if strings.ContainsAny(authority[:max(colon, 0)], "?#,@") && !strings.Contains(authority[colon+1:], "@") {
		colon = -1
	}
	sign := strings.LastIndexByte(authority, '@')
	if port := skip(s, i+colon+1, isDigit); colon >= 0 && port > i+colon+1 && (port == end || oneOf(s[port], "?#,")) {
		return i // host:port
	}
	if sign < 0 && colon > 0 && all(authority[:colon], isWord) {
		// People paste base64 passwords, slashes and all.
		more := skip(s[:min(len(s), end+window)], end, isBase64)
		if at(s, more) == '@' && random(s[i+colon+1:more]) {
			sign = more - i
		}
	}
	if sign < 0 && colon >= 0 && all(authority[:colon], isWord) && !sc.firstEdition {
		sign = max(-1, signAfterSlash(s, i+colon+1)-i)
	}
	switch {
	case sign < 0:
		return max(i, sc.webhook(authority, end))
	case colon < 0 || colon > sign:
		if user := s[i : i+sign]; random(user) && all(user, isWord) {
			return sc.add(i, i+sign)
		}
	case strings.ContainsAny(authority[:colon], "?#"):
	default:
		if random(authority[:colon]) && (colon+1 == sign || s[i+colon+1:i+sign] == "x-oauth-basic") {
			return sc.add(i, i+colon) // the user is the token
		}
		return max(i, sc.loginPassword(i+colon+1, i+sign))
	}
	return i
}

// databaseSchemes are those of addresses that have no @ in their path.
const databaseSchemes = " postgres postgresql mysql mariadb mssql sqlserver mongodb srv redis rediss amqp amqps clickhouse "

// databaseLogin masks the password in a database's URL, whose slashes are at s[i].
// People paste any character there, so it runs to the last @ before the options.
func (sc *scanner) databaseLogin(i int) int {
	s := sc.s[:min(len(sc.s), i+window)]
	if sc.firstEdition || !strings.HasPrefix(s[i:], "//") || !among(s[skipBack(s, i-1, isLetter):i-1], databaseSchemes) {
		return 0
	}
	colon := skip(s, i+len("//"), isWord)
	if at(s, colon) != ':' {
		return 0
	}
	sign := 0
	for j := colon; j < len(s) && isURL(s[j]); j++ {
		if oneOf(s[j], "?;") && at(s, skip(s, j+1, isWord)) == '=' || strings.HasPrefix(s[j:], "://") {
			break
		}
		if s[j] == '@' {
			sign = j
		}
	}
	if sign == 0 || !strings.Contains(s[colon:sign], "/") {
		return 0
	}
	return sc.loginPassword(colon+1, sign)
}

// signAfterSlash returns where the @ is that ends a password which starts at s[i]
// and has a slash in it, or -1. What starts there is known to be no port.
func signAfterSlash(s string, i int) int {
	rest := s[i:skip(s[:min(len(s), i+window)], i, isURL)]
	sign := strings.IndexByte(rest, '@')
	first, _, _ := strings.Cut(rest, "/")
	standsForPort := first != "" && (placeholder(first) || containsFold(first, "port"))
	if sign < 1 || standsForPort || rest[sign-1] == '/' || !isAlnum(at(rest, sign+1)) || strings.Contains(rest[:sign], "?") {
		return -1
	}
	return i + sign
}

// oracle masks the password in jdbc:oracle:thin:user/password@host, from the driver at s[i] on.
func (sc *scanner) oracle(i int) int {
	s := sc.s[:min(len(sc.s), i+window)]
	colon := skip(s, i, isAlnum)
	if at(s, colon) != ':' {
		return 0
	}
	return sc.slashLogin(colon+1, skip(s, colon+1, isURL))
}

// slashLogin masks the password in s[start:end] if that is Oracle's user/password@host.
func (sc *scanner) slashLogin(start, end int) int {
	s := sc.s[:end]
	slash := skip(s, start, isIdent)
	if slash == start || at(s, slash) != '/' {
		return 0
	}
	if sign := strings.LastIndexByte(s[slash:], '@'); sign >= 0 {
		end = slash + sign
	}
	return sc.loginPassword(slash+1, end)
}

// loginPassword masks the second half of user:password.
func (sc *scanner) loginPassword(start, end int) int {
	if v := sc.s[start:end]; placeholder(v) || among(v, " password pass passwd pwd token ") {
		return 0
	}
	return sc.add(start, end)
}

// webhook masks the path at s[i] on the hosts where it is the credential.
func (sc *scanner) webhook(host string, i int) int {
	if host != "hooks.slack.com" && host != "discord.com" && host != "discordapp.com" {
		return 0
	}
	for _, prefix := range [...]string{"/services/", "/workflows/", "/triggers/", "/api/webhooks/"} {
		if strings.HasPrefix(sc.s[i:], prefix) {
			i += len(prefix)
			if end := skip(sc.s, i, func(c byte) bool { return isSlug(c) || c == '/' }); end-i >= 32 {
				return sc.add(i, end)
			}
			break
		}
	}
	return 0
}

// userFlag masks the password in curl's -u user:password.
func (sc *scanner) userFlag(i int) int {
	s := sc.s
	i += len(quoteAt(s, i))
	colon := skip(s, i, func(c byte) bool { return isWord(c) || c == '@' })
	if colon == i || at(s, colon) != ':' {
		return 0
	}
	end := skip(s, colon+1, isURL)
	// docker run -u takes user:group.
	if v := s[colon+1 : end]; all(v, isDigit) || v == s[i:colon] || at(v, 0) == '/' ||
		all(v, isLower) && !strings.Contains(s[lineStart(s, i):i], "curl") {
		return 0
	}
	return sc.loginPassword(colon+1, end)
}

// dsn masks the password in user:password@tcp(host), given its last word.
func (sc *scanner) dsn(start, end int) int {
	s := sc.s
	if !strings.HasPrefix(s[end:], "@tcp(") && !strings.HasPrefix(s[end:], "@unix(") {
		return 0
	}
	from := max(start-window, 0)
	from += skipBack(s[from:], start-from, func(c byte) bool { return isURL(c) && c != ':' })
	if at(s, from-1) != ':' {
		return 0
	}
	return sc.loginPassword(from, end)
}

// lineStart returns the start of the line of s[i], looking back a window at most.
func lineStart(s string, i int) int {
	from := max(i-window, 0)
	return from + strings.LastIndexByte(s[from:i], '\n') + 1
}
