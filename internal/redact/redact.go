// Package redact replaces the secrets in a text with the marker [REDACTED].
//
// It finds secrets in four ways, in percent-encoded text too:
//
//   - By shape: vendor tokens with a known prefix, JWTs, the body of a PEM,
//     OpenSSH or PGP private key, Bearer and Basic credentials, the password
//     in a URL, and webhook URLs.
//   - By name: the value of an authorisation or cookie header, and of a field,
//     variable, flag, column or query parameter whose name has a word such as
//     password, secret, token or api_key.
//   - By place: a password that a well-known command takes or that is typed into
//     a password field, cookies, and the data of a Kubernetes Secret.
//   - By the user's own regular expressions.
//
// Only the value is replaced and no line break is added or removed, so JSON
// stays well formed (a masked number becomes a string) and line numbers stay
// true. Redacting twice changes nothing. What a diff, grep, cat -n or a log puts
// before each line hides nothing. The rules take linear time.
//
// Source code is redacted too, so a value found by name is kept if it reads as
// an expression, a type, a placeholder or a flag. Randomness alone never makes
// a secret: commit hashes, UUIDs and trace ids survive unless a name says
// otherwise.
//
// Not caught: a secret with no known shape and no telling name, as in prose or
// a positional argument; one in base64 or split across lines; the middle
// of a private key without its first or last line; and an unquoted password
// that could be a variable, a type or prose, as in "password = swordfish". Of an
// unquoted value only the first word is masked. Personal data is not looked for.
package redact

import (
	"fmt"
	"regexp"
	"strings"
)

// Marker stands in for a secret.
const Marker = "[REDACTED]"

// patience is how many passes a text gets before whole lines are masked.
const patience = 6

// A Redactor applies the built-in rules and the user's patterns. The zero value
// and nil apply the built-in rules only. It is safe for concurrent use.
type Redactor struct {
	patterns     []*regexp.Regexp
	firstEdition bool
}

// New returns a Redactor that also masks the matches of the RE2 patterns, or
// only their group named "secret" if they have one. ^ and $ match at each line.
func New(patterns []string) (*Redactor, error) {
	r := new(Redactor)
	for _, p := range patterns {
		// Compiled as given first, so that an error quotes the user's own text.
		re, err := regexp.Compile(p)
		if err == nil {
			re, err = regexp.Compile("(?m)" + p)
		}
		if err != nil {
			return nil, fmt.Errorf("redaction pattern %#q: %w", p, err)
		}
		if re.MatchString("") {
			return nil, fmt.Errorf("redaction pattern %#q matches the empty string", p)
		}
		r.patterns = append(r.patterns, re)
	}
	return r, nil
}

// Text returns s with its secrets masked. If it has none, Text returns s itself.
func (r *Redactor) Text(s string) string {
	// A marker changes how its neighbours read, so repeat until nothing changes.
	// That makes Text idempotent whatever the patterns are.
	for pass := 0; ; pass++ {
		spans := r.find(s)
		if len(spans) == 0 {
			return s
		}
		masked := mask(s, spans)
		if masked == s {
			return s
		}
		if pass >= patience {
			masked = mask(s, wholeLines(s, spans))
		}
		s = masked
	}
}

// Field redacts a decoded value that stands under name: a JSON member, a header
// or a form field. The name may be a label, such as "Confirm password:".
func (r *Redactor) Field(name, value string) string {
	name = trimLabel(name)
	sc := r.scanner(value)
	k := classify(name)
	if sc.firstEdition {
		k = classifyEnding(name)
	}
	switch k {
	case plain, parameter:
	case authorization:
		sc.credentials(name, 0)
	case cookie, setCookie:
		if sc.cookies(k, 0) == 0 && random(value) {
			sc.add(0, len(value))
		}
	default:
		if sc.secret(k, name, value) {
			sc.add(0, len(value))
		}
	}
	if len(sc.spans) > 0 {
		value = mask(value, sc.spans)
	}
	return r.Text(value)
}

// Address redacts a URL that has no fragment. It is known to be data, so a
// parameter with a telling name is masked whatever its value looks like.
func (r *Redactor) Address(address string) string {
	path, query, found := strings.Cut(address, "?")
	if !found {
		return r.Text(address)
	}
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		if value != "" && secretParameter(name) {
			pairs[i] = name + "=" + Marker
		}
	}
	return r.Text(path + "?" + strings.Join(pairs, "&"))
}

// Masked reports whether s holds a marker.
func Masked(s string) bool { return strings.Contains(s, Marker) }

// Hides reports whether line could be a line of a redacted text, with a word in
// place of the one marker there. A row of a table, or the "value:" of a pair, is
// not redacted when it is quoted without the lines that tell what it is.
func Hides(redacted, line string) bool {
	line = strings.TrimSpace(line)
	for candidate := range strings.Lines(redacted) {
		before, after, masked := strings.Cut(strings.TrimSpace(candidate), Marker)
		if !masked || !has(before+after, isAlnum) {
			continue
		}
		rest, startsAlike := strings.CutPrefix(line, before)
		secret, endsAlike := strings.CutSuffix(rest, after)
		if startsAlike && endsAlike && secret != "" && !has(secret, isSpace) {
			return true
		}
	}
	return false
}

// Strip returns s without its markers.
func Strip(s string) string { return strings.ReplaceAll(s, Marker, "") }

func (r *Redactor) scanner(s string) scanner {
	return scanner{s: s, firstEdition: r != nil && r.firstEdition}
}

// find returns the secrets in s, in no order and possibly overlapping.
func (r *Redactor) find(s string) []span {
	sc := r.scanner(s)
	sc.scan()
	if r == nil {
		return sc.spans
	}
	for _, re := range r.patterns {
		group := 2 * max(re.SubexpIndex("secret"), 0)
		for _, m := range re.FindAllStringSubmatchIndex(s, -1) {
			sc.add(m[group], m[group+1])
		}
	}
	return sc.spans
}
