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
	return &Node{Kind: Literal, Value: token.String()}, nil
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
