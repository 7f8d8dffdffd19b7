// Package reading finds the citations in a document or an answer, and says once
// how sure it is of each. It does no I/O.
//
// A citation is a place, and perhaps words that are said to stand there. A
// CommonMark parser finds the blocks. Inline text is scanned here, as it was
// written, because a reference such as web/[id]/__main__.py:3 is not what
// Markdown would make of it. Nothing in a code block or an HTML comment is a
// place, except for the fences with which Cursor quotes code.
//
// The places of a block are found first. Then the quotations around them are
// tied to them, and sureness.go decides what each tie is worth.
package reading

import (
	"slices"

	"github.com/sayswho-dev/sayswho/internal/spelling"
)

type extent = spelling.Extent

// Form is the way in which a citation's words are written.
type Form uint8

const (
	// Reference names a place and has no words.
	Reference Form = iota
	// Inline words stand in quotation marks or a code span.
	Inline
	// Fence words are the body of a code block.
	Fence
	// Block words are a block quote.
	Block
)

// Sureness is how sure the reader is that something is a citation.
type Sureness uint8

const (
	// Sure is an attribution, a path with lines, or a quote right before its reference.
	Sure Sureness = iota
	// Likely is marked words after "says", in the same row of a table, or over "Source:".
	Likely
	// Guess is what may as well be an example or a proposal, such as a code block
	// near a path. It is a citation if it ever held, and is never called false.
	Guess
)

// A Kind says how a citation names its place.
type Kind uint8

const (
	// Spelled gives its own path.
	Spelled Kind = iota
	// Nearby gives only lines, of a file that is named near it.
	Nearby
	// Copied is a code block with a path for its label.
	Copied
	// Included is a directive that brings in part of a file when a site is built.
	Included
	// Annotated quotes a specification in duvet's form.
	Annotated
)

// Words are what a citation says stands at its place.
type Words struct {
	// Quote is the text as written. An Inline one has no marks around it.
	Quote string
	// Start is the offset at which the words stand in their document.
	Start    int
	Form     Form
	Sureness Sureness
	// MayBeName is set if the marks may only set off a name, as in: the "Save all"
	// button. The words are a quote only if their source has something like them.
	MayBeName bool
	// Negated is set if a negation stands right before the marks.
	Negated bool
	// MayBeTight is set if the source may have them without their spaces.
	MayBeTight bool
}

// A Citation is one place that a text cites, with the words that go with it.
type Citation struct {
	spelling.Ref
	// Words are the citation's own, without which it would not be one. With the
	// Form Reference there are none, and Sureness is that of the place.
	Words
	// Beside are other words that are presented as standing at the place.
	Beside []Words
	// Annotation is set for the Kind Annotated.
	Annotation *Annotation
	// Line and Column are where the attribution or reference starts.
	Line, Column int
	// EndColumn is the first column of that line after it.
	EndColumn int
	// Accepted is the fingerprint in a sayswho:ok comment after the citation.
	// AcceptedAt is that comment, or else the empty place where one would go.
	Accepted   string
	AcceptedAt spelling.Extent
	Kind       Kind
	// AsOf is a revision that its sentence gives for it, as in "at commit 3f2a9c1".
	AsOf string
	// SpellsSymbol is set if Symbol is part of the spelling, and not only a name beside it.
	SpellsSymbol bool
	// Ignored is set by a sayswho:ignore comment.
	Ignored bool
}

// OfCall reports whether the place is in the result of a tool call.
func (c *Citation) OfCall() bool { return c.Remote != nil && c.Remote.Invocation != "" }

// SaysTheSame reports whether two citations name one place with the same words.
func (c *Citation) SaysTheSame(other *Citation) bool {
	sameWords := func(a, b Words) bool { return a.Quote == b.Quote }
	return c.Path == other.Path && slices.Equal(c.Spans(), other.Spans()) && c.Anchor == other.Anchor && c.Version == other.Version &&
		c.Quote == other.Quote && slices.EqualFunc(c.Beside, other.Beside, sameWords) &&
		c.Accepted == other.Accepted && c.Ignored == other.Ignored
}
