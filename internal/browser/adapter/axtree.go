package adapter

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/internal/browser/page"
)

// An axNode is a node of DevTools' Accessibility.getFullAXTree.
type axNode struct {
	ID         word    `json:"nodeId"`
	Ignored    bool    `json:"ignored"`
	Role       axValue `json:"role"`
	Name       axValue `json:"name"`
	Value      axValue `json:"value"`
	Properties []struct {
		Name  string  `json:"name"`
		Value axValue `json:"value"`
	} `json:"properties"`
	ParentID word   `json:"parentId"`
	ChildIDs []word `json:"childIds"`
}

type axValue struct {
	Value word `json:"value"`
}

// A word is a JSON string, number or boolean as text. Any other value is empty.
type word string

func (w *word) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if !strings.ContainsRune(`"0tf`, rune(dec.PeekKind())) {
		return dec.SkipValue()
	}
	token, err := dec.ReadToken()
	if err == nil {
		*w = word(token.String())
	}
	return err
}

// axTree builds the tree from its flat list, which may come in any order.
func axTree(nodes []axNode) (*page.Page, error) {
	b := axBuilder{page: newPage("devtools"), byID: make(map[word]*axNode, len(nodes)), seen: make(map[word]bool, len(nodes))}
	isChild := make(map[word]bool, len(nodes))
	for i := range nodes {
		n := &nodes[i]
		if n.ID == "" {
			return nil, errors.New("a node of its accessibility tree has no nodeId")
		}
		// Chromium lists some nodes twice, and numbers its boxes of text apart.
		if twin := b.byID[n.ID]; twin != nil && (twin.Role != n.Role || twin.Name != n.Name) && twin.Role.Value != "InlineTextBox" && n.Role.Value != "InlineTextBox" {
			return nil, errors.New("two different nodes of its accessibility tree have one nodeId")
		}
		b.byID[n.ID] = n
		for _, id := range n.ChildIDs {
			isChild[id] = true
		}
	}
	var unplaced, roots []*axNode
	for id, n := range b.byID {
		if !isChild[id] {
			unplaced = append(unplaced, n)
		}
	}
	slices.SortFunc(unplaced, func(a, b *axNode) int { return cmp.Or(len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID)) })
	for _, n := range unplaced {
		if parent := b.byID[n.ParentID]; parent != nil && parent != n {
			parent.ChildIDs = append(parent.ChildIDs, n.ID)
		} else {
			roots = append(roots, n)
		}
	}
	for _, root := range roots {
		if err := b.add(b.page.Root, root, 1); err != nil {
			return nil, err
		}
	}
	switch {
	case len(nodes) == 0:
		return nil, errors.New("its accessibility tree has no nodes")
	case len(b.seen) < len(b.byID):
		return nil, errCycle
	}
	return b.page, nil
}

var errCycle = errors.New("its accessibility tree has a cycle, or a node with two parents")

type axBuilder struct {
	page   *page.Page
	budget page.Budget
	byID   map[word]*axNode
	seen   map[word]bool
}

func (b *axBuilder) add(parent *page.Node, from *axNode, depth int) error {
	if b.seen[from.ID] {
		if len(from.ChildIDs) == 0 {
			return nil
		}
		return errCycle
	}
	b.seen[from.ID] = true
	if err := b.budget.Spend(depth); err != nil {
		return err
	}
	role, name := string(from.Role.Value), string(from.Name.Value)
	n := chromeNode(role, name)
	switch {
	case n == nil:
		n = new(page.Node) // its children are dropped with it
	case from.Ignored:
		n = parent.Add(&page.Node{Role: page.GenericRole})
	default:
		parent.Add(n).Value = string(from.Value.Value)
		for _, property := range from.Properties {
			value := string(property.Value.Value)
			switch n.SetState(property.Name, value); {
			case property.Name == "url":
				n.URL = value
			case property.Name == "editable" && n.Role == page.GenericRole:
				n.Role = "textbox"
			}
		}
		if n.Document && depth == 1 && b.page.URL == "" {
			b.page.URL, b.page.Title = n.URL, name
		}
	}
	for _, id := range from.ChildIDs {
		// A tree that was asked for to some depth lacks the children below it.
		if child := b.byID[id]; child != nil {
			if err := b.add(n, child, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}
