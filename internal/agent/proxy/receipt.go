package proxy

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// stamp adds a receipt to a result.
func (r *Relay) stamp(tool string, reply *rawjson.Value, receipt string) (edits rawjson.Edits) {
	block := result.TextBlock(receipt)
	switch content := reply.Get("content"); {
	case content == nil:
		edits = reply.Add("content", "["+block+"]")
	case content.Kind() == 0:
		edits = content.Replace("[" + block + "]")
	case content.Kind() == '[':
		edits = content.Add("", block)
	}
	if structured := reply.Get("structuredContent"); structured.Kind() == '{' && !r.closed[tool] && structured.Get(call.ReceiptKey) == nil {
		edits = append(edits, structured.Add(call.ReceiptKey, rawjson.Quote(receipt))...)
	}
	return edits
}

// amendTools makes room for a receipt in each output schema that can have it.
func (r *Relay) amendTools(result *rawjson.Value) (edits rawjson.Edits) {
	for _, tool := range result.Get("tools").Array() {
		a := amendment{root: tool.Get("outputSchema"), seen: map[*rawjson.Value]bool{}}
		ok := a.root.Kind() == 0 || a.amend(a.root)
		if r.closed[tool.Str("name")] = !ok; ok {
			edits = append(edits, a.edits...)
		}
	}
	return edits
}

type amendment struct {
	root  *rawjson.Value
	seen  map[*rawjson.Value]bool
	edits rawjson.Edits
}

// amend declares the receipt in a schema, and in all that apply to the same
// object. It reports false if one more key might still make a result invalid.
func (a *amendment) amend(schema *rawjson.Value) bool {
	if a.seen[schema] || schema.Kind() == 't' {
		return true
	}
	a.seen[schema] = true
	if schema.Kind() != '{' || schema.First("maxProperties", "minProperties", "propertyNames", "patternProperties",
		"const", "enum", "not", "if", "dependentSchemas", "dependencies", "$dynamicRef", "$recursiveRef") != nil {
		return false
	}
	if ref := schema.Get("$ref"); ref != nil {
		path, local := strings.CutPrefix(ref.Str(), "#/")
		if !local || !a.amend(a.root.Get(strings.Split(path, "/")...)) {
			return false
		}
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		for _, branch := range schema.Get(keyword).Array() {
			if !a.amend(branch) {
				return false
			}
		}
	}
	const declared = `{"type":"string"}`
	switch properties := schema.Get("properties"); {
	case properties == nil:
		a.edits = append(a.edits, schema.Add("properties", "{"+rawjson.Quote(call.ReceiptKey)+":"+declared+"}")...)
	case properties.Kind() != '{' || properties.Get(call.ReceiptKey) != nil:
		return false
	default:
		a.edits = append(a.edits, properties.Add(call.ReceiptKey, declared)...)
	}
	return true
}
