package result

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"
)

const maxPath = 4096

// Path returns the JSONPath of n, as in $.logs[2] or $['content-type'].
func (n *Node) Path() string {
	switch {
	case n.parent == nil:
		return "$"
	case n.parent.Kind == Array:
		return n.parent.Path() + "[" + strconv.Itoa(n.index) + "]"
	case isShorthand(n.Key):
		return n.parent.Path() + "." + n.Key
	}
	return n.parent.Path() + spec.Normalized(spec.Name(n.Key)).String()[1:]
}

func isShorthand(key string) bool {
	for i, r := range key {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || r < '0' || r > '9') {
			return false
		}
	}
	return key != "" && key != "true" && key != "false" && key != "null"
}

// Refs returns the parts of n that are offered as evidence: the elements of its
// outermost arrays, or else all of it.
func (n *Node) Refs() []*Node {
	if refs := n.elements(nil); len(refs) > 0 {
		return refs
	}
	return []*Node{n}
}

func (n *Node) elements(list []*Node) []*Node {
	if n.Kind == Array {
		return append(list, n.Children...)
	}
	for _, child := range n.Children {
		list = child.elements(list)
	}
	return list
}

// Ref returns the ref that n lies in, or nil if it is in no array.
func (n *Node) Ref() (ref *Node) {
	for ; n.parent != nil; n = n.parent {
		if n.parent.Kind == Array {
			ref = n
		}
	}
	return ref
}

// SpansRefs reports whether n has several of its result's refs in it.
func (n *Node) SpansRefs() bool { return n.Ref() == nil && len(n.Refs()) > 1 }

// Select returns the nodes that an RFC 9535 path names, which may leave out its
// "$" or "$.". The error is for a path that is not well formed.
func (n *Node) Select(path string) ([]*Node, error) {
	if len(path) > maxPath {
		return nil, fmt.Errorf("it is over the limit of %d bytes for a path", maxPath)
	}
	switch {
	case strings.HasPrefix(path, "$"):
	case strings.HasPrefix(path, "."), strings.HasPrefix(path, "["):
		path = "$" + path
	default:
		path = "$." + path
	}
	parsed, err := jsonpath.Parse(path)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "jsonpath: "))
	}
	if segments := parsed.Query().Segments(); parsed.Query().Singular() != nil {
		for _, s := range segments {
			if n = n.child(s.Selectors()[0]); n == nil {
				return nil, nil
			}
		}
		return []*Node{n}, nil
	}
	// Each of these multiplies the work.
	bare := withoutStrings(path)
	if strings.Count(bare, "..")+strings.Count(bare, "?") > 2 || strings.Count(bare, ",") > 8 || strings.Count(bare, "$") > 1 {
		return nil, errors.New("it searches too widely")
	}
	var nodes []*Node
	for _, found := range parsed.SelectLocated(n.generic()) {
		at := n
		for _, step := range found.Path {
			at = at.child(step.(spec.Selector))
		}
		nodes = append(nodes, at)
	}
	return sortNodes(n, nodes), nil
}

// withoutStrings returns the operators of a path, without the quoted names, as
// '$ref', that may hold the same characters.
func withoutStrings(path string) string {
	var bare []byte
	var quote byte
	for i := 0; i < len(path); i++ {
		switch c := path[i]; {
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0:
			bare = append(bare, c)
		case c == '\\':
			i++
		case c == quote:
			quote = 0
		}
	}
	return string(bare)
}

// sortNodes puts nodes in the order written, since the members of a map have none, and
// drops those that repeat.
func sortNodes(root *Node, nodes []*Node) []*Node {
	picked := make(map[*Node]bool, len(nodes))
	for _, n := range nodes {
		picked[n] = true
	}
	nodes = nodes[:0]
	for n := range root.All() {
		if picked[n] {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (n *Node) child(step spec.Selector) *Node {
	switch step := step.(type) {
	case spec.Name:
		return n.Member(string(step))
	case spec.Index:
		i := int(step)
		if i < 0 {
			i += len(n.Children)
		}
		if n.Kind == Array && 0 <= i && i < len(n.Children) {
			return n.Children[i]
		}
	}
	return nil
}

// generic returns n in the form that the JSONPath library walks.
func (n *Node) generic() any {
	switch n.Kind {
	case Object:
		members := make(map[string]any, len(n.Children))
		for _, child := range n.Children {
			members[child.Key] = child.generic()
		}
		return members
	case Array:
		elements := make([]any, len(n.Children))
		for i, child := range n.Children {
			elements[i] = child.generic()
		}
		return elements
	case Literal:
		switch n.Value {
		case "null":
			return nil
		case "true", "false":
			return n.Value == "true"
		}
		number, _ := strconv.ParseFloat(n.Value, 64) // out of range is infinite, which still compares
		return number
	}
	return n.Value
}
