package transcript

import (
	"cmp"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

// This file has the documents and the citations in the messages of Anthropic, OpenAI and Perplexity.

// attached returns the documents among the blocks of a message or a tool's result.
func attached(b *Builder, content *rawjson.Value) []gate.Source {
	blocks := content.Array()
	if content.Str("type") == "web_fetch_result" {
		blocks = []*rawjson.Value{content.Get("content")}
	}
	var sources []gate.Source
	for _, block := range blocks {
		s := gate.Source{Title: block.Str("title")}
		switch kind := block.Str("type"); {
		case kind == "search_result":
			s.URL = block.Str("source")
			s.Text = b.library.text(s.URL, block.Get("content").Array())
		case kind == "document" && block.Get("source") != nil:
			source := block.Get("source")
			s.ID = b.library.next(documents)
			s.URL = cmp.Or(content.Str("url"), source.Str("url"))
			s.Text = cmp.Or(source.Str("content"), b.library.text(s.ID, source.Get("content").Array()))
			if source.Str("type") == "text" {
				s.Text = source.Str("data")
			}
		case kind == "input_file" || kind == "file" && !strings.HasPrefix(block.Str("mediaType"), "image"):
			file := block
			if block.Get("file").Kind() == '{' {
				file = block.Get("file")
			}
			s = gate.Source{ID: file.Str("file_id"), Title: file.Str("filename"), URL: file.Str("file_url")}
		default:
			continue
		}
		sources = append(sources, s)
	}
	return sources
}

// citeIn reads the citations of a model's message. blocks are those of its last words.
func citeIn(b *Builder, m *rawjson.Value, blocks []*rawjson.Value) {
	for _, block := range blocks {
		for _, c := range block.Get("citations").Array() {
			anthropicCitation(b, block.Str("text"), c)
		}
		annotations(b, block, cmp.Or(block.Get("annotations"), block.Get("providerData", "annotations")))
	}
	annotations(b, m, m.Get("annotations"))
	cohereCitations(b, m.Get("citations"))
}

func anthropicCitation(b *Builder, claim string, c *rawjson.Value) {
	quote := c.Str("cited_text")
	if index := c.First("document_index"); index != nil {
		b.cite(claim, b.library.byIndex(index, c.Str("document_title"), quote))
	} else if name := c.First("source", "url").Str(); name != "" {
		b.cite(claim, b.library.byName(name, quote))
	}
}

// annotations reads OpenAI's citations of the words that a block or a message holds.
// Each stands after its claim, at an offset that may be wrong.
func annotations(b *Builder, holder, list *rawjson.Value) {
	if len(list.Array()) == 0 {
		return
	}
	text := []rune(holder.First("text", "content").Str())
	from := 0
	claim := ""
	for _, a := range list.Array() {
		kind := a.Str("type")
		if kind != "url_citation" && kind != "file_citation" && kind != "citation" {
			continue // a file that the model made is no source
		}
		nested := a.First(kind)
		a = cmp.Or(nested, a)
		if to := min(number(a.First("start_index", "index")), len(text)); to > from {
			before := strings.TrimRight(string(text[from:to]), " (")
			claim = cmp.Or(before[strings.LastIndexByte(before, '\n')+1:], claim)
			from = max(to, number(a.Get("end_index")))
		}
		if name := a.First("url", "file_id").Str(); name != "" {
			// Chat Completions does not tell what it searched.
			b.cite(claim, retrieval.Citation{Names: []string{name}, Unsure: nested != nil})
		}
	}
}

// perplexityResponse reads a completion whose [1] is the first of the addresses beside it.
func perplexityResponse(b *Builder, v *rawjson.Value) bool {
	list := v.First("citations", "search_results")
	if list.Kind() != '[' || v.Get("choices") == nil {
		return false
	}
	b.envelope(v, envelopes)
	var sources []gate.Source
	for _, item := range list.Array() {
		sources = append(sources, gate.Source{Title: item.Str("title"), URL: cmp.Or(item.Str(), item.Str("url"))})
	}
	b.retrieveAny(list, sources)
	return true
}
