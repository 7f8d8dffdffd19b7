// Package spelling reads and rewrites the ways in which people and agents
// spell a place in a file: a.go:12, a.go#L10-L20, "a.go (lines 3-9)", a forge's
// permalink, and others. It does no I/O.
//
// Functions take a whole document and offsets into it, and a [Ref] remembers
// where each of its parts stands, so that it can be corrected in place.
package spelling

import "github.com/sayswho-dev/sayswho/internal/lines"

// An Extent is bytes [From, To) of a document.
type Extent struct{ From, To int }

// In returns the text of e.
func (e Extent) In(text string) string { return text[e.From:e.To] }

// A Name is a path as its author meant it: unescaped, with forward slashes.
type Name struct {
	Path   string
	PathAt Extent
}

// A Range is a run of lines and where its numbers stand.
type Range struct {
	lines.Span
	// Column is the number after its first line, as in 12:5, or 0.
	Column         int
	startAt, endAt Extent // endAt is empty for a single line
	joiner         string // what would go before an end that is added
	fromTop        bool   // it gives the end of an include that starts at line 1, and so cannot move
}

// A Ref is a place in a file, as spelled.
type Ref struct {
	Name
	// At is the whole spelling.
	At    Extent
	Lines []Range
	// Anchor is the heading or symbol of path#Anchor.
	Anchor string
	// Symbol is an identifier that the spelling says is at Lines.
	Symbol string
	// Version is a revision, or "sha256:" and a digest.
	Version string
	// Link marks a link's target, which is relative to its document.
	Link bool
	// Doubtful marks what may well be a host and port, or an image and tag. It
	// is a reference only if the file exists.
	Doubtful bool
	// Longer holds other readings of the path, such as one with spaces, to be
	// preferred if they name a file.
	Longer []Name
	// Label is what a link's label says, if it names the place too.
	Label *Ref
	// Remote is set if the place is not a path in this project.
	Remote *Remote
	// Malformed says what is wrong with the spelling, if anything.
	Malformed string
}

// A Remote is the part of a Ref that lies outside the project.
type Remote struct {
	// Origin is a repository's Identity, or the URL of an ordinary page.
	Origin string
	// Repository is the address from which git can fetch the Origin, if that is a repository.
	Repository string
	// Fragment is what follows the "#" in the URL of an ordinary page.
	Fragment string
	// Invocation and JSONPath name part of a recorded tool result.
	Invocation, JSONPath string
	// Tool is what an answer calls that call's tool. BarePath is a code span after
	// the id, which is a path without its "$" if the result has it.
	Tool, BarePath string
}

// Spans returns the lines that r names.
func (r *Ref) Spans() []lines.Span {
	spans := make([]lines.Span, len(r.Lines))
	for i, l := range r.Lines {
		spans[i] = l.Span
	}
	return spans
}

// Numbers returns where the line numbers of r and its label stand.
func (r *Ref) Numbers() []Extent {
	var list []Extent
	for ; r != nil; r = r.Label {
		for _, l := range r.Lines {
			list = append(list, Extent{l.startAt.From, max(l.startAt.To, l.endAt.To)})
		}
	}
	return list
}
