package stale

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sayswho-dev/sayswho/internal/cache"
	"github.com/sayswho-dev/sayswho/internal/names"
	"github.com/sayswho-dev/sayswho/internal/parallel"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// searched is the limit on a file in which names are looked for.
var searched = textfile.Limit{What: "file", Bytes: 4 << 20}

// within returns the path from the project's root of one from the top of the repository.
func (f *Finder) within(name string) (string, bool) { return strings.CutPrefix(name, f.Prefix) }

// State names all that a document's verdicts depend on besides its own text. It is "" if a
// file has changed too lately to be told from its next version.
func (f *Finder) State() string {
	h := sha256.New()
	for _, name := range f.dirty {
		info, err := f.Root.Lstat(name)
		_, isUnsaved := f.Unsaved(name)
		stamp := "there"
		switch {
		case isUnsaved:
			stamp = ""
		case err != nil:
			stamp = "gone"
		case names.MayUse(name):
			stamp = cache.Stamp(info)
		}
		if stamp == "" {
			return ""
		}
		fmt.Fprintf(h, "%q %s\n", name, stamp)
	}
	return fmt.Sprintf("%s %s %x", f.head.ID, f.Prefix, h.Sum(nil))
}

// files returns the files of the working tree.
func (f *Finder) files(ctx context.Context) []string {
	return slices.DeleteFunc(slices.Clone(f.List(ctx).Paths), func(name string) bool {
		if _, dirty := slices.BinarySearch(f.dirty, name); !dirty {
			return false
		}
		_, err := f.Root.Lstat(name)
		return err != nil
	})
}

// absent counts the names that the working tree has, and returns the current mentions of the others.
func (f *Finder) absent(ctx context.Context, docs []*Document) []*suspect {
	if len(docs) == 0 {
		return nil
	}
	files := f.files(ctx)
	f.now = names.NewPaths(slices.Concat(files, f.List(ctx).Nested))
	present := map[spelling.Term]*atomic.Bool{}
	for _, doc := range docs {
		for _, n := range doc.Names {
			if present[n.Term] == nil {
				present[n.Term] = new(atomic.Bool)
				present[n.Term].Store(f.now.MayHave(n.Term))
			}
		}
	}
	complete := f.search(ctx, files, present)
	var suspects []*suspect
	for _, doc := range docs {
		for _, n := range doc.Names {
			switch {
			case present[n.Term].Load():
				doc.Present++
			case complete && n.IsCurrent() && !f.isElsewhere(ctx, n.Term, path.Dir(doc.Path)) && !f.mayBeMade(n.Term, doc.Path, files):
				suspects = append(suspects, &suspect{Name: Name{Name: n}, doc: doc})
			}
		}
	}
	return suspects
}

// isElsewhere reports whether a path leads through a link, or into another repository, where the listing does not go.
func (f *Finder) isElsewhere(ctx context.Context, term spelling.Term, dir string) bool {
	return term.Kind == spelling.PathTerm && slices.ContainsFunc([]string{path.Clean(term.Word), path.Join(dir, term.Word)}, func(name string) bool {
		_, err := f.Real(name)
		return err == nil || f.List(ctx).InNested(name)
	})
}

// mayBeMade reports whether a makefile in a document's folder, or above it, may still serve a target.
func (f *Finder) mayBeMade(term spelling.Term, document string, files []string) bool {
	return term.Runner == "make" && slices.ContainsFunc(files, func(name string) bool {
		if dir, _ := path.Split(name); !strings.HasPrefix(document, dir) || !names.IsMakefile(name) {
			return false
		}
		text, _ := f.textNow(name) // one that cannot be read names no target either
		return names.MayMake(name, text, term.Word, files)
	})
}

// search marks the terms that some file uses. It reports whether it saw every file that may use one.
func (f *Finder) search(ctx context.Context, files []string, present map[spelling.Term]*atomic.Bool) bool {
	isWanted := func(term spelling.Term) bool { return !present[term].Load() }
	wanted := slices.DeleteFunc(slices.Collect(maps.Keys(present)), func(term spelling.Term) bool { return !isWanted(term) })
	search := names.NewSearch(wanted)
	var left atomic.Int64
	var unseen atomic.Bool
	left.Store(int64(len(wanted)))
	parallel.Each(ctx, len(files), func(i int) {
		if left.Load() == 0 || !names.MayUse(files[i]) {
			return
		}
		text, err := f.textNow(files[i])
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			unseen.Store(true) // as in a sparse checkout
		}
		for _, term := range search.Used(files[i], text, isWanted) {
			if !present[term].Swap(true) {
				left.Add(-1)
			}
		}
	})
	return !unseen.Load()
}

// textNow returns the text of a file of the working tree. A link or a binary file has none.
func (f *Finder) textNow(name string) (string, error) {
	if text, isUnsaved := f.Unsaved(name); isUnsaved {
		return text, nil
	}
	info, err := os.Lstat(filepath.Join(f.Dir, name))
	if err != nil || !info.Mode().IsRegular() {
		return "", err
	}
	raw, err := textfile.Read(f.Root, name, searched)
	if err != nil {
		return "", err
	}
	return textfile.DecodeSource(raw)
}
