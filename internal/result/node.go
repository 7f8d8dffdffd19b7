// Package result reads what a tool returned: it cleans it for storing, lists its
// evidence refs, selects parts of it by JSONPath, and says whether a part holds
// an excerpt. It does no I/O.
//
// A result is a tree of JSON values that keeps the order of members and the
// digits of numbers. Plain text is a tree of one string.
package result

import (
	"iter"

	"github.com/go-json-experiment/json/jsontext"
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
