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
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// Tool is the name under which sources are recorded.
const Tool = "retrieval"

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
	for _, object := range []*result.Node{n, cmp.Or(n.Member("metadata"), n.Member("meta"))} {
		for name := range strings.FieldsSeq(names) {
			m := object.Member(name)
			if m != nil && m.Scalar() && m.Value != "" && (m.Kind == result.String || m.Value != "null") {
				return m
			}
		}
	}
	return nil
}
