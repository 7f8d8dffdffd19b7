package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/drift"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A version is a state of the project that lines can be followed into.
type version interface {
	readable
	// peek is read for a file that no citation names, and that need not be kept.
	peek(ctx context.Context, path string) (*file, error)
	// state returns the commit that a repository at mount is at, and the paths
	// in it that differ from that commit.
	state(ctx context.Context, repo *git.Repo, mount string) (git.Commit, []string, error)
}

func (w *workTree) peek(ctx context.Context, name string) (*file, error) {
	if w.files.Has(name) {
		return w.read(ctx, name)
	}
	return w.blobs.Get(blobKey{path: name}, func() (*file, int, error) { return weighed(w.load(ctx, name)) })
}

func (t commitTree) peek(ctx context.Context, name string) (*file, error) {
	// Past the cache, which would fill with files that were looked at once.
	place, err := t.fileAt(t.repo.Find(t.commit, t.prefix+name))
	if err != nil {
		return nil, err
	}
	return t.blobAt(ctx, place, name)
}

func weighed(f *file, err error) (*file, int, error) {
	if err != nil {
		return nil, 0, err
	}
	return f, len(f.text), nil
}

func (w *workTree) state(ctx context.Context, repo *git.Repo, _ string) (git.Commit, []string, error) {
	head, err := repo.Commit("HEAD")
	if err != nil || repo.Bare {
		return head, nil, err
	}
	dirty, err := w.dirtyIn(ctx, repo)
	return head, dirty, err
}

func (t commitTree) state(_ context.Context, repo *git.Repo, mount string) (git.Commit, []string, error) {
	if mount == "" {
		return t.commit, nil, nil
	}
	place, err := t.repo.Find(t.commit, strings.TrimSuffix(mount, "/"))
	if err != nil {
		return git.Commit{}, nil, err
	}
	c, err := repo.Commit(string(place.ID))
	return c, nil, err
}

// A pastFile is a file of one of the project's commits.
type pastFile struct {
	*cite.Text
	project *Project
	tree    commitTree
	file    *file
}

// Follow tracks lines of the file into the project as it is now.
func (f *pastFile) Follow(ctx context.Context, span cite.Span) cite.Drift {
	q := question{f.tree.commit.ID, f.file.path, drift.Span(span)}
	to, was, r := drift.Result{Status: drift.Current, Path: q.path, Span: q.span}, "", oneFile
	if now, err := f.project.now.read(ctx, q.path); err != nil || now.text != f.file.text {
		was = linesOf(ctx, f.Text, span)
		to, r = f.track(ctx, q, was)
	}
	f.project.reaches.Store(q, r)
	d := f.project.describe(ctx, to, was)
	d.Since = string(f.tree.commit.ID)
	return d
}

// describe adds to the tracker's answer the texts that differ.
func (p *Project) describe(ctx context.Context, to drift.Result, was string) cite.Drift {
	d := cite.Drift{Status: cite.Status(to.Status), Excerpt: cite.Excerpt{Path: to.Path, Start: to.Span.Start, End: to.Span.End}}
	if d.Status == cite.Changed || d.Status == cite.Missing {
		d.Was = was
	}
	if d.Status == cite.Changed {
		if now, err := p.now.read(ctx, d.Path); err == nil {
			d.Text = linesOf(ctx, now.as(""), d.Span())
		}
	}
	return d
}

func linesOf(ctx context.Context, text *cite.Text, span cite.Span) string {
	passages, err := text.Select(ctx, cite.Selector{Lines: []cite.Span{span}})
	if err != nil {
		return ""
	}
	return passages[0].Text
}

// A successor is the tree that one call of Follow tracks into.
type successor struct {
	ctx  context.Context
	from *pastFile
	// searched and failed say whether other files were asked for, and whether
	// anything could not be read.
	searched, failed bool
}

func (s *successor) note(err error) {
	s.failed = s.failed || err != nil && !errors.Is(err, fs.ErrNotExist)
}

func (s *successor) read(v version, name string) (*file, string, error) {
	f, err := v.peek(s.ctx, name)
	text, err := trackable(f, err)
	s.note(err)
	return f, text, err
}

func (s *successor) Read(name string) (string, error) {
	_, text, err := s.read(s.from.project.now, name)
	return text, err
}

func (s *successor) ReadOld(name string) (string, error) {
	_, text, err := s.read(s.from.tree, name)
	return text, err
}

func (s *successor) Summary(name string) (*drift.Summary, error) {
	p := s.from.project
	if text, isUnsaved := p.Unsaved(name); isUnsaved {
		return drift.Summarise(text), nil
	}
	summary, err := p.summaries.Get(summaryKey{p.at, name}, func() (*drift.Summary, int, error) {
		text, err := trackable(p.now.peek(s.ctx, name))
		summary := drift.Summarise(text)
		return summary, summary.Weight(), err
	})
	s.note(err)
	return summary, err
}

// trackable makes anything that is not a text file count as absent.
func trackable(f *file, err error) (string, error) {
	if err == nil {
		return f.text, nil
	}
	for _, cause := range []error{textfile.ErrBinary, textfile.ErrTooLarge, syscall.EISDIR, errEscapes, git.ErrEscapes} {
		if errors.Is(err, cause) {
			return "", fmt.Errorf("%w: %w", fs.ErrNotExist, err)
		}
	}
	return "", err
}

func (s *successor) Changes() (_ []drift.Change, err error) {
	defer func() { s.searched, s.failed = true, s.failed || err != nil }()
	place, err := s.from.tree.find(s.ctx, s.from.file.path)
	if err != nil {
		return nil, err
	}
	return s.from.project.changedSince(s.ctx, place)
}

// MayHave yields the other files in the language of a given one that have all the longer
// words of a quote. It is where moved text is looked for when history cannot say.
func (p *Project) MayHave(ctx context.Context, like, quote string) iter.Seq[string] {
	words := strings.FieldsFunc(quote, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return len(word) < 3 })
	family := filekind.Of(like).Family
	return func(yield func(string) bool) {
		for _, name := range p.List(ctx).Paths {
			if len(words) == 0 || name == like || filekind.Of(name).Family != family {
				continue
			}
			f, err := p.now.peek(ctx, name)
			has := err == nil && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(f.text, word) })
			if has && !yield(name) {
				return
			}
		}
	}
}
