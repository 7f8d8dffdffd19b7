package checker

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"unicode"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/reading"
)

// doubt returns the hint for a citation that has moved but is not safe to rewrite, or "".
// next is where the citation after it starts.
func (r *run) doubt(ctx context.Context, doc *document, it *item, next int) string {
	if revision := r.revisionNamed(doc, it); revision != "" {
		return fmt.Sprintf("its lines may be those of %s: if so, add @ `%[1]s` to it; if not, renumber it by hand", revision)
	}
	if reading.InLinkName(doc.Text, it.At.From) {
		return "renumber it by hand: it is the name of a link, which has a definition too"
	}
	if it.Repeats(doc.Text) || it.Form == reading.Reference && reading.SaidAgain(doc.Text, it.Citation, doc.cites) {
		return "renumber it by hand: it gives its line twice"
	}
	if line, ok := it.Trailing(doc.Text[:next]); ok && it.Kind != reading.Included && r.lineAsWritten(ctx, it, line) != nil {
		return fmt.Sprintf("renumber it by hand: the %d after it may be a line too", line)
	}
	for i, l := range it.Lines {
		if l.Column > 0 && !r.keepsColumn(ctx, it, i) {
			return fmt.Sprintf("renumber it by hand: %d may not be its column there", l.Column)
		}
	}
	return ""
}

// cites reports whether an offset of a document is in the spelling of a citation.
func (d *document) cites(offset int) bool {
	next := sort.Search(len(d.items), func(i int) bool { return d.items[i].At.From > offset })
	return next > 0 && offset < d.items[next-1].At.To
}

// revisionNamed returns a revision that a document gives beside an item, or for all of them.
func (r *run) revisionNamed(doc *document, it *item) string {
	for _, revision := range slices.Concat(reading.RevisionsBeside(doc.Text, it.Citation), doc.revisions()) {
		// A commit that was squashed away is still what the lines are of.
		if _, err := r.Revision(revision.Name); err == nil || revision.Called {
			return revision.Name
		}
	}
	return ""
}

// keepsColumn reports whether the number after the line of an item's ith range is surely a
// column, and stays right. The 9 of a.go:3:9 may also be the end of a range.
func (r *run) keepsColumn(ctx context.Context, it *item, i int) bool {
	l := it.Lines[i]
	then := r.lineAsWritten(ctx, it, l.Start)
	now := r.line(ctx, cite.Pin{Path: it.places[i].Path}, it.places[i].Start)
	if !slices.Equal(then, now) {
		return false
	}
	isWord := func(at int) bool { return at >= 0 && (unicode.IsLetter(then[at]) || unicode.IsDigit(then[at])) }
	startsToken := l.Column <= len(then) && !unicode.IsSpace(then[l.Column-1]) && (!isWord(l.Column-1) || !isWord(l.Column-2))
	return startsToken || l.Column <= l.Start || l.End > l.Start || r.lineAsWritten(ctx, it, l.Column) == nil
}

// lineAsWritten returns a line of an item's file as its author saw it, or nil if it had none.
func (r *run) lineAsWritten(ctx context.Context, it *item, line int) []rune {
	return r.line(ctx, cite.Pin{Path: it.Pin.Path, Commit: string(it.Written.Commit)}, line)
}

func (r *run) line(ctx context.Context, pin cite.Pin, line int) []rune {
	passages, err := r.Resolver.Select(ctx, cite.Citation{Pin: pin, Where: cite.Selector{Lines: []cite.Span{{Start: line, End: line}}}})
	if err != nil {
		return nil
	}
	return []rune(passages[0].Text + "\n")
}
