package transcript

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

// bedrockMessage reads a message of Bedrock Converse, whose blocks have no type but their one key.
func bedrockMessage(b *Builder, m *rawjson.Value) bool {
	role := m.Str("role")
	blocks := m.Get("content").Array()
	if role != "user" && role != "assistant" || len(blocks) == 0 || blocks[0].Kind() != '{' || slices.ContainsFunc(blocks, isTyped) {
		return false
	}
	var words []*rawjson.Value
	var sources []gate.Source
	hasCall := false
	hasResult := false
	for _, block := range blocks {
		use := block.First("toolUse")
		outcome := block.First("toolResult")
		switch {
		case use != nil:
			b.Begin(use, m, use.Str("toolUseId"), use.Str("name"), use.Get("input"))
			hasCall = true
		case outcome != nil:
			sources = append(sources, bedrockResult(b, outcome)...)
			hasCall = false // the provider ran it
			hasResult = true
			words = nil
		default:
			words = append(words, block)
		}
	}
	switch {
	case hasCall:
	case role == "assistant":
		bedrockAnswer(b, m, words)
	case hasResult:
		b.Context(m, "", PartsText(words, "\n"))
	default:
		b.Prompt(m, PartsText(words, "\n"))
	}
	// A prompt may have begun another run, whose documents are counted anew.
	for _, block := range words {
		sources = append(sources, bedrockSource(b, block)...)
	}
	b.retrieveAny(m, sources)
	return true
}

func isTyped(block *rawjson.Value) bool { return block.Str("type") != "" }

// bedrockResult ends a call, and returns the documents in its result.
func bedrockResult(b *Builder, outcome *rawjson.Value) []gate.Source {
	var texts []string
	var sources []gate.Source
	for _, block := range outcome.Get("content").Array() {
		found := bedrockSource(b, block)
		sources = append(sources, found...)
		switch {
		case found != nil:
			texts = append(texts, cmp.Or(found[0].Text, result.Unread))
		case block.First("image", "video") != nil:
			texts = append(texts, call.Media)
		default:
			texts = append(texts, cmp.Or(block.First("text", "json"), block).Text())
		}
	}
	b.End(outcome, outcome.Str("toolUseId"), "", call.Join(texts), outcome.Str("status") == "error")
	return sources
}

const searchResults = "searchResults"

// bedrockSource returns the source that a block is, or nothing.
func bedrockSource(b *Builder, block *rawjson.Value) []gate.Source {
	if found := block.First("searchResult"); found != nil {
		id := b.library.next(searchResults)
		return []gate.Source{{ID: id, Title: found.Str("title"), URL: found.Str("source"), Text: b.library.text(id, found.Get("content").Array())}}
	}
	document := block.First("document")
	if document == nil {
		return nil
	}
	s := gate.Source{ID: b.library.next(documents), Title: document.Str("name")}
	s.Text = cmp.Or(document.Str("source", "text"), b.library.text(s.ID, document.Get("source", "content").Array()))
	if format := document.Str("format"); s.Text == "" && (format == "txt" || format == "md") {
		if text, err := base64.StdEncoding.DecodeString(document.Str("source", "bytes")); err == nil {
			s.Text = string(text)
		}
	}
	return []gate.Source{s}
}

func bedrockAnswer(b *Builder, m *rawjson.Value, blocks []*rawjson.Value) {
	texts := make([]string, len(blocks))
	joint := "\n"
	for i, block := range blocks {
		texts[i] = block.Str("text")
		if cited := block.First("citationsContent"); cited != nil {
			texts[i] = PartsText(cited.Get("content").Array(), "")
			joint = "" // a sentence is cut where its citations change
		}
	}
	b.Say(m, "", strings.TrimLeft(strings.Join(texts, joint), "\n"))
	for i, block := range blocks {
		for _, c := range block.Get("citationsContent", "citations").Array() {
			bedrockCitation(b, texts[i], c)
		}
	}
}

func bedrockCitation(b *Builder, claim string, c *rawjson.Value) {
	quote := PartsText(c.Get("sourceContent").Array(), "\n")
	location := c.Get("location")
	if place := location.First("documentChar", "documentPage", "documentChunk"); place != nil {
		b.cite(claim, b.library.byIndex(place.Get("documentIndex"), c.Str("title"), quote))
	} else if place := location.First("searchResultLocation"); place != nil {
		cited := b.library.byName(nameIn(searchResults, number(place.Get("searchResultIndex"))), quote)
		cited.Title = cmp.Or(c.Str("source"), c.Str("title"))
		cited.Unsure = b.library.counts[searchResults] == 0
		b.cite(claim, cited)
	} else if url := location.Str("web", "url"); url != "" {
		// What it searched is not told.
		b.cite(claim, retrieval.Citation{Names: []string{url}, Quote: quote, Unsure: true})
	}
}

// knowledgeBase reads a response of Bedrock's Retrieve or RetrieveAndGenerate.
func knowledgeBase(b *Builder, v *rawjson.Value) bool {
	if found := v.Get("retrievalResults"); found.Kind() == '[' {
		b.Retrieve(found, "", bedrockChunks(b, found))
		return true
	}
	text := v.Get("output", "text")
	if text.Kind() != '"' || v.First("citations", "sessionId") == nil {
		return false
	}
	b.Enter(v.Str("sessionId"))
	b.EndTurn()
	b.Say(text, "", text.Str())
	var sources []gate.Source
	for _, c := range v.Get("citations").Array() {
		var names []string
		for _, s := range bedrockChunks(b, c.Get("retrievedReferences")) {
			names = append(names, s.ID)
			sources = append(sources, s)
		}
		if names != nil {
			b.cite(c.Str("generatedResponsePart", "textResponsePart", "text"), retrieval.Citation{Names: names})
		}
	}
	b.ground(v, sources)
	return true
}

func bedrockChunks(b *Builder, list *rawjson.Value) []gate.Source {
	var sources []gate.Source
	for _, chunk := range list.Array() {
		s := gate.Source{ID: b.library.next(chunks), Text: chunk.Str("content", "text")}
		for _, place := range chunk.Get("location").Items() {
			s.URL = cmp.Or(s.URL, place.First("uri", "url").Str())
		}
		sources = append(sources, s)
	}
	return sources
}
