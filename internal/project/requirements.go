package project

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// Requirements lists those of the specification at a path from the root or an address, as the
// ledger takes them. It keeps to the levels that bind as much as least, and to any sections
// that are given, with their subsections.
func (p *Project) Requirements(ctx context.Context, name string, sections []string, least spec.Level) ([]catalog.Requirement, error) {
	return with(p, func(files *source.Project) ([]catalog.Requirement, error) {
		pin, place := cite.Pin{Path: name}, catalog.Citation{Path: name}
		if strings.Contains(name, "://") {
			kept := files.Specification(ctx, name)
			if !kept.IsHere() {
				return nil, source.NotKept(kept.Address)
			}
			name, pin, place.Path = kept.Address, kept.Pin(), kept.Path
			if kept.Path == "" {
				place.URI = kept.Address
			}
		}
		resolver := cite.NewResolver(files.Open)
		whole, err := resolver.Select(ctx, cite.Citation{Pin: pin})
		if err != nil {
			return nil, err
		}
		var within []lines.Span
		for _, section := range sections {
			parts, err := resolver.Select(ctx, cite.Citation{Pin: pin, Where: cite.Selector{Anchor: section}})
			if err != nil {
				return nil, err
			}
			for _, part := range parts {
				within = append(within, lines.Span(part.At.Span()))
			}
		}
		var list []catalog.Requirement
		for _, r := range spec.Parse(whole[0].At.Path, whole[0].Text).Requirements() {
			if !r.Level.AtLeast(least) || within != nil && !slices.ContainsFunc(within, r.Lines.Overlaps) {
				continue
			}
			place.Lines = &catalog.Lines{Start: r.Lines.Start, End: r.Lines.End}
			list = append(list, catalog.Requirement{
				Text: r.Text, Section: cmp.Or(r.Section.Number, r.Section.ID), Level: string(r.Level),
				Source: strings.TrimSuffix(name+"#"+r.Section.ID, "#"), Place: place,
			})
		}
		return list, nil
	})
}
