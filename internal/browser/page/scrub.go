package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/redact"
)

// A scrubber is the redactor together with what one page gives away: a value
// that is a secret in one place is masked wherever else the page repeats it.
type scrubber struct {
	rules  *redact.Redactor
	origin string
	known  []string
	// echoes masks the known secrets. It is built at the first call of text.
	echoes *strings.Replacer
}

// learn notes a secret. A short one or a plain word would mask ordinary text.
func (s *scrubber) learn(secret string) {
	if len(secret) >= 6 && !redact.Masked(secret) && (len(secret) >= 12 || strings.ContainsFunc(secret[1:], func(r rune) bool { return !unicode.IsLower(r) })) {
		s.known = append(s.known, secret, url.QueryEscape(secret), url.PathEscape(secret))
	}
}

// text masks the secrets in a text that stands under name, which may be empty.
func (s *scrubber) text(name, text string) string {
	if text == "" {
		return ""
	}
	if s.echoes == nil {
		s.echoes = masker(s.known)
	}
	// The rules go first, while a token still has the shape that gives it away.
	text = s.rules.Field(name, strings.ToValidUTF8(text, "\uFFFD"))
	if len(text) >= shortestKey || strings.ContainsAny(text, "/=") {
		words := strings.Split(text, " ")
		for i, word := range words {
			words[i] = maskWord(word)
		}
		text = strings.Join(words, " ")
	}
	if len(s.known) > 0 {
		text = s.echoes.Replace(text)
	}
	return s.rules.Field(name, text)
}

// shortestKey is the length from which a random word is taken for a key.
const shortestKey = 24

// maskWord masks the secret parts of a URL, or a key. Pages show new keys with
// no name near them. Hashes and UUIDs have one case, and stay.
func maskWord(word string) string {
	if at := strings.Index(word, "://"); at > 0 {
		return word[:at] + maskURL(word[at:])
	}
	if strings.Contains(word, "?") && strings.Contains(word, "=") {
		return maskURL(word)
	}
	if len(word) >= shortestKey && !strings.HasPrefix(word, "/") && !redact.Masked(word) &&
		strings.ContainsFunc(word, unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower) && redact.Generated(word) {
		return redact.Marker
	}
	return word
}

// masker replaces each of secrets with the marker, the longest first.
func masker(secrets []string) *strings.Replacer {
	secrets = slices.Clone(secrets)
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	pairs := []string{redact.Marker, redact.Marker}
	for _, secret := range slices.Compact(secrets) {
		pairs = append(pairs, secret, redact.Marker)
	}
	return strings.NewReplacer(pairs...)
}

// withoutWords masks values in a name that a browser has joined with spaces.
func withoutWords(name string, values []string) string {
	const few = 16
	switch {
	case name == "" || len(values) == 0:
		return name
	case len(values) > few:
		return masker(values).Replace(name)
	}
	for _, value := range slices.SortedFunc(slices.Values(values), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		if len(value) >= 4 {
			name = masker([]string{value}).Replace(name)
			continue
		}
		for range 2 { // neighbours share a space
			name = strings.TrimSpace(strings.ReplaceAll(" "+name+" ", " "+value+" ", " "+redact.Marker+" "))
		}
	}
	return name
}

// opaque reports whether text could be a code or a key, and is no sentence.
func opaque(text string) bool {
	if strings.Trim(text, "0123456789 -") == "" {
		return len(text) >= 6 && strings.Count(text, "-") != 2 // a date has two
	}
	first, size := utf8.DecodeRuneInString(text)
	return len(text) >= 6 && !strings.Contains(text, " ") &&
		(unicode.IsDigit(first) || strings.ContainsFunc(text[size:], unicode.IsDigit) || len(text) >= 16)
}

// address masks a URL, and makes it relative if it is of the page's own origin,
// so that tools which write it either way agree.
func (s *scrubber) address(address string) string {
	address = strings.ReplaceAll(fold(address), " ", "%20")
	if path, ok := strings.CutPrefix(address, s.origin+"/"); ok && !strings.HasPrefix(path, "/") {
		address = "/" + path
	}
	// Scripts and data in a URL are no address.
	if scheme, _, ok := strings.Cut(address, ":"); ok && among(strings.ToLower(scheme), " javascript data blob ") {
		return scheme + ":"
	}
	return maskURL(s.rules.Text(address))
}

// maskURL masks credentials, parts of the path that look generated, and every
// parameter but for a few that only page, sort or translate.
func maskURL(address string) string {
	address, fragment, hasFragment := strings.Cut(address, "#")
	address, query, hasQuery := strings.Cut(address, "?")
	parts := strings.Split(address, "/")
	for i, part := range parts {
		part, _, hasParameters := strings.Cut(part, ";")
		switch at := strings.LastIndexByte(parts[i], '@'); {
		case i == 2 && parts[1] == "" && at >= 0:
			part, hasParameters = redact.Marker+parts[i][at:], false
		case i == 2 && parts[1] == "":
		case redact.Generated(part), i > 0 && len(part) >= 8 && opaque(part) && redact.Grants(parts[i-1]):
			part = redact.Marker
		}
		if parts[i] = part; hasParameters {
			parts[i] += ";" + redact.Marker
		}
	}
	if address = strings.Join(parts, "/"); hasQuery {
		address += "?" + maskParameters(query)
	}
	switch {
	case !hasFragment:
		return address
	case strings.Contains(fragment, "=") && !strings.Contains(fragment, "?"):
		return address + "#" + maskParameters(fragment)
	}
	return address + "#" + maskURL(strings.ReplaceAll(fragment, "#", "%23"))
}

func maskParameters(query string) string {
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		switch name, value, _ := strings.Cut(pair, "="); {
		case redact.Generated(name) || value == "" && opaque(name):
			pairs[i] = redact.Marker
		case value == "":
		case len(value) > 12 || !among(strings.ToLower(name), " page per_page limit offset sort order lang hl locale tab view step "):
			pairs[i] = name + "=" + redact.Marker
		}
	}
	return strings.Join(pairs, "&")
}
