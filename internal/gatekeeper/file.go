package gatekeeper

import (
	"cmp"
	"context"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/redact"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// checkFile judges a citation of a file in the answer's prose.
func (e *evaluation) checkFile(ctx context.Context, c *reading.Citation) {
	for _, ruling := range e.files.Cited(ctx, c) {
		b := e.gradeFile(e.inProse(c.At.From), ruling)
		e.bind(b)
		if b.Code == gate.FileMismatch && ruling.Words.Sureness == reading.Likely {
			e.warnOfQuotation(ctx, e.answer.Prose.LineAt(ruling.Words.Start), ruling.Words.Quote)
		}
	}
}

// gradeFile is the table by which the judge's rulings become bindings.
func (e *evaluation) gradeFile(b gate.Binding, r judge.Ruling) gate.Binding {
	at := r.Cited
	at.Path, at.Origin, at.Anchor = e.Redact(at.Path), e.Redact(at.Origin), e.Redact(at.Anchor)
	b.File, b.Excerpt = &at, r.Words.Quote
	if r.Nearest != nil {
		b.Nearest = wording.Clip(r.Nearest.Text, 2000)
	}
	if w := r.Witness; w != nil {
		b.Invocation, b.Tool, b.Origin, b.Failed = w.ID, w.Tool, gate.Origin(w.Origin), &w.Failed
	}
	switch {
	case r.Witness != nil && redact.Masked(b.Excerpt):
		return as(b, gate.MaskedExcerpt, "the quote has a secret, whose value "+r.Witness.Describe()+" does not record", "quote the words around the secret")
	case r.Witness != nil:
		if redact.Masked(b.Excerpt) {
			return e.masked(b, r.Witness.ID)
		}
		return as(b, gate.Verified, at.String()+" is as cited in "+r.Witness.Describe(), "")
	case r.Outcome == cite.Match && r.Reason == "":
		return as(b, gate.Verified, at.String()+" is as cited", "")
	case r.Outcome == cite.Match, r.Reason == cite.Ambiguous:
		return as(b, gate.FileUnverified, r.Message, cmp.Or(r.Hint, "cite the lines that you mean"))
	case r.Nowhere && r.Words.Sureness == reading.Sure:
		// A document may be about another project. An agent has only this one.
		return as(b, gate.FileMismatch, r.Message+", and no recorded result shows it", "read the file and cite what is there, or drop the reference")
	case r.Outcome == cite.Unverified && r.Words.Sureness == reading.Guess:
		return as(b, gate.FileUnverified, r.Message, "cite what is there, or say that it is your own")
	case r.Outcome == cite.Unverified, r.Reason == cite.OutsideRange && r.Words.Sureness == reading.Likely:
		return as(b, gate.FileUnverified, r.Message, cmp.Or(r.Hint, "read it with a tool, and cite that call"))
	}
	return as(b, gate.FileMismatch, r.Message, cmp.Or(r.Hint, "read the file and cite what is there"))
}
