package spelling

import (
	"strconv"
	"strings"
)

// A reader steps through text, which ends where the enclosing construct does.
type reader struct {
	text string
	at   int
}

func (r *reader) rest() string { return r.text[r.at:] }

// take consumes the first of options that comes next.
func (r *reader) take(options ...string) bool {
	for _, o := range options {
		if strings.HasPrefix(r.rest(), o) {
			r.at += len(o)
			return true
		}
	}
	return false
}

func (r *reader) spaces() bool {
	from := r.at
	for r.at < len(r.text) && (r.text[r.at] == ' ' || r.text[r.at] == '\n') {
		r.at++
	}
	return r.at > from
}

func (r *reader) while(ok func(byte) bool) Extent {
	from := r.at
	for r.at < len(r.text) && ok(r.text[r.at]) {
		r.at++
	}
	return Extent{from, r.at}
}

func (r *reader) peek(ahead int) byte {
	if r.at+ahead < len(r.text) {
		return r.text[r.at+ahead]
	}
	return 0
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isAlnum(c byte) bool  { return isDigit(c) || isLetter(c) }
func isIdent(c byte) bool  { return isAlnum(c) || c == '_' || c == '$' }

// number consumes one of the prefixes and a number, or nothing at all.
func (r *reader) number(prefixes ...string) (int, Extent, bool) {
	const maxDigits = 9
	start := r.at
	if r.take(prefixes...) {
		if at := r.while(isDigit); at.From < at.To && at.To-at.From <= maxDigits {
			n, _ := strconv.Atoi(at.In(r.text))
			return n, at, true
		}
	}
	r.at = start
	return 0, Extent{}, false
}
