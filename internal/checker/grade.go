package checker

import (
	"iter"
	"path/filepath"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/dated"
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
	facts.InOldNotes = it.Doc.OldNotes && !it.Attributed()
	facts.Unsure = facts.Unsure || it.Kind == reading.Nearby // however sure its words are, its file is a guess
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

// isOldNotes reports whether a judged document looks like working notes, and has had no new
// citation for some time. Its path alone would also fit documents that are kept true.
func (r *run) isOldNotes(doc *document) bool {
	const leftAlone = 14 * 24 * 60 * 60
	if r.Repo == nil || len(doc.items) == 0 || !reading.IsDocument(doc.Path) || filepath.IsAbs(doc.Path) {
		return false
	}
	if !r.config.IsDated(doc.Path, func() bool { return dated.IsNotes(doc.Path, doc.Text) }) {
		return false
	}
	// Time is counted up to HEAD, so that a commit gets the same verdict on any day.
	head, err := r.Repo.Commit("HEAD")
	isOld := false
	for i := 0; err == nil && i < len(doc.items); i++ {
		it := &doc.items[i]
		// One that was there before a change, and has no history here, gets the benefit of the doubt.
		isOld = isOld || it.Undated
		if it.Written.Commit == "" || it.Undated {
			continue
		}
		written, err := r.Repo.Commit(string(it.Written.Commit))
		if err != nil || head.Time-written.Time < leftAlone {
			return false
		}
		isOld = true
	}
	return isOld
}
