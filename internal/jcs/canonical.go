package jcs

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Canonical rewrites JSON text, reusing its memory.
func Canonical(text []byte) (Value, error) {
	v := jsontext.Value(text)
	err := v.Canonicalize()
	return Value(v), err
}

// A Sorter is [Canonical] for much text that is known to be valid. Most JSON
// lacks only order and has spaces to lose, and for that it is several times as
// fast. Anything else it leaves to Canonical.
type Sorter struct {
	text, out, scratch []byte
	// members are those of the objects that are open.
	members []member
	// unusual is set by a name or a value that may have to be spelled anew.
	unusual bool
}

// A member is where its text starts in out, where its name ends, and where it does.
type member struct{ start, nameEnd, end int }

// Canonical may overwrite text. The result is valid until the next call.
func (s *Sorter) Canonical(text []byte) (Value, error) {
	s.text, s.out, s.unusual = text, s.out[:0], false
	if s.value(s.skip(0)); s.unusual {
		return Canonical(text)
	}
	return s.out, nil
}

// skip returns the offset of the next name, value or closing bracket.
func (s *Sorter) skip(i int) int {
	text := s.text
	for text[i] <= ' ' || text[i] == ',' || text[i] == ':' {
		i++
	}
	return i
}

// value copies the value that starts at i, and returns where it ends.
func (s *Sorter) value(i int) int {
	end := i + 1
	switch s.text[i] {
	case '{':
		return s.object(i)
	case '[':
		return s.array(i)
	case '"':
		end = closingQuote(s.text, i) + 1
		s.unusual = s.unusual || !plainEscapes(s.text[i:end])
	default:
		for end < len(s.text) && s.text[end] > ' ' && s.text[end] != ',' && s.text[end] != ']' && s.text[end] != '}' {
			end++
		}
		s.unusual = s.unusual || s.text[i] <= '9' && !plainNumber(s.text[i:end])
	}
	s.out = append(s.out, s.text[i:end]...)
	return end
}

func (s *Sorter) array(i int) int {
	s.out = append(s.out, '[')
	start := len(s.out)
	for i = s.skip(i + 1); s.text[i] != ']'; i = s.skip(s.value(i)) {
		if len(s.out) > start {
			s.out = append(s.out, ',')
		}
	}
	s.out = append(s.out, ']')
	return i + 1
}

func (s *Sorter) object(i int) int {
	start, outer := len(s.out), len(s.members)
	for i = s.skip(i + 1); s.text[i] != '}'; i = s.skip(i) {
		end := closingQuote(s.text, i)
		// Other names do not sort as their bytes do.
		for _, b := range s.text[i:end] {
			s.unusual = s.unusual || b == '\\' || b >= utf8.RuneSelf
		}
		m := member{start: len(s.out), nameEnd: len(s.out) + end - i}
		s.out = append(append(s.out, s.text[i:end+1]...), ':')
		i = s.value(s.skip(end + 1))
		m.end = len(s.out)
		s.members = append(s.members, m)
	}
	members := s.members[outer:]
	slices.SortFunc(members, func(a, b member) int { return bytes.Compare(s.out[a.start:a.nameEnd], s.out[b.start:b.nameEnd]) })
	s.scratch = append(s.scratch[:0], '{')
	for n, m := range members {
		if n > 0 {
			s.scratch = append(s.scratch, ',')
		}
		s.scratch = append(s.scratch, s.out[m.start:m.end]...)
	}
	s.out, s.members = append(append(s.out[:start], s.scratch...), '}'), s.members[:outer]
	return i + 1
}

// plainEscapes reports whether a string has only escapes that RFC 8785 keeps.
func plainEscapes(text []byte) bool {
	for {
		i := bytes.IndexByte(text, '\\')
		if i < 0 {
			return true
		}
		if text[i+1] == 'u' || text[i+1] == '/' {
			return false
		}
		text = text[i+2:]
	}
}

// plainNumber reports whether a number is whole, unsigned, and exact as a float.
func plainNumber(text []byte) bool {
	return len(text) <= 15 && !bytes.ContainsAny(text, "-.eE")
}
