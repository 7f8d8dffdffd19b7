package recorder

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// refsOf returns the JSON of a result's refs, as a list of [gate.Ref]. size is that of the result.
//
// Each ref repeats the keys above it, so all of them can be thousands of times the size of
// the result. The list then skips from those that fit to the last. It is only an offer: a
// citation is held to the result itself.
func refsOf(root *result.Node, size int) string {
	room := 3*size + min(9*size, 32<<10) + 1<<10
	nodes := root.Refs()
	last := len(nodes) - 1
	list := make([]byte, 0, min(room, size+size/4+len(nodes)*len(`{"raw_path":"$.logs[1000]","text":""},`), len(nodes)*2*cite.MaxQuote))
	list = append(list, '[')
	for _, n := range nodes[:last] {
		if len(list) > room {
			break
		}
		list = append(appendRef(list, n), ',')
	}
	return string(append(appendRef(list, nodes[last]), ']'))
}

func appendRef(list []byte, n *result.Node) []byte {
	// The only error is for bytes that are not UTF-8, and a clean result has none.
	list, _ = jsontext.AppendQuote(append(list, `{"raw_path":`...), n.Path())
	list, _ = jsontext.AppendQuote(append(list, `,"text":`...), wording.Clip(n.Text(), cite.MaxQuote-len("…")))
	return append(list, '}')
}
