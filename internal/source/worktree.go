package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A workTree is the files under the root, as they are on disk.
type workTree struct {
	*shared
	files   memo.Map[string, *file]
	entries memo.Map[string, entry]
	listing memo.Map[struct{}, *Listing]
	index   memo.Map[struct{}, map[string][]string]
	dirty   memo.Map[*git.Repo, []string]
}

// A Listing is the files of a project that git does not ignore.
type Listing struct {
	// Paths is in order. It may name files that have been deleted.
	Paths []string
	// Nested has the paths of submodules and other repositories within.
	Nested []string
	// GitError is why git could not list them, if the folder was walked instead.
	GitError error
	// Unreadable has the cause for each folder that could not be walked.
	Unreadable map[string]error

	unwatched map[string]bool
}

// List returns the files of the working tree.
func (s *shared) List(ctx context.Context) *Listing {
	listing, _ := s.work.listing.Get(struct{}{}, func() (*Listing, error) {
		l := &Listing{unwatched: map[string]bool{}}
		if s.Repo != nil && !s.Repo.Bare {
			l.GitError = l.addRepo(ctx, s.Repo, "", s.Prefix)
		}
		if len(l.Paths) == 0 { // not a repository, or a folder that it ignores
			l.Paths, l.Unreadable = s.Walk(".")
		}
		slices.Sort(l.Paths)
		return l, nil
	})
	return listing
}

func (l *Listing) addRepo(ctx context.Context, repo *git.Repo, mount, prefix string) error {
	tracked, others, err := repo.Files(ctx)
	for _, f := range slices.Concat(tracked, others) {
		name, under := strings.CutPrefix(mount+f.Path, prefix)
		switch {
		case !under:
		case f.Gitlink:
			l.Nested = append(l.Nested, name)
		case f.Unwatched:
			l.unwatched[name] = true
			fallthrough
		default:
			l.Paths = append(l.Paths, name)
		}
	}
	for _, f := range tracked {
		if f.Gitlink && strings.HasPrefix(mount+f.Path, prefix) {
			if sub := repo.Submodule(f.Path); sub != nil {
				_ = l.addRepo(ctx, sub, mount+f.Path+"/", prefix) // a broken submodule has no files
			}
		}
	}
	return err
}

// Has reports whether a path is listed.
func (l *Listing) Has(name string) bool {
	_, found := slices.BinarySearch(l.Paths, name)
	return found
}

// InNested reports whether a path lies in another repository.
func (l *Listing) InNested(name string) bool {
	return slices.ContainsFunc(l.Nested, func(dir string) bool { return strings.HasPrefix(name, dir+"/") })
}

// Walk lists the files under a folder without asking git.
func (s *shared) Walk(dir string) (paths []string, unreadable map[string]error) {
	unreadable = map[string]error{}
	_ = fs.WalkDir(s.Root.FS(), dir, func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			unreadable[name] = errors.Unwrap(err)
		case !d.IsDir():
			paths = append(paths, name)
		case name != dir && (d.Name() == ".git" || d.Name() == "node_modules"):
			return fs.SkipDir
		}
		return nil
	})
	return paths, unreadable
}

// An entry is what a path leads to once symbolic links are followed.
type entry struct {
	path string
	dir  bool
}

// Real returns where a path leads, or an error if that is nowhere or outside the
// root.
func (s *shared) Real(name string) (string, error) {
	e, err := s.work.entry(name)
	return e.path, err
}

func (w *workTree) entry(name string) (entry, error) {
	if name == "." {
		return entry{name, true}, nil
	}
	if !Inside(name) {
		return entry{}, errEscapes
	}
	return w.entries.Get(name, func() (entry, error) {
		parent, err := w.entry(path.Dir(name))
		if err != nil {
			return entry{}, err
		}
		base := path.Base(name)
		for _, form := range slices.Compact([]string{base, norm.NFC.String(base), norm.NFD.String(base)}) {
			rel := path.Join(parent.path, form)
			w.Trail.Note(filepath.Join(w.Dir, rel))
			switch info, err := os.Lstat(filepath.Join(w.Dir, rel)); {
			case errors.Is(err, fs.ErrPermission):
				return entry{}, fs.ErrPermission
			case err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0:
				return w.followLink(rel)
			case err == nil:
				return entry{rel, info.IsDir()}, nil
			}
		}
		return entry{}, fs.ErrNotExist
	})
}

func (w *workTree) followLink(name string) (entry, error) {
	target, err := filepath.EvalSymlinks(filepath.Join(w.Dir, name))
	if err != nil {
		return entry{}, fs.ErrNotExist
	}
	rel, err := filepath.Rel(w.Dir, target)
	if rel = filepath.ToSlash(rel); err != nil || !Inside(rel) {
		return entry{}, errEscapes
	}
	info, err := os.Stat(target)
	return entry{rel, err == nil && info.IsDir()}, nil
}

func (w *workTree) Has(ctx context.Context, name string) bool {
	e, err := w.entry(name)
	if errors.Is(err, fs.ErrNotExist) {
		return w.List(ctx).unwatched[name]
	}
	return !e.dir && Inside(name) // if it cannot be read, reading it says why
}

func (w *workTree) Named(ctx context.Context, name string) []string {
	index, _ := w.index.Get(struct{}{}, func() (map[string][]string, error) {
		index := map[string][]string{}
		for _, p := range w.List(ctx).Paths {
			base := norm.NFC.String(path.Base(p))
			index[base] = append(index[base], p)
		}
		return index, nil
	})
	return slices.DeleteFunc(slices.Clone(index[norm.NFC.String(name)]), func(p string) bool { return !w.Has(ctx, p) })
}

func (w *workTree) read(ctx context.Context, name string) (*file, error) {
	return w.files.Get(name, func() (*file, error) { return w.load(ctx, name) })
}

func (w *workTree) load(ctx context.Context, name string) (*file, error) {
	rel, err := w.Real(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = w.whyAbsent(ctx, name)
	}
	if err != nil {
		return nil, err
	}
	raw, err := textfile.Read(w.Root, rel, textfile.Source)
	if err != nil {
		return nil, err
	}
	return w.decode(name, raw)
}

// whyAbsent tells a file that is gone from one that is only not checked out.
func (w *workTree) whyAbsent(ctx context.Context, name string) error {
	l := w.List(ctx)
	if l.unwatched[name] {
		return &cite.Fault{Reason: cite.SourceUnavailable, Message: name + " is left out of this sparse checkout", Hint: "run: git sparse-checkout add " + path.Dir(name)}
	}
	for _, dir := range l.Nested {
		if strings.HasPrefix(name, dir+"/") && git.Open(filepath.Join(w.Dir, dir)) == nil {
			return &cite.Fault{Reason: cite.SourceUnavailable, Message: "the submodule " + dir + " is not checked out", Hint: "run: git submodule update --init"}
		}
	}
	return fs.ErrNotExist
}

func (w *workTree) dirtyIn(ctx context.Context, repo *git.Repo) ([]string, error) {
	return w.dirty.Get(repo, func() ([]string, error) { return repo.Dirty(ctx) })
}
