package review

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// DecisionsLimit is low, since YAML takes sixty times its size to read.
var DecisionsLimit = textfile.Limit{What: "file of decisions", Bytes: 8 << 20}

// ParseDecisions reads JSON or YAML: a mapping with "decisions" and "bindings",
// or a list of decisions.
func ParseDecisions(text string) (Decisions, error) {
	var d Decisions
	if jsontext.Value(text).IsValid() {
		strict := json.RejectUnknownMembers(true)
		var err error
		if strings.HasPrefix(strings.TrimSpace(text), "[") {
			err = json.Unmarshal([]byte(text), &d.Locators, strict)
		} else {
			err = json.Unmarshal([]byte(text), &d, strict)
		}
		if e, ok := errors.AsType[*json.SemanticError](err); ok {
			return d, fmt.Errorf("%s is unknown, or has the wrong type", e.JSONPointer)
		}
		return d, errors.Join(err, d.check())
	}
	root, err := parseYAML(text)
	if err != nil || root == nil {
		return d, err
	}
	isList := root.Content[0].Kind == yaml.SequenceNode
	dec := yaml.NewDecoder(strings.NewReader(text))
	if dec.KnownFields(true); isList {
		err = dec.Decode(&d.Locators)
	} else {
		err = dec.Decode(&d)
	}
	if e, ok := errors.AsType[*yaml.TypeError](err); ok {
		cause, _, _ := strings.Cut(e.Errors[0], " in type ")
		cause, _, _ = strings.Cut(cause, " into ")
		return d, errors.New(cause)
	}
	if err == nil && !errors.Is(dec.Decode(new(yaml.Node)), io.EOF) {
		err = errors.New("it has more than one YAML document")
	}
	return d, errors.Join(err, d.check())
}

// parseYAML returns the document in text, or nil if it has no content.
func parseYAML(text string) (*yaml.Node, error) {
	var root yaml.Node
	switch err := yaml.Unmarshal([]byte(text), &root); {
	case err != nil:
		return nil, fmt.Errorf("it is neither JSON nor YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	case hasAlias(&root):
		return nil, errors.New("it has a YAML alias; write each decision out")
	case len(root.Content) == 0 || root.Content[0].Tag == "!!null":
		return nil, nil
	}
	return &root, nil
}

func hasAlias(n *yaml.Node) bool {
	return n.Kind == yaml.AliasNode || slices.ContainsFunc(n.Content, hasAlias)
}

func (d Decisions) check() error {
	for i, decision := range d.Locators {
		if decision.Locator.Role == "" {
			return fmt.Errorf("decision %d needs a locator with a role", i+1)
		}
	}
	for i, b := range d.Bindings {
		byElement := b.Locator != nil && b.Locator.Role != "" && b.Property+b.Selector == ""
		if b.Key == "" || !byElement && (b.Locator != nil || (b.Property == "") == (b.Selector == "")) {
			return fmt.Errorf("binding %d needs a key, and one of a locator, a property and a selector", i+1)
		}
	}
	return nil
}

// Append returns a file of decisions with more at its end. YAML keeps its comments.
func Append(text string, more Decisions, asJSON bool) ([]byte, error) {
	old, err := ParseDecisions(text)
	if err != nil {
		return nil, err
	}
	if asJSON {
		all := Decisions{append(old.Locators, more.Locators...), append(old.Bindings, more.Bindings...)}
		data, err := json.Marshal(all, jsontext.WithIndent("  "))
		return append(data, '\n'), err
	}
	var added yaml.Node
	if err := added.Encode(more); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	root, _ := parseYAML(text)
	if root == nil {
		if root = &added; strings.HasPrefix(text, "#") {
			out.WriteString(strings.TrimRight(text, "\n") + "\n")
		}
	} else {
		root.Content[0] = merged(root.Content[0], &added)
	}
	enc := yaml.NewEncoder(&out)
	enc.SetIndent(2)
	if err := errors.Join(enc.Encode(root), enc.Close()); err != nil {
		return nil, err
	}
	now, err := ParseDecisions(out.String())
	if err != nil || len(now.Locators) != len(old.Locators)+len(more.Locators) || len(now.Bindings) != len(old.Bindings)+len(more.Bindings) {
		return nil, errors.New("its YAML is too unusual to add to; add the entry by hand")
	}
	return out.Bytes(), nil
}

// merged adds the lists of one mapping to those of another.
func merged(into, from *yaml.Node) *yaml.Node {
	if into.Kind == yaml.SequenceNode {
		into = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "decisions"}, into}}
	}
	for i, n := range into.Content {
		if i%2 == 1 && n.Kind != yaml.SequenceNode {
			into.Content[i] = &yaml.Node{Kind: yaml.SequenceNode} // a key with no value
		}
	}
	for pair := range slices.Chunk(from.Content, 2) {
		at := slices.IndexFunc(into.Content, func(n *yaml.Node) bool { return n.Value == pair[0].Value })
		switch {
		case at < 0:
			into.Content = append(into.Content, pair...)
		case len(into.Content[at+1].Content) == 0:
			into.Content[at+1] = pair[1]
		default:
			into.Content[at+1].Content = append(into.Content[at+1].Content, pair[1].Content...)
		}
	}
	return into
}
