package transcript

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// langChain reads a message of LangChain, as any of its serialisers writes one.
func langChain(b *Builder, v *rawjson.Value) bool {
	kind := v.Str("type")
	m := v
	if class := v.Get("id").Array(); kind == "constructor" && len(class) > 0 {
		kind = class[len(class)-1].Str()
		m = v.Get("kwargs")
	} else if v.Get("data", "content") != nil {
		m = v.Get("data")
	}
	if m.Get("content") == nil || m.First("role") != nil {
		return false
	}
	switch strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(kind, "Chunk"), "Message")) {
	case "human":
		userMessage(b, m)
	case "ai":
		langChainReply(b, m)
	case "tool", "function":
		toolMessage(b, m)
		// A retriever keeps its documents here, and shows the model their text.
		artifact := m.Get("artifact")
		if items := artifact.Array(); len(items) > 0 && isLangChainDocument(items[0]) {
			b.Retrieve(artifact, "", sourcesOf(artifact))
		}
	default:
		return false
	}
	return true
}

func isLangChainDocument(v *rawjson.Value) bool {
	return v.First("page_content", "pageContent") != nil || v.Get("kwargs").First("page_content", "pageContent") != nil
}

func langChainReply(b *Builder, m *rawjson.Value) {
	// Early versions have the calls only in the provider's form.
	if own := m.Get("additional_kwargs"); !callsTools(m) && callsTools(own) {
		Calls(b, own)
		return
	}
	modelMessage(b, m)
	if b.said == nil {
		return
	}
	// What a provider searched is kept in too many ways to be sure of all of it.
	for i := range b.said.Citations {
		c := &b.said.Citations[i]
		c.Unsure = c.Unsure || c.Quote == ""
	}
}
