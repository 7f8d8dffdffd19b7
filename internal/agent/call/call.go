// Package call is a tool call as a host reports it, and the reading of results
// that hooks, transcripts and the proxy share. What is kept of a result is what
// the model was shown, without the host's wrapping.
package call

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// A Call is one use of a tool.
type Call struct {
	// Session and ID are the host's, and may be empty. Real IDs are not unique.
	Session, ID string
	Tool        string
	// Args is JSON, or empty.
	Args string
	// Result is JSON or text.
	Result string
	Failed bool
	// Uncaptured says that the call was seen and its result was not.
	Uncaptured bool
}

// Args returns arguments as JSON. Some formats hold that JSON in a string.
func Args(v *rawjson.Value) string {
	if inner, err := rawjson.Parse([]byte(v.Str())); err == nil && (inner.Kind() == '{' || inner.Kind() == '[') {
		v = inner
	}
	if v.Kind() == 0 {
		return ""
	}
	return string(v.Raw())
}

// Content returns the result in a field that holds a string, a list of content
// blocks, or any other JSON.
func Content(v *rawjson.Value) string {
	if texts, ok := Blocks(v); ok {
		return Join(texts)
	}
	return v.Text()
}

// Blocks returns the text of each content block, and whether v is a list of them
// and nothing else. A block of an unknown kind is kept as JSON.
func Blocks(v *rawjson.Value) (texts []string, ok bool) {
	ok = len(v.Array()) > 0
	for _, block := range v.Array() {
		text, known := blockText(block)
		if !known {
			text, ok = string(block.Raw()), false
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts, ok
}

// blockText looks past the type, which a tool's own rows of data may have too.
func blockText(block *rawjson.Value) (text string, known bool) {
	switch block.Str("type") {
	case "text", "input_text", "output_text":
		foreign := func(m *rawjson.Value) bool {
			return !slices.Contains([]string{"type", "text", "annotations", "_meta", "citations", "cache_control"}, m.Name)
		}
		return block.Str("text"), block.Get("text").Kind() == '"' && !slices.ContainsFunc(block.Items(), foreign)
	case "resource":
		return cmp.Or(block.Str("resource", "text"), block.Str("resource", "uri")), block.Get("resource") != nil
	case "resource_link":
		return Lines(block.Str("name"), block.Str("uri"), block.Str("description")), block.Get("uri") != nil
	case "search_result":
		texts, _ := Blocks(block.Get("content"))
		return Lines(block.Str("title"), block.Str("source"), Lines(texts...)), block.Get("content") != nil
	case "document", "image", "audio", "image_url", "input_image", "input_file":
		texts, _ := Blocks(block.Get("source", "content"))
		if block.Str("source", "type") == "text" {
			texts = []string{block.Str("source", "data")}
		}
		return cmp.Or(Lines(texts...), Media), block.First("source", "data", "image_url", "file_id", "file_data", "file_url") != nil
	}
	return "", false
}

// Media stands for an image, a sound or a file, of which there is no text to keep.
const Media = "[media]"

// Join makes one result of several texts. The recorder has the one rule for that,
// so they are handed to it as MCP content.
func Join(texts []string) string {
	if words := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == Media }); len(words) > 0 {
		texts = words
	} else if len(texts) > 0 {
		return Media
	}
	if len(texts) < 2 {
		return strings.Join(texts, "")
	}
	blocks := make([]string, len(texts))
	for i, text := range texts {
		blocks[i] = `{"type":"text","text":` + rawjson.Quote(text) + `}`
	}
	return `{"content":[` + strings.Join(blocks, ",") + `]}`
}

// Lines joins the texts that are not empty, each on lines of its own.
func Lines(texts ...string) string {
	var all string
	for _, text := range texts {
		if all != "" && text != "" && !strings.HasSuffix(all, "\n") {
			all += "\n"
		}
		all += text
	}
	return all
}

// ReceiptKey is where the proxy puts a receipt in structured content.
const ReceiptKey = "sayswho_receipt"

// MCP returns what an MCP tool result says: its structured content if it has any
// and the host shows that, else its content blocks.
func MCP(result *rawjson.Value, showsStructured bool) string {
	texts, _ := Blocks(result.Get("content"))
	if structured := result.First("structuredContent"); structured != nil && (showsStructured || len(texts) == 0) {
		return `{"structuredContent":` + string(structured.Raw()) + `}`
	}
	if result.Get("content").Kind() != '[' {
		return string(result.Raw())
	}
	return Join(texts)
}
