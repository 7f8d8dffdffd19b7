package checker

import (
	"iter"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/level"
	"github.com/sayswho-dev/sayswho/internal/reading"
)

// graded yields the findings on an item with their levels.
func (r *run) graded(it *judge.Item) iter.Seq[cite.Finding] {
	return func(yield func(cite.Finding) bool) {
		for f, words := range it.All() {
			f.Level = r.config.Levels.InDocument(&f, factsOf(it, &f, words))
			if !yield(f) {
				return
			}
		}
	}
}

// factsOf says what the table of levels needs to know of a finding on some words of an item.
func factsOf(it *judge.Item, f *cite.Finding, words reading.Words) level.Facts {
	facts := level.Facts{Pinned: !it.Pin.Floats(), Unsure: words.Sureness != reading.Sure, StillPoints: it.StillPoints}
	switch {
	case it.Kind == reading.Included:
		// A file that is not here may be one that the site's build makes.
		facts.Kind, facts.Unsure = level.Include, facts.Unsure || f.Reason == cite.NoSuchFile
	case it.Kind == reading.Annotated:
		facts.Kind = level.Annotation
	case reading.IsSource(it.Doc.Path):
		// Comments often cite the files of a dependency, by a name that ours has too.
		facts.Kind, facts.Unsure = level.InComment, facts.Unsure || !it.Attributed()
	case words.Form == reading.Fence && words.Sureness != reading.Sure:
		facts.Kind = level.CopiedCode
	case words.Form != reading.Reference && words.Sureness != reading.Sure:
		facts.Kind = level.BesideWords
	case it.Kind == reading.Nearby:
		facts.Kind = level.NearbyLines
	}
	return facts
}
