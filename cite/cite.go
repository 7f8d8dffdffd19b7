// Package cite is the vocabulary of sayswho and its one resolver.
//
// A [Citation] says that some words stand at some place in some source. The
// [Resolver] asks two questions of it and answers with a [Finding]:
//
//   - Was it there? That is the [Outcome].
//   - Is it still there? That is the [Drift].
//
// A match shows that the words are there. It does not show that they support
// whatever they are cited for.
//
// Files, commits, JSON nodes and page elements all reach the resolver as a
// [Source] that yields passages of text, so all are matched by the same rules.
// How grave a finding is, its [Level], is left to the caller.
package cite

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// A Citation is a claim that text stands somewhere.
type Citation struct {
	Pin   Pin
	Where Selector
	// Quote is the text. Without one, only the place is checked.
	Quote string
	// Written is the commit at which a citation of the working tree was made,
	// if that is known. It lets the resolver tell drift from error.
	Written string
	// Brief spares the search for the nearest passage, which is most of what a miss costs.
	Brief bool
}

// A Pin names the bytes that a citation was made against. With only a Path, it
// names a file of the working tree.
type Pin struct {
	// Path is slash-separated, and relative to the root of its repository.
	Path string
	// Origin identifies a repository or page other than this project.
	Origin string
	// Commit is a commit id, or a name that git resolves to one.
	Commit string
	// Checkout is a directory that must be exactly at Commit.
	Checkout string
	// Digest, "sha256:" and 64 hex digits, is what the file's bytes must hash to.
	Digest string
	// Declared lets a Path with a Digest lie outside the project.
	Declared bool
	// Invocation is the id of a recorded tool call.
	Invocation string
	// Observation is the path of a file of browser observations.
	Observation string
	// Kind overrides the kind that the file's name suggests.
	Kind Kind
}

// Floats reports whether p names the working tree, which may change.
func (p Pin) Floats() bool { return p == Pin{Path: p.Path, Kind: p.Kind} }

// A Selector picks passages out of a source. Its zero value picks all of it.
type Selector struct {
	Lines []Span
	// Anchor is a heading in Markdown or a symbol in code.
	Anchor string
	// JSONPath names nodes of a recorded result.
	JSONPath string
	// Search goes with a Pin that has no Path.
	Search *Search
	// Element names part of a page that a browser showed.
	Element Element
}

// An Element is part of a page: one with an accessible Role and Name, or else an
// Output, a value that the page shows.
type Element struct {
	Role   string `json:"role,omitzero"`
	Name   string `json:"name,omitzero"`
	Output string `json:"output,omitzero"`
}

// A Span is a run of lines. They count from 1, and End is included.
type Span struct{ Start, End int }

// String gives "7" or "7-9".
func (s Span) String() string { return lines.Span(s).String() }

// Kind chooses the rules by which a passage is matched.
type Kind string

const (
	// Code is matched exactly, but for runs of whitespace.
	Code Kind = "code"
	// Prose also forgives typography, markup, hyphenation and page breaks.
	Prose Kind = "prose"
	// Commented is Code whose comments are also read as prose, without their marks.
	Commented Kind = "commented"
)

// A Passage is text that a selector picked.
type Passage struct {
	At   Location
	Text string
	Kind Kind

	// whole is the file that the passage is part of, if it is part of one.
	whole *Text
}

// A Source is something that can be cited.
type Source interface {
	// Select returns the passages that where picks. If the selector is at
	// fault, the error is a [*Fault].
	Select(ctx context.Context, where Selector) ([]Passage, error)
}

// A follower is a Source that is an earlier version of part of the project.
type follower interface {
	Source
	// Follow says what has become of some of its lines.
	Follow(ctx context.Context, span Span) Drift
}

// An Opener returns the source that a pin names. It returns a [*Fault] if the
// pin is wrong or its bytes are not here, and any other error if they are here
// but cannot be read.
type Opener func(ctx context.Context, pin Pin) (Source, error)

// A Fault is a reason for a citation not to hold, in words for its author.
type Fault struct {
	Reason  Reason
	Message string
	Hint    string
}

func (f *Fault) Error() string { return f.Message }

// A Location is a place in a source.
type Location struct {
	Path  string `json:"path,omitzero"`
	Start int    `json:"start,omitzero"`
	End   int    `json:"end,omitzero"`
	// Ranges is the list, as in "40-44,60", when Start and End enclose several.
	Ranges     string `json:"ranges,omitzero"`
	Anchor     string `json:"anchor,omitzero"`
	Origin     string `json:"origin,omitzero"`
	Commit     string `json:"commit,omitzero"`
	Digest     string `json:"digest,omitzero"`
	Invocation string `json:"invocation,omitzero"`
	JSONPath   string `json:"raw_path,omitzero"`
	// Search is the pattern of a search.
	Search  string   `json:"search,omitzero"`
	Element *Element `json:"element,omitzero"`
}

// Location returns the place that c cites.
func (c Citation) Location() Location {
	at := Location{
		Path: c.Pin.Path, Origin: c.Pin.Origin, Commit: c.Pin.Commit, Digest: c.Pin.Digest,
		Invocation: c.Pin.Invocation, Anchor: c.Where.Anchor, JSONPath: c.Where.JSONPath,
	}
	if element := c.Where.Element; element != (Element{}) {
		at.Path, at.Element = c.Pin.Observation, &element
	}
	if c.Where.Search != nil {
		at.Search = c.Where.Search.Pattern
	}
	for i, s := range c.Where.Lines {
		if i == 0 || s.Start < at.Start {
			at.Start = s.Start
		}
		at.End = max(at.End, s.End)
		if len(c.Where.Lines) > 1 {
			at.Ranges = strings.TrimPrefix(at.Ranges+","+s.String(), ",")
		}
	}
	return at
}

// Span returns the lines of l.
func (l Location) Span() Span { return Span{l.Start, l.End} }

// String gives the short form of l, as in "client.go:40-44".
func (l Location) String() string {
	name := l.Path
	switch {
	case l.Element != nil:
		return fmt.Sprintf("%s %q in %s", cmp.Or(l.Element.Role, "output"), l.Element.Name+l.Element.Output, cmp.Or(l.Invocation, name))
	case l.Invocation != "":
		return strings.TrimSpace(l.Invocation + " " + l.JSONPath)
	case l.Search != "":
		return "the search for /" + l.Search + "/"
	case name == "":
		name = l.Origin
	}
	switch {
	case l.Anchor != "":
		return name + "#" + l.Anchor
	case l.Ranges != "":
		return name + ":" + l.Ranges
	case l.Start != 0 || l.End != 0:
		return name + ":" + l.Span().String()
	}
	return name
}

// Attribution gives l as the last line of a block quote, without its "> ".
func (l Location) Attribution() string {
	text := "--- " + codeSpan(l.String())
	switch {
	case l.Digest != "":
		return text + " @ " + codeSpan(l.Digest)
	case l.Commit != "":
		return text + " @ " + codeSpan(l.Commit)
	}
	return text
}

func codeSpan(text string) string {
	ticks := "`"
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}
