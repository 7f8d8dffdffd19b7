package anchor

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// An aside is some bytes of a Markdown file that are not its running text.
type aside struct{ from, to int }

// IsAside reports whether an offset of a Markdown file is in a comment, or in a fence that names a language.
func (o *Outline) IsAside(offset int) bool {
	d, ok := o.index.(*document)
	if !ok {
		return false
	}
	i := sort.Search(len(d.asides), func(i int) bool { return d.asides[i].to > offset })
	return i < len(d.asides) && d.asides[i].from <= offset
}

// noteComments notes those of some markup, which starts at an offset.
func (s *sectioner) noteComments(markup string, offset int) {
	for range strings.Count(markup, "<!--") {
		skipped := bytes.Index(s.source[offset:], []byte("<!--"))
		if skipped < 0 {
			return
		}
		from := offset + skipped
		body, _, _ := bytes.Cut(s.source[from:], []byte("-->"))
		offset = from + len(body)
		s.asides = append(s.asides, aside{from, offset})
	}
}

// noteCode leaves out a fence with no language, which may only keep the layout of some prose.
func (s *sectioner) noteCode(n *ast.CodeBlock) {
	rows := n.Value.Segments()
	if len(rows) == 0 || n.Info.IsEmpty() {
		return
	}
	info := n.Info.Index()
	if !slices.Contains([]string{"text", "txt", "plain", "plaintext"}, string(s.source[info.Start:info.Stop])) {
		s.asides = append(s.asides, aside{rows[0].Start, rows[len(rows)-1].Stop})
	}
}
