// Package jcs puts JSON in the canonical form of RFC 8785, and takes that apart.
//
// Canonical text has no whitespace and its members are in order, so any part of
// it is canonical too, and so is an object with some members left out.
package jcs

import (
	"bytes"
	"iter"
	"slices"
)

// A Value is canonical JSON.
type Value []byte

// Items yields the elements of an array, or the members of an object each with
// its name. A scalar has none.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if len(v) <= len("[]") || v[0] != '[' && v[0] != '{' {
			return
		}
		start, depth := 1, 0
		for i := 1; i < len(v)-1; i++ {
			switch v[i] {
			case '"':
				i = closingQuote(v, i)
			case '[', '{':
				depth++
			case ']', '}':
				depth--
			case ',':
				if depth == 0 {
					if !yield(v[start:i]) {
						return
					}
					start = i + 1
				}
			}
		}
		yield(v[start : len(v)-1])
	}
}

// Cut appends to dst the object v without the named members, and returns their
// values, with nil for any that v lacks. The names must need no escaping.
func (v Value) Cut(dst []byte, names ...string) (rest Value, cut []Value) {
	rest, cut = dst, make([]Value, len(names))
	rest = append(rest, '{')
	for member := range v.Items() {
		end := closingQuote(member, 0)
		if i := slices.IndexFunc(names, func(name string) bool { return name == string(member[1:end]) }); i >= 0 {
			cut[i] = member[end+len(`":`):]
			continue
		}
		if len(rest) > len(dst)+1 {
			rest = append(rest, ',')
		}
		rest = append(rest, member...)
	}
	return append(rest, '}'), cut
}

// Deeper reports whether valid JSON text nests more than limit levels.
func Deeper(text []byte, limit int) bool {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= limit {
		return false
	}
	for i := 0; i < len(text) && limit >= 0; i++ {
		switch text[i] {
		case '"':
			i = closingQuote(text, i)
		case '[', '{':
			limit--
		case ']', '}':
			limit++
		}
	}
	return limit < 0
}

func closingQuote(text []byte, open int) int {
	for i := open + 1; ; i++ {
		i += bytes.IndexByte(text[i:], '"')
		before := i
		for text[before-1] == '\\' {
			before--
		}
		if (i-before)%2 == 0 {
			return i
		}
	}
}
