package result

import (
	"errors"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/redact"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A Cleaned is a result that is fit to store.
type Cleaned struct {
	// Root is nil if the result is MCP content with no text in it.
	Root *Node
	// Failed is set by MCP's isError.
	Failed bool
}

// Clean decodes a result, unwraps it once, strips terminal escapes and redacts.
// Bytes that are not text are replaced. A root that is a string is plain text.
func Clean(raw []byte, r *redact.Redactor) (Cleaned, error) {
	text, err := textfile.Decode(raw)
	if errors.Is(err, textfile.ErrBinary) {
		text = string(raw)
	}
	root, err := read(text)
	if err != nil {
		return Cleaned{}, err
	}
	c := Cleaned{Root: root}
	if blocks := contentBlocks(root); blocks != nil {
		c.Failed = root.Member("isError").Text() == "true"
		c.Root, err = unwrapContent(root.Member("structuredContent"), blocks)
	} else if root.Kind == String && strings.HasPrefix(strings.TrimSpace(text), `"`) {
		c.Root, err = read(root.Value)
	}
	if err == nil && c.Root != nil {
		c.Root.parent, c.Root.Key = nil, ""
		c.Root = Scrub(c.Root, r)
	}
	return c, err
}

// read takes text as JSON if it is, and else as it stands.
func read(text string) (*Node, error) {
	text = Printable(text)
	n, err := Parse(text)
	if errors.Is(err, ErrDepth) {
		return nil, err
	}
	if err != nil {
		n = Plain(text)
	}
	return n, nil
}

// contentBlocks returns the array of blocks if n is an MCP result or is that
// array. It is strict, since a tool's own JSON may have a "content" too.
func contentBlocks(n *Node) *Node {
	blocks := n
	if n.Kind == Object {
		foreign := func(m *Node) bool {
			return !slices.Contains([]string{"content", "structuredContent", "isError", "_meta", "resultType"}, m.Key)
		}
		if slices.ContainsFunc(n.Children, foreign) {
			return nil
		}
		if blocks = n.Member("content"); blocks == nil && n.Member("structuredContent") != nil {
			return &Node{Kind: Array}
		}
	}
	if blocks == nil || blocks.Kind != Array || len(blocks.Children) == 0 && (blocks == n || len(n.Children) == 1) {
		return nil
	}
	for _, b := range blocks.Children {
		if !isBlock(b) {
			return nil
		}
	}
	return blocks
}

func isBlock(b *Node) bool {
	has := func(key string) bool { return b.Member(key) != nil }
	switch b.Member("type").Text() {
	case "text", "input_text", "output_text":
		return has("text") && !slices.ContainsFunc(b.Children, func(m *Node) bool {
			return !slices.Contains([]string{"type", "text", "annotations", "_meta", "citations", "cache_control"}, m.Key)
		})
	case "image", "audio":
		return has("data") || has("source")
	case "resource":
		return has("resource")
	case "resource_link":
		return has("uri")
	}
	return false
}

// unwrapContent prefers the structured result, then blocks that are each JSON,
// then one that is JSON among notes, then the text of all blocks.
func unwrapContent(structured, blocks *Node) (*Node, error) {
	if structured != nil && structured.Text() != "null" {
		return structured, nil
	}
	var texts []string
	for _, b := range blocks.Children {
		for _, text := range []*Node{b.Member("text"), b.Member("resource").Member("text"), b.Member("uri")} {
			if text != nil {
				texts = append(texts, text.Text())
			}
		}
	}
	if len(texts) == 0 && len(blocks.Children) > 0 {
		return nil, nil
	}
	if len(texts) < 2 {
		return read(strings.Join(texts, ""))
	}
	list := &Node{Kind: Array}
	for _, text := range texts {
		n, err := Parse(text)
		if err != nil || n.Scalar() {
			return withNotes(texts), nil //nolint:nilerr // what is not JSON is text
		}
		list.add(n)
	}
	if _, err := Parse(list.JSON()); err != nil {
		return nil, err // the array took it past a limit
	}
	return list, nil
}

// Scrub returns a tree, perhaps n itself, with no terminal escapes or secrets.
func Scrub(n *Node, r *redact.Redactor) *Node {
	for v := range n.All() {
		if v.Scalar() {
			if clean := r.Field(v.label(), Printable(v.Value)); clean != v.Value {
				v.Kind, v.Value = String, clean
			}
		}
		v.Key = r.Text(Printable(v.Key))
	}
	if n.Scalar() {
		return n
	}
	// Some secrets show only in the whole, as in {"name": "password", "value": …}.
	text := n.JSON()
	clean := r.Text(text)
	if clean == text {
		return n
	}
	if again, err := Parse(clean); err == nil {
		return again
	}
	return Plain(clean) // a pattern of the user's took some of the syntax
}

// label returns the name that says best whether a scalar is a secret. That may be
// the name of something around it.
func (n *Node) label() string {
	around := n.parent
	if around == nil {
		return n.Key
	}
	if around.Kind == Array && len(around.Children) == 2 && n.index == 1 {
		// A header as a pair. Any other list may be one of names.
		if name := strings.ToLower(around.Children[0].Value); strings.HasPrefix(name, "x-") || strings.HasSuffix(name, "authorization") || strings.HasSuffix(name, "cookie") {
			return name
		}
	}
	name := n.Key
	if around.Kind == Array || n.Key == "value" && around.Key != "" {
		name = around.Key
	}
	return redact.Within(around.Key, name)
}

// Printable returns text as UTF-8 with LF line ends, without terminal escapes,
// and with no NUL, which not every database can hold.
func Printable(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
	if strings.IndexByte(text, 0x1B) >= 0 {
		var b strings.Builder
		for more := true; more; {
			var before string
			before, text, more = strings.Cut(text, "\x1b")
			b.WriteString(before)
			text = text[escapeLength(text):]
		}
		text = b.String()
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// escapeLength measures the ECMA-48 sequence that follows an ESC.
func escapeLength(s string) int {
	if s == "" {
		return 0
	}
	i, last := 0, byte(0x2F)
	switch s[0] {
	case '[':
		i, last = 1, 0x3F
	case ']', 'P', 'X', '^', '_':
		// A string runs to BEL or the next ESC. One that is not closed hides nothing.
		if end := strings.IndexAny(s, "\a\x1b\n"); end >= 0 && s[end] == '\a' {
			return end + 1
		} else if end >= 0 && s[end] == 0x1B {
			return end
		}
	}
	for i < len(s) && 0x20 <= s[i] && s[i] <= last {
		i++
	}
	if i < len(s) && last < s[i] && s[i] <= 0x7E {
		i++
	}
	return i
}
