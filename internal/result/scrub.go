package result

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/redact"
)

// Scrub returns a tree, perhaps n itself, with no terminal escapes or secrets.
func Scrub(n *Node, r *redact.Redactor) *Node {
	for v := range n.All() {
		if v.Scalar() {
			if clean := r.Field(v.label(), Printable(v.Value)); clean != v.Value {
				v.Kind, v.Value = String, clean
			}
		}
		v.Key = r.Text(Printable(v.Key))
	}
	if n.Scalar() {
		return n
	}
	// Some secrets show only in the whole, as in {"name": "password", "value": …}.
	text := n.JSON()
	clean := r.Text(text)
	if clean == text {
		return n
	}
	if again, err := Parse(clean); err == nil {
		return again
	}
	return Plain(clean) // a pattern of the user's took some of the syntax
}

// label returns the name that says best whether a scalar is a secret. That may be
// the name of something around it.
func (n *Node) label() string {
	around := n.parent
	if around == nil {
		return n.Key
	}
	if around.Kind == Array && len(around.Children) == 2 && n.index == 1 {
		// A header as a pair. Any other list may be one of names.
		if name := strings.ToLower(around.Children[0].Value); strings.HasPrefix(name, "x-") || strings.HasSuffix(name, "authorization") || strings.HasSuffix(name, "cookie") {
			return name
		}
	}
	// This key is read again for each value under it. Of a long one, the last words tell.
	const longest = 256
	outer := around.Key[max(0, len(around.Key)-longest):]
	name := n.Key
	if around.Kind == Array || n.Key == "value" && outer != "" {
		name = outer
	}
	return redact.Within(outer, name)
}
