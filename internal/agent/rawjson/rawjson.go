// Package rawjson reads and edits JSON where it lies. Other programs own the
// formats that pass through here, so nothing is decoded that is not asked for,
// a field of an unexpected type reads as absent, and an edit changes no other
// byte: numbers keep their digits, and keys their order.
package rawjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// maxDepth leaves room for an envelope around a result of the greatest depth.
const maxDepth = 300

// A Value is a part of a document. Every method takes nil for an absent value.
type Value struct {
	// Name is the key that the value has in its object.
	Name string

	doc             []byte
	start, from, to int // start is where its key begins, if it has one
	depth           int
	items           []*Value
}

func decoder(text []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Parse reads a document of one value.
func Parse(doc []byte) (*Value, error) {
	values, err := Sequence(doc)
	switch {
	case err != nil:
		return nil, err
	case len(values) == 0:
		return nil, syntaxError(doc, 1, 0, "it is empty")
	case len(values) > 1:
		return nil, syntaxError(doc, 1, values[1].from, "there is more after the JSON value")
	}
	return values[0], nil
}

// Sequence reads any number of values, such as one on each line.
func Sequence(doc []byte) ([]*Value, error) { return SequenceAt(doc, 1) }

// SequenceAt is Sequence for a part of a file, whose errors count from its first line.
func SequenceAt(doc []byte, line int) ([]*Value, error) {
	var values []*Value
	for d := decoder(doc); ; {
		raw, err := d.ReadValue()
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			if errors.Is(err, io.ErrUnexpectedEOF) {
				return nil, syntaxError(doc, line, len(bytes.TrimRight(doc, space)), "the JSON is cut short")
			}
			return nil, syntaxError(doc, line, int(e.ByteOffset), e.Err.Error())
		}
		if err != nil {
			return nil, err
		}
		to := int(d.InputOffset())
		values = append(values, &Value{doc: doc, start: to - len(raw), from: to - len(raw), to: to})
	}
}

func syntaxError(doc []byte, line, at int, cause string) error {
	before := doc[:min(at, len(doc))]
	return fmt.Errorf("line %d, column %d: %s", line+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n'), cause)
}

const space = " \t\r\n"

// Kind returns the first byte of the value, or 0 if it is absent or null.
func (v *Value) Kind() byte {
	if v == nil || v.doc[v.from] == 'n' {
		return 0
	}
	return v.doc[v.from]
}

// Raw returns the value as it is written.
func (v *Value) Raw() []byte {
	if v == nil {
		return nil
	}
	return v.doc[v.from:v.to:v.to]
}

// Offset returns where the value begins in its document.
func (v *Value) Offset() int { return v.from }

// Line returns the line on which the value begins.
func (v *Value) Line() int { return bytes.Count(v.doc[:v.from], []byte("\n")) + 1 }

// Items returns the elements of an array, or the members of an object.
func (v *Value) Items() []*Value {
	if k := v.Kind(); k != '{' && k != '[' || v.depth > maxDepth {
		return nil
	}
	if v.items != nil {
		return v.items
	}
	d := decoder(v.Raw())
	_, _ = d.ReadToken() // the whole document was found to be sound
	for k := d.PeekKind(); k != '}' && k != ']' && k != 0; k = d.PeekKind() {
		item := &Value{doc: v.doc, depth: v.depth + 1}
		raw, _ := d.ReadValue()
		item.start = v.from + int(d.InputOffset()) - len(raw)
		if v.Kind() == '{' {
			item.Name = unquote(raw)
			raw, _ = d.ReadValue()
		}
		item.to = v.from + int(d.InputOffset())
		item.from = item.to - len(raw)
		v.items = append(v.items, item)
	}
	return v.items
}

// Array returns the elements of an array, and nothing for any other value.
func (v *Value) Array() []*Value {
	if v.Kind() != '[' {
		return nil
	}
	return v.Items()
}

// Get follows keys into objects. Of a repeated key it takes the last, as
// JavaScript does.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		if v.Kind() != '{' {
			return nil
		}
		items := v.Items()
		v = nil
		for _, item := range items {
			if item.Name == key {
				v = item
			}
		}
	}
	return v
}

// First returns the value of the first of these keys that is there and not null.
func (v *Value) First(keys ...string) *Value {
	for _, key := range keys {
		if item := v.Get(key); item.Kind() != 0 {
			return item
		}
	}
	return nil
}

// Str returns the string under some keys, or "".
func (v *Value) Str(keys ...string) string {
	if v = v.Get(keys...); v.Kind() != '"' {
		return ""
	}
	return unquote(v.Raw())
}

// True reports whether the value under some keys is true.
func (v *Value) True(keys ...string) bool { return v.Get(keys...).Kind() == 't' }

// Text returns what a string says, "" for null, and any other value as written.
func (v *Value) Text() string {
	if k := v.Kind(); k == '"' || k == 0 {
		return v.Str()
	}
	return string(v.Raw())
}

func unquote(raw []byte) string {
	text, _ := jsontext.AppendUnquote(nil, raw) // bad UTF-8 is replaced
	return string(text)
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, strings.ToValidUTF8(text, "\uFFFD"))
	return string(quoted)
}
