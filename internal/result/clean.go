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
	text := textfile.UTF8(raw)
	root, err := read(text)
	if err != nil {
		return Cleaned{}, err
	}
	c := Cleaned{Root: root}
	if texts, ok := content(root); ok {
		c.Failed = root.Member("isError").Text() == "true"
		c.Root, err = unwrapContent(root.Member("structuredContent"), texts)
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
	if errors.Is(err, errDepth) {
		return nil, err
	}
	if err != nil {
		n = Plain(text)
	}
	return n, nil
}

// unwrapContent prefers the structured result, then blocks that are each JSON,
// then one that is JSON among notes, then the text of all blocks.
func unwrapContent(structured *Node, blocks []string) (*Node, error) {
	if structured != nil && structured.Text() != "null" {
		return structured, nil
	}
	texts := Words(blocks)
	if len(blocks) > 0 && !slices.ContainsFunc(texts, func(text string) bool { return text != Unread }) {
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

// notesKey holds the plain text that came with an object.
const notesKey = "sayswho_notes"

// withNotes reads blocks that are not all JSON. If just one is, it keeps its paths,
// and the others become its last member or element. Anything else is text.
func withNotes(texts []string) *Node {
	var data []*Node
	var notes []string
	for _, text := range texts {
		if n, err := Parse(text); err == nil && !n.Scalar() {
			data = append(data, n)
		} else if strings.TrimSpace(text) != "" {
			notes = append(notes, text)
		}
	}
	// What is empty has no paths to keep, and with a note in it would not be empty.
	if len(data) != 1 || len(data[0].Children) == 0 || data[0].Member(notesKey) != nil {
		return Plain(strings.Join(texts, "\n"))
	}
	if notes != nil {
		note := Plain(strings.Join(notes, "\n"))
		if data[0].Kind == Object {
			note.Key = notesKey
		}
		data[0].add(note)
	}
	return data[0]
}
