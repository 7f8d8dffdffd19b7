// Package history finds the commit at which each citation was written: the one
// that brought its text into the document. Later edits to its sentence, and
// renames of the document, do not reset that.
//
// All documents are followed in one walk down from HEAD, which reads only the
// trees above them and ends as soon as the last citation has been dated.
package history

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A Baseline says when a citation was written. Its zero value is "now": the
// citation is not committed yet.
type Baseline struct {
	Commit git.ID
	// Document is the path that its document had then, from the top of the repository.
	Document string
	// Unknown means that the history that would say is not in this clone.
	Unknown bool
	// Renumbered is set for an uncommitted citation that HEAD has with other lines.
	Renumbered *Renumbered
}

// Renumbered is what a citation said at HEAD, and when that was written.
type Renumbered struct {
	Was     lines.Span
	Written Baseline
}

// A Document is a file of the working tree that cites. It has Want or Mentions, and not both.
type Document struct {
	// Path is relative to the root.
	Path, Text string
	// Want has, by the index of a citation, where to put its baseline.
	Want map[int]*Baseline
	// Mentions are followed by their words alone, which needs no parser.
	Mentions []Mention
}

// A Mention is a code span of a document. A version that has either of its wordings has it.
type Mention struct {
	Wordings [2]reading.Wording
	Written  *Baseline
}

// A parent is a version that a thread's citations may have come from.
type parent struct {
	commit git.Commit
	// removed lists the files that may cite, that it has and its child has not.
	removed func() ([]string, error)
}

// An origin is a thread as a parent has it.
type origin struct {
	*thread
	at git.Commit
}

// trace hands the claims of t to the parents that have them, and leaves the
// rest with t. sure is false if something could not be read, so that those left
// may be older than they seem.
func trace(repo *git.Repo, t *thread, parents []parent, by method) (origins []origin, sure bool) {
	sure = true
	versions := make([]*thread, len(parents))
	for i, p := range parents {
		var err error
		versions[i], err = threadAt(repo, p.commit, t.path)
		if sure = sure && err == nil; versions[i] != nil && versions[i].blob == t.blob {
			versions[i].marks, versions[i].claims, t.claims = t.marks, t.claims, nil
			return []origin{{versions[i], p.commit}}, true
		}
	}
	for _, renames := range []bool{false, true} {
		for i, p := range parents {
			older, err := versions[i], error(nil)
			if len(t.claims) == 0 || renames != (older == nil) {
				continue
			}
			if renames {
				older, err = renamedFrom(repo, t, p)
			}
			if err == nil && older != nil {
				err = handOver(t, older, by)
			}
			if sure = sure && err == nil; err == nil && older != nil && len(older.claims) > 0 {
				origins = append(origins, origin{older, p.commit})
			}
		}
	}
	return origins, sure
}

// threadAt returns the document at path in a commit, or nil if there is none.
func threadAt(repo *git.Repo, c git.Commit, name string) (*thread, error) {
	place, err := repo.Find(c, name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, git.ErrEscapes) || err == nil && place.Mode != git.File {
		return nil, nil
	}
	if err == nil && place.Repo != repo {
		err = git.ErrMissing // its history is a submodule's
	}
	if err != nil {
		return nil, err
	}
	return &thread{path: place.Path, blob: place.ID, text: func() (string, error) {
		raw, err := place.Content(textfile.Document)
		if err != nil {
			return "", err
		}
		text, _ := textfile.Decode(raw) // what is not text cites nothing
		return text, nil
	}}, nil
}

// predecessors returns the thread, at a commit, of the citations of which the
// claims left with t are renumberings.
func predecessors(repo *git.Repo, t *thread, c git.Commit) []origin {
	if len(t.claims) == 0 || t.hasMentions() {
		return nil
	}
	older, _ := threadAt(repo, c, t.path)
	if older == nil || errors.Join(t.load(), older.load()) != nil {
		return nil
	}
	from := partners(t.marks, older.marks)
	for _, left := range t.claims {
		if left.index == none {
			continue
		}
		if j := from[left.index]; j != none && older.marks[j].First != t.marks[left.index].First {
			left.baseline.Renumbered = &Renumbered{Was: older.marks[j].First}
			older.claims = append(older.claims, claim{index: j, baseline: &left.baseline.Renumbered.Written, landmark: landmarkOf(older.marks[j])})
		}
	}
	return slices.DeleteFunc([]origin{{older, c}}, func(o origin) bool { return len(o.claims) == 0 })
}

// renamedFrom returns the removed document that t most likely was, or nil.
func renamedFrom(repo *git.Repo, t *thread, p parent) (*thread, error) {
	const maxRead = 200
	removed, err := p.removed()
	if err != nil {
		return nil, err
	}
	var candidates []*thread
	for _, name := range removed {
		if filekind.Of(name).Family != filekind.Of(t.path).Family {
			continue
		}
		switch older, _ := threadAt(repo, p.commit, name); {
		case older == nil:
		case older.blob == t.blob:
			return older, nil
		case path.Base(name) == path.Base(t.path):
			candidates = slices.Insert(candidates, 0, older)
		default:
			candidates = append(candidates, older)
		}
	}
	if len(candidates) == 0 {
		return nil, nil
	}
	text, err := t.text()
	if err = errors.Join(err, t.load()); err != nil {
		return nil, err
	}
	words := strings.Fields(text)
	var best *thread
	bestScore := 0.5
	for _, older := range candidates[:min(len(candidates), maxRead)] {
		was, err := older.text()
		if err != nil {
			return nil, err
		}
		if !t.mayBeIn(was) {
			continue
		}
		score := overlap(words, strings.Fields(was))
		if score < 0.5 && !t.hasMentions() && sharesSentence(t, reading.Marks(was, reading.Extract(older.path, was))) {
			score = 0.5
		}
		if score >= bestScore && (best == nil || score > bestScore) {
			best, bestScore = older, score
		}
	}
	return best, nil
}

// mayBeIn reports whether a text may have any of the claims of t.
func (t *thread) mayBeIn(text string) bool {
	if t.hasMentions() {
		return slices.ContainsFunc(t.claims, t.mentionedIn(text))
	}
	return slices.ContainsFunc(t.claims, func(c claim) bool {
		return c.index != none && strings.Contains(text, path.Base(t.marks[c.index].Path))
	})
}

// sharesSentence reports whether older has one of t's citations in the same
// words, as a document that was split or merged into t would.
func sharesSentence(t *thread, older []reading.Mark) bool {
	return slices.ContainsFunc(t.claims, func(c claim) bool {
		if c.index == none {
			return false
		}
		m := t.marks[c.index]
		return len(strings.Fields(m.Context)) >= 5 && slices.ContainsFunc(older, m.SameInPlace)
	})
}

// uncommitted returns a commit as the parent of the working tree.
func uncommitted(ctx context.Context, p *source.Project, c git.Commit) parent {
	return parent{c, sync.OnceValues(func() ([]string, error) {
		names, err := p.Dirty(ctx, p.Repo)
		if head, _ := p.Repo.Commit("HEAD"); err == nil && head.ID != c.ID {
			var earlier []string
			earlier, err = removedBetween(p.Repo, c, head)
			names = slices.Concat(names, earlier)
		}
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			_, err := os.Lstat(filepath.Join(p.Repo.Dir, name))
			return err == nil || !mayCite(name)
		}), err
	})}
}

func mayCite(name string) bool { return reading.IsDocument(name) || reading.IsSource(name) }

func removedBetween(repo *git.Repo, older, newer git.Commit) (names []string, err error) {
	err = repo.Diff(older.Tree, newer.Tree, func(name string, from, to git.Entry) bool {
		if from.Mode == git.File && to.Mode != git.File && mayCite(name) {
			names = append(names, name)
		}
		return from.Mode == git.Dir
	})
	return names, err
}

// Since sets the baseline of each wanted citation to base if the document had
// it there already, and to "now" if not.
func Since(ctx context.Context, p *source.Project, base git.Commit, docs []Document) {
	parents := []parent{uncommitted(ctx, p, base)}
	for _, doc := range docs {
		t := newThread(p, doc, base.ID)
		origins, _ := trace(p.Repo, t, parents, parsing)
		for _, o := range origins {
			o.settle(Baseline{Commit: base.ID})
			if o.blob != t.blob && !o.hasMentions() {
				forgetReworded(doc, t, o.thread)
			}
		}
	}
}

// forgetReworded dates "now" the citations beside which other words stand than did
// in an older version.
func forgetReworded(doc Document, now, older *thread) {
	was := make(map[*Baseline]string, len(older.claims))
	for _, c := range older.claims {
		was[c.baseline] = older.marks[c.index].Beside
	}
	for index, baseline := range doc.Want {
		if words, carried := was[baseline]; carried && words != now.marks[index].Beside {
			*baseline = Baseline{}
		}
	}
}
