// Package judge takes a citation as it was read, places it, and has the resolver say
// whether it holds. What a finding says is settled here: the checker and the gate only
// grade it.
//
// A citation in a document is judged as of the commit that wrote it, and followed from
// there. One in an answer is about now, or about a file as its agent read it. Both are
// placed by the same rules, and their words are read in the same ways.
package judge

import (
	"iter"
	"path"
	"path/filepath"
	"sync"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/history"
	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/spec"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A Judge sees one state of a project. It is safe for concurrent use.
type Judge struct {
	*source.Project
	Resolver *cite.Resolver

	outlines outlines
	texts    memo.Map[cite.Pin, *spec.Document]
	// unfollowing is a judge of the same files that says only whether a citation held.
	unfollowing *Judge
}

// New returns a judge over a project's files.
func New(files *source.Project) *Judge {
	unfollowing := &Judge{Project: files, Resolver: cite.NewResolver(files.OpenUnfollowed)}
	return &Judge{Project: files, Resolver: cite.NewResolver(files.Open), unfollowing: unfollowing}
}

// A Document is a text that cites.
type Document struct {
	// Path is from the root. It is absolute for a file outside that was asked for.
	Path, Text string
	// Declared is the source that it names for all its quotes, if it names one.
	Declared *Declared
	// Dated is set if it describes the past, and Describes if it names the commit.
	Dated     bool
	Describes string
	// OldNotes is set if it is working notes that have been left alone. That changes only the level of a finding.
	OldNotes bool
	Items    []Item

	// paths returns the index that pathsByName makes of Text.
	paths func() map[string][]string
}

// Cites gives a document an item for each of its citations.
func (d *Document) Cites(citations []reading.Citation) {
	text := d.Text
	d.paths = sync.OnceValue(func() map[string][]string { return pathsByName(text) })
	d.Items = make([]Item, len(citations))
	for i := range citations {
		d.Items[i] = Item{Citation: &citations[i], Doc: d}
	}
}

// Unjudged returns a copy of a document that has not been judged, to judge it apart.
func (d *Document) Unjudged() *Document {
	copied := *d
	copied.Items = make([]Item, len(d.Items))
	for i := range d.Items {
		copied.Items[i] = Item{Citation: d.Items[i].Citation, Doc: &copied}
	}
	return &copied
}

// Dir is what the document's links are relative to.
func (d *Document) Dir() string {
	if filepath.IsAbs(d.Path) {
		return "."
	}
	return path.Dir(d.Path)
}

// An Item is a citation on its way to a verdict.
type Item struct {
	*reading.Citation
	Doc *Document

	Pin cite.Pin
	// Named is the reading of the path that named a file.
	Named   *spelling.Name
	Written history.Baseline
	// Undated marks an item that is judged from a stand-in for the commit that wrote it.
	Undated bool

	// Findings has one for a quote or an anchor, and else one for each range.
	Findings []cite.Finding
	// Compared has one for each of the words Beside, unless the place is at fault.
	Compared []cite.Finding
	// StillPoints is set if the text has changed, but the item needs no mending for that.
	StillPoints bool
	// Unreadable is why a source that is here could not be read.
	Unreadable error

	// section is the part of a specification that the fragment of its address names.
	section string
	// fault is set if the item cannot be put to the resolver.
	fault *cite.Fault
	// rivals are the files that the path may mean, if there are several.
	rivals []string
	stage  stage
	// later marks a file that was added after the citation was written.
	later bool
	// inferred marks an item whose file was chosen by what else its document says, or by the
	// end of a path that may lead anywhere.
	inferred bool
	// reindented marks a copy whose lines are nested otherwise than in its file.
	reindented bool
	// pastEnd is the line after the last of the file, if a range ends there.
	pastEnd int
	// formerDir is set while its file is looked for in the past, if its document was elsewhere then.
	formerDir string
	// asOf is the commit that its own sentence says it is of.
	asOf git.ID
	// decided marks an item that holds at the commit which its document describes.
	decided bool
}

// All yields each finding on an item, with the words that it is about.
func (it *Item) All() iter.Seq2[cite.Finding, reading.Words] {
	return func(yield func(cite.Finding, reading.Words) bool) {
		for _, f := range it.Findings {
			if !yield(it.asCited(f), it.Words) {
				return
			}
		}
		for i, f := range it.Compared {
			if !yield(it.asCited(f), it.Beside[i]) {
				return
			}
		}
	}
}

// Attributed reports whether the item is an annotation, or a block quote with an attribution.
// Its path has one meaning, where that of any other may be meant in several ways.
func (it *Item) Attributed() bool { return it.Form == reading.Block || it.Annotation != nil }

// namesWholeFile reports whether all that an item claims is that a file is there.
func (it *Item) namesWholeFile() bool {
	return it.Form == reading.Reference && it.Lines == nil && it.Anchor == ""
}

// Placed reports whether the item is known to name one file.
func (it *Item) Placed() bool { return it.stage == placed && it.rivals == nil }

// Claim returns what an item claims, with all its ranges.
func (it *Item) Claim() cite.Citation {
	c := cite.Citation{Pin: it.Pin, Quote: it.Quote}
	if it.Remote != nil {
		c.Where.JSONPath = it.Remote.JSONPath
	}
	for _, l := range it.Lines {
		c.Where.Lines = append(c.Where.Lines, it.meant(cite.Span(l.Span)))
	}
	// Any other fragment of a link to a web page is the page's business.
	if it.section != "" || it.Annotation != nil {
		c.Where.Anchor = it.section
	} else if it.Lines == nil && it.Pin.Path != "" && filekind.Of(it.Pin.Path).Markup != filekind.HTML {
		c.Where.Anchor = it.Anchor
	}
	return c
}

// claims returns what to put to the resolver: a quote whole, or each range of a
// reference by itself.
func (it *Item) claims() []cite.Citation {
	c := it.Claim()
	if it.Form != reading.Reference || len(it.Lines) < 2 {
		return []cite.Citation{c}
	}
	list := make([]cite.Citation, len(it.Lines))
	for i := range list {
		list[i] = cite.Citation{Pin: c.Pin, Where: cite.Selector{Lines: c.Where.Lines[i : i+1]}}
	}
	return list
}
