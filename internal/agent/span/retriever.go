package span

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

func (a attributes) isRetriever() bool {
	return a.text("openinference.span.kind") == "RETRIEVER" || a.text("gen_ai.operation.name") == "retrieval"
}

// retrieved returns the call of a retriever. Tracing documents is opt-in, so a span that
// lists none does not show that there were none.
func (a attributes) retrieved() call.Call {
	sources := a.flattenedSources()
	if list := result.ParseOrPlain(a.text("gen_ai.retrieval.documents")); sources == nil && list.Kind == result.Array {
		sources = []gate.Source{}
		for _, document := range list.Children {
			sources = append(sources, retrieval.Read(document))
		}
	}
	c := call.Call{Args: retrieval.Arguments(a.text("gen_ai.retrieval.query.text", "input.value")), Uncaptured: sources == nil}
	if sources != nil {
		c.Result = retrieval.Result(sources)
	}
	return c
}

// flattenedSources reads OpenInference's attributes, such as retrieval.documents.0.document.content.
func (a attributes) flattenedSources() []gate.Source {
	const list = "retrieval.documents."
	prefixes := map[int]string{}
	for key := range a {
		rest, listed := strings.CutPrefix(key, list)
		digits, _, _ := strings.Cut(rest, ".")
		if n, err := strconv.Atoi(digits); listed && err == nil {
			prefixes[n] = list + digits + ".document."
		}
	}
	var sources []gate.Source
	for _, n := range slices.Sorted(maps.Keys(prefixes)) {
		var s gate.Source
		if metadata := result.ParseOrPlain(a.text(prefixes[n] + "metadata")); metadata.Kind == result.Object {
			s = retrieval.Read(metadata)
		}
		s.ID = cmp.Or(a.text(prefixes[n]+"id"), s.ID)
		s.Text = a.text(prefixes[n] + "content")
		if s.Text == "__REDACTED__" { // what OpenInference puts for a text that it is told to hide
			s.Text = ""
		}
		sources = append(sources, s)
	}
	return sources
}
