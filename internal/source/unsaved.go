package source

import (
	"context"
	"path"
	"slices"

	"github.com/sayswho-dev/sayswho/internal/git"
)

// An editedTree is the working tree with an editor's unsaved text in place of some files.
type editedTree struct {
	*workTree
	unsaved map[string]*file
}

// WithUnsaved returns p as it would be if some texts were saved at their paths. It shares all
// that p has read, so it is cheap to make after each edit. Closing p closes it too.
func (p *Project) WithUnsaved(ctx context.Context, texts map[string]string) *Project {
	unsaved := map[string]*file{}
	for name, text := range texts {
		edited, err := p.decode(name, []byte(text))
		if err != nil {
			continue
		}
		saved, err := p.work.read(ctx, name)
		if err != nil || saved.text != edited.text {
			unsaved[name] = edited
		}
	}
	edited := p.project(editedTree{p.work, unsaved}, "")
	edited.unsaved = unsaved
	return edited
}

// Unsaved returns the text of a file, if that is not what the disk has.
func (p *Project) Unsaved(name string) (string, bool) {
	if f := p.unsaved[name]; f != nil {
		return f.text, true
	}
	return "", false
}

// Dirty returns the paths, from the top of repo, that differ from its HEAD.
func (p *Project) Dirty(ctx context.Context, repo *git.Repo) ([]string, error) {
	return editedTree{p.work, p.unsaved}.dirtyIn(ctx, repo)
}

func (t editedTree) dirtyIn(ctx context.Context, repo *git.Repo) ([]string, error) {
	dirty, err := t.workTree.dirtyIn(ctx, repo)
	if repo != t.Repo || len(t.unsaved) == 0 {
		return dirty, err
	}
	dirty = slices.Clone(dirty)
	for name := range t.unsaved {
		dirty = append(dirty, t.Prefix+name)
	}
	slices.Sort(dirty)
	return slices.Compact(dirty), err
}

func (t editedTree) state(ctx context.Context, repo *git.Repo, mount string) (git.Commit, []string, error) {
	head, dirty, err := t.workTree.state(ctx, repo, mount)
	if err == nil && !repo.Bare {
		dirty, err = t.dirtyIn(ctx, repo)
	}
	return head, dirty, err
}

func (t editedTree) Has(ctx context.Context, name string) bool {
	return t.unsaved[name] != nil || t.workTree.Has(ctx, name)
}

func (t editedTree) Named(ctx context.Context, base string) []string {
	paths := t.workTree.Named(ctx, base)
	for name := range t.unsaved {
		if path.Base(name) == base && !t.workTree.Has(ctx, name) {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

func (t editedTree) read(ctx context.Context, name string) (*file, error) {
	if f := t.unsaved[name]; f != nil {
		return f, nil
	}
	return t.workTree.read(ctx, name)
}

func (t editedTree) peek(ctx context.Context, name string) (*file, error) {
	if f := t.unsaved[name]; f != nil {
		return f, nil
	}
	return t.workTree.peek(ctx, name)
}
