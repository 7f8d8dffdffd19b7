package transcript

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

// cohereCitations reads citations that each bring a copy of their sources. A copy is
// recorded only if the file does not have the request's documents.
func cohereCitations(b *Builder, list *rawjson.Value) {
	var copies []gate.Source
	for _, c := range list.Array() {
		var names []string
		for _, source := range c.Get("sources").Array() {
			id := source.Str("id")
			names = append(names, id)
			isOnlyCopy := source.Str("type") == "tool" || b.library.counts[documents] == 0
			if isOnlyCopy && !b.Again("source "+id) {
				copies = append(copies, cohereDocument(id, source.First("document", "tool_output", "toolOutput")))
			}
		}
		if names != nil {
			b.cite(c.Str("text"), retrieval.Citation{Names: names})
		}
	}
	b.ground(list, copies)
}

// cohereDocument reads a string, or fields with any names, all of which the model is shown.
func cohereDocument(id string, data *rawjson.Value) gate.Source {
	s := gate.Source{ID: id, Title: data.Str("title"), URL: data.Str("url"), Text: data.Str()}
	var texts []string
	for _, field := range data.Items() {
		if field.Name != "id" {
			texts = append(texts, field.Text())
		}
	}
	s.Text = cmp.Or(s.Text, strings.Join(texts, "\n\n"))
	return s
}

// cohereRequest reads a request that has documents beside its messages.
func cohereRequest(b *Builder, v *rawjson.Value) bool {
	list := v.Get("documents")
	if len(list.Array()) == 0 || v.Get("messages") == nil {
		return false
	}
	b.envelope(v, "messages")
	var sources []gate.Source
	for i, d := range list.Array() {
		b.library.next(documents)
		sources = append(sources, cohereDocument(cmp.Or(d.Str("id"), "doc:"+strconv.Itoa(i)), cmp.Or(d.Get("data"), d)))
	}
	b.Retrieve(list, "", sources)
	b.envelope(v, "response")
	return true
}

// cohereV1Request reads the user's words in version 1 of the API. The reply has the documents again.
func cohereV1Request(b *Builder, v *rawjson.Value) bool {
	if v.Str("message") == "" || v.Get("documents").Kind() != '[' {
		return false
	}
	b.EndRun()
	b.Prompt(v, v.Str("message"))
	b.envelope(v, "response")
	return true
}

func cohereV1Reply(b *Builder, v *rawjson.Value) bool {
	if v.First("generation_id", "generationId") == nil || v.Get("text") == nil {
		return false
	}
	b.EndTurn()
	b.Say(v, "", v.Str("text"))
	var sources []gate.Source
	for _, d := range v.Get("documents").Array() {
		sources = append(sources, cohereDocument(d.Str("id"), d))
	}
	b.ground(v, sources)
	for _, c := range v.Get("citations").Array() {
		var names []string
		for _, id := range c.First("document_ids", "documentIds").Array() {
			names = append(names, id.Str())
		}
		b.cite(c.Str("text"), retrieval.Citation{Names: names, Unsure: sources == nil})
	}
	return true
}
