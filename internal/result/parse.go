package result

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits on a tree.
const (
	maxDepth  = 256
	maxValues = 2_000_000
)

// The causes for which well-formed JSON is not parsed.
var (
	errDepth  = fmt.Errorf("it is over the limit of %d for JSON depth", maxDepth)
	errValues = fmt.Errorf("it is over the limit of %d JSON values", maxValues)
)

// Parse reads one JSON value.
func Parse(text string) (*Node, error) {
	n, end, err := ParsePrefix(text)
	if err == nil && strings.TrimSpace(text[end:]) != "" {
		return nil, errors.New("there is more after the value")
	}
	return n, err
}

// ParseOrPlain reads text as JSON, or else as plain text.
func ParseOrPlain(text string) *Node {
	if n, err := Parse(text); err == nil {
		return n
	}
	return Plain(text)
}

// ParsePrefix reads the value that text starts with, and says where it ends. It
// takes NaN and Infinity as numbers, since Python's json module writes them.
func ParsePrefix(text string) (*Node, int, error) {
	n, end, err := parse(text, text)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && nonFinite(text[min(int(syntax.ByteOffset), len(text)):]) != "" {
		return parse(withFiniteNumbers(text), text)
	}
	return n, end, err
}

// parse reads JSON, and takes the spelling of its literals from written, in which
// each is at the same place.
func parse(json, written string) (*Node, int, error) {
	decoder := jsontext.NewDecoder(strings.NewReader(json), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	p := parser{Decoder: decoder, written: written}
	n, err := p.value()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return n, int(p.InputOffset()), err
}

// nonFinite returns the NaN or Infinity that text starts with, or "".
func nonFinite(text string) string {
	for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
		if strings.HasPrefix(text, word) {
			return word
		}
	}
	return ""
}

// withFiniteNumbers puts a number of the same length in place of each NaN and
// Infinity that is outside a string.
func withFiniteNumbers(text string) string {
	json := []byte(text)
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case !inString && (i == 0 || strings.IndexByte("[:, \t\r\n", text[i-1]) >= 0):
			copy(json[i:], strings.Repeat("1", len(nonFinite(text[i:]))))
		}
	}
	return string(json)
}

type parser struct {
	*jsontext.Decoder
	written string
	values  int
}

func (p *parser) value() (*Node, error) {
	token, err := p.ReadToken()
	if err != nil {
		return nil, err
	}
	if p.values++; p.values > maxValues {
		return nil, errValues
	}
	switch token.Kind() {
	case '"':
		return &Node{Value: token.String()}, nil
	case '{':
		return p.children(&Node{Kind: Object}, '}')
	case '[':
		return p.children(&Node{Kind: Array}, ']')
	}
	end := int(p.InputOffset())
	return &Node{Kind: Literal, Value: p.written[end-len(token.String()) : end]}, nil
}

func (p *parser) children(n *Node, end jsontext.Kind) (*Node, error) {
	if p.StackDepth() > maxDepth {
		return nil, errDepth
	}
	for p.PeekKind() != end {
		key := ""
		if n.Kind == Object {
			name, err := p.ReadToken()
			if err != nil {
				return nil, err
			}
			key = name.String()
		}
		child, err := p.value()
		if err != nil {
			return nil, err
		}
		child.Key = key
		n.add(child)
	}
	_, err := p.ReadToken()
	return n, err
}
