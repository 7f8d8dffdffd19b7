package judge

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/dated"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// isSilentGuess reports whether an item is worth no word unless it held. Nothing but its
// surroundings made it a citation.
func (it *Item) isSilentGuess() bool {
	return it.Kind == reading.Nearby || it.Sureness == reading.Guess && it.Kind != reading.Spelled
}

// dropGuesses takes away the findings on the guesses of a document that never held.
func dropGuesses(doc *Document) {
	neverHeld := func(f cite.Finding) bool {
		return f.Outcome != cite.Match || f.Reason != "" || f.Drift != nil && f.Drift.Status == cite.Unknown
	}
	isUnknown := func(f cite.Finding) bool { return f.Reason == cite.UnknownSource }
	inComments, namesakes := reading.IsSource(doc.Path), namesakesIn(doc)
	role := filekind.RoleOf(doc.Path)
	inTest := inComments && role == filekind.Test
	for i := range doc.Items {
		it := &doc.Items[i]
		// In a comment, a file that is not ours is an example or a dependency's.
		foreign := inComments && !it.Attributed() && it.Remote == nil && (slices.ContainsFunc(it.Findings, isUnknown) || namesakes[it.Path])
		// The lines that a test was written to cover are from a report of that day, and nobody keeps them.
		isPast := inTest && it.Form == reading.Reference && it.NotesCoverage(doc.Text)
		// A page among tests is their input, and may be wrong on purpose.
		isInput := it.Kind == reading.Included && (role == filekind.TestData || role == filekind.Test && strings.Contains(doc.Dir(), "test"))
		if foreign || isPast || (isInput || it.isSilentGuess()) && slices.ContainsFunc(it.Findings, neverHeld) {
			it.stage, it.Findings, it.Compared = dropped, nil, nil
		}
	}
}

// namesakesIn returns the short paths in a source file's comments that fit a file of ours in
// another folder by chance: that file never had the lines, or the comment speaks of a dependency.
func namesakesIn(doc *Document) map[string]bool {
	if !reading.IsSource(doc.Path) {
		return nil
	}
	namesakes := map[string]bool{}
	isPastEnd := func(f cite.Finding) bool { return f.Reason == cite.BadRange }
	for i := range doc.Items {
		it := &doc.Items[i]
		isFar := it.stage == placed && it.Path != it.Pin.Path && path.Dir(it.Pin.Path) != doc.Dir()
		if isFar && (slices.ContainsFunc(it.Findings, isPastEnd) || it.SpeaksOfDependency(doc.Text)) {
			namesakes[it.Path] = true
		}
	}
	return namesakes
}

// spelledOut returns the one of some files that a document names in a way that fits no
// other, or "". A path that fits none of them may be the one that is meant.
func (d *Document) spelledOut(name string, rivals []string) string {
	chosen := ""
	for _, longer := range d.pathsEndingIn(name) {
		fits := slices.DeleteFunc(slices.Clone(rivals), func(rival string) bool { return !endsWith(rival, longer) && !endsWith(longer, rival) })
		switch {
		case len(fits) > 1:
		case len(fits) == 0, chosen != "" && chosen != fits[0]:
			return ""
		default:
			chosen = fits[0]
		}
	}
	return chosen
}

// besideGuide returns the one of some files that a path names from a guide's own folder, or "".
// A guide that also writes the path of another has left that open.
func (it *Item) besideGuide(name string, rivals []string) string {
	beside := path.Join(it.dir(), name)
	mayBeFromRoot := slices.Contains(rivals, path.Clean(name))
	if mayBeFromRoot || !dated.IsOfItsFolder(it.Doc.Path) || !slices.Contains(rivals, beside) {
		return ""
	}
	if slices.ContainsFunc(it.Doc.pathsEndingIn(name), func(longer string) bool { return !endsWith(beside, longer) }) {
		return ""
	}
	return beside
}

// pathsEndingIn lists the paths in a document that are longer ways to write a name.
func (d *Document) pathsEndingIn(name string) []string {
	if d.paths == nil {
		return nil
	}
	var paths []string
	for _, written := range d.paths()[name[strings.LastIndexByte(name, '/')+1:]] {
		if written != name && endsWith(written, name) {
			paths = append(paths, written)
		}
	}
	return paths
}

// pathsByName indexes the paths with a folder that a text has, by their last part.
func pathsByName(text string) map[string][]string {
	index := map[string][]string{}
	for _, file := range spelling.Files(text, spelling.Extent{To: len(text)}) {
		written := strings.TrimLeft(file.Path, "./")
		if slash := strings.LastIndexByte(written, '/'); slash >= 0 && !slices.Contains(index[written[slash+1:]], written) {
			index[written[slash+1:]] = append(index[written[slash+1:]], written)
		}
	}
	return index
}

// notePointer marks an item that still points where it should, though the text there has
// changed: a heading that is still there, or an include, which shows the new text by itself.
func (j *Judge) notePointer(ctx context.Context, it *Item) {
	if it.Form != reading.Reference || !slices.ContainsFunc(it.Findings, hasChanged) {
		return
	}
	c := it.Claim()
	switch {
	case c.Where.Anchor != "" && (it.Kind == reading.Included || it.Sureness == reading.Guess || reading.IsDocument(c.Pin.Path)):
		_, err := j.Resolver.Select(ctx, c)
		it.StillPoints = err == nil
	case it.Kind == reading.Included:
		it.StillPoints = !slices.ContainsFunc(it.Findings, func(f cite.Finding) bool {
			return f.Drift == nil || f.Drift.Path != f.Cited.Path || f.Drift.Span() != f.Cited.Span()
		})
	}
}

func hasChanged(f cite.Finding) bool { return f.Drift != nil && f.Drift.Status == cite.Changed }
