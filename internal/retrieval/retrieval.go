// Package retrieval is how the sources that a model was given are recorded and found
// again. It does no I/O.
//
// They are recorded as a call, so a store needs nothing new for them and they can be
// cited like any result. Its tool is [Tool], and its result is
//
//	{"sources": [{"id": "…", "title": "…", "url": "…", "text": "…"}]}
package retrieval

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// Tool is the name under which sources are recorded.
const Tool = "retrieval"

// Grounding is the name for sources that a provider lists after its model has answered. The
// model may have seen more, and in another order, so its numbers do not count in that list.
const Grounding = "grounding"

// Result returns the result of a call that retrieved some sources, or none.
func Result(sources []gate.Source) string {
	list := make([]gate.Source, len(sources))
	for i, s := range sources {
		if strings.TrimSpace(s.Text) == "" {
			s.Text = result.Unread
		}
		list[i] = s
	}
	encoded, _ := json.Marshal(map[string][]gate.Source{"sources": list}, jsontext.AllowInvalidUTF8(true)) // strings always marshal
	return string(encoded)
}

// Arguments returns those of a call that retrieved for a query, which may be empty.
func Arguments(query string) string {
	if query == "" {
		return ""
	}
	return `{"query":` + result.Plain(query).JSON() + `}`
}

// Read takes a source as retrievers write one: a string, or an object with any of the
// usual names for its fields, there or in its metadata.
func Read(n *result.Node) gate.Source {
	if n.Kind == result.String {
		return gate.Source{Text: n.Value}
	}
	n = cmp.Or(n.Member("kwargs"), n.Member("node"), n) // as LangChain and LlamaIndex wrap one
	return gate.Source{
		ID:    field(n, "id id_ file_id fileId doc_id document_id").Text(),
		Title: field(n, "title filename file_name").Text(),
		URL:   field(n, "url uri link source").Text(),
		Text:  textOf(n).Text(),
	}
}

func textOf(n *result.Node) *result.Node {
	return field(n, "text page_content pageContent content contents snippet chunk passage body")
}

// field returns the first scalar with one of some names that is not empty, or nil.
func field(n *result.Node, names string) *result.Node {
	for _, object := range []*result.Node{n, n.Member("metadata"), n.Member("meta")} {
		for name := range strings.FieldsSeq(names) {
			m := object.Member(name)
			if m != nil && m.Scalar() && m.Value != "" && (m.Kind == result.String || m.Value != "null") {
				return m
			}
		}
	}
	return nil
}

// List reads the sources that a caller gives: a JSON array, an object with one under
// "sources", or an object on each line. With no error it is never nil.
func List(text string) ([]gate.Source, error) {
	var items []*result.Node
	for rest := strings.TrimSpace(text); rest != "" || items == nil; {
		n, end, err := result.ParsePrefix(rest)
		if err != nil {
			return nil, fmt.Errorf("the sources are not JSON: %s", strings.TrimPrefix(err.Error(), "jsontext: "))
		}
		items = append(items, n)
		rest = strings.TrimSpace(rest[end:])
	}
	if list := cmp.Or(items[0].Member("sources"), items[0]); len(items) == 1 && list.Kind == result.Array {
		items = list.Children
	}
	sources := make([]gate.Source, len(items))
	for i, n := range items {
		sources[i] = Read(n)
		if sources[i] == (gate.Source{}) && n.Kind != result.String {
			return nil, fmt.Errorf(`source %d is not a string, nor an object with a "text", an "id", a "url" or a "title"`, i+1)
		}
	}
	return sources, nil
}

// A Recorded is a source in the result of a call.
type Recorded struct {
	gate.Source
	// Node holds its text, and is nil if that is not known.
	Node *result.Node
}

// Searches reports whether the results of a tool are sources. Besides ours, those are the providers' own.
func Searches(tool string) bool {
	return tool == Tool || tool == Grounding || tool == "file_search" || tool == webSearch
}

const webSearch = "web_search"

// In returns the sources in the result of a tool that [Searches], and whether that is a list of them.
func In(tool string, root *result.Node) (sources []Recorded, ok bool) {
	list := root.Member("sources")
	if list == nil && tool != Tool {
		list = root
	}
	if list == nil || list.Kind != result.Array {
		return nil, false
	}
	for _, n := range list.Children {
		s := Recorded{Source: Read(n), Node: textOf(n)}
		// Of a page, a search shows us less than it showed the model.
		if s.Text == result.Unread || tool == webSearch {
			s.Node = nil
		}
		sources = append(sources, s)
	}
	return sources, true
}
