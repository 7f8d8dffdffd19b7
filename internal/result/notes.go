package result

import "strings"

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
