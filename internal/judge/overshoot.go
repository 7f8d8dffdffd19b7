package judge

import (
	"context"

	"github.com/sayswho-dev/sayswho/cite"
)

// noteOvershoot sees whether a range of an item ends one line past the end of its file.
// Editors and agents' tools number the empty line after the last line break, so such a
// range means "to the end". An attribution is written to be exact, and gets no such leave.
func (j *Judge) noteOvershoot(ctx context.Context, it *Item) {
	it.pastEnd = 0
	if it.Attributed() || it.rivals != nil {
		return
	}
	for _, l := range it.Lines {
		if l.End > l.Start && !j.hadLine(ctx, it, l.End) && j.hadLine(ctx, it, l.End-1) {
			it.pastEnd = l.End
		}
	}
}

// hadLine reports whether an item's file had a line in the version that its author saw.
func (j *Judge) hadLine(ctx context.Context, it *Item, line int) bool {
	c := cite.Citation{Pin: it.Pin, Where: cite.Selector{Lines: []cite.Span{{Start: line, End: line}}}}
	if it.Pin.Floats() && it.Written.Commit != "" && !it.later {
		c.Written = string(it.Written.Commit)
		return j.HadLines(ctx, c)
	}
	_, err := j.Resolver.Select(ctx, c)
	return err == nil
}

// meant returns the lines that a range of an item stands for.
func (it *Item) meant(s cite.Span) cite.Span {
	if s.End == it.pastEnd && s.Start < s.End {
		s.End--
	}
	return s
}

// asCited gives a finding the range that was written, in place of the one that was meant.
func (it *Item) asCited(f cite.Finding) cite.Finding {
	for _, l := range it.Lines {
		if it.meant(cite.Span(l.Span)) == f.Cited.Span() {
			f.Cited.End = l.End
		}
	}
	return f
}
