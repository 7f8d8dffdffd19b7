package result

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/gutter"
	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/quote"
)

// A Finder looks for excerpts, and normalises each long text once. Its zero
// value is ready, and it is safe for concurrent use.
type Finder struct {
	kept memo.Map[reading, haystack]
}

// A reading is a node, and which text is made of it.
type reading struct {
	node *Node
	form form
}

type form uint8

const (
	asIs      form = iota // a scalar's value
	loosened              // that, without case and punctuation
	signed                // loosened, but with its dashes, since some are a diff's signs
	oldLines              // a listing without its prefixes, or the lines that a diff adds
	newLines              // a listing without its prefixes, or the lines that a diff removes
	streams               // a command's output as hosts show it
	scalars               // each scalar in it as a paragraph
	jsonLines             // JSON with a line for each member, so that a negation reaches no further than its string
	jsonWords             // JSON on one line
)

// A haystack is a text that is ready to be searched.
type haystack struct {
	text string
	*quote.Source
}

func (r reading) text() string {
	switch n := r.node; r.form {
	case loosened:
		return loosen(n.Value, "")
	case signed:
		return loosen(n.Value, "-")
	case oldLines:
		text, _ := gutter.Before(n.Value)
		return text
	case newLines:
		text, _ := gutter.After(n.Value)
		return text
	case streams:
		return n.bothStreams()
	case scalars:
		var b strings.Builder
		for v := range n.All() {
			if v.Scalar() {
				b.WriteString(v.Value + "\n\n")
			}
		}
		return b.String()
	case jsonLines:
		return string(n.appendJSON(nil, "\n"))
	case jsonWords:
		return string(n.appendJSON(nil, " "))
	}
	return r.node.Value
}

func (r reading) prepare() (haystack, error) {
	text, syntax := r.text(), quote.Output
	if r.form == jsonLines {
		syntax = quote.Code
	}
	return haystack{text, quote.New(text, syntax)}, nil
}

func (f *Finder) read(n *Node, as form) (h haystack) {
	const worthKeeping = 1024
	if r := (reading{n, as}); n.Scalar() && len(n.Value) < worthKeeping {
		h, _ = r.prepare()
	} else {
		h, _ = f.kept.Get(r, r.prepare)
	}
	return h
}
