package checker

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A purpose is why a citation is rewritten.
type purpose uint8

const (
	fixing purpose = iota
	accepting
	requoting
)

// A plan is how one citation would be rewritten.
type plan struct {
	purpose purpose
	edits   []textfile.Edit
	// places are what it is to name afterwards, one for each of its ranges.
	places []cite.Excerpt
	// requoted lists the words beside it that are replaced.
	requoted []int
}

// A request is one kind of rewriting that is asked for by document and line.
type request struct {
	verb, subject string
	lines         []check.Line
	// wants picks the items of a whole document.
	wants func(context.Context, *item) bool
	plan  func(context.Context, *item) *check.Refusal
}

// rewrite adds to a report what Fix, Accept and Requote would make of each document.
func (r *run) rewrite(ctx context.Context, docs []*document, report *check.Report) error {
	for _, q := range []request{
		{"accept", "reference", r.opts.Accept, r.wantsAccept, r.planAccept},
		{"requote", "quote", r.opts.Requote, r.wantsRequote, r.planRequote},
	} {
		for _, line := range q.lines {
			name, err := line.File, error(nil)
			if !r.isOpen(name) { // it need not be on the disk
				name, _, err = r.locate(name)
			}
			i := slices.IndexFunc(docs, func(doc *document) bool { return doc.Path == name })
			if err != nil || i < 0 {
				return fmt.Errorf("cannot %s %s: it is not among the documents checked", q.verb, name)
			}
			if err := q.planAt(ctx, docs[i], line.Line, report); err != nil {
				return err
			}
		}
	}
	for _, doc := range docs {
		if err := r.rewriteDocument(ctx, doc, report); err != nil {
			return err
		}
	}
	return nil
}

// planAt plans for the items at a line of a document, or with line 0 for all that need it.
// A line is refused if nothing can be done there. In a whole document, that is only noted.
func (q request) planAt(ctx context.Context, doc *document, line int, report *check.Report) error {
	refusal := &check.Refusal{
		Message: fmt.Sprintf("%s:%d has no %s to %s", doc.Path, line, q.subject, q.verb),
		Hint:    "give the line that sayswho check reports",
	}
	planned := line == 0
	for i := range doc.items {
		it := &doc.items[i]
		if len(it.Findings) == 0 || it.unaffected || line == 0 && !q.wants(ctx, it) || line > 0 && !it.standsOn(line) {
			continue
		}
		why := q.plan(ctx, it)
		if why == nil {
			planned = true
			continue
		}
		refusal = &check.Refusal{Message: fmt.Sprintf("cannot %s %s:%d: %s", q.verb, doc.Path, it.Line, why.Message), Hint: why.Hint}
		if line == 0 {
			report.Notes = append(report.Notes, check.Problem{File: doc.Path, Line: it.Line, Message: refusal.Message, Hint: why.Hint})
		}
	}
	if planned {
		return nil
	}
	return refusal
}

// standsOn reports whether an item, or any of its words, is on a line of its document.
func (it *item) standsOn(line int) bool {
	for _, words := range it.All() {
		first := 1 + strings.Count(it.Doc.Text[:words.Start], "\n")
		if words.Quote != "" && first <= line && line <= first+strings.Count(words.Quote, "\n") {
			return true
		}
	}
	return it.Line == line
}

func (r *run) rewriteDocument(ctx context.Context, doc *document, report *check.Report) error {
	var wanted []*item
	for i := range doc.items {
		it := &doc.items[i]
		if len(it.edits) > 0 && !it.unaffected && (r.fixes(it) || it.purpose != fixing) {
			wanted = append(wanted, it)
		}
	}
	if r.opts.Fix {
		wanted = append(wanted, slices.DeleteFunc(doc.renamings(), func(it *item) bool { return !r.fixes(it) })...)
		slices.SortStableFunc(wanted, func(a, b *item) int { return a.At.From - b.At.From })
	}
	if len(wanted) == 0 || !r.mayRewrite(doc) {
		return nil
	}
	kept := r.confirmed(ctx, doc, wanted)
	for i, left := 0, kept; i < len(wanted); i++ {
		if len(left) > 0 && left[0] == wanted[i] {
			left = left[1:]
			continue
		}
		report.Notes = append(report.Notes, check.Problem{
			File: doc.Path, Line: wanted[i].Line, Hint: byHand,
			Message: fmt.Sprintf("%s:%d was left alone: rewritten, it or a citation beside it would name other text", doc.Path, wanted[i].Line),
		})
	}
	after, err := textfile.Patch(doc.raw, editsOf(kept))
	if err != nil {
		return fmt.Errorf("cannot rewrite %s: %w", doc.Path, err)
	}
	if !bytes.Equal(after, doc.raw) {
		report.Rewrites = append(report.Rewrites, check.Rewrite{File: doc.Path, Citations: len(kept), Before: doc.raw, After: after})
	}
	return nil
}

// byHand is the hint on a citation that was left alone.
const byHand = "rewrite it by hand"

// WithdrawFixes takes the fix from the findings that a report's notes say were left alone.
func WithdrawFixes(report *check.Report) {
	type place struct {
		file string
		line int
	}
	leftAlone := map[place]bool{}
	for _, note := range report.Notes {
		if note.Hint == byHand {
			leftAlone[place{note.File, note.Line}] = true
		}
	}
	for i := range report.Findings {
		if f := &report.Findings[i]; f.Fix != nil && leftAlone[place{f.File, f.Line}] {
			f.Fix = nil
			f.Hint = byHand
		}
	}
}
