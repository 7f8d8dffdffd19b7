package redact

import (
	"encoding/base64"
	"strings"
)

func isCredential(c byte) bool { return isWord(c) || isBase64(c) || oneOf(c, "~%:|") }

// credentials masks the value of an authorisation header and keeps its scheme.
func (sc *scanner) credentials(name string, i int) int {
	s := sc.s
	if at(s, i) == '[' && !strings.HasPrefix(s[i:], Marker) {
		i++ // Go prints headers as map[Authorization:[Basic x]]
	}
	near := s[:min(len(s), i+window)]
	end := skip(near, i, isWord)
	k := token
	switch scheme := s[i:end]; {
	case at(s, end) != ' ':
	case among(scheme, " digest oauth hawk signature "), strings.HasPrefix(scheme, "AWS4-"):
		if next := sc.pairs(end+1, ',', false); next > 0 {
			return next
		}
		i = end + 1
	case among(scheme, " bearer basic token negotiate ntlm apikey key bot dpop ssws splunk sharedkey aws "):
		k, i = credential, skip(near, end, isBlank)
	case random(s[end+1 : skip(near, min(end+1, len(near)), isCredential)]):
		i = end + 1
	}
	end = skipEscaped(near, i, isCredential)
	v := strings.TrimRight(s[i:end], ".:")
	word := among(v, " token tokens key scheme header headers credentials auth with when from instead ") ||
		isEnvName(v) && !has(v, isDigit) // prose, or "Bearer YOUR_TOKEN"
	if word || !secretLiteral(k, name, v) || k == token && (at(s, end) == '(' || expression(v, loose)) {
		return 0
	}
	return sc.add(i, credentialEnd(s, i))
}

// scheme masks the credentials after "Bearer" or "Basic" outside a header.
func (sc *scanner) scheme(scheme string, i int) int {
	v := sc.s[i:skip(sc.s[:min(len(sc.s), i+window)], i, isCredential)]
	if scheme == "Basic" && isLogin(v) || scheme != "Basic" && !isLocation(v) &&
		(random(v) || len(v) >= 12 && has(v, isDigit) && has(v, isLetter)) {
		return sc.add(i, credentialEnd(sc.s, i))
	}
	return 0
}

// credentialEnd leaves out the full stop of a sentence.
func credentialEnd(s string, i int) int {
	return i + len(strings.TrimRight(s[i:skipEscaped(s, i, isCredential)], ".:"))
}

// isLogin reports whether v starts with the base64 of user:password.
func isLogin(v string) bool {
	var src, dst [window]byte
	n := copy(src[:], v[:skip(v, 0, isAlnum)])
	n, _ = base64.RawStdEncoding.Decode(dst[:], src[:n&^3]) // whole groups of letters and digits always decode
	colon := false
	for _, c := range dst[:n] {
		if c < ' ' || c > '~' {
			return false
		}
		colon = colon || c == ':'
	}
	return colon && n >= 6
}

// cookies masks every value of a Cookie header, or the first of a Set-Cookie.
func (sc *scanner) cookies(k kind, i int) int {
	if at(sc.s, i) == '[' {
		i++
	}
	return sc.pairs(i, ';', k == setCookie)
}

// cookieJar masks the last field of a line in the cookie file of curl and wget.
// s[i] follows the line's first TRUE or FALSE.
func (sc *scanner) cookieJar(i int) int {
	s := sc.s
	if at(s, i) != '/' {
		return 0
	}
	for _, wanted := range [...]func(byte) bool{isURL, isUpper, isDigit, isURL} { // path, secure, expiry, name
		i = skip(s[:min(len(s), i+window)], i, wanted)
		if at(s, i) != '\t' {
			return 0
		}
		i++
	}
	return sc.add(i, skip(s, i, isVisible))
}

// pairs masks the values in a list of name=value.
func (sc *scanner) pairs(i int, separator byte, firstOnly bool) (end int) {
	s := sc.s
	for {
		eq := skip(s, i, isWord)
		if eq == i || at(s, eq) != '=' || among(s[i:eq], " path domain expires samesite ") {
			return end
		}
		from := eq + 1
		quote := quoteAt(s, from)
		to, quoted := 0, false
		if quote != "" {
			to, quoted = sc.literal(quote, from+len(quote))
		}
		if quoted && !isBlank(s[from+len(quote)]) {
			from += len(quote)
			end = to + len(quote)
		} else {
			to = skipEscaped(s, from, func(c byte) bool { return c > ' ' && !isQuote(c) && !oneOf(c, `\;,`) })
			end = to
			if !placeholder(s[from:to]) {
				to = from + len(strings.TrimRight(s[from:to], ")]}"))
			}
		}
		if v := s[from:to]; !placeholder(v) && !strings.HasPrefix(v, Marker[:len(Marker)-1]) {
			sc.add(from, to)
		}
		if firstOnly || at(s, end) != separator {
			return end
		}
		i = skip(s, end+1, isBlank)
	}
}
