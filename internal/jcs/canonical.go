package jcs

import "github.com/go-json-experiment/json/jsontext"

// Canonical rewrites JSON text, reusing its memory.
func Canonical(text []byte) (Value, error) {
	v := jsontext.Value(text)
	err := v.Canonicalize()
	return Value(v), err
}
