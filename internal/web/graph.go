package web

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

const (
	graphDepth = 2 // generations, up and down
	graphBroad = 4 // boxes in a generation

	boxWidth, boxHeight = 232, 72
	gapX, gapY          = 16, 36
	lineLength          = 30
)

// A graph is a claim below those it derives from, and above those derived from it.
type graph struct {
	Width, Height int
	Boxes         []*box
	// Edges are SVG paths.
	Edges []string
}

// A box is a claim, or else stands for More of them.
type box struct {
	X, Y  int
	Row   *row
	Lines []string
	Self  bool
	More  int
	Link  string
}

// graph lays out the neighbours of d, and is nil if it has none.
func (s *survey) graph(d *catalog.Detail) *graph {
	self := *s.byRef[d.Ref()]
	self.parents, self.children = d.DerivedFrom, d.Children // which a retired claim has too
	seen := map[string]bool{self.ID: true}
	up := s.generations(&self, seen, "child", func(r *row) []catalog.ID { return r.parents })
	down := s.generations(&self, seen, "parent", func(r *row) []catalog.ID { return r.children })
	if len(up)+len(down) == 0 {
		return nil
	}
	slices.Reverse(up)
	layers := slices.Concat(up, [][]*box{{{Row: &self, Self: true}}}, down)
	g := &graph{Height: len(layers)*(boxHeight+gapY) - gapY + 4}
	for _, layer := range layers {
		g.Width = max(g.Width, len(layer)*(boxWidth+gapX)-gapX+4)
	}
	for y, layer := range layers {
		left := (g.Width - len(layer)*(boxWidth+gapX) + gapX) / 2
		for x, b := range layer {
			b.X, b.Y = left+x*(boxWidth+gapX), 2+y*(boxHeight+gapY)
			if g.Boxes = append(g.Boxes, b); b.Row != nil {
				b.Lines = twoLines(b.Row.Statement)
			}
		}
	}
	for _, parent := range g.Boxes {
		for _, child := range g.Boxes {
			if parent.Row != nil && child.Row != nil && (slices.Contains(child.Row.parents, catalog.ID(parent.Row.ID)) || slices.Contains(parent.Row.children, catalog.ID(child.Row.ID))) {
				g.Edges = append(g.Edges, edge(parent, child))
			}
		}
	}
	return g
}

// generations follows links from self, nearest first. Of a generation that is too
// broad it keeps the most urgent, and links to the others by filter.
func (s *survey) generations(self *row, seen map[string]bool, filter string, next func(*row) []catalog.ID) (layers [][]*box) {
	for from := []*row{self}; len(layers) < graphDepth; {
		var rows []*row
		for _, r := range from {
			for _, id := range next(r) {
				if other := s.byRef[string(id)]; other != nil && !seen[other.ID] {
					rows, seen[other.ID] = append(rows, other), true
				}
			}
		}
		if len(rows) == 0 {
			break
		}
		var layer, more []*box
		if len(rows) > graphBroad {
			more = []*box{{More: len(rows) - graphBroad + 1}}
			if len(from) == 1 {
				more[0].Link = "/claims?" + url.Values{filter: {from[0].ID}}.Encode()
			}
			var urgent []*row
			for _, st := range states() {
				urgent = append(urgent, slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return r.State != st })...)
			}
			rows = urgent[:graphBroad-1]
		}
		for _, r := range rows {
			layer = append(layer, &box{Row: r})
		}
		layers, from = append(layers, append(layer, more...)), rows
	}
	return layers
}

// edge curves from under a parent to an arrowhead on its child.
func edge(parent, child *box) string {
	x1, y1, x2, y2 := parent.X+boxWidth/2, parent.Y+boxHeight, child.X+boxWidth/2, child.Y-1
	return fmt.Sprintf("M%d %d C%d %d %d %d %d %d v6 m-4 -5 l4 5 l4 -5", x1, y1, x1, y1+gapY*2/3, x2, y2-gapY*2/3, x2, y2-6)
}

// twoLines wraps the start of a statement, which SVG cannot do itself.
func twoLines(statement string) []string {
	all := []rune(shorten(3*lineLength, statement))
	if len(all) <= lineLength {
		return []string{string(all)}
	}
	first := string(all[:lineLength])
	if i := strings.LastIndexByte(first, ' '); i > 0 {
		first = first[:i]
	}
	return []string{first, shorten(lineLength, string(all)[len(first):])}
}
