// Package result reads what a tool returned: it cleans it for storing, lists its
// evidence refs, selects parts of it by JSONPath, and says whether a part holds
// an excerpt. It does no I/O.
//
// A result is a tree of JSON values that keeps the order of members and the
// digits of numbers. Plain text is a tree of one string.
package result

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits on a tree.
const (
	MaxDepth  = 256
	MaxValues = 2_000_000
)

// The causes for which well-formed JSON is not parsed.
var (
	ErrDepth  = fmt.Errorf("it is over the limit of %d for JSON depth", MaxDepth)
	errValues = fmt.Errorf("it is over the limit of %d JSON values", MaxValues)
)

// Kind is the type of a value.
type Kind uint8

// The kinds.
const (
	String  Kind = iota
	Literal      // a number, true, false or null
	Object
	Array
)

// A Node is one value.
type Node struct {
	Kind Kind
	// Key is its name, if it is a member of an object.
	Key string
	// Value is a decoded string, or a literal as it was written.
	Value    string
	Children []*Node

	parent *Node
	index  int
}

// Plain returns the tree for a text that is not JSON.
func Plain(text string) *Node { return &Node{Value: text} }

// Parse reads one JSON value.
func Parse(text string) (*Node, error) {
	n, end, err := ParsePrefix(text)
	if err == nil && strings.TrimSpace(text[end:]) != "" {
		return nil, errors.New("there is more after the value")
	}
	return n, err
}

// ParsePrefix reads the value that text starts with, and says where it ends.
func ParsePrefix(text string) (*Node, int, error) {
	p := parser{Decoder: jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))}
	n, err := p.value()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return n, int(p.InputOffset()), err
}

type parser struct {
	*jsontext.Decoder
	values int
}

func (p *parser) value() (*Node, error) {
	token, err := p.ReadToken()
	if err != nil {
		return nil, err
	}
	if p.values++; p.values > MaxValues {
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
	return &Node{Kind: Literal, Value: token.String()}, nil
}

func (p *parser) children(n *Node, end jsontext.Kind) (*Node, error) {
	if p.StackDepth() > MaxDepth {
		return nil, ErrDepth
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

func (n *Node) add(child *Node) {
	child.parent, child.index = n, len(n.Children)
	n.Children = append(n.Children, child)
}

// Scalar reports whether n is neither an object nor an array.
func (n *Node) Scalar() bool { return n.Kind < Object }

// Member returns the last member with a name, or nil. n may be nil.
func (n *Node) Member(key string) *Node {
	if n == nil || n.Kind != Object {
		return nil
	}
	for i := len(n.Children) - 1; i >= 0; i-- {
		if n.Children[i].Key == key {
			return n.Children[i]
		}
	}
	return nil
}

// Sibling returns another member of the object that n is in, or nil.
func (n *Node) Sibling(key string) *Node { return n.parent.Member(key) }

// Text returns the value of a scalar, the JSON of anything else, and "" for nil.
func (n *Node) Text() string {
	switch {
	case n == nil:
		return ""
	case n.Scalar():
		return n.Value
	}
	return n.JSON()
}

// JSON returns n with no whitespace between its tokens.
func (n *Node) JSON() string {
	// A buffer that grows by itself takes five times the room of a large result.
	size := 0
	for v := range n.All() {
		size += len(v.Key) + len(v.Value) + len(`"":"",`)
	}
	return string(n.appendJSON(make([]byte, 0, size+size/16), ""))
}

// appendJSON writes space after each comma and colon.
func (n *Node) appendJSON(b []byte, space string) []byte {
	switch n.Kind {
	case String:
		return appendQuoted(b, n.Value)
	case Literal:
		return append(b, n.Value...)
	}
	brackets := "[]"
	if n.Kind == Object {
		brackets = "{}"
	}
	b = append(b, brackets[0])
	for i, child := range n.Children {
		if i > 0 {
			b = append(append(b, ','), space...)
		}
		if n.Kind == Object {
			b = append(append(appendQuoted(b, child.Key), ':'), space...)
		}
		b = child.appendJSON(b, space)
	}
	return append(b, brackets[1])
}

func appendQuoted(b []byte, s string) []byte {
	b, _ = jsontext.AppendQuote(b, s) // bad UTF-8 is replaced, which is all that the error says
	return b
}

// All yields n and everything in it, in the order written.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}
