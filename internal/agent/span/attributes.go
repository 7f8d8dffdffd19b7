package span

import (
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// attributes holds the AnyValue under each key.
type attributes map[string]*rawjson.Value

func attributesOf(v *rawjson.Value) attributes {
	a := attributes{}
	for _, pair := range v.Get("attributes").Array() {
		a[pair.Str("key")] = pair.Get("value")
	}
	return a
}

// The Vercel AI SDK has no name of its own for a session. Its users give a sessionId in its metadata or context.
func (a attributes) session() string {
	return a.text("gen_ai.conversation.id", "session.id", "ai.telemetry.metadata.sessionId", "ai.settings.context.sessionId")
}

func (a attributes) text(keys ...string) string { return a.first(keys...).Text() }

// first returns the first of these attributes that is there, as plain JSON.
func (a attributes) first(keys ...string) *rawjson.Value {
	for _, key := range keys {
		if a[key] == nil {
			continue
		}
		if v, err := rawjson.Parse([]byte(plain(a[key]))); err == nil && v.Kind() != 0 {
			return v
		}
	}
	return nil
}

// plain returns the JSON that an AnyValue stands for.
func plain(v *rawjson.Value) string {
	if v.Kind() != '{' || len(v.Items()) == 0 {
		return "null"
	}
	var parts []string
	switch inner := v.Items()[0]; inner.Name {
	case "kvlistValue", "kvlist_value":
		for _, pair := range inner.Get("values").Array() {
			parts = append(parts, rawjson.Quote(pair.Str("key"))+":"+plain(pair.Get("value")))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case "arrayValue", "array_value":
		for _, element := range inner.Get("values").Array() {
			parts = append(parts, plain(element))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case "intValue", "int_value":
		if n, err := strconv.ParseInt(inner.Text(), 10, 64); err == nil {
			return strconv.FormatInt(n, 10)
		}
	}
	return string(v.Items()[0].Raw())
}
