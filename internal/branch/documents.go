package branch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A mention is an id, and where it stands in its document's text.
type mention struct {
	catalog.Mention
	from, to int
}

// mentionsIn finds the ids of claims and evidence in a document. One that is not text has none.
func mentionsIn(name string, content []byte) []mention {
	text, _ := textfile.Decode(content)
	var found []mention
	fingerprints := map[int]string{} // a line of a report may have thousands of ids
	for _, m := range reading.Mentions(name, text) {
		if fingerprints[m.Line] == "" {
			line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:m.At.From], '\n')+1:], "\n")
			fingerprints[m.Line] = source.Digest([]byte(strings.TrimSpace(line)))
		}
		if !m.Ignored {
			found = append(found, mention{catalog.Mention{File: name, Line: m.Line, ID: catalog.ID(m.At.In(text)), Fingerprint: fingerprints[m.Line]}, m.At.From, m.At.To})
		}
	}
	return found
}

// isOwn reports whether a path under the root is a document of the project's
// own, as opposed to a copy of somebody else's.
func (t *Tree) isOwn(name string) bool {
	return filekind.Of(name).IsMarkdown() && !t.config.IsCapture(name) && path.Base(path.Dir(name)) != ".snapshots"
}

// prefix returns the root's path within the repository, and false if the catalog
// is not in the project's repository.
func (t *Tree) prefix() (string, bool) {
	if own := git.Discover(t.root); own == nil || t.repo == nil || own.Dir != t.repo.Dir {
		return "", false
	}
	return t.repo.Prefix(t.root), true
}

// added returns the mentions on lines that the document does not have in other.
func (t *Tree) added(name string, content []byte, other git.Commit) ([]catalog.Mention, error) {
	mentions := mentionsIn(name, content)
	old := map[catalog.Mention]bool{}
	if prefix, ok := t.prefix(); ok && len(mentions) > 0 {
		content, err := t.file(other, prefix+name)
		if err != nil {
			return nil, err
		}
		for _, m := range mentionsIn(name, content) {
			old[m.Key()] = true
		}
	}
	var added []catalog.Mention
	for _, m := range mentions {
		if !old[m.Key()] {
			added = append(added, m.Mention)
		}
	}
	return added, nil
}

// written returns the mentions that a commit has and another has not.
func (t *Tree) written(c, other git.Commit) (mentions []catalog.Mention, err error) {
	prefix, ok := t.prefix()
	if !ok {
		return nil, nil
	}
	docs := map[string]git.ID{}
	var names []string
	err = t.repo.Diff(other.Tree, c.Tree, func(path string, _, to git.Entry) bool {
		if name, under := strings.CutPrefix(path, prefix); under && to.Mode == git.File && t.isOwn(name) {
			docs[name], names = to.ID, append(names, name)
		}
		return true
	})
	for _, name := range names {
		content, unread := t.repo.Blob(docs[name], textfile.Source)
		added, failed := t.added(name, content, other)
		mentions, err = append(mentions, added...), cmp.Or(err, unread, failed)
	}
	return mentions, err
}

// writtenHere returns the mentions that the working tree has and a commit has not.
func (t *Tree) writtenHere(ctx context.Context, other git.Commit) ([]catalog.Mention, error) {
	files, err := source.New(t.root, nil)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	var mentions []catalog.Mention
	listing := files.List(ctx)
	for _, name := range listing.Paths {
		if !t.isOwn(name) || listing.InNested(name) {
			continue
		}
		content, _ := textfile.Read(files.Root, name, textfile.Document) // git lists deleted files too
		added, err := t.added(name, content, other)
		if err != nil {
			return nil, err
		}
		mentions = append(mentions, added...)
	}
	return mentions, nil
}

// A Relinking is the rewrite that points documents at the records they meant.
type Relinking struct {
	// Mentions are those that still stand as they were written.
	Mentions []catalog.Mention `json:"documents"`
	Rewrites []check.Rewrite   `json:"rewrites"`
}

// Misdirected finds the lines that c says a merge left naming the wrong record.
func Misdirected(root string, c *catalog.Catalog) (*Relinking, error) {
	r, noted := &Relinking{Rewrites: []check.Rewrite{}}, c.Misdirected()
	slices.SortStableFunc(noted, func(a, b catalog.Mention) int { return strings.Compare(a.File, b.File) })
	dir, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	targets := catalog.Targets(noted)
	for i, note := range noted {
		if i > 0 && noted[i-1].File == note.File {
			continue
		}
		before, err := textfile.Read(dir, note.File, textfile.Document)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot read %s: %w", note.File, err)
		}
		var edits []textfile.Edit
		for _, m := range mentionsIn(note.File, before) {
			if m.To = targets[m.Key()]; m.To != "" {
				r.Mentions, edits = append(r.Mentions, m.Mention), append(edits, textfile.Edit{From: m.from, To: m.to, With: string(m.To)})
			}
		}
		if edits == nil {
			continue
		}
		after, err := textfile.Patch(before, textfile.Sorted(edits))
		if err != nil {
			return nil, err
		}
		r.Rewrites = append(r.Rewrites, check.Rewrite{File: note.File, Citations: len(edits), Before: before, After: after})
	}
	return r, nil
}

// Relink rewrites the misdirected lines, or with keep accepts them as they are,
// and has the catalog forget them.
func (t *Tree) Relink(ctx context.Context, keep bool) (*Relinking, error) {
	c, err := t.ledger.ReadExisting()
	if err == nil {
		err = c.Err()
	}
	if err != nil {
		return nil, err
	}
	r, err := Misdirected(t.root, c)
	if err != nil {
		return nil, err
	}
	if keep {
		r.Rewrites = r.Rewrites[:0]
	}
	dir, err := os.OpenRoot(t.root)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	done := c.Misdirected()
	if t.busy(ctx) {
		done = slices.Clone(r.Mentions) // the rest may be in commits yet to be replayed
	}
	var failures []error
	for _, w := range r.Rewrites {
		if err := durable.Replace(dir, w.File, w.Before, w.After); err != nil {
			failures = append(failures, fmt.Errorf("%s was not rewritten: %w", w.File, err))
			done = slices.DeleteFunc(done, func(m catalog.Mention) bool { return m.File == w.File })
		}
	}
	return r, errors.Join(append(failures, t.ledger.Relinked(ctx, done))...)
}
