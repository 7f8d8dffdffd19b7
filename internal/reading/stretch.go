package reading

import (
	"iter"
	"strings"
)

// pieces cuts text where every block is sure to be closed, so that each piece
// parses alone as it would in its place. That is before a line that follows an
// empty one and is not indented, unless a fence or raw HTML runs on over it. Once
// only a parser could tell whether one does, the rest is one piece.
func pieces(text string) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		var open openBlocks
		from, afterEmpty := 0, false
		for at := 0; at < len(text) && !open.unsure; {
			line := text[at:lineEnd(text, at)]
			if afterEmpty && open.fence == "" && line != "" && line[0] > ' ' {
				if !yield(extent{From: from, To: at}) {
					return
				}
				from = at
			}
			open.read(line)
			at, afterEmpty = at+len(line)+1, line == ""
		}
		yield(extent{From: from, To: len(text)})
	}
}

// openBlocks follows the blocks at the top level that an empty line does not end.
type openBlocks struct {
	fence string
	// html is set until the next empty line: what looks like a fence may be none.
	html   bool
	unsure bool
}

func (o *openBlocks) read(line string) {
	o.html = o.html && line != ""
	o.unsure = o.fence == "" && opensLongComment(line)
	bare := strings.TrimLeft(line, " ")
	if len(line)-len(bare) > 3 || bare == "" || bare[0] != '`' && bare[0] != '~' && bare[0] != '<' {
		return
	}
	switch {
	case o.fence != "":
		if rest := strings.TrimLeft(bare, o.fence[:1]); strings.HasPrefix(bare, o.fence) && strings.TrimSpace(rest) == "" {
			o.fence, o.unsure = "", rest != ""
		}
	case strings.HasPrefix(bare, "<!--") && strings.Contains(bare[len("<!--"):], "-->"):
	case bare[0] == '<':
		o.html, o.unsure = true, mayRunOn(bare)
	default:
		// An indented fence may be a list item's, and end with it. One of MyST's may hold blocks.
		o.fence = fenceOf(bare)
		o.unsure = o.fence != "" && (o.html || bare != line || at(bare, len(o.fence)) == '{')
	}
}

// mayRunOn reports whether a line may open HTML that only its closing mark ends.
func mayRunOn(line string) bool {
	start := strings.ToLower(line[:min(len(line), len("<textarea"))])
	for _, opening := range []string{"<!", "<?", "<pre", "<script", "<style", "<textarea"} {
		if strings.HasPrefix(start, opening) {
			return true
		}
	}
	return false
}

// pieceGap is how far apart pieces may be and still be parsed as one, since a parser
// is costly to start.
const pieceGap = 256

// readCitingPieces parses the pieces of the text from x.base on that may cite
// something, with the block quotes and fences next to them, and skips the rest.
func (x *extractor) readCitingPieces(gap int) {
	body, text := x.base, x.text
	var run extent
	flush := func() {
		if run.To > 0 {
			x.base, x.text = body+run.From, text[:body+run.To]
			x.blocks(x.parse())
		}
	}
	take := func(piece extent) {
		if run.To == 0 || piece.From-run.To > gap {
			flush()
			run.From = piece.From
		}
		run.To = piece.To
	}
	var skipped extent
	afterCiting := false
	for piece := range pieces(text[body:]) {
		cites := x.mayCite(extent{From: body + piece.From, To: body + piece.To})
		if cites && mayDisplay(skipped.In(text[body:])) {
			take(skipped)
		}
		skipped = extent{}
		if cites || afterCiting && mayDisplay(piece.In(text[body:])) {
			take(piece)
		} else {
			skipped = piece
		}
		afterCiting = cites
	}
	flush()
	x.text = text
}

// mayDisplay reports whether a piece may have a block quote or a code block.
func mayDisplay(piece string) bool {
	return strings.ContainsAny(piece, ">\t") || strings.Contains(piece, "```") || strings.Contains(piece, "~~~") || strings.Contains(piece, "    ")
}
