package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// A citer is a citation of some lines of an open file, which are counted as the editor has them now.
type citer struct {
	lines cite.Span
	// document and line are where the citation stands.
	document string
	line     int
	at       protocol.Location
}

// isOfThePast reports whether a reference held when it was written and was not followed, as in a dated document.
func isOfThePast(f *cite.Finding) bool {
	return f.Basis == cite.ByRange && f.Outcome == cite.Match && f.Drift == nil
}

// citers returns what cites a buffer, in the order of its lines.
func (b *buffer) citers() []citer {
	var found []citer
	for path, c := range b.in.checked {
		for i := range c.findings {
			f := &c.findings[i]
			if f.Outcome != cite.Match || f.Basis == cite.ByName || isOfThePast(f) {
				continue
			}
			for _, place := range project.PlacesNow(*f, false) {
				if place.Path == b.path && place.Start > 0 {
					at := protocol.Location{URI: b.in.uriOf(path), Range: c.between(c.extentOf(f))}
					found = append(found, citer{place.Span(), path, f.Line, at})
				}
			}
		}
	}
	slices.SortStableFunc(found, func(x, y citer) int {
		return cmp.Or(x.lines.Start-y.lines.Start, strings.Compare(x.document, y.document), x.line-y.line)
	})
	return slices.Compact(found)
}

func (b *buffer) citersAt(at protocol.Position) []citer {
	line := b.lineAt(b.offsetOf(at))
	return slices.DeleteFunc(b.citers(), func(c citer) bool { return line < c.lines.Start || line > c.lines.End })
}

// citedBy names the first few of some citers, and a line that has several only once.
func citedBy(citers []citer) string {
	const most = 3
	var names []string
	for _, c := range citers {
		if name := fmt.Sprintf("%s:%d", c.document, c.line); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return "cited by " + strings.Join(names, ", ")
}

func (b *buffer) citersHover(at protocol.Position) *protocol.Hover {
	citers := b.citersAt(at)
	if len(citers) == 0 {
		return nil
	}
	return &protocol.Hover{Contents: markdown(literal(citedBy(citers)))}
}

func (s *server) codeLenses(_ context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	b := s.buffers[string(params.TextDocument.URI)]
	if b == nil {
		return nil, nil
	}
	var lenses []protocol.CodeLens
	for citers := b.citers(); len(citers) > 0; {
		first, n := citers[0], 1
		for n < len(citers) && citers[n].lines.Start == first.lines.Start {
			n++
		}
		lenses = append(lenses, protocol.CodeLens{
			Range:   b.rangeOfLines(cite.Span{Start: first.lines.Start, End: first.lines.Start}),
			Command: commandAt(citedBy(citers[:n]), showCommand, first.at),
		})
		citers = citers[n:]
	}
	return lenses, nil
}

func (s *server) references(_ context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	b := s.use(params.TextDocument.URI)
	if b == nil {
		return nil, nil
	}
	var locations []protocol.Location
	for _, c := range b.citersAt(params.Position) {
		locations = append(locations, c.at)
	}
	return locations, nil
}
