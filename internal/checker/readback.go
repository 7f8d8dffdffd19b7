package checker

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// confirmed returns those of some items whose edits, made together, read back as they were
// meant. One that does not costs the others nothing.
func (r *run) confirmed(ctx context.Context, doc *document, wanted []*item) []*item {
	// Lines whose file is named nearby stand or fall with that name.
	var groups [][]*item
	for _, it := range wanted {
		if n := len(groups); n > 0 && it.Kind == reading.Nearby && it.Path == groups[n-1][0].Path {
			groups[n-1] = append(groups[n-1], it)
		} else {
			groups = append(groups, []*item{it})
		}
	}
	var kept []*item
	var try func(some [][]*item)
	try = func(some [][]*item) {
		together := slices.Concat(kept, slices.Concat(some...))
		if r.readsBack(ctx, doc, together) {
			kept = together
		} else if len(some) > 1 {
			try(some[:len(some)/2])
			try(some[len(some)/2:])
		}
	}
	try(groups)
	return kept
}

func editsOf(items []*item) []textfile.Edit {
	var edits []textfile.Edit
	for _, it := range items {
		edits = append(edits, it.edits...)
	}
	return textfile.Sorted(edits)
}

// readsBack reads a document as the edits of some items would leave it. Each citation must
// then be as it was, or name what was planned for it. An edit can change a citation that it
// does not touch, such as `:40` after a path.
func (r *run) readsBack(ctx context.Context, doc *document, edited []*item) bool {
	edits := editsOf(edited)
	for i := 1; i < len(edits); i++ {
		if edits[i].From < edits[i-1].To {
			return false
		}
	}
	after := doc.Document
	after.Text = textfile.Apply(doc.Text, edits)
	after.Cites(reading.Extract(doc.Path, after.Text, doc.styles...))
	if len(after.Items) != len(doc.items) {
		return false
	}
	isEdited := make(map[*item]bool, len(edited))
	for _, it := range edited {
		isEdited[it] = true
	}
	for i := range doc.items {
		was, now := &doc.items[i], &after.Items[i]
		isAsBefore := !isEdited[was] && was.SaysTheSame(now.Citation)
		if !isAsBefore && !r.namesPlanned(ctx, was, now) {
			return false
		}
	}
	return true
}

// namesPlanned reports whether a rewritten citation names the places planned for it, and
// whether the text that it named is there.
func (r *run) namesPlanned(ctx context.Context, was *item, now *judge.Item) bool {
	if was.Annotation != nil {
		return r.isMended(ctx, was, now)
	}
	r.Place(ctx, now)
	switch {
	case len(was.places) == 0, !now.Placed(), now.Pin.Path != was.places[0].Path:
		return false
	case now.Form != was.Form, now.Anchor != was.Anchor, now.Malformed != "", len(now.Lines) != len(was.Lines):
		return false
	case len(now.Beside) != len(was.Beside), was.purpose == accepting && now.Accepted == "":
		return false
	}
	for i, l := range now.Lines {
		if i >= len(was.places) || cite.Span(l.Span) != was.places[i].Span() {
			return false
		}
	}
	for _, i := range was.requoted {
		if !r.holds(ctx, now, now.Beside[i]) {
			return false
		}
	}
	if now.Form != reading.Reference {
		return r.holds(ctx, now, now.Words)
	}
	return was.purpose != fixing || !slices.ContainsFunc(was.Findings, func(f cite.Finding) bool { return !r.hasSameText(ctx, &f) })
}

func (r *run) holds(ctx context.Context, it *judge.Item, words reading.Words) bool {
	f, _ := judge.Words(ctx, r.Resolver, it.Claim(), words)
	return f.Outcome == cite.Match
}

// hasSameText compares the lines of a reference as they were with those to which it was
// followed. It goes by letters and digits, since a comment may have been filled anew.
func (r *run) hasSameText(ctx context.Context, f *cite.Finding) bool {
	if f.Drift == nil || f.Drift.Since == "" || f.Drift.Start == 0 || f.Found == nil {
		return true // it has no lines, or they were found by their fingerprint
	}
	then, had := r.lettersAt(ctx, cite.Pin{Path: f.Cited.Path, Commit: f.Drift.Since}, f.Found.Span())
	now, has := r.lettersAt(ctx, cite.Pin{Path: f.Drift.Path}, f.Drift.Span())
	return had && has && strings.Contains(now, then)
}

func (r *run) lettersAt(ctx context.Context, pin cite.Pin, span cite.Span) (string, bool) {
	passages, err := r.Resolver.Select(ctx, cite.Citation{Pin: pin, Where: cite.Selector{Lines: []cite.Span{span}}})
	if err != nil {
		return "", false
	}
	isMark := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	return strings.Join(strings.FieldsFunc(passages[0].Text, isMark), ""), true
}
