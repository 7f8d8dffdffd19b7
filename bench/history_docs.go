package main

import (
	"fmt"
	"slices"
	"strings"
)

// A document is made-up Markdown, two folders below the root.
type document struct {
	path   string
	blocks []block
	cites  bool
}

// A block is some lines of Markdown. Only prose is ever edited.
type block struct {
	text    string
	isProse bool
}

// newDocument returns about 15 KB, with links to some of the others.
func newDocument(a *author, path string, others []*document) *document {
	d := &document{path: path, blocks: []block{{text: "# " + capitalize(a.phrase(4))}}}
	for room := a.between(5*kb, 24*kb+500); room > 0; {
		b := newBlock(a, others)
		d.blocks = append(d.blocks, b)
		room -= len(b.text) + len("\n\n")
	}
	return d
}

// newBlock includes the ports, times and image tags that real documents have,
// since they look like references and must be told apart.
func newBlock(a *author, others []*document) block {
	rows := func(row func() string) string {
		lines := make([]string, a.between(3, 7))
		for i := range lines {
			lines[i] = row()
		}
		return strings.Join(lines, "\n")
	}
	var extra string
	switch n := a.IntN(100); {
	case n < 14:
		return block{text: "## " + capitalize(a.phrase(a.between(2, 5)))}
	case n < 26:
		return block{text: rows(func() string { return fmt.Sprintf("- **%s**: %s", a.coin(), a.sentence()) })}
	case n < 31:
		return block{text: "| Name | Default | Meaning |\n|---|---|---|\n" +
			rows(func() string { return fmt.Sprintf("| `%s` | %d | %s |", a.coin(), a.IntN(500), a.phrase(7)) })}
	case n < 37:
		return block{text: "```go\n" + strings.Join(newFunction(a).lines, "\n") + "\n```"}
	case n < 39:
		return block{text: "> **Note:** " + a.sentence()}
	case n < 45 && len(others) > 0:
		extra = fmt.Sprintf("See [%s](../../%s).", a.coin(), pick(a, others).path)
	case n < 50:
		extra = fmt.Sprintf("See [%s](https://example.com/%s).", a.coin(), a.coin())
	case n < 53:
		extra = fmt.Sprintf("At %d:%02d `redis:7` listens on `localhost:%d`.", a.IntN(24), a.IntN(60), a.between(3000, 9000))
	case n < 70:
		extra = fmt.Sprintf("Set `%s` to *%s*.", a.coin(), a.word())
	}
	return block{wrap(a.paragraph()+" "+extra, 100), true}
}

func (d *document) text() string {
	texts := make([]string, len(d.blocks))
	for i, b := range d.blocks {
		texts[i] = b.text
	}
	return strings.Join(texts, "\n\n") + "\n"
}

// cite adds a paragraph that refers to s, in one of three common spellings.
func (d *document) cite(a *author, s span) {
	plain, fragment := s.String(), fmt.Sprintf("L%d-L%d", s.Start, s.End)
	if s.Start == s.End {
		plain, fragment = fmt.Sprintf("%s:%d", s.Path, s.Start), fmt.Sprint("L", s.Start)
	}
	spelling := pick(a, []string{"`" + plain + "`", plain, fmt.Sprintf("[here](../../%s#%s)", s.Path, fragment)})
	text := fmt.Sprintf("%s It is done in %s, %s. %s", a.sentence(), spelling, a.phrase(6), a.sentence())
	d.blocks = slices.Insert(d.blocks, a.between(1, len(d.blocks)), block{wrap(text, 100), true})
	d.cites = true
}

// edit adds a block and refills some paragraphs. That touches the lines of
// references, which must still date from when they were written.
func (d *document) edit(a *author) {
	for i, b := range d.blocks {
		if b.isProse && a.IntN(8) == 0 {
			d.blocks[i].text = wrap(capitalize(a.phrase(3))+". "+b.text, 100)
		}
	}
	d.blocks = slices.Insert(d.blocks, a.between(1, len(d.blocks)), newBlock(a, nil))
}
