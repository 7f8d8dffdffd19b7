// Package call is a tool call as a host reports it, and the reading of results
// that hooks, transcripts and the proxy share. What is kept of a result is what
// the model was shown, without the host's wrapping.
package call

import (
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/result"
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

// ForGate returns c as it is recorded.
func (c Call) ForGate(origin gate.Origin, key string) gate.Call {
	return gate.Call{
		Session: c.Session, Tool: c.Tool, Arguments: []byte(c.Args), Result: []byte(c.Result),
		NoResult: c.Uncaptured, Failed: c.Failed, Origin: origin, Key: key,
	}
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

// Nonzero reports whether there is an exit code, and it tells of a failure.
func Nonzero(code *rawjson.Value) bool { return code.Kind() != 0 && code.Text() != "0" }

// Content returns the result in a field that holds a string, a list of content
// blocks, or any other JSON.
func Content(v *rawjson.Value) string {
	if texts, ok := Blocks(v); ok {
		return Join(texts)
	}
	return v.Text()
}

// Parts is Content for a field in which a list cannot be a tool's own rows, since its API
// takes only content blocks there.
func Parts(v *rawjson.Value) string {
	if v.Kind() == '[' {
		if texts, ok := result.Parts(result.ParseOrPlain(string(v.Raw()))); ok {
			return Join(texts)
		}
	}
	return v.Text()
}

// Blocks is [result.Blocks] for a part of a host's message.
func Blocks(v *rawjson.Value) (texts []string, ok bool) {
	if v.Kind() != '[' {
		return nil, false
	}
	list, err := result.Parse(string(v.Raw()))
	if err != nil {
		return []string{v.Text()}, false // it is past a limit, which the recorder names
	}
	return result.Blocks(list)
}

// Media stands for an image, a sound or a file.
const Media = result.Media

// Join makes one result of several texts. The recorder has the one rule for that,
// so they are handed to it as MCP content.
func Join(texts []string) string {
	if words := result.Words(texts); len(words) > 0 {
		texts = words
	} else if len(texts) > 0 {
		return Media
	}
	if len(texts) < 2 {
		return strings.Join(texts, "")
	}
	blocks := make([]string, len(texts))
	for i, text := range texts {
		blocks[i] = result.TextBlock(text)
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
func MCP(reply *rawjson.Value, showsStructured bool) string {
	texts, _ := Blocks(reply.Get("content"))
	if structured := reply.First("structuredContent"); structured != nil && (showsStructured || len(texts) == 0) {
		return `{"structuredContent":` + string(structured.Raw()) + `}`
	}
	if reply.Get("content").Kind() != '[' {
		return string(reply.Raw())
	}
	return Join(texts)
}
