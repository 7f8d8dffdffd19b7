package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/reading"
)

// compareCopy sees the changes to copied code that leave its words in the file: the file has
// more than a block that stands for all of it, or a line has gone into another block.
func (j *Judge) compareCopy(ctx context.Context, it *Item, f *cite.Finding) {
	if it.Kind != reading.Copied || f.Outcome != cite.Match || f.Drift == nil || f.Drift.Status != cite.Current {
		return
	}
	at := f.Drift.Excerpt
	kind := filekind.Of(at.Path)
	ofWhole := it.Sureness == reading.Likely && it.Lines == nil
	nests := kind.IndentationMatters() && (kind.Layout == filekind.Blocks || kind.Layout == filekind.Keys)
	if !ofWhole && !nests {
		return
	}
	now := j.linesOf(ctx, cite.Pin{Path: at.Path})
	if !lines.Span(at.Span()).Fits(now.Count()) {
		return
	}
	change := func(span lines.Span, how string) {
		at.Start, at.End, at.Text = span.Start, span.End, now.Text(span)
		f.Drift = &cite.Drift{Status: cite.Changed, Excerpt: at, Was: it.Quote}
		f.Message, f.Hint = at.Path+" "+how, "copy it anew"
	}
	copied, whole := lines.Span(at.Span()), lines.Span{Start: 1, End: now.Count()}
	if ofWhole && strings.TrimSpace(now.Text(whole)) != strings.TrimSpace(now.Text(copied)) {
		change(whole, "has more than this copy of all of it")
		return
	}
	it.reindented = nests && nestsOtherwise(it.Quote, now.Text(copied))
	if !it.reindented || it.Written.Commit == "" {
		return
	}
	// Its author may have laid it out so.
	past := cite.Pin{Path: it.Pin.Path, Commit: string(it.Written.Commit)}
	if then, _ := Words(ctx, j.Resolver, cite.Citation{Pin: past}, it.Words); then.Outcome == cite.Match {
		table, span := j.linesOf(ctx, past), lines.Span(then.Found.Span())
		if span.Fits(table.Count()) && !nestsOtherwise(it.Quote, table.Text(span)) {
			change(copied, "has changed the indentation of these lines since they were copied")
		}
	}
}

// linesOf returns the lines of a file, or none if it cannot be read.
func (j *Judge) linesOf(ctx context.Context, pin cite.Pin) lines.Table {
	whole, err := j.Resolver.Select(ctx, cite.Citation{Pin: pin})
	if err != nil || len(whole) != 1 {
		return lines.Table{}
	}
	return lines.NewTable(whole[0].Text)
}

// nestsOtherwise reports whether two texts have the same lines at different depths.
func nestsOtherwise(a, b string) bool {
	rowsA, depthsA := nesting(a)
	rowsB, depthsB := nesting(b)
	return slices.Equal(rowsA, rowsB) && !slices.Equal(depthsA, depthsB)
}

// nesting returns the lines that are not blank, and for each how many others it stands under.
func nesting(code string) (rows []string, depths []int) {
	var open []int
	for line := range strings.Lines(code) {
		row := strings.TrimSpace(line)
		if row == "" {
			continue
		}
		indent := strings.Index(line, row)
		open = slices.DeleteFunc(open, func(outer int) bool { return outer >= indent })
		rows, depths = append(rows, row), append(depths, len(open))
		open = append(open, indent)
	}
	return rows, depths
}
