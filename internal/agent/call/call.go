// Package call is a tool call as a host reports it, and the reading of results
// that hooks, transcripts and the proxy share. What is kept of a result is what
// the model was shown, without the host's wrapping.
package call

import (
	"cmp"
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

// Blocks returns the text of each content block, if v is a list of them. Of an
// image or the like, only the kind is kept.
func Blocks(v *rawjson.Value) (texts []string, ok bool) {
	for _, block := range v.Array() {
		switch kind := block.Str("type"); kind {
		case "text", "input_text", "output_text":
			if block.Get("text").Kind() != '"' {
				return nil, false
			}
			texts = append(texts, block.Str("text"))
		case "resource":
			texts = append(texts, cmp.Or(block.Str("resource", "text"), "["+kind+" "+block.Str("resource", "uri")+"]"))
		case "resource_link":
			texts = append(texts, string(block.Raw()))
		case "search_result":
			texts = append(texts, block.Str("title")+"\n"+block.Str("source")+"\n"+Content(block.Get("content")))
		case "document", "image", "audio", "image_url", "input_image", "input_file":
			if block.First("source", "data", "image_url", "file_id", "file_data", "file_url") == nil {
				return nil, false // a row of data that has such a type
			}
			text := Content(block.Get("source", "content"))
			if block.Str("source", "type") == "text" {
				text = block.Str("source", "data")
			}
			texts = append(texts, cmp.Or(text, "["+kind+"]"))
		default:
			return nil, false
		}
	}
	return texts, len(texts) > 0
}

// Join makes one result of several texts. The recorder has the one rule for that,
// so they are handed to it as MCP content.
func Join(texts []string) string {
	if len(texts) == 1 {
		return texts[0]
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

// MCP returns the result in an MCP tool result.
func MCP(result *rawjson.Value) string { return string(result.Raw()) }
