package result

import (
	"cmp"
	"slices"
	"strings"
)

// This file is all that is known of content blocks: the parts in which MCP, and
// the APIs of models, hand over what a tool said.

// Media stands for an image, a sound or a file, of which there is no text to keep.
const Media = "[media]"

// Unread stands for a document whose words the model saw and we cannot, such as a PDF.
const Unread = "[no readable text]"

// TextBlock returns the JSON of a block that holds text.
func TextBlock(text string) string {
	return `{"type":"text","text":` + string(appendQuoted(nil, text)) + `}`
}

// Blocks returns the text of each element of a list, and whether it is surely a
// list of content blocks. An element that is no block is kept as JSON.
func Blocks(list *Node) (texts []string, ok bool) {
	texts, ok = Parts(list)
	return texts, ok && !areRows(list)
}

// Parts is Blocks for a list that cannot be a tool's own rows.
func Parts(list *Node) (texts []string, ok bool) {
	texts, ok = blockTexts(list)
	return texts, ok && len(list.Children) > 0
}

// Opaque reports whether n stands for, or holds, words that a model could read and we cannot.
func (n *Node) Opaque() bool {
	for v := range n.All() {
		switch {
		case v.Kind != String:
		case v.Value == Media, strings.Contains("\n"+v.Value+"\n", "\n"+Unread+"\n"):
			return true
		case slices.Contains([]string{"encrypted_content", "encryptedContent", "encrypted_stdout"}, v.Key):
			return true
		case v.Key == "data" && v.Sibling("type").Text() == "base64":
			return true
		}
	}
	return false
}

// Words returns texts without those that stand for media.
func Words(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == Media })
}

func blockTexts(list *Node) (texts []string, allBlocks bool) {
	if list == nil || list.Kind != Array {
		return nil, false
	}
	allBlocks = true
	for _, block := range list.Children {
		text, known := blockText(block)
		if !known {
			text = block.JSON()
			allBlocks = false
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts, allBlocks
}

// blockText looks past the type, which a tool's own rows of data may have too.
// Fields that it does not know make no difference, since hosts add their own.
func blockText(block *Node) (text string, known bool) {
	field := func(key string) string { return block.Member(key).Text() }
	switch field("type") {
	case "text", "input_text", "output_text":
		return field("text"), block.has("text", String)
	case "resource":
		resource := block.Member("resource")
		if resource.Member("mimeType").Text() == "application/pdf" {
			return onLines(resource.Member("uri").Text(), Unread), true
		}
		return cmp.Or(resource.Member("text").Text(), resource.Member("uri").Text()), block.has("resource", Object)
	case "resource_link":
		return onLines(field("name"), field("uri"), field("description")), block.has("uri", String)
	case "search_result":
		texts, known := blockTexts(block.Member("content"))
		return onLines(field("title"), field("source"), onLines(texts...)), known
	case "document", "input_file", "file-data":
		return cmp.Or(sourceText(block.Member("source")), Unread), hasPayload(block)
	case "image", "audio", "image_url", "input_image", "image-data", "media":
		return Media, hasPayload(block)
	}
	return "", false
}

// sourceText returns the text of a document, if it came as text.
func sourceText(source *Node) string {
	if source.Member("type").Text() == "text" {
		return source.Member("data").Text()
	}
	texts, _ := blockTexts(source.Member("content"))
	return onLines(texts...)
}

func hasPayload(block *Node) bool {
	holdsIt := func(key string) bool { return block.has(key, String) }
	return block.has("source", Object) || block.has("image_url", Object) ||
		slices.ContainsFunc([]string{"data", "image_url", "file_id", "file_data", "file_url"}, holdsIt)
}

// areRows reports whether a list that has the shape of blocks is more likely a
// tool's own data, such as the messages of a chat: several texts, none of them
// JSON, that each have a field which no block has. Unwrapping would lose those.
func areRows(list *Node) bool {
	foreign := func(field *Node) bool {
		const known = "type text id index annotations _meta citations cache_control prompt_cache_breakpoint providerOptions"
		return !slices.Contains(strings.Fields(known), field.Key)
	}
	for _, row := range list.Children {
		if row.Member("type").Text() != "text" || !slices.ContainsFunc(row.Children, foreign) {
			return false
		}
		if data, err := Parse(row.Member("text").Value); err == nil && !data.Scalar() {
			return false
		}
	}
	return len(list.Children) > 1
}

// content returns the texts of n, if it is an MCP result or a list of blocks. It
// is strict about a result's keys, since a tool's own JSON may have a "content" too.
func content(n *Node) (texts []string, ok bool) {
	if n.Kind != Object {
		return Blocks(n)
	}
	foreign := func(m *Node) bool {
		return !slices.Contains([]string{"content", "structuredContent", "isError", "_meta", "resultType"}, m.Key)
	}
	blocks := n.Member("content")
	switch {
	case slices.ContainsFunc(n.Children, foreign):
		return nil, false
	case blocks == nil:
		return nil, n.Member("structuredContent") != nil
	case len(blocks.Children) == 0 && len(n.Children) == 1:
		return nil, false
	}
	return blockTexts(blocks)
}

func (n *Node) has(key string, kind Kind) bool {
	member := n.Member(key)
	return member != nil && member.Kind == kind
}

func onLines(texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), "\n")
}

// UnknownTool stands for the name of the tool that gave a result, if a saved run or a span has lost it.
const UnknownTool = "unknown"
